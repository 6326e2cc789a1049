//! A script whose lines come one at a time, from a prompt or from another program.

use super::arguments::Arguments;
use super::command::SETUP_VERBS;
use super::includes::{self, Line, Source};
use super::parse::ScriptBuilder;
use super::runner::{RunState, Runner};
use super::{Files, Script};
use crate::Error;
use crate::session::{Handle, Pace, Playback, Session};
use crate::vfs::Memory;
use std::io::Write;

pub struct Interpreter<'a> {
    builder: ScriptBuilder<'a>,
    /// `None` until the machine has started.
    state: Option<RunState>,
}

impl<'a> Interpreter<'a> {
    /// The steps that `script` has are the first to run. Any later line may go back, or check the sound.
    pub fn new(mut script: Script, files: &'a dyn Files) -> Self {
        script.needs_past = true;
        script.listens = true;
        script.launch.needs_sound = true;
        Self { builder: ScriptBuilder::new(script, files), state: None }
    }

    pub fn script(&mut self) -> &mut Script {
        &mut self.builder.script
    }

    /// Parses a line. Returns whether there is now anything that [`Self::run`] has to do.
    pub fn read(&mut self, text: &str) -> Result<bool, Error> {
        let Self { builder, state } = self;
        let (files, source) =
            (builder.files, Source { name: "the line".into(), folder: builder.script.launch.folder.clone() });
        builder.has_acted = state.is_some();
        let mut add = |line: Line| {
            if state.is_some() && SETUP_VERBS.split(' ').any(|verb| verb == line.verb) {
                return Err(format!("{}: the machine has started already", line.verb));
            }
            builder.add(line)?;
            if builder.script.launch.layout.values().any(Memory::is_overfull) {
                Err("the drive is full".into())
            } else {
                Ok(())
            }
        };
        let added = match Arguments::of_line(text).map_err(Error::usage)? {
            Some((verb, _)) if verb == "include" => includes::read(text, &source, files, &mut add).map(drop),
            Some((verb, arguments)) => {
                add(Line { source: &source, number: 0, text, verb, arguments }).map_err(Error::usage)
            }
            None => Ok(()),
        };
        added.inspect_err(|_| self.skip())?;
        Ok(self.builder.has_acted)
    }

    /// Drops the steps that have been read.
    pub fn skip(&mut self) {
        self.builder.script.steps = Default::default();
    }

    /// Runs the steps that have been read, until one fails. A crash and a snapshot that differs are failures too.
    pub fn run(&mut self, session: &mut Session, output: &mut dyn Write, pace: Pace) -> Result<(), Error> {
        let steps = std::mem::take(&mut self.builder.script.steps);
        let (script, handle) = (&self.builder.script, Handle::new(session));
        let mut runner = Runner::new(handle.clone(), self.builder.files).printing_on(output);
        let state = self.state.get_or_insert_with(|| runner.begin(script));
        let play = async {
            for step in steps.iter() {
                let result = runner.execute(&step, &script.launch.folder, state).await;
                let mut failures = state.take_failures(&step);
                match result {
                    Err(error) if failures.is_empty() => {
                        return Err(
                            Error::new(step.with_location(&error.to_string())).with_kind(error.kind())
                        );
                    }
                    Err(error) => failures.push(step.with_location(&error.to_string())),
                    Ok(()) if failures.is_empty() => continue,
                    Ok(()) => {}
                }
                return Err(Error::new(failures.join("\n")));
            }
            Ok(())
        };
        Playback::new(handle, play).run(pace)
    }

    /// What helps to explain a failure: keys that were lost, the last calls and where the program is.
    pub fn report(&mut self, session: &mut Session) -> Vec<String> {
        let (runner, Some(state)) = (Runner::new(Handle::new(session), self.builder.files), &mut self.state)
        else {
            return Vec::new();
        };
        runner.lost_keys(state).into_iter().chain(runner.failure_report(state)).collect()
    }
}
