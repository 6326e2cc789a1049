//! How the sound card is wired to the ports, the DMA controller, IRQ 7 and the speaker.

use super::Devices;
use crate::hardware::clock::Time;
use crate::hardware::dma::Dma;
use crate::hardware::memory::Memory;
use crate::hardware::sound::{Card, SOUND_LINE, SoundCard};
use crate::hardware::tones::ToneLog;

/// The first DMA controller and its page registers.
fn is_dma_port(port: u16) -> bool {
    matches!(port, 0x00..=0x1F | 0x81..=0x83)
}

impl Devices {
    /// The Sound Blaster's line starts masked, as a BIOS leaves it. Programs take an unmasked one to be in use.
    pub fn install_card(&mut self, model: SoundCard) {
        self.sound_card = Card::new(model);
        if self.has_sound_blaster() {
            self.interrupts.mask(SOUND_LINE);
        }
    }

    /// Acts on the card, and passes an edge of its interrupt pin on.
    fn change_card(&mut self, change: impl FnOnce(&mut Card, &mut Dma, Time)) {
        let Some(card) = &mut self.sound_card else { return };
        let had_interrupt = card.has_interrupt();
        change(card, &mut self.dma, self.now);
        match (had_interrupt, card.has_interrupt()) {
            (false, true) => self.interrupts.raise(SOUND_LINE),
            (true, false) => self.interrupts.lower(SOUND_LINE),
            _ => return,
        }
        self.needs_attention = true;
    }

    fn catch_card_up(&mut self, memory: &mut Memory) {
        let mut has_written = false;
        self.change_card(|card, dma, now| has_written = card.catch_up(now, dma, memory));
        // The input may have landed on code.
        self.needs_attention |= has_written;
    }

    pub(super) fn advance_card(&mut self, memory: &mut Memory) {
        let keeps_samples = self.speaker.is_listening();
        self.change_card(|card, dma, now| card.advance(now, dma, memory, keeps_samples));
    }

    /// Reads a port of any device. A card's transfer catches up before its DMA channel is read.
    #[inline]
    pub fn read_port(&mut self, port: u16, memory: &mut Memory) -> u8 {
        match &self.sound_card {
            Some(card) if card.has_port(port) => return self.read_card(port),
            Some(card) if port < 0x20 && card.has_transfer() => self.catch_card_up(memory),
            _ => {}
        }
        self.read_board_port(port)
    }

    fn read_card(&mut self, port: u16) -> u8 {
        let mut read = (0, false);
        self.change_card(|card, _, now| read = card.read(port, now));
        let (byte, has_side_effect) = read;
        if has_side_effect {
            self.note_side_effect();
        }
        byte
    }

    #[inline]
    pub fn write_port(&mut self, port: u16, byte: u8, memory: &mut Memory) {
        match &self.sound_card {
            Some(card) if card.has_port(port) => {
                self.note_side_effect();
                self.catch_card_up(memory);
                let mut has_acted = false;
                self.change_card(|card, _, now| has_acted = card.write(port, byte, now));
                self.needs_attention |= has_acted;
            }
            Some(card) if is_dma_port(port) && card.has_transfer() => {
                self.catch_card_up(memory);
                self.write_board_port(port, byte);
                self.needs_attention = true;
            }
            _ => return self.write_board_port(port, byte),
        }
        // A request that waited for the channel is served at once.
        self.catch_card_up(memory);
    }

    pub fn has_sound_blaster(&self) -> bool {
        self.sound_card.as_ref().is_some_and(Card::has_dsp)
    }

    pub fn silence_card(&mut self, memory: &mut Memory) {
        self.catch_card_up(memory);
        self.change_card(|card, _, _| card.silence());
    }

    /// Whether sound may come with no event before it.
    pub fn is_sounding(&self) -> bool {
        self.is_speaker_on() || self.sound_card.as_ref().is_some_and(|card| card.is_sounding(&self.dma))
    }

    /// A slice of time must end here, although it is no event.
    pub fn next_sound_update(&self) -> Time {
        self.sound_card.as_ref().map_or(Time::NEVER, |card| card.next_update(&self.dma, self.now))
    }

    /// Turns the generation of samples on or off.
    pub fn listen(&mut self, is_listening: bool) {
        self.speaker.listen(is_listening, self.now);
        self.change_card(|card, _, now| card.listen(is_listening, now));
        if !is_listening {
            self.take_sound();
        }
    }

    pub fn take_sound(&mut self) -> Vec<i16> {
        let mut samples = self.speaker.take_samples();
        self.change_card(|card, _, _| card.mix_into(&mut samples));
        samples
    }

    pub fn log_tones(&mut self) {
        self.speaker.tones.get_or_insert_default();
        self.change_card(|card, _, now| card.log_tones(now));
    }

    /// One for each voice, once [`Self::log_tones`] has been called.
    pub fn tone_logs(&mut self) -> impl Iterator<Item = &mut ToneLog> {
        self.speaker.tones.iter_mut().chain(self.sound_card.iter_mut().flat_map(Card::tone_logs))
    }
}
