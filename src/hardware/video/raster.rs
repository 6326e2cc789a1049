//! Raster effects: colours that a program changes while the beam draws the picture.
//!
//! Writes to the colour registers are logged. Undoing them gives the palette that each line of the last whole
//! frame had, and the picture is redrawn in one palette of all the colours that result.

use super::palette::ColourRegisters;
use super::registers::ColourRegister;
use super::{Palette, Picture, Video};
use crate::hardware::clock::Time;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// Longer than three frames of any monitor.
const KEPT_FOR: Time = Time::from_millis(70);
const MOST_CHANGES: usize = 1 << 15;

impl ColourRegister {
    const COUNT: usize = 0x400;

    fn number(self) -> usize {
        match self {
            Self::Dac(position) => position.into(),
            Self::Attribute(index) => 0x300 + usize::from(index & 0x1F),
            Self::DacMask => 0x320,
            Self::ColourSelect => 0x321,
        }
    }
}

#[derive(Clone, Copy)]
struct Change {
    at: Time,
    register: ColourRegister,
    old: u8,
}

/// The recent changes, oldest first.
#[derive(Clone, Default)]
pub struct ColourLog(VecDeque<Change>);

impl ColourLog {
    pub fn note(&mut self, at: Time, register: ColourRegister, old: u8) {
        while self.0.len() >= MOST_CHANGES || self.0.front().is_some_and(|change| at - change.at > KEPT_FOR) {
            self.0.pop_front();
        }
        self.0.push_back(Change { at, register, old });
    }

    /// Whether any register has changed more than once. In a fade, each changes once a frame at most.
    fn has_repeats(&self, frame: Range<Time>) -> bool {
        let mut has_changed = [false; ColourRegister::COUNT];
        let mut changes = self.0.iter().filter(|change| frame.contains(&change.at));
        changes.any(|change| std::mem::replace(&mut has_changed[change.register.number()], true))
    }
}

/// A palette that grows as colours are asked of it. Once it is full, it gives the nearest that it has.
#[derive(Default)]
struct MergedPalette {
    colours: Vec<u32>,
    dots: BTreeMap<u32, u8>,
}

impl MergedPalette {
    fn dot_for(&mut self, colour: u32) -> u8 {
        *self.dots.entry(colour).or_insert_with(|| {
            if self.colours.len() < 256 {
                self.colours.push(colour);
                return (self.colours.len() - 1) as u8;
            }
            let distance = |&dot: &u8| -> u32 {
                let pairs =
                    self.colours[usize::from(dot)].to_le_bytes().into_iter().zip(colour.to_le_bytes());
                pairs.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
            };
            (0..=u8::MAX).min_by_key(distance).unwrap_or(0)
        })
    }
}

impl Video {
    /// The last whole frame, if it has a raster effect. The frame before must have one too, so that a single
    /// change of scene leaves no torn picture behind.
    fn frame_with_effect(&self, now: Time) -> Option<u64> {
        self.colour_log.0.back().filter(|change| now - change.at <= KEPT_FOR)?;
        let last = self.frames(now).checked_sub(2)? + 1;
        let has_effect =
            |frame| self.colour_log.has_repeats(self.frame_start(frame)..self.frame_start(frame + 1));
        (has_effect(last) && has_effect(last - 1)).then_some(last)
    }
}

impl Picture<'_> {
    /// Gives each line the colours that it had when the beam last drew it.
    pub fn with_raster_effects(mut self, now: Time) -> Self {
        let video = self.video;
        let Some(frame) = video.frame_with_effect(now) else { return self };
        let (width, height) = (self.style.width, self.style.height);
        let (mut vga, mut colour_select) = (video.vga.clone(), video.colour_select);
        let mut changes = video.colour_log.0.iter().rev().peekable();
        let (mut palette, mut merged, mut known) =
            (self.style.palette, MergedPalette::default(), [None; 256]);
        let (mut dots, mut buffer, mut palettes) = (vec![0; width * height], Vec::new(), 0);
        for (line, dots) in dots.chunks_mut(width).enumerate().rev() {
            let (drawn_at, mut is_stale) = (video.middle_of_line(frame, line, height), line == height - 1);
            while let Some(change) = changes.next_if(|change| change.at > drawn_at) {
                match &mut vga {
                    Some(vga) => *vga.colour_register(change.register) = change.old,
                    None => colour_select = change.old,
                }
                is_stale = true;
            }
            if is_stale {
                let registers = ColourRegisters { vga: vga.as_ref(), colour_select };
                let former = std::mem::replace(&mut palette, video.palette_of(registers, self.layout.format));
                palettes += usize::from(palettes == 0 || former != palette);
                known = [None; 256];
            }
            for (dot, &own) in dots.iter_mut().zip(self.line(line, &mut buffer)) {
                *dot = *known[usize::from(own)].get_or_insert_with(|| merged.dot_for(palette.colour(own)));
            }
        }
        if palettes > 1 {
            self.style.palette =
                Palette::new(256, |dot| merged.colours.get(usize::from(dot)).map_or(0, |&rgb| rgb));
            self.style.is_grid = false;
            self.recoloured = Some(dots);
        }
        self
    }
}
