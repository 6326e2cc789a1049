//! The shell's keyboard, which may be redirected, and Ctrl+C.

use super::{Shell, ShellResult, Stop};
use crate::bios::KeyCode;
use crate::hardware::clock::Time;
use crate::pc::Key;
use crate::pc::key_sequence::Sequence;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// For this many steps, keys are left in the BIOS buffer for a program that may be about to start.
const STEPS_BEFORE_DRAINING: usize = 50;
const PAUSE: Key = Key::Ctrl('S');
const MAX_TYPED_AHEAD: usize = 4_096;
/// The rest of a terminal's arrow key follows its Esc within this time, even at 110 baud.
const ESCAPE_TIME: Time = Time::from_millis(120);

/// A key that was read while looking for Ctrl+C, with its code if it came from the PC's keyboard.
pub type TypedAhead = (Key, Option<KeyCode>);

/// Ctrl+Break leaves a key with no scan code.
pub fn is_break(key: Key) -> bool {
    matches!(key, Key::Ctrl('C') | Key::Other(0))
}

impl Shell {
    fn next_code(&self) -> Option<KeyCode> {
        if self.pc.has_screen() { self.pc.board().bios().peek_key() } else { None }
    }

    /// On the PC's own screen, this also waits from Ctrl+S until the next key.
    pub(super) async fn check_break(&mut self) -> ShellResult {
        self.steps += 1;
        let is_next = self.next_code().map(Key::from_code).is_some_and(|key| is_break(key) || key == PAUSE);
        if (is_next || self.steps > STEPS_BEFORE_DRAINING) && self.finds_break() {
            return self.interrupt().await;
        }
        let is_paused =
            self.pc.has_screen() && self.typed_ahead.pop_front_if(|(key, _)| *key == PAUSE).is_some();
        if is_paused && self.console_key().await.is_some_and(is_break) {
            return self.interrupt().await;
        }
        Ok(())
    }

    /// Reads all waiting keys. Those before a Ctrl+C are dropped, and the others kept.
    pub(super) fn finds_break(&mut self) -> bool {
        while !self.pc.is_batch() {
            let code = self.next_code();
            let Some(key) = self.pc.poll_key() else { break };
            if is_break(key) {
                self.typed_ahead.clear();
                return true;
            }
            if self.typed_ahead.len() < MAX_TYPED_AHEAD {
                self.typed_ahead.push_back((key, code));
            }
        }
        false
    }

    /// Puts what was typed ahead back into the BIOS's buffer, as far as it fits, for a binary to read.
    pub(super) fn return_keys_to_bios(&mut self) {
        if self.typed_ahead.is_empty() || !self.pc.has_screen() {
            return;
        }
        let board = &mut *self.pc.board();
        while let Some(code) = board.bios().read_key() {
            self.typed_ahead.push_back((Key::from_code(code), Some(code)));
        }
        while let Some(&(_, Some(code))) = self.typed_ahead.front() {
            if board.bios().is_key_buffer_full() {
                break;
            }
            board.bios().store_key(code);
            self.typed_ahead.pop_front();
        }
    }

    pub(super) async fn interrupt<T>(&self) -> ShellResult<T> {
        self.pc.end_sequence();
        self.pc.print("^C\n").await;
        Err(Stop::Break)
    }

    /// The next key, with the arrows of a VT100 or a VT52 decoded. `None` at the end of the input.
    pub(super) async fn key(&mut self) -> Option<Key> {
        if self.is_input_redirected() {
            return self.redirected_key().await;
        }
        self.console_key().await
    }

    pub(super) async fn console_key(&mut self) -> Option<Key> {
        let key = match self.typed_ahead.pop_front() {
            Some((key, _)) => key,
            None => self.pc.key_or_end().await?,
        };
        if key != Key::Escape || self.pc.terminal().is_none() {
            return Some(key);
        }
        Some(self.key_after_escape().await)
    }

    /// Like [`Self::key`], but also `None` at `deadline`.
    pub(super) async fn key_before(&mut self, deadline: Time) -> Option<Key> {
        let pc = self.pc.clone();
        let mut key = pin!(self.key());
        let context = &mut Context::from_waker(Waker::noop());
        let poll = || match key.as_mut().poll(context) {
            Poll::Ready(key) => Some(key),
            Poll::Pending => None,
        };
        pc.wait(deadline, poll).await.flatten()
    }

    /// Any line end is one Enter.
    async fn redirected_key(&mut self) -> Option<Key> {
        loop {
            let byte = self.input_byte().await?;
            let follows_return = std::mem::replace(&mut self.follows_return, byte == b'\r');
            match byte {
                b'\n' if follows_return => {}
                b'\n' => return Some(Key::Enter),
                _ => return Some(Key::from_byte(byte)),
            }
        }
    }

    /// The arrow that an Esc begins, or else Esc. The key that shows it to be no arrow is kept for later.
    async fn key_after_escape(&mut self) -> Key {
        let mut sequence = Vec::new();
        while let Some(key) = self.key_soon().await {
            if let Key::Char(glyph) = key {
                sequence.push(self.pc.console_byte(glyph));
                match Sequence::parse(&sequence).map(|sequence| sequence.key(false)) {
                    Some(Some(arrow @ (Key::Up | Key::Down | Key::Left | Key::Right))) => return arrow,
                    None if sequence.len() == 1 => continue,
                    _ => {}
                }
            }
            self.typed_ahead.push_front((key, None));
            break;
        }
        Key::Escape
    }

    async fn key_soon(&mut self) -> Option<Key> {
        match self.typed_ahead.pop_front() {
            Some((key, _)) => Some(key),
            None => self.pc.key_before(self.pc.now() + ESCAPE_TIME).await,
        }
    }

    /// Whether there is nobody to answer a question, as in a batch job.
    pub(super) fn is_unattended(&self) -> bool {
        self.pc.is_batch() && !self.is_input_redirected()
    }

    /// Asks, and waits for one key. With nobody to ask it gives `None` at once.
    pub(super) async fn ask(&mut self, question: &str) -> ShellResult<Option<Key>> {
        if self.is_unattended() {
            return Ok(None);
        }
        if !self.capture(question.as_bytes()).await? {
            self.pc.print(question).await;
        }
        self.steps = 0;
        match self.key().await {
            Some(key) if is_break(key) => self.interrupt().await,
            key => Ok(key),
        }
    }

    /// Asks for a line. With nobody to ask, the answer is yes.
    pub(super) async fn confirms(&mut self, question: &str) -> ShellResult<bool> {
        if self.is_unattended() {
            return Ok(true);
        }
        let answer = self.read_line(question, false).await?.unwrap_or_default();
        Ok(answer.trim().to_uppercase().starts_with('Y'))
    }
}
