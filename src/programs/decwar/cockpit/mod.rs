//! The cockpit: a fixed scan and status beside the dialogue.
//!
//! It is only a view. The job prints the bytes that it would print on a teletype, they take the same time, and
//! drawing takes none, so the same keys play the same war with it and without it.

mod ansi;
mod pager;
mod panel;
mod screen;
mod transcript;

pub use screen::DIALOGUE_WIDTH;

use super::advice::{Advice, advise};
use super::console::{BELL, bytes_of};
use super::hub::Shared;
use super::rules::ShipId;
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::video::{COLUMNS, ROWS};
use crate::pc::{Canvas, Key, Pc};
use ansi::{Arrival, Painter};
use pager::{Pager, Purpose, Response};
use std::collections::VecDeque;
use transcript::{Transcript, break_line};

/// While nothing is printed, the instruments are read no more often than this.
const REFRESH_TIME: Time = Time::from_millis(100);

/// What the instruments are connected to.
pub struct Helm {
    pub campaign: Shared,
    pub me: ShipId,
    /// A first patrol's advice, which takes the place of the usual.
    pub lesson: Option<Advice>,
    pub has_relative_input: bool,
}

pub enum Scene {
    /// Without a ship the dialogue has the whole width, above this hint.
    Ashore(&'static str),
    Aboard(Helm),
}

enum Output {
    Screen,
    Caller(Painter),
    /// A caller who has yet to answer as an ANSI terminal does, and gets the teletype meanwhile.
    Unproven,
}

pub struct Cockpit {
    pc: Pc,
    output: Output,
    /// Bytes for a caller's line.
    unsent: Vec<u8>,
    transcript: Transcript,
    scene: Scene,
    pager: Option<Pager>,
    /// When the scroll-back was last laid out. Once in an instant is enough, and a flood of keys gets no more.
    scrolled_at: Option<Time>,
    /// The ship's shields less its damage, when the instruments were last read. Every hit lowers it.
    health: i32,
    next_refresh: Time,
}

impl Cockpit {
    fn new(pc: &Pc, output: Output, unsent: &[u8]) -> Self {
        Self {
            pc: pc.clone(),
            output,
            unsent: unsent.into(),
            transcript: Transcript::default(),
            scene: Scene::Ashore(""),
            pager: None,
            scrolled_at: None,
            health: 0,
            next_refresh: Time::ZERO,
        }
    }

    pub fn on_screen(pc: &Pc) -> Self {
        Self::new(pc, Output::Screen, &[])
    }

    pub fn for_caller(pc: &Pc) -> Self {
        Self::new(pc, Output::Caller(Painter::default()), &[])
    }

    /// It opens when the caller's terminal answers, if it ever does.
    pub fn for_caller_with_ansi(pc: &Pc) -> Self {
        Self::new(pc, Output::Unproven, ansi::PROBE)
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.output, Output::Unproven)
    }

    /// While the scroll-back is on show, the console's output has to wait.
    pub fn is_held(&self) -> bool {
        self.pager.as_ref().is_some_and(|pager| pager.purpose == Purpose::ScrollBack)
    }

    /// The last row, which holds the bar.
    fn foot(&self) -> usize {
        (if matches!(self.output, Output::Screen) { ROWS } else { ansi::ROWS }) - 1
    }

    fn invalidate(&mut self) {
        self.next_refresh = Time::ZERO;
    }

    /// Makes no more use of what a caller's terminal is thought to show.
    pub fn redraw(&mut self) {
        if !matches!(self.output, Output::Screen) {
            self.output = Output::Caller(Painter::default());
        }
        self.invalidate();
    }

    pub fn set_scene(&mut self, scene: Scene) {
        if matches!((&self.scene, &scene), (Scene::Aboard(_), Scene::Ashore(_))) {
            self.stop_reading();
        }
        self.scene = scene;
        self.invalidate();
    }

    fn stop_reading(&mut self) {
        self.pager.take_if(|pager| pager.purpose == Purpose::Reading);
    }

    /// Shows `page` from `start` on in the pager, unless it fits the dialogue. All of it is yet to be printed.
    pub fn offer_pager(&mut self, page: &[u8], start: usize) {
        let lines = page[start..].trim_ascii_end().split(|&byte| byte == b'\n');
        let lines = lines.map(|line| cp437::decode(line.trim_ascii_end())).skip_while(String::is_empty);
        let rows: Vec<String> = lines.flat_map(|line| break_line(&line, COLUMNS)).collect();
        let width = if matches!(self.scene, Scene::Aboard(_)) { DIALOGUE_WIDTH } else { COLUMNS };
        // A blank line and the prompt follow it.
        let height = self.foot() - 2;
        if self.is_open() && (rows.len() > height || rows.iter().any(|row| row.chars().count() > width)) {
            self.pager = Some(Pager::reading(rows, height));
            self.transcript.fold(start..page.len());
        }
    }

    /// Some of the page will never be printed.
    pub fn forget_page(&mut self) {
        self.transcript.fold(0..0);
    }

    pub fn print(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        self.transcript.feed(bytes);
        match self.output {
            Output::Screen => {}
            Output::Caller(_) => self.unsent.extend(bytes.iter().filter(|&&byte| byte == BELL)),
            Output::Unproven => self.unsent.extend(bytes),
        }
        self.invalidate();
    }

    /// Returns whether the key was meant for the pager. Any other key puts that away.
    fn takes(&mut self, key: Key) -> bool {
        if !self.is_open() {
            return false;
        }
        let now = self.pc.now();
        if self.pager.is_none() && key == Key::PageUp && self.scrolled_at.replace(now) != Some(now) {
            let rows = self.transcript.all_rows(COLUMNS);
            self.pager = Some(Pager::scroll_back(rows, self.foot(), self.transcript.has_fold()));
        }
        let Some(response) = self.pager.as_mut().map(|pager| pager.press(key)) else { return false };
        if !matches!(response, Response::Stays) {
            self.pager = None;
        }
        self.invalidate();
        !matches!(response, Response::Yields)
    }

    /// What has been typed for the game on the PC's keyboard.
    pub fn sift_keyboard(&mut self) -> VecDeque<u8> {
        let mut typed = VecDeque::new();
        while let Some(key) = self.pc.poll_key() {
            if !self.takes(key) {
                typed.extend(bytes_of(key));
            }
        }
        typed
    }

    /// What is meant for the game among a caller's bytes.
    pub fn sift_line(&mut self, mut bytes: VecDeque<u8>) -> VecDeque<u8> {
        let mut typed = VecDeque::new();
        while let Some(arrival) = ansi::take_arrival(&mut bytes) {
            match arrival {
                Arrival::CursorReport => self.redraw(),
                Arrival::Key(key) => drop(self.takes(key)),
                // The tail of a Return may come after the pager has opened.
                Arrival::Byte(byte @ (0 | b'\n')) => typed.push_back(byte),
                Arrival::Byte(byte) if self.takes(Key::from_byte(byte)) => {}
                Arrival::Byte(byte) => typed.push_back(byte),
            }
        }
        typed
    }

    /// Brings the picture up to date if that is due, and gives what a caller must be sent.
    pub fn refresh(&mut self) -> Vec<u8> {
        if self.is_open() && self.pc.now() < self.next_refresh {
            self.pc.wake_by(self.next_refresh);
        } else if self.is_open() {
            self.next_refresh = self.pc.now() + REFRESH_TIME;
            self.notice_hits();
            let canvas = self.compose();
            match &mut self.output {
                Output::Caller(painter) => painter.paint(&canvas, &mut self.unsent),
                _ => drop(self.pc.copy_to_video_memory(&canvas)),
            }
        }
        std::mem::take(&mut self.unsent)
    }

    /// A hit calls the captain away from his reading.
    fn notice_hits(&mut self) {
        let Scene::Aboard(helm) = &self.scene else { return };
        let health = {
            let ship = &helm.campaign.borrow().war[helm.me];
            ship.shields - ship.damage
        };
        if std::mem::replace(&mut self.health, health) > health {
            self.stop_reading();
        }
    }

    fn compose(&self) -> Canvas {
        let (mut canvas, foot) = (Canvas::new(screen::TEXT), self.foot());
        let (row, column) = match (&self.pager, &self.scene) {
            (Some(pager), _) => {
                screen::draw_rows(&mut canvas, 0, pager.visible_rows());
                screen::draw_foot(&mut canvas, foot, &pager.legend());
                if pager.purpose == Purpose::ScrollBack {
                    return canvas;
                }
                screen::draw_rows(&mut canvas, foot - 1, &[self.transcript.prompt().into()])
            }
            (None, Scene::Ashore(hint)) => {
                screen::draw_foot(&mut canvas, foot, hint);
                screen::draw_rows(&mut canvas, 0, &self.transcript.last_rows(COLUMNS, foot, false))
            }
            (None, Scene::Aboard(helm)) => {
                let war = &helm.campaign.borrow().war;
                let advice = helm.lesson.clone().unwrap_or_else(|| advise(war, helm.me));
                panel::draw(&mut canvas, foot, war, helm.me);
                screen::draw_advice(
                    &mut canvas,
                    foot,
                    &advice.reason,
                    &advice.command(helm.has_relative_input),
                );
                screen::draw_rows(&mut canvas, 0, &self.transcript.last_rows(DIALOGUE_WIDTH, foot, true))
            }
        };
        canvas.cursor(row, column);
        canvas
    }

    /// Leaves the last of the dialogue on the screen, for a teletype to go on from. Gives what a caller is sent.
    pub fn close(mut self) -> Vec<u8> {
        let rows = self.transcript.last_rows(COLUMNS, self.foot() + 1, false);
        match self.output {
            Output::Screen => {
                let mut canvas = Canvas::new(screen::TEXT);
                for (row, text) in rows.iter().enumerate() {
                    let column = canvas.text(row, 0, text, screen::TEXT);
                    canvas.cursor(row, column);
                }
                self.pc.copy_to_video_memory(&canvas);
            }
            Output::Caller(_) => {
                let rows: Vec<Vec<u8>> = rows.iter().map(|row| cp437::encode(row)).collect();
                self.unsent.extend(ansi::CLEAR);
                self.unsent.extend(rows.join(&b"\r\n"[..]));
            }
            Output::Unproven => {}
        }
        self.unsent
    }
}
