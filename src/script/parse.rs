//! Parses a script into its machine configuration and its steps.

use super::arguments::Arguments;
use super::command::Command;
use super::includes::{self, Line, Source};
use super::words::unquote_bytes;
use super::{Files, Recording, Script, VERSION, fixture, layout, migrate, read_host_file};
use crate::Error;
use crate::bios::DateTime;
use crate::session::{Launch, Options, Output};
use crate::vfs::{Details, Location, Memory, diskette};
use clap::Parser;
use std::path::{Path, PathBuf};

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct MachineLine {
    #[arg(long)]
    crt: bool,
    /// Only a front end sets these four options, but recordings contain them.
    #[arg(long)]
    menu_hint: Option<String>,
    #[arg(long)]
    server_speed: Option<f64>,
    #[arg(long)]
    initials_only: bool,
    #[arg(long)]
    refuse_name: Vec<String>,
    #[command(flatten)]
    options: Options,
}

/// A script that is being parsed.
pub(super) struct ScriptBuilder<'a> {
    pub script: Script,
    pub files: &'a dyn Files,
    /// Whether a command that needs a running machine has been seen.
    pub has_acted: bool,
    /// Whether a host folder has been copied to a drive.
    has_copied: bool,
}

impl Script {
    /// `name` is used in error messages. Snapshots and copied files are relative to `folder`.
    pub fn parse(text: &str, name: &str, folder: &Path, files: &dyn Files) -> Result<Self, Error> {
        let launch = Launch { folder: folder.into(), ..Launch::default() };
        let script = Self { name: name.into(), launch, ..Self::default() };
        let mut builder = ScriptBuilder::new(script, files);
        // A recording may exceed the drive's size limit, since it holds whatever the run read.
        let is_recording = Recording::is_recording(text.as_bytes());
        includes::read(text, &Source { name: name.into(), folder: folder.into() }, files, &mut |line| {
            builder.add(line)?;
            if !is_recording && builder.script.launch.layout.values().any(Memory::is_overfull) {
                return Err("the drive is full".into());
            }
            Ok(())
        })?;
        migrate::variables_to_settings(&mut builder.script.launch);
        Ok(builder.script)
    }
}

impl<'a> ScriptBuilder<'a> {
    pub fn new(script: Script, files: &'a dyn Files) -> Self {
        Self { script, files, has_acted: false, has_copied: false }
    }

    pub fn add(&mut self, line: Line) -> Result<(), String> {
        let Line { source, number, text, verb, mut arguments } = line;
        self.script.is_offline |= verb == "offline" || verb == "line";
        let parsed = match verb.as_str() {
            "offline" => Ok(()),
            "machine" | "run" if self.has_acted => {
                Err("belongs at the top, before the other commands".into())
            }
            "machine" => self.parse_machine(arguments.rest()),
            "run" if number == 0 => self.parse_run(arguments.rest(), String::new()),
            "run" => self.parse_run(arguments.rest(), format!("{}:{number}", source.name)),
            "version" => arguments.decimal("a number").and_then(|version: u32| match version {
                1..=VERSION => Ok(()),
                _ => Err(format!("this b800 reads scripts of version {VERSION}, not {version}")),
            }),
            "folder" => self.parse_folder(&mut arguments, source),
            "details" => self.parse_details(&mut arguments),
            "file" => self.parse_file(&mut arguments, source),
            "host-file" => self.parse_host_file(&mut arguments),
            _ => arguments.command(&verb, text).map(|command| {
                self.has_acted |= !matches!(command, Command::Set(_));
                self.add_requirements(command, source);
                self.script.steps.push(source, number, text);
            }),
        };
        parsed.and_then(|()| arguments.finish()).map_err(|cause| format!("{verb:.40}: {cause}"))
    }

    fn add_requirements(&mut self, command: Command, source: &Source) {
        let Script { launch, inputs, outputs, listens, .. } = &mut self.script;
        let mut add_output = |asked_by, path: PathBuf, extension| {
            if path != Path::new("-") {
                outputs.insert(Output { asked_by, path, extension });
            }
        };
        match command {
            Command::Screenshot(path) => add_output("screenshot", path, "png"),
            Command::SaveState(path) => {
                launch.needs_sound = true;
                add_output("save-state", path, "state");
            }
            Command::Text(path) => add_output("text", path, "txt"),
            Command::Dump(path) => add_output("dump", path, "bin"),
            Command::Snapshot(name) => {
                inputs.extend(["snap", "png"].map(|ending| launch.folder.join(format!("{name}.{ending}"))));
            }
            Command::ExpectFile(check) => {
                inputs.extend(check.original().map(|path| source.folder.join(path)))
            }
            Command::Pad(_) => launch.has_pad = true,
            Command::WaitTone(..) | Command::ExpectSilence => {
                *listens = true;
                launch.needs_sound = true;
            }
            #[cfg(not(target_family = "wasm"))]
            Command::Debug(command) => {
                if let crate::debug::DebugCommand::Symbols(path) = &command {
                    inputs.insert(source.folder.join(path));
                }
                self.script.needs_past |= !command.is_query();
            }
            _ => {}
        }
    }

    fn parse_machine(&mut self, words: Vec<String>) -> Result<(), String> {
        let mut parsed = MachineLine::try_parse_from(words).map_err(|mut cause| {
            // clap's usage line would describe a shell command, not a script line.
            cause.remove(clap::error::ContextKind::Usage);
            Error::from_clap(&cause).to_string()
        })?;
        if self.script.is_offline {
            migrate::name_recorded_hardware(&mut parsed.options);
        }
        let settings = &mut self.script.launch.settings;
        settings.server_speed = parsed.server_speed.or(settings.server_speed);
        settings.names.initials_only |= parsed.initials_only;
        settings.names.refuse(parsed.refuse_name.iter().map(String::as_str));
        if let Some(hint) = parsed.menu_hint {
            settings.menu.hint = hint;
        }
        self.script.override_with(Options { crt: parsed.crt, ..parsed.options }, Vec::new());
        Ok(())
    }

    fn parse_run(&mut self, words: Vec<String>, location: String) -> Result<(), String> {
        if words.is_empty() {
            return Err("expected a program".into());
        }
        if !self.script.launch.command.is_empty() {
            return Err("a script runs one program".into());
        }
        self.script.launch.command = words;
        self.script.run_location = Some(location);
        Ok(())
    }

    fn parse_host_file(&mut self, arguments: &mut Arguments) -> Result<(), String> {
        let name = arguments.text("a file name")?;
        self.script.launch.host_files.insert(name, unquote_bytes(&arguments.text("\"text\"")?)?);
        Ok(())
    }

    /// Parses a path that is not a drive's root, and returns its drive and components.
    fn parse_entry_path(&mut self, arguments: &mut Arguments) -> Result<(&mut Memory, Vec<String>), String> {
        let path = arguments.text("a name on the drive")?;
        match layout::parse_path(&path)? {
            (_, parts) if parts.is_empty() => Err(layout::invalid_path_message(&path)),
            (drive, parts) => Ok(self.on_drive(drive, parts)),
        }
    }

    /// Names match the entries of a copied folder in any letter case.
    fn on_drive(&mut self, drive: u8, parts: Vec<String>) -> (&mut Memory, Vec<String>) {
        let memory = self.script.launch.layout.entry(drive).or_default();
        let parts = if self.has_copied { fixture::with_existing_case(memory, parts) } else { parts };
        (memory, parts)
    }

    fn parse_folder(&mut self, arguments: &mut Arguments, source: &Source) -> Result<(), String> {
        let (drive, parts) = layout::parse_path(&arguments.text("a name on the drive")?)?;
        let (files, is_copy) = (self.files, arguments.take("from"));
        self.has_copied |= is_copy;
        let (memory, parts) = self.on_drive(drive, parts);
        if let [name] = &parts[..]
            && !is_copy
            && arguments.take("is-root")
        {
            memory.root_alias = Some(name.clone());
        } else if parts.is_empty() && !is_copy && arguments.take("diskettes") {
            memory.diskette_count = arguments.decimal("a number of diskettes")?;
            for number in 1..=memory.diskette_count {
                memory.insert(&[diskette::folder_name(number.into())], None);
            }
        } else if !parts.is_empty() {
            memory.insert(&parts, None);
        }
        if !is_copy {
            return Ok(());
        }
        let path = source.folder.join(arguments.text("a folder or zip file beside the script")?);
        let failed = |cause| Error::file(path.display(), &cause).to_string();
        let mut original = files.open_folder(&path).map_err(failed)?;
        if parts.is_empty() {
            memory.diskette_count = memory.diskette_count.max(original.diskette_count());
            memory.root_alias = original.root_alias().or(memory.root_alias.take());
        }
        fixture::copy_folder(&mut *original, &Location::default(), memory, &parts).map_err(failed)
    }

    fn parse_details(&mut self, arguments: &mut Arguments) -> Result<(), String> {
        let (memory, parts) = self.parse_entry_path(arguments)?;
        let stamp = arguments.text("a date")?.parse::<DateTime>()?.into();
        let attributes = layout::parse_attributes(&arguments.text("some of the letters RHSA, or -")?)?;
        let unknown = |_| format!("no earlier `file` or `folder` has made {:?}", parts.join("/"));
        memory.set_details(&parts, Details { attributes, stamp }).map_err(unknown)
    }

    fn parse_file(&mut self, arguments: &mut Arguments, source: &Source) -> Result<(), String> {
        let files = self.files;
        let (memory, parts) = self.parse_entry_path(arguments)?;
        let bytes = match arguments.text("text, from or size")?.to_lowercase().as_str() {
            "text" => unquote_bytes(&arguments.text("\"text\"")?)?,
            "from" => {
                read_host_file(files, &source.folder.join(arguments.text("a file beside the script")?))?
            }
            "size" => {
                let size = arguments.decimal("a size")?;
                memory.insert_unread(&parts, size);
                return Ok(());
            }
            other => return Err(format!("expected text, from or size, not {other:?}")),
        };
        memory.insert(&parts, Some(bytes));
        Ok(())
    }
}
