//! Running batch files, and the commands that steer them.

use super::batch_file::{Batch, label_name};
use super::console::{PROMPT_CODES, stream_bytes};
use super::syntax::{self, after_keyword, first_word, is_delimiter};
use super::{Done, Shell, Stop, fail, wildcard};
use crate::Error;

/// In a batch job nobody can press Ctrl+C, so an endless loop must end by itself.
const MOST_JUMPS: usize = 100_000;
/// What COMMAND.COM spends on a line: about 2 ms at 4.77 MHz.
const CYCLES_PER_LINE: u64 = 10_000;

impl Shell {
    /// `name` is what it was started by, and `tail` all that followed.
    pub(super) fn open_batch(&self, path: &str, name: &str, tail: &str) -> Result<Batch, Error> {
        let arguments = [vec![name.into()], syntax::parameters(tail)].concat();
        Batch::open(&mut self.pc.drive(), path, arguments, &self.batches)
    }

    pub(super) fn note_files_written(&mut self) {
        for batch in &mut self.batches {
            batch.may_have_changed = true;
        }
    }

    fn next_line(&mut self) -> Option<String> {
        let batch = self.batches.last_mut()?;
        batch.catch_up(&mut self.pc.drive());
        while batch.advance() {
            if !batch.line().is_empty() && !batch.line().trim_start_matches(is_delimiter).starts_with(':') {
                return Some(batch.line().into());
            }
        }
        None
    }

    /// Runs a batch file, and any that it hands over to, to the end.
    pub(super) async fn call(&mut self, batch: Batch) -> Done {
        self.count_jump()?;
        self.nested(async |shell| {
            let (echoed, is_outermost) = (shell.echoes, shell.batches.is_empty());
            shell.batches.push(batch);
            let done = shell.run_lines().await;
            shell.batches.pop();
            if is_outermost {
                shell.echoes = echoed;
            }
            done
        })
        .await
    }

    /// Without CALL, a batch file that starts another never goes on.
    pub(super) async fn hand_over(&mut self, batch: Batch) -> Done {
        self.count_jump()?;
        let Some(running) = self.batches.last_mut() else { return self.call(batch).await };
        *running = batch;
        Ok(())
    }

    async fn run_lines(&mut self) -> Done {
        while let Some(line) = self.next_line() {
            self.take_step().await?;
            let done = self.run_batch_line(&line).await;
            self.carry_on(done).await?;
        }
        Ok(())
    }

    async fn run_batch_line(&mut self, line: &str) -> Done {
        if self.echoes && !line.starts_with('@') {
            let (prompt, line) = (self.prompt(), self.expand(line)?);
            if prompt.contains(PROMPT_CODES) {
                self.write(&stream_bytes(&format!("\n{prompt}"))).await?;
                self.say(&format!("{line}\n")).await?;
            } else {
                self.say(&format!("\n{prompt}{line}\n")).await?;
            }
        }
        self.run_typed(line).await
    }

    async fn take_step(&mut self) -> Done {
        self.pc.spin(CYCLES_PER_LINE).await;
        self.check_break().await
    }

    /// A command that has failed is reported, and stops nothing.
    async fn carry_on(&mut self, done: Done) -> Done {
        let Err(Stop::Failed(error)) = done else { return done };
        self.complain(&self.located(&error).with_kind(error.kind())).await;
        Ok(())
    }

    fn located(&self, cause: impl std::fmt::Display) -> Error {
        self.batches.last().map_or_else(
            || Error::new(cause.to_string()),
            |batch| Error::at(&batch.path, batch.line_number, &cause),
        )
    }

    pub(super) fn fatal(&self, cause: String) -> Stop {
        Stop::Fatal(self.located(cause))
    }

    fn count_jump(&mut self) -> Done {
        self.jumps += 1;
        if self.jumps > MOST_JUMPS && self.pc.is_batch() {
            return Err(self.fatal(format!("an endless loop: more than {MOST_JUMPS} jumps and calls")));
        }
        Ok(())
    }

    pub(super) fn go_to(&mut self, text: &str) -> Done {
        self.count_jump()?;
        let Some(batch) = self.batches.last_mut() else { return Ok(()) };
        let name: String = label_name(text).collect();
        if batch.go_to(&name) {
            return Ok(());
        }
        if name != "EOF" {
            return Err(self.fatal(format!("Label not found - {name}")));
        }
        batch.finish();
        Ok(())
    }

    pub(super) fn shift(&mut self) -> Done {
        if let Some(batch) = self.batches.last_mut().filter(|batch| !batch.arguments.is_empty()) {
            batch.arguments.remove(0);
        }
        Ok(())
    }

    /// `EXIT [/B] [STATUS]`
    pub(super) fn exit(&mut self, text: &str) -> Done {
        let only_batch = after_keyword(text, "/B");
        let status = Some(only_batch.unwrap_or(text).trim()).filter(|status| !status.is_empty());
        let status =
            status.map(str::parse).transpose().or_else(|_| fail("EXIT takes a number from 0 to 255"))?;
        let Some(batch) = only_batch.and(self.batches.last_mut()) else { return Err(Stop::Exit(status)) };
        batch.finish();
        if let Some(status) = status {
            self.set_error_level(status);
        }
        Ok(())
    }

    /// `FOR %V IN (WORDS) DO COMMAND`
    pub(super) async fn for_each(&mut self, text: &str) -> Done {
        let parse = || {
            let (variable, rest) =
                Some(first_word(text)).filter(|(variable, _)| variable.starts_with('%'))?;
            let (set, rest) = after_keyword(rest, "IN")?.trim_start().strip_prefix('(')?.split_once(')')?;
            Some((variable, set, after_keyword(rest, "DO")?))
        };
        let Some((variable, set, command)) = parse() else {
            return fail("expected FOR %V IN (WORDS) DO COMMAND");
        };
        for word in syntax::parameters(set) {
            let items = match wildcard::has_wildcards(&word) {
                true => syntax::quoted(
                    &wildcard::files(&mut self.pc.drive(), &syntax::unquoted(&word)).unwrap_or_default(),
                ),
                false => vec![word],
            };
            for item in items {
                self.count_jump()?;
                self.take_step().await?;
                let command = command.replace(variable, &item);
                syntax::check_length(&command)?;
                let done = self.nested(async |shell| shell.execute(&command).await).await;
                self.carry_on(done).await?;
            }
        }
        Ok(())
    }
}
