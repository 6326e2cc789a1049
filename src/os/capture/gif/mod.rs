//! `--gif`: each frame holds only the dots that changed, and lasts until the next change.

mod canvas;
mod crt;
mod palette;

use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::render::{Area, Framebuffer};
use canvas::{GRAPHICS_SIZE, GifCanvas, Size};
use crt::CrtFrames;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// In the GIF's unit of 10 ms.
const FRAME_LENGTH: u16 = 5;
const LAST_FRAME_LENGTH: u16 = 100;

enum EncoderState {
    /// The header needs the first picture's size.
    Unstarted(BufWriter<File>),
    Started(gif::Encoder<BufWriter<File>>),
    Failed,
}

pub struct Gif {
    path: PathBuf,
    output: EncoderState,
    framebuffer: Framebuffer<u8>,
    /// The frame whose length is not yet known.
    pending: Option<gif::Frame<'static>>,
    canvas: Option<GifCanvas>,
    /// Used instead of the framebuffer and the canvas with `--crt`.
    crt: Option<CrtFrames>,
    frames_seen: u64,
}

impl Gif {
    pub fn create(path: &Path, has_crt: bool) -> Result<Self, Error> {
        let output = EncoderState::Unstarted(super::create(path)?);
        Ok(Self {
            path: path.into(),
            output,
            framebuffer: Framebuffer::default(),
            pending: None,
            canvas: None,
            crt: has_crt.then(CrtFrames::default),
            frames_seen: 0,
        })
    }

    pub fn next_frame(&self) -> Time {
        Time::from_millis((self.frames_seen + 1) * 10 * u64::from(FRAME_LENGTH))
    }

    /// Call this when the machine's clock has jumped to `now`.
    pub fn restart_clock(&mut self, now: Time) {
        self.frames_seen = now.as_millis() / (10 * u64::from(FRAME_LENGTH));
    }

    pub fn update(&mut self, machine: &Machine, is_hidden: bool) -> Result<(), Error> {
        if machine.now() < self.next_frame() {
            return Ok(());
        }
        self.frames_seen += 1;
        if is_hidden {
            return Ok(());
        }
        self.add_frame(machine, FRAME_LENGTH).map_err(|cause| Error::file(self.path.display(), &cause))
    }

    /// Without the machine, the animation ends on the last frame that was seen.
    pub fn finish(mut self, machine: Option<&Machine>) -> Result<(), Error> {
        let added = match machine {
            Some(machine) => self.add_frame(machine, LAST_FRAME_LENGTH),
            None => {
                // A GIF needs at least one frame, even if the run ended before the first.
                let black_frame = || gif::Frame::from_palette_pixels(1, 1, [0], [0; 3], None);
                let pending = self.pending.get_or_insert_with(black_frame);
                pending.delay = pending.delay.saturating_add(LAST_FRAME_LENGTH);
                Ok(())
            }
        };
        let finished = added.and_then(|()| self.write_pending());
        let closed = finished.and_then(|()| match self.output {
            EncoderState::Started(encoder) => encoder.into_inner().map_err(io::Error::other)?.flush(),
            _ => Ok(()),
        });
        closed.map_err(|cause| Error::file(self.path.display(), &cause))
    }

    fn add_frame(&mut self, machine: &Machine, length: u16) -> io::Result<()> {
        let frame = match &mut self.crt {
            Some(crt) => crt.update(machine),
            None => self.update_canvas(machine)?,
        };
        if let Some(frame) = frame {
            self.write_pending()?;
            self.pending = Some(frame);
        }
        if let Some(pending) = &mut self.pending {
            pending.delay = pending.delay.saturating_add(length);
        }
        Ok(())
    }

    /// The frame that shows what has changed, if anything has.
    fn update_canvas(&mut self, machine: &Machine) -> io::Result<Option<gif::Frame<'static>>> {
        let mut changes =
            machine.with_video(|video| self.framebuffer.update(&video.picture_at(machine.now())));
        let picture_size = (self.framebuffer.width(), self.framebuffer.height());
        let is_graphics = machine.geometry().is_graphics;
        if is_graphics && self.resize(GRAPHICS_SIZE)? {
            changes = vec![Area::whole(picture_size)];
        }
        let first_size = if is_graphics { GRAPHICS_SIZE } else { canvas::text_size(picture_size) };
        let canvas = self.canvas.get_or_insert_with(|| GifCanvas::new(first_size));
        let changed = changes.into_iter().reduce(Area::joined);
        Ok(changed.and_then(|area| canvas.update(&self.framebuffer, &area)))
    }

    /// Rewrites the frames so far at another size. Returns false if the size is the same or the output is a pipe.
    fn resize(&mut self, size: Size) -> io::Result<bool> {
        let old_size = self.canvas.as_ref().map_or(size, |canvas| canvas.size);
        if old_size == size || !self.path.is_file() {
            return Ok(false);
        }
        self.write_pending()?;
        let EncoderState::Started(encoder) = std::mem::replace(&mut self.output, EncoderState::Failed) else {
            return Ok(false);
        };
        encoder.into_inner().map_err(io::Error::other)?.flush()?;
        let written = std::fs::read(&self.path)?;
        let frames = gif::DecodeOptions::new().read_info(&written[..]).map_err(io::Error::other)?;
        self.output = EncoderState::Unstarted(BufWriter::new(File::create(&self.path)?));
        self.canvas = Some(GifCanvas::new(size));
        for frame in frames {
            self.pending = Some(canvas::resize(&frame.map_err(io::Error::other)?, old_size, size));
            self.write_pending()?;
        }
        Ok(true)
    }

    fn write_pending(&mut self) -> io::Result<()> {
        let Some(frame) = self.pending.take() else { return Ok(()) };
        let mut encoder = match std::mem::replace(&mut self.output, EncoderState::Failed) {
            EncoderState::Unstarted(file) => {
                let size =
                    self.crt.as_ref().map(|_| crt::SIZE).or(self.canvas.as_ref().map(|canvas| canvas.size));
                let (width, height) = size.unwrap_or((1, 1));
                let mut encoder =
                    gif::Encoder::new(file, width as u16, height as u16, &[]).map_err(io::Error::other)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                encoder
            }
            EncoderState::Started(encoder) => encoder,
            EncoderState::Failed => return Ok(()),
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        // A killed run then leaves whole frames.
        encoder.get_mut().flush()?;
        self.output = EncoderState::Started(encoder);
        Ok(())
    }
}
