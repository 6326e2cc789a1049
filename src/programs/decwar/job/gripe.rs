//! GRIPE.

use super::{Abort, Flow, Job};
use crate::Error;
use crate::hardware::clock::Time;
use crate::programs::decwar::text::ship_name;
use crate::programs::decwar::tty::Input;
use crate::text;

const GRIPE_FILE: &str = "DECWAR.GRP";
const LARGEST_FILE: usize = 256 << 10;
const MOST_LINES: usize = 40;
/// The pause after filing a gripe, which also limits how often one caller writes to the disk.
const FILING_TIME: Time = Time::from_secs(1);

impl Job {
    pub(super) async fn gripe(&mut self) -> Flow {
        self.say("\nEnter gripe, end with ^Z");
        self.hide(true);
        let lines = self.read_gripe().await;
        self.hide(false);
        let lines = match lines {
            Err(Abort::Interrupt) => Vec::new(),
            lines => lines?,
        };
        if lines.iter().all(|line| line.trim().is_empty()) {
            return self.refuse("\nNo gripe sent.");
        }
        // Echo a caller's last line before waiting for the drive's lock. On the console a flush would take time.
        if !self.tty.is_console() {
            self.tty.flush().await;
        }
        match self.hub.pc.when_unlocked(|| self.file_gripe(&lines)).await {
            Ok(()) => self.say("\nGripe sent."),
            Err(error) => self.say(&format!("\n%{error}.  No gripe sent.")),
        }
        self.pause(self.now() + FILING_TIME).await
    }

    /// Lines beyond the limit are read and discarded, so that they do not run as commands.
    async fn read_gripe(&mut self) -> Flow<Vec<String>> {
        let (mut lines, deadline) = (Vec::new(), self.now() + self.hub.idle_limit);
        loop {
            let entry = self.ask_text("", true).await?;
            let is_last =
                matches!(entry, Input::Last(_)) || (self.now() >= deadline && !self.tty.is_console());
            if lines.len() < MOST_LINES && !(is_last && entry.text().is_empty()) {
                lines.push(entry.text().into());
                if lines.len() == MOST_LINES {
                    self.say("[That is all that fits.  End with ^Z]");
                }
            }
            if is_last {
                return Ok(lines);
            }
        }
    }

    fn gripe_heading(&self) -> String {
        let (login, options) = (&self.login, self.campaign().war.options);
        let answer = |is_on| if is_on { "yes" } else { "no" };
        format!(
            "[V2.2  {}  {}  {}  {} baud  {}  TTY{:o}  Job {}  Romulans: {}  Black holes: {}]",
            self.hub.pc.date().to_string().replace('T', " "),
            self.ship().map_or("Pre-game", ship_name),
            login.name,
            login.baud,
            login.ppn(),
            login.job,
            login.job,
            answer(options.romulan),
            answer(options.black_holes),
        )
    }

    /// The newest gripe goes on top. A full file takes no more, so that none is ever pushed out.
    fn file_gripe(&self, lines: &[String]) -> Result<(), Error> {
        let pc = &self.hub.pc;
        let _lock = pc.drive().lock("\\")?;
        let mut older = pc.read_file(GRIPE_FILE)?.unwrap_or_default();
        // The new gripe goes in front, where it would hide a byte order mark, so such a file is converted.
        if !text::TextFile::parse(&older).bom.is_empty() {
            older = text::decode(&older).replace('\n', "\r\n").into();
        }
        let gripe = format!("{}\r\n{}\r\n----------\r\n", self.gripe_heading(), lines.join("\r\n"));
        if gripe.len() + older.len() > LARGEST_FILE {
            return Err(Error::new("The gripe file is full"));
        }
        pc.write_file(GRIPE_FILE, &[gripe.as_bytes(), &older].concat())
    }
}
