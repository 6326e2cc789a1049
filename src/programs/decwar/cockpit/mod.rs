//! The cockpit: a fixed scan and status beside the dialogue.
//!
//! It is only a view. The job prints the same bytes as on a teletype and they take the same time. Drawing takes no
//! time, so the same keys play the same war with the cockpit and without it.

mod ansi;
mod panel;
mod screen;
mod transcript;

pub use screen::DIALOGUE_WIDTH;

use super::advice::{Advice, advise};
use super::console::{BELL, read_keys};
use super::hub::Shared;
use super::pager::{Pager, PagerKind, Response};
use super::rules::ShipId;
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::video::{COLUMNS, ROWS};
use crate::pc::{Canvas, Key, Pc};
use ansi::{Painter, TerminalInput};
use std::collections::VecDeque;
use transcript::{Transcript, break_line};

/// While nothing is printed, the panel is redrawn no more often than this.
const REFRESH_TIME: Time = Time::from_millis(100);

/// The ship that the panel shows.
pub struct ShipView {
    pub campaign: Shared,
    pub me: ShipId,
    /// The guided patrol's advice, which replaces the usual advice.
    pub lesson: Option<Advice>,
    pub has_relative_input: bool,
}

pub enum Scene {
    /// Without a ship the dialogue has the whole width, above this hint.
    NoShip(&'static str),
    InShip(ShipView),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Screen,
    Caller,
    /// A caller whose terminal has not yet answered the ANSI probe. He gets plain output until it does.
    Probing,
}

pub struct Cockpit {
    pc: Pc,
    output: Target,
    painter: Painter,
    /// Bytes for a caller's line.
    unsent: Vec<u8>,
    transcript: Transcript,
    scene: Scene,
    pager: Option<Pager<String>>,
    /// When the scroll-back was last laid out. A flood of PgUp keys lays it out only once per instant.
    scrolled_at: Option<Time>,
    /// The ship's shields minus its damage at the last refresh. Every hit lowers it.
    health: i32,
    next_refresh: Time,
}

impl Cockpit {
    pub fn new(pc: &Pc, output: Target) -> Self {
        Self {
            pc: pc.clone(),
            output,
            painter: Painter::default(),
            unsent: if output == Target::Probing { ansi::PROBE.into() } else { Vec::new() },
            transcript: Transcript::default(),
            scene: Scene::NoShip(""),
            pager: None,
            scrolled_at: None,
            health: 0,
            next_refresh: Time::ZERO,
        }
    }

    pub fn is_open(&self) -> bool {
        self.output != Target::Probing
    }

    /// Whether the scroll-back is shown, during which the console's output waits.
    pub fn is_held(&self) -> bool {
        self.pager.as_ref().is_some_and(|pager| pager.kind == PagerKind::ScrollBack)
    }

    /// The last row, which holds the footer.
    fn footer_row(&self) -> usize {
        (if self.output == Target::Screen { ROWS } else { ansi::ROWS }) - 1
    }

    fn invalidate(&mut self) {
        self.next_refresh = Time::ZERO;
    }

    /// Makes the next refresh repaint a caller's whole screen.
    pub fn redraw(&mut self) {
        if self.output != Target::Screen {
            self.output = Target::Caller;
            self.painter = Painter::default();
        }
        self.invalidate();
    }

    pub fn set_scene(&mut self, scene: Scene) {
        if matches!((&self.scene, &scene), (Scene::InShip(_), Scene::NoShip(_))) {
            self.pager.take_if(|pager| pager.kind == PagerKind::Reading);
        }
        self.scene = scene;
        self.invalidate();
    }

    /// Opens the pager on `page[start..]`, unless that fits the dialogue. None of `page` has been printed yet.
    pub fn offer_pager(&mut self, page: &[u8], start: usize) {
        let lines = page[start..].trim_ascii_end().split(|&byte| byte == b'\n');
        let lines = lines.map(|line| cp437::decode(line.trim_ascii_end())).skip_while(String::is_empty);
        let rows: Vec<String> = lines.flat_map(|line| break_line(&line, COLUMNS)).collect();
        let width = if matches!(self.scene, Scene::InShip(_)) { DIALOGUE_WIDTH } else { COLUMNS };
        // A blank line and the prompt follow it.
        let height = self.footer_row() - 2;
        if self.is_open() && (rows.len() > height || rows.iter().any(|row| row.chars().count() > width)) {
            self.pager = Some(Pager::reading(rows, height));
            self.transcript.fold(start..page.len());
        }
    }

    /// Cancels the fold, because the pending output was discarded.
    pub fn forget_page(&mut self) {
        self.transcript.fold(0..0);
    }

    pub fn print(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        self.transcript.feed(bytes);
        match self.output {
            Target::Screen => {}
            Target::Caller => self.unsent.extend(bytes.iter().filter(|&&byte| byte == BELL)),
            Target::Probing => self.unsent.extend(bytes),
        }
        self.invalidate();
    }

    /// Returns whether the pager used the key. Any other key closes the pager.
    fn handle_key(&mut self, key: Key) -> bool {
        if !self.is_open() {
            return false;
        }
        let now = self.pc.now();
        if self.pager.is_none() && key == Key::PageUp && self.scrolled_at.replace(now) != Some(now) {
            let rows = self.transcript.all_rows(COLUMNS);
            self.pager = Some(Pager::scroll_back(rows, self.footer_row(), self.transcript.has_fold()));
        }
        let Some(response) = self.pager.as_mut().map(|pager| pager.press(key)) else { return false };
        if !matches!(response, Response::Stays) {
            self.pager = None;
        }
        self.invalidate();
        !matches!(response, Response::Unhandled)
    }

    /// Reads the PC's keyboard, and returns the bytes of the keys that the pager did not use.
    pub fn read_keyboard(&mut self) -> VecDeque<u8> {
        read_keys(&self.pc.clone(), |key| self.handle_key(key))
    }

    /// Returns those of a caller's bytes that the cockpit did not use.
    pub fn filter_input(&mut self, mut bytes: VecDeque<u8>) -> VecDeque<u8> {
        let mut typed = VecDeque::new();
        while let Some(item) = ansi::next_input(&mut bytes) {
            match item {
                TerminalInput::CursorReport => self.redraw(),
                TerminalInput::Key(key) => drop(self.handle_key(key)),
                // The NUL or LF that follows a CR may arrive after the pager has opened, and must not close it.
                TerminalInput::Byte(byte @ (0 | b'\n')) => typed.push_back(byte),
                TerminalInput::Byte(byte) if self.handle_key(Key::from_byte(byte)) => {}
                TerminalInput::Byte(byte) => typed.push_back(byte),
            }
        }
        typed
    }

    /// Redraws the screen if that is due. Returns the bytes to send to a caller.
    pub fn refresh(&mut self) -> Vec<u8> {
        if self.is_open() && self.pc.now() < self.next_refresh {
            self.pc.wake_by(self.next_refresh);
        } else if self.is_open() {
            self.next_refresh = self.pc.now() + REFRESH_TIME;
            self.close_pager_on_hit();
            let canvas = self.compose();
            match self.output {
                Target::Caller => self.painter.paint(&canvas, &mut self.unsent),
                _ => drop(self.pc.copy_to_video_memory(&canvas)),
            }
        }
        std::mem::take(&mut self.unsent)
    }

    /// Closes a long text when the ship is hit.
    fn close_pager_on_hit(&mut self) {
        let Scene::InShip(view) = &self.scene else { return };
        let ship = &view.campaign.borrow().war[view.me];
        let health = ship.shields - ship.damage;
        if std::mem::replace(&mut self.health, health) > health {
            self.pager.take_if(|pager| pager.kind == PagerKind::Reading);
        }
    }

    fn compose(&self) -> Canvas {
        let (mut canvas, footer_row) = (Canvas::new(screen::TEXT), self.footer_row());
        let (row, column) = match (&self.pager, &self.scene) {
            (Some(pager), _) => {
                screen::draw_rows(&mut canvas, 0, pager.visible_rows());
                screen::draw_footer(&mut canvas, footer_row, &pager.legend());
                if pager.kind == PagerKind::ScrollBack {
                    return canvas;
                }
                screen::draw_rows(&mut canvas, footer_row - 1, &[self.transcript.prompt().into()])
            }
            (None, Scene::NoShip(hint)) => {
                screen::draw_footer(&mut canvas, footer_row, hint);
                screen::draw_rows(&mut canvas, 0, &self.transcript.last_rows(COLUMNS, footer_row, false))
            }
            (None, Scene::InShip(view)) => {
                let war = &view.campaign.borrow().war;
                let advice = view.lesson.clone().unwrap_or_else(|| advise(war, view.me));
                panel::draw(&mut canvas, footer_row, war, view.me);
                let command = advice.command(view.has_relative_input);
                screen::draw_advice(&mut canvas, footer_row, &advice.reason, &command);
                let rows = self.transcript.last_rows(DIALOGUE_WIDTH, footer_row, true);
                screen::draw_rows(&mut canvas, 0, &rows)
            }
        };
        canvas.cursor(row, column);
        canvas
    }

    /// Leaves the end of the dialogue on the screen, for plain output to continue. Returns the bytes to send to a
    /// caller.
    pub fn close(mut self) -> Vec<u8> {
        let rows = self.transcript.last_rows(COLUMNS, self.footer_row() + 1, false);
        match self.output {
            Target::Screen => {
                let mut canvas = Canvas::new(screen::TEXT);
                for (row, text) in rows.iter().enumerate() {
                    let column = canvas.text(row, 0, text, screen::TEXT);
                    canvas.cursor(row, column);
                }
                self.pc.copy_to_video_memory(&canvas);
            }
            Target::Caller => {
                let rows: Vec<Vec<u8>> = rows.iter().map(|row| cp437::encode(row)).collect();
                self.unsent.extend(ansi::CLEAR);
                self.unsent.extend(rows.join(&b"\r\n"[..]));
            }
            Target::Probing => {}
        }
        self.unsent
    }
}
