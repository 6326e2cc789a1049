//! Batch files, and the commands that steer them.

use super::syntax::{self, after_keyword, first_word};
use super::{Done, Shell, Stop, fail, wildcard};
use crate::Error;
use crate::dos::drive::Drive;
use crate::dos::text;
use std::collections::BTreeMap;

/// In a batch job nobody can press Ctrl+C, so an endless loop must end by itself.
const MOST_JUMPS: usize = 100_000;
/// What COMMAND.COM spends on a line: about 2 ms at 4.77 MHz.
const CYCLES_PER_LINE: u64 = 10_000;

pub struct Batch {
    pub path: String,
    /// `%0` and on.
    pub arguments: Vec<String>,
    lines: Vec<String>,
    /// The line after each label, which is in upper case.
    labels: BTreeMap<String, usize>,
    /// The index of the next line, which is also the number of the one that is running.
    next: usize,
}

fn label(text: &str) -> String {
    first_word(text.trim_start().trim_start_matches(':')).0.to_uppercase()
}

impl Batch {
    pub fn open(drive: &mut Drive, path: &str, arguments: Vec<String>) -> Result<Self, Error> {
        let text = text::decode(&drive.read(path)?);
        if text.contains('\0') {
            return Err(Error::new(format!("{path}: not a batch file")));
        }
        let lines: Vec<String> = text.lines().map(|line| line.trim().into()).collect();
        let mut labels = BTreeMap::new();
        for (number, line) in (1..).zip(&lines).filter(|(_, line)| line.starts_with(':')) {
            labels.entry(label(line)).or_insert(number);
        }
        Ok(Self { path: path.into(), arguments, lines, labels, next: 0 })
    }

    /// The line that is running.
    pub fn line(&self) -> &str {
        self.next.checked_sub(1).map_or("", |index| &self.lines[index])
    }

    pub fn has_text_of(&self, drive: &mut Drive, path: &str) -> bool {
        Self::open(drive, path, Vec::new()).is_ok_and(|other| other.lines == self.lines)
    }

    fn finish(&mut self) {
        self.next = self.lines.len();
    }

    fn advance(&mut self) -> Option<String> {
        let line = self.lines.get(self.next)?.clone();
        self.next += 1;
        Some(line)
    }
}

impl Shell {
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
        while let Some(line) = self.batches.last_mut().and_then(Batch::advance) {
            if line.is_empty() || line.starts_with(':') {
                continue;
            }
            self.take_step().await?;
            let done = self.run_batch_line(&line).await;
            self.carry_on(done).await?;
        }
        Ok(())
    }

    async fn run_batch_line(&mut self, line: &str) -> Done {
        if self.echoes && !line.starts_with('@') {
            self.say(&format!("\n{}{}\n", self.prompt(), self.expand(line)?)).await?;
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
        self.complain(&self.located(error)).await;
        Ok(())
    }

    fn located(&self, cause: impl std::fmt::Display) -> Error {
        self.batches
            .last()
            .map_or_else(|| Error::new(cause.to_string()), |batch| Error::at(&batch.path, batch.next, &cause))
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
        let Some(batch) = self.batches.last_mut() else { return fail("GOTO works only in a batch file") };
        match (label(text), batch.labels.get(&label(text))) {
            (_, Some(&line)) => batch.next = line,
            (name, None) if name == "EOF" => batch.finish(),
            (name, None) => return Err(self.fatal(format!("Label not found - {name}"))),
        }
        Ok(())
    }

    pub(super) fn shift(&mut self) -> Done {
        self.batches
            .last_mut()
            .filter(|batch| !batch.arguments.is_empty())
            .map(|batch| batch.arguments.remove(0));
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
        self.error_level = status.unwrap_or(self.error_level);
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
        for word in syntax::raw_words(&set.replace([',', ';'], " ")) {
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
