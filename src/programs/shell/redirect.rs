//! `<`, `>`, `>>` and `|`.

use super::syntax::Pipeline;
use super::{Done, Shell, Stop, fail};
use crate::cp437;
use crate::dos::console::{Console, Printed, Stream};
use crate::dos::drive::{Kind, LARGEST_FILE, same_name, split};
use crate::dos::text;
use crate::pc::{Outcome, Program};
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

pub fn is_nul(path: &str) -> bool {
    same_name(path.trim_end_matches(':'), "NUL")
}

pub fn is_console(path: &str) -> bool {
    same_name(path.trim_end_matches(':'), "CON")
}

impl Shell {
    pub(super) async fn run_pipeline(&mut self, pipeline: Pipeline) -> Done {
        let Pipeline { commands, input, output, appends } = pipeline;
        let mut input = match input.filter(|path| !is_console(path)) {
            Some(path) if is_nul(&path) => Some(Vec::new()),
            Some(path) => Some(self.pc.drive().read(&path)?),
            None => None,
        };
        let output = output.filter(|path| !is_console(path));
        let file = output.as_deref().filter(|path| !is_nul(path));
        file.map_or(Ok(()), |path| self.check_place(path))?;
        let Some((last, earlier)) = commands.split_last() else { return Ok(()) };
        for command in earlier {
            let (done, written) = self.execute_with(command, input, true).await;
            done?;
            input = Some(written);
        }
        let (done, written) = self.execute_with(last, input, output.is_some()).await;
        // A command that fails without a word does not cost the file its contents.
        if let Some(path) = file.filter(|_| done.is_ok() || !written.is_empty()) {
            self.pc.when_unlocked(|| self.store(path, &written, appends)).await?;
        }
        done
    }

    /// So that a command does not run only for its output to be lost.
    fn check_place(&self, path: &str) -> Done {
        let drive = &mut self.pc.drive();
        if drive.kind(path)? == Some(Kind::Folder) || drive.kind(split(path).0)? != Some(Kind::Folder) {
            return fail(format!("{path}: no file can be made there"));
        }
        Ok(())
    }

    fn store(&self, path: &str, bytes: &[u8], appends: bool) -> Done {
        let drive = &mut self.pc.drive();
        if !appends {
            return Ok(drive.write(path, bytes)?);
        }
        let _lock = drive.lock(split(path).0)?;
        let earlier = drive.read_if_present(path)?.unwrap_or_default();
        Ok(drive
            .write(path, &[earlier.strip_suffix(&[text::END_OF_FILE]).unwrap_or(&earlier), bytes].concat())?)
    }

    /// What is not redirected here stays as an enclosing command has it.
    async fn execute_with(
        &mut self,
        command: &str,
        input: Option<Vec<u8>>,
        captures: bool,
    ) -> (Done, Vec<u8>) {
        let outer_input = input.map(|bytes| self.input.replace(bytes));
        let outer_output = captures.then(|| self.output.replace(Vec::new()));
        let done = self.execute(command).await;
        outer_input.into_iter().for_each(|outer| self.input = outer);
        (done, outer_output.and_then(|outer| std::mem::replace(&mut self.output, outer)).unwrap_or_default())
    }

    /// The program gets a batch job's console, but only while it is polled: the host never sees that one.
    pub(super) async fn run_redirected(
        &mut self,
        program: &Program,
        arguments: Vec<String>,
    ) -> Done<Outcome> {
        let mut console = Console::batch();
        if let Console::Batch(streams) = &mut console {
            let typed = text::decode(&self.input.as_mut().map(std::mem::take).unwrap_or_default());
            streams.input.append(&Vec::from_iter(typed.chars().filter_map(cp437::stream_byte)));
            streams.input.has_ended = true;
        }
        let pc = self.pc.clone();
        let mut running = pin!(pc.run(program, arguments));
        loop {
            let (ending, printed) = poll_fn(|context| {
                std::mem::swap(&mut pc.system().outside.console, &mut console);
                let polled = running.as_mut().poll(context);
                std::mem::swap(&mut pc.system().outside.console, &mut console);
                let printed = match &mut console {
                    Console::Batch(streams) => std::mem::take(&mut streams.printed),
                    _ => Vec::new(),
                };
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
                    Stream::Output => self.say(&text).await?,
                    Stream::Errors => pc.report(&text).await,
                }
            }
            if let Some(ending) = ending {
                return ending;
            }
        }
    }

    /// Returns whether the output is redirected, and so has taken the bytes.
    pub(super) fn capture(&mut self, bytes: &[u8]) -> Done<bool> {
        match &mut self.output {
            Some(output) if (output.len() + bytes.len()) as u64 > LARGEST_FILE => {
                Err(self.fatal(format!("more output than the limit of {} MB", LARGEST_FILE >> 20)))
            }
            Some(output) => {
                output.extend(bytes);
                Ok(true)
            }
            None => Ok(false),
        }
    }
}
