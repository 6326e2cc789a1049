//! Running batch files, and the commands for control flow.

use super::batch_file::{Batch, label_name};
use super::console::{PROMPT_CODES, stream_bytes};
use super::syntax::{self, after_keyword, first_word, is_delimiter};
use super::{Shell, ShellResult, Stop, fail, wildcard};
use crate::Error;

/// In a batch job nobody can press Ctrl+C, so an endless loop must end by itself.
const MAX_JUMPS: usize = 100_000;
/// The cycles that COMMAND.COM takes for a line: about 2 ms at 4.77 MHz.
const CYCLES_PER_LINE: u64 = 10_000;

impl Shell {
    /// `name` is the word that started the batch file, and `tail` is the rest of the line.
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
        batch.reload_if_changed(&mut self.pc.drive());
        while batch.advance() {
            if !batch.line().is_empty() && !batch.line().trim_start_matches(is_delimiter).starts_with(':') {
                return Some(batch.line().into());
            }
        }
        None
    }

    /// Runs a batch file, and any that it chains to, to the end.
    pub(super) async fn call(&mut self, batch: Batch) -> ShellResult {
        self.count_jump()?;
        self.nested(async |shell| {
            let (echoed, is_outermost) = (shell.echoes, shell.batches.is_empty());
            shell.batches.push(batch);
            let result = shell.run_lines().await;
            shell.batches.pop();
            if is_outermost {
                shell.echoes = echoed;
            }
            result
        })
        .await
    }

    /// Without CALL, the new batch file replaces the running one.
    pub(super) async fn chain(&mut self, batch: Batch) -> ShellResult {
        self.count_jump()?;
        let Some(running) = self.batches.last_mut() else { return self.call(batch).await };
        *running = batch;
        Ok(())
    }

    async fn run_lines(&mut self) -> ShellResult {
        while let Some(line) = self.next_line() {
            self.begin_line().await?;
            let result = self.run_batch_line(&line).await;
            self.continue_after_failure(result).await?;
        }
        Ok(())
    }

    async fn run_batch_line(&mut self, line: &str) -> ShellResult {
        if self.echoes && !line.starts_with('@') {
            let (prompt, line) = (self.prompt(), self.expand(line.trim_end())?);
            if prompt.contains(PROMPT_CODES) {
                self.write(&stream_bytes(&format!("\n{prompt}"))).await?;
                self.print(&format!("{line}\n")).await?;
            } else {
                self.print(&format!("\n{prompt}{line}\n")).await?;
            }
        }
        self.run_typed(line).await
    }

    async fn begin_line(&mut self) -> ShellResult {
        self.pc.spin(CYCLES_PER_LINE).await;
        self.check_break().await
    }

    /// Reports a failed command, and lets the batch file continue.
    async fn continue_after_failure(&mut self, result: ShellResult) -> ShellResult {
        let Err(Stop::Failed(error)) = result else { return result };
        self.report_error(&self.located(&error).with_kind(error.kind())).await;
        Ok(())
    }

    fn located(&self, cause: impl std::fmt::Display) -> Error {
        let Some(batch) = self.batches.last() else { return Error::new(cause.to_string()) };
        Error::at(&batch.path, batch.line_number, cause)
    }

    pub(super) fn fatal(&self, cause: String) -> Stop {
        Stop::Fatal(self.located(cause))
    }

    fn count_jump(&mut self) -> ShellResult {
        self.jumps += 1;
        if self.jumps > MAX_JUMPS && self.pc.is_batch() {
            return Err(self.fatal(format!("an endless loop: more than {MAX_JUMPS} jumps and calls")));
        }
        Ok(())
    }

    pub(super) fn go_to(&mut self, text: &str) -> ShellResult {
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

    pub(super) fn shift(&mut self) -> ShellResult {
        if let Some(batch) = self.batches.last_mut().filter(|batch| !batch.arguments.is_empty()) {
            batch.arguments.remove(0);
        }
        Ok(())
    }

    /// `EXIT [/B] [STATUS]`
    pub(super) fn exit(&mut self, text: &str) -> ShellResult {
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
    pub(super) async fn run_for_loop(&mut self, text: &str) -> ShellResult {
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
            let items = if wildcard::has_wildcards(&word) {
                let paths = wildcard::files(&mut self.pc.drive(), &syntax::unquoted(&word));
                syntax::quoted(&paths.unwrap_or_default())
            } else {
                vec![word]
            };
            for item in items {
                self.count_jump()?;
                self.begin_line().await?;
                let command = command.replace(variable, &item);
                syntax::check_length(&command)?;
                let result = self.nested(async |shell| shell.execute(&command).await).await;
                self.continue_after_failure(result).await?;
            }
        }
        Ok(())
    }
}
