//! `--gif`: each frame holds only the dots that changed, and lasts until the next change.

use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::render::{Framebuffer, rgb_bytes};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// In the GIF's unit of 10 ms.
const FRAME_LENGTH: u16 = 5;
const LAST_FRAME_LENGTH: u16 = 100;
/// The palette entry after the screen's sixteen.
const TRANSPARENT: u8 = 16;

enum Output {
    /// The header needs the first picture's size.
    Unstarted(BufWriter<File>),
    Started(gif::Encoder<BufWriter<File>>, u16),
    Failed,
}

pub struct Gif {
    path: PathBuf,
    output: Output,
    framebuffer: Framebuffer<u8>,
    /// The frame whose length is not yet known.
    held: Option<gif::Frame<'static>>,
    /// What a viewer shows after the held frame, and in which colours.
    shown: (Vec<u8>, [u32; 16]),
    frames_seen: u64,
}

/// Stands in for the first frame of a run that never reached it, since a GIF needs one.
fn black_frame() -> gif::Frame<'static> {
    gif::Frame::from_palette_pixels(1, 1, [0], [0; 3], None)
}

impl Gif {
    pub fn create(path: &Path) -> Result<Self, Error> {
        let output = Output::Unstarted(super::create(path)?);
        Ok(Self {
            path: path.into(),
            output,
            framebuffer: Framebuffer::default(),
            held: None,
            shown: Default::default(),
            frames_seen: 0,
        })
    }

    pub fn next_frame(&self) -> Time {
        Time::from_millis((self.frames_seen + 1) * 10 * u64::from(FRAME_LENGTH))
    }

    pub fn restart_clock(&mut self) {
        self.frames_seen = 0;
    }

    pub fn watch(&mut self, machine: &Machine) -> Result<(), Error> {
        if machine.now() < self.next_frame() {
            return Ok(());
        }
        self.frames_seen += 1;
        self.add_frame(machine, FRAME_LENGTH).map_err(|cause| Error::file(self.path.display(), &cause))
    }

    /// Without the machine, the animation ends on the last frame that was seen.
    pub fn finish(mut self, machine: Option<&Machine>) -> Result<(), Error> {
        let added = match machine {
            Some(machine) => self.add_frame(machine, LAST_FRAME_LENGTH),
            None => {
                let held = self.held.get_or_insert_with(black_frame);
                held.delay = held.delay.saturating_add(LAST_FRAME_LENGTH);
                Ok(())
            }
        };
        let finished = added.and_then(|()| self.write_held());
        let closed = finished.and_then(|()| match self.output {
            Output::Started(encoder, _) => encoder.into_inner().map_err(io::Error::other)?.flush(),
            _ => Ok(()),
        });
        closed.map_err(|cause| Error::file(self.path.display(), &cause))
    }

    fn add_frame(&mut self, machine: &Machine, length: u16) -> io::Result<()> {
        let changes =
            machine.with_video(|video| self.framebuffer.update(&video.picture(video.phase(machine.now()))));
        let (Some(first), Some(last)) = (changes.first(), changes.last()) else {
            self.held.iter_mut().for_each(|held| held.delay = held.delay.saturating_add(length));
            return Ok(());
        };
        self.write_held()?;
        let (width, dots) = (self.framebuffer.width(), self.framebuffer.dots());
        if self.shown.0.len() != dots.len() || self.shown.1 != *self.framebuffer.palette() {
            self.shown = (vec![TRANSPARENT; dots.len()], *self.framebuffer.palette());
        }
        let widest = if let Output::Started(_, width) = self.output { usize::from(width) } else { width };
        let left = changes.iter().map(|area| area.columns.start).min().unwrap_or(0).min(widest - 1);
        let right = changes.iter().map(|area| area.columns.end).max().unwrap_or(0).min(widest);
        // The CGA's 200 lines are doubled, so that it has the shape of the others.
        let repeat = if self.framebuffer.height() < 300 { 2 } else { 1 };
        let mut buffer = Vec::new();
        for line in first.lines.start..last.lines.end {
            let span = line * width + left..line * width + right;
            let changed = |(&dot, shown): (&u8, &mut u8)| {
                if std::mem::replace(shown, dot) == dot { TRANSPARENT } else { dot }
            };
            let line: Vec<u8> = dots[span.clone()].iter().zip(&mut self.shown.0[span]).map(changed).collect();
            buffer.extend(line.repeat(repeat));
        }
        self.held = Some(gif::Frame {
            delay: length,
            transparent: Some(TRANSPARENT),
            left: left as u16,
            top: (first.lines.start * repeat) as u16,
            width: (right - left) as u16,
            height: ((last.lines.end - first.lines.start) * repeat) as u16,
            palette: Some(rgb_bytes(&[&self.shown.1[..], &[0]].concat())),
            buffer: buffer.into(),
            ..gif::Frame::default()
        });
        Ok(())
    }

    fn write_held(&mut self) -> io::Result<()> {
        let Some(frame) = self.held.take() else { return Ok(()) };
        let (mut encoder, width) = match std::mem::replace(&mut self.output, Output::Failed) {
            Output::Unstarted(file) => {
                let mut encoder =
                    gif::Encoder::new(file, frame.width, frame.height, &[]).map_err(io::Error::other)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                (encoder, frame.width)
            }
            Output::Started(encoder, width) => (encoder, width),
            Output::Failed => return Ok(()),
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        // A killed run then leaves whole frames.
        encoder.get_mut().flush()?;
        self.output = Output::Started(encoder, width);
        Ok(())
    }
}
