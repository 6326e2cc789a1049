//! `<`, `>`, `>>` and `|`.
//!
//! Output from the shell and from Rust programs is buffered, so that a file is replaced atomically. When a
//! binary starts, the redirection becomes a DOS handle, which the shell then uses too.

use super::syntax::Pipeline;
use super::{Shell, ShellResult, Stop, fail};
use crate::dos::console::{Batch, Console, Printed, Stream};
use crate::dos::kernel::{Device, Redirect, STANDARD_INPUT, STANDARD_OUTPUT};
use crate::pc::{Outcome, Program, Redirection};
use crate::text;
use crate::vfs::error::DosError;
use crate::vfs::{Kind, LARGEST_FILE, ShortName, split};
use crate::{Error, cp437};
use std::future::poll_fn;
use std::mem::{replace, take};
use std::pin::pin;
use std::task::Poll;

const MAX_DEVICE_NAME: usize = 8;
const READ_AT_ONCE: usize = 0x8000;

pub enum Input {
    /// Handle 0, as inherited from the shell's caller.
    Inherited,
    Piped(Vec<u8>),
    File(String),
    Handle {
        _open: Redirection,
    },
}

pub enum Output {
    /// Handle 1, as inherited from the shell's caller.
    Inherited,
    Buffered(Vec<u8>, Sink),
    Handle(Redirection),
}

/// Where buffered output goes when the command ends.
pub enum Sink {
    Pipe,
    Null,
    File { path: String, appends: bool },
}

/// The device that a path names, as `PRN`, `lpt1:` and `\DEV\NUL` do.
pub fn device(path: &str) -> Option<Device> {
    let stem = split(path.trim_end_matches(':')).1.split('.').next()?;
    let padded = format!("{:11}", stem.to_ascii_uppercase());
    Device::named(&ShortName(padded.as_bytes().try_into().ok()?)).filter(|_| stem.len() <= MAX_DEVICE_NAME)
}

pub fn dos_error(path: &str, cause: DosError) -> Error {
    Error::new(format!("{path}: {cause}"))
}

impl Shell {
    pub(super) async fn run_pipeline(&mut self, pipeline: Pipeline) -> ShellResult {
        let Pipeline { commands, input, output, appends } = pipeline;
        let Some((last, earlier)) = commands.split_last() else { return Ok(()) };
        if let Some(path) = output.as_deref().filter(|path| device(path).is_none()) {
            self.check_creatable(path)?;
        }
        let mut input = input.map_or(Ok(None), |path| self.input_from(path))?;
        for command in earlier {
            let pipe = Output::Buffered(Vec::new(), Sink::Pipe);
            input = Some(Input::Piped(self.execute_with(command, input, Some(pipe)).await?));
        }
        let output = output.map_or(Ok(None), |path| self.output_to(path, appends))?;
        self.execute_with(last, input, output).await.map(drop)
    }

    /// `None` if nothing changes.
    fn input_from(&self, path: String) -> ShellResult<Option<Input>> {
        Ok(Some(match device(&path) {
            Some(Device::Console) if !self.is_input_redirected() => return Ok(None),
            Some(Device::Nothing) => Input::Piped(Vec::new()),
            Some(_) => Input::Handle { _open: self.open(STANDARD_INPUT, Redirect::Read(&path), &path)? },
            None => {
                if !self.is_file(&path) {
                    self.pc.drive().read(&path)?;
                }
                Input::File(path)
            }
        }))
    }

    /// `None` if nothing changes.
    fn output_to(&self, path: String, appends: bool) -> ShellResult<Option<Output>> {
        Ok(Some(match device(&path) {
            Some(Device::Console) if !self.is_output_redirected() => return Ok(None),
            Some(Device::Nothing) => Output::Buffered(Vec::new(), Sink::Null),
            Some(_) => Output::Handle(self.open(STANDARD_OUTPUT, Redirect::Create(&path), &path)?),
            None => Output::Buffered(Vec::new(), Sink::File { path, appends }),
        }))
    }

    pub(super) fn open(&self, handle: u16, target: Redirect, name: &str) -> ShellResult<Redirection> {
        Ok(self.pc.redirect(handle, target).map_err(|cause| dos_error(name, cause))?)
    }

    pub(super) fn is_input_redirected(&self) -> bool {
        matches!(self.input, Input::Piped(_) | Input::File(_)) || self.pc.is_redirected(STANDARD_INPUT)
    }

    pub(super) fn is_output_redirected(&self) -> bool {
        matches!(self.output, Output::Buffered(..)) || self.pc.is_redirected(STANDARD_OUTPUT)
    }

    /// Checked first, so that a command does not run if its output would be lost.
    fn check_creatable(&self, path: &str) -> ShellResult {
        let is_free = self.pc.drive().kind(path)? != Some(Kind::Folder);
        if !is_free || self.pc.drive().kind(split(path).0)? != Some(Kind::Folder) {
            return fail(format!("{path}: cannot create a file there"));
        }
        self.check_writable(path)
    }

    async fn store(&self, path: &str, bytes: &[u8], appends: bool) -> ShellResult {
        let store = || {
            let drive = &mut self.pc.drive();
            if !appends {
                return drive.write(path, bytes);
            }
            if bytes.is_empty() && drive.is_stored(path)? {
                return Ok(());
            }
            let _lock = drive.lock(split(path).0)?;
            let earlier = drive.read_if_present(path)?.unwrap_or_default();
            let earlier = earlier.strip_suffix(&[text::END_OF_FILE]).unwrap_or(&earlier);
            drive.write(path, &[earlier, bytes].concat())
        };
        Ok(self.pc.when_unlocked(store).await?)
    }

    /// A stream that is `None` is inherited from the enclosing command. Returns the bytes written to a pipe.
    async fn execute_with(
        &mut self,
        command: &str,
        input: Option<Input>,
        output: Option<Output>,
    ) -> ShellResult<Vec<u8>> {
        let outer_input = input.map(|input| replace(&mut self.input, input));
        let outer_output = output.map(|output| replace(&mut self.output, output));
        let result = self.execute(command).await;
        if let Some(outer) = outer_input {
            self.input = outer;
        }
        let piped = match outer_output.map(|outer| replace(&mut self.output, outer)) {
            Some(Output::Buffered(bytes, Sink::Pipe)) => bytes,
            Some(Output::Handle(mut redirection)) => redirection.end(),
            // A command that fails without any output leaves the file unchanged.
            Some(Output::Buffered(bytes, Sink::File { path, appends }))
                if result.is_ok() || !bytes.is_empty() =>
            {
                self.note_files_written();
                self.store(&path, &bytes, appends).await?;
                Vec::new()
            }
            _ => Vec::new(),
        };
        result.map(|()| piped)
    }

    /// Makes the redirections into handles, for a binary to inherit.
    pub(super) async fn open_handles(&mut self) -> ShellResult {
        self.open_input()?;
        let redirection = match &self.output {
            Output::Inherited | Output::Handle(_) => return Ok(()),
            Output::Buffered(_, Sink::Null) => self.open(STANDARD_OUTPUT, Redirect::Create("NUL"), "NUL")?,
            Output::Buffered(bytes, Sink::Pipe) => {
                let pipe = self.open(STANDARD_OUTPUT, Redirect::Pipe(Vec::new()), "the pipe")?;
                self.write_handle(bytes).await?;
                pipe
            }
            Output::Buffered(bytes, Sink::File { path, appends }) => {
                self.store(path, bytes, *appends).await?;
                self.open(STANDARD_OUTPUT, Redirect::Append(path), path)?
            }
        };
        self.output = Output::Handle(redirection);
        Ok(())
    }

    fn open_input(&mut self) -> ShellResult {
        let (target, name) = match &self.input {
            Input::Inherited | Input::Handle { .. } => return Ok(()),
            Input::Piped(bytes) => (Redirect::Pipe(bytes.clone()), "the pipe"),
            Input::File(path) => (Redirect::Read(path), path.as_str()),
        };
        self.input = Input::Handle { _open: self.open(STANDARD_INPUT, target, name)? };
        Ok(())
    }

    /// The next byte of redirected input. What follows it is left for the next command, or a binary.
    pub(super) async fn input_byte(&mut self) -> Option<u8> {
        self.open_input().ok()?;
        let pc = self.pc.clone();
        let read = self.unless_interrupted(pc.read_handle(STANDARD_INPUT, 1)).await;
        read.ok()?.ok()?.pop().filter(|&byte| byte != text::END_OF_FILE)
    }

    /// All that is left of the input, if it is redirected.
    pub(super) async fn take_input(&mut self) -> ShellResult<Option<Vec<u8>>> {
        match &mut self.input {
            Input::Piped(bytes) => Ok(Some(take(bytes))),
            Input::File(path) => {
                let bytes = self.pc.drive().read(path)?;
                self.input = Input::Piped(Vec::new());
                Ok(Some(bytes))
            }
            _ if self.pc.is_redirected(STANDARD_INPUT) => self.read_handle().await.map(Some),
            _ => Ok(None),
        }
    }

    /// Reads handle 0 up to its end or a Ctrl+Z.
    pub(super) async fn read_handle(&mut self) -> ShellResult<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let pc = self.pc.clone();
            let read = self.unless_interrupted(pc.read_handle(STANDARD_INPUT, READ_AT_ONCE)).await?;
            let piece = read.map_err(|cause| dos_error("standard input", cause))?;
            bytes.extend(&piece);
            if bytes.len() as u64 > LARGEST_FILE {
                return fail(format!("more input than the limit of {} MB", LARGEST_FILE >> 20));
            }
            if piece.is_empty() || piece.contains(&text::END_OF_FILE) {
                return Ok(bytes);
            }
        }
    }

    /// A device may never answer, so Ctrl+C ends the wait.
    async fn unless_interrupted<T>(&mut self, work: impl Future<Output = T>) -> ShellResult<T> {
        let mut work = pin!(work);
        let result = poll_fn(|context| match work.as_mut().poll(context) {
            Poll::Pending if self.finds_break() => Poll::Ready(None),
            polled => polled.map(Some),
        });
        match result.await {
            Some(result) => Ok(result),
            None => self.interrupt().await,
        }
    }

    pub(super) async fn write_handle(&self, bytes: &[u8]) -> ShellResult {
        // Writing 0 bytes would truncate the file.
        if bytes.is_empty() {
            return Ok(());
        }
        let written = self.pc.write_handle(STANDARD_OUTPUT, bytes).await;
        Ok(written.map_err(|cause| dos_error("standard output", cause))?)
    }

    /// The program gets a batch console, swapped in only while it is polled, so the host never sees it.
    pub(super) async fn run_redirected(
        &mut self,
        program: &Program,
        arguments: Vec<String>,
    ) -> ShellResult<Outcome> {
        let typed = text::decode(&self.take_input().await?.unwrap_or_default());
        let mut streams = Batch::default();
        streams.input.append(&Vec::from_iter(typed.chars().filter_map(cp437::stream_byte)));
        streams.input.has_ended = true;
        let mut console = Console::Batch(streams);
        let pc = self.pc.clone();
        let mut running = pin!(pc.run(program, arguments));
        loop {
            let (ending, printed) = poll_fn(|context| {
                std::mem::swap(&mut pc.system().peripherals.console, &mut console);
                let polled = running.as_mut().poll(context);
                std::mem::swap(&mut pc.system().peripherals.console, &mut console);
                let printed = console.as_batch().map_or(Vec::new(), |streams| take(&mut streams.printed));
                match polled {
                    Poll::Ready(outcome) => Poll::Ready((Some(Ok(outcome)), printed)),
                    Poll::Pending if self.finds_break() => Poll::Ready((Some(Err(Stop::Break)), printed)),
                    Poll::Pending if printed.is_empty() => Poll::Pending,
                    Poll::Pending => Poll::Ready((None, printed)),
                }
            })
            .await;
            for (stream, printed) in printed {
                let Printed::Text(text) = printed else { continue };
                match stream {
                    Stream::Output => self.print(&text).await?,
                    Stream::Errors => pc.report(&text).await,
                }
            }
            if let Some(ending) = ending {
                return ending;
            }
        }
    }

    /// Returns whether the output is redirected, and so has taken the bytes.
    pub(super) async fn capture(&mut self, bytes: &[u8]) -> ShellResult<bool> {
        match &mut self.output {
            Output::Buffered(_, Sink::Null) => {}
            Output::Buffered(buffer, _) if (buffer.len() + bytes.len()) as u64 > LARGEST_FILE => {
                return Err(self.fatal(format!("more output than the limit of {} MB", LARGEST_FILE >> 20)));
            }
            Output::Buffered(buffer, _) => buffer.extend(bytes),
            _ if self.pc.is_redirected(STANDARD_OUTPUT) => self.write_handle(bytes).await?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
