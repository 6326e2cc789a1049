//! The menu's pages of settings.

use super::entry::{Action, Departure, Entry, Page, Setting};
use super::keyboard::cap;
use crate::hardware::game_port::PadButton;
use crate::machine::Machine;
use crate::machine::gamepad::usual_key;
use crate::session::player::Player;
use crate::session::player::hotkeys::Hotkey;
use crate::session::settings::{MouseMode, SPEEDS, mhz};
use crate::session::{AdapterName, PhosphorName, ProcessorName, Session, SoundCardName};

/// Marks the one entry of a list that is in force.
const CHOSEN: &str = "√";

pub fn speed(machine: &Machine) -> f64 {
    mhz(machine.x86_khz())
}

fn turning(label: &str, help: &str, setting: Setting, value: &str) -> Entry {
    Entry::new(label, help, Action::Turn(setting, true)).noting(format!("◄ {value} ►"))
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

pub fn diskette_entries(session: &Session) -> Vec<Entry> {
    let Some((_, set)) = session.machine.drives().diskette_set() else { return Vec::new() };
    let entry = |number| {
        Entry::new(format!("Diskette {number}"), "Inserts this diskette.", Action::Insert(number))
            .noting(if number == set.inserted { CHOSEN } else { "" })
            .first_if(number == set.inserted)
    };
    (1..=set.count).map(entry).collect()
}

pub fn recording_entries(session: &Session) -> Vec<Entry> {
    if session.has_capture() {
        return vec![
            Entry::new("Stop recording", "Completes the files.", Action::StopRecording).unless(
                (!session.can_end_capture())
                    .then_some("The command line has asked for captures, which last to the end."),
            ),
        ];
    }
    let replay = "Writes a script that repeats your play exactly. It holds the files that the program reads. \
        Loading and rewinding are off meanwhile.";
    vec![
        Entry::new("Record picture and sound", "Writes a GIF and a WAV file.", Action::RecordVideo),
        Entry::new("Record a replay", replay, Action::Leave(Departure::RecordReplay)),
    ]
}

impl Player {
    pub(super) fn speed_entries(&self, session: &Session) -> Vec<Entry> {
        let current = session.machine.x86_khz();
        let help = "Shift+F11 slows the processor down, and Shift+F12 speeds it up.";
        let entry = |khz| {
            let machine = match khz {
                4_770 => "The first PC",
                8_000 => "An AT",
                25_000 => "The usual speed",
                _ => "",
            };
            Entry::new(format!("{} MHz", mhz(khz)), help, Action::Speed(khz))
                .noting(format!("{machine} {}", if khz == current { CHOSEN } else { " " }))
                .first_if(khz == current)
        };
        let mut entries = Vec::from_iter(SPEEDS.map(entry));
        if self.settings.cpu_mhz.is_some() {
            let forget =
                Entry::new("Let b800 choose", "Forgets the speed that you chose.", Action::UsualSpeed);
            entries.extend([Entry::default(), forget]);
        }
        entries
    }

    pub(super) fn machine_entries(&self) -> Vec<Entry> {
        let machine = self.machine_for(self.title.as_ref());
        let processor = match machine.cpu {
            Some(ProcessorName::I8086) => "8086",
            Some(ProcessorName::I286) => "286",
            Some(ProcessorName::I486) | None => "486",
        };
        let video = match (machine.adapter, machine.phosphor) {
            (Some(AdapterName::Mda), Some(PhosphorName::Amber)) => "MDA, amber",
            (Some(AdapterName::Mda), _) => "MDA, green",
            (Some(AdapterName::Cga), _) => "CGA",
            (Some(AdapterName::Vga) | None, _) => "VGA",
        };
        let card = match machine.sound_card {
            Some(SoundCardName::None) => "none",
            Some(SoundCardName::Adlib) => "AdLib",
            Some(SoundCardName::Sb2) | None => "Sound Blaster",
        };
        let help = "A change takes effect when the program is started again. A state keeps its own machine.";
        let no_change = (!self.needs_restart()).then_some("This is the machine that was started.");
        vec![
            turning("Processor", help, Setting::Processor, processor),
            turning("Video card", help, Setting::Video, video),
            turning("Sound card", help, Setting::SoundCard, card),
            Entry::default(),
            Entry::new("Restart with these", "Starts the program again.", Action::Leave(Departure::Restart))
                .unless(
                    self.launch.command.is_empty().then_some("This run began with a state.").or(no_change),
                ),
        ]
    }

    pub(super) fn sound_entries(&self) -> Vec<Entry> {
        let label = format!("Sound is {}", on_or_off(!self.settings.is_muted));
        let volume = format!("{}%", self.settings.volume);
        vec![
            Entry::hotkey(&label, "Turns the sound off or on.", Hotkey::Mute),
            turning("Volume", "A recording always has the full volume.", Setting::Volume, &volume),
        ]
    }

    pub(super) fn picture_entries(&self) -> Vec<Entry> {
        let label = format!("Fullscreen is {}", on_or_off(self.is_fullscreen));
        vec![
            Entry::hotkey(&label, "Covers the screen, or goes back to a window.", Hotkey::Fullscreen),
            turning(
                "Scan lines",
                "Adds the lines and the glow of a monitor.",
                Setting::Crt,
                on_or_off(self.crt),
            ),
        ]
    }

    pub(super) fn key_entries(&self) -> Vec<Entry> {
        let settings = &self.settings;
        let mut entries = vec![
            Entry::new(
                "Type a key",
                "Shows a keyboard, for a mouse or a gamepad.",
                Action::Show(Page::Keyboard(None)),
            ),
            Entry::hotkey("Paste", "Types the text on the clipboard.", Hotkey::Paste),
        ];
        if !self.abilities.has_window {
            return entries;
        }
        let mouse = match settings.mouse {
            MouseMode::Automatic => "automatic",
            MouseMode::Captured => "captured",
            MouseMode::Free => "free",
        };
        let help = "Games that steer by motion need the mouse captured, at the next click.";
        entries.extend([
            turning("Mouse", help, Setting::Mouse, mouse),
            Entry::hotkey("Capture or free it", "Does so at once.", Hotkey::Capture),
            Entry::default(),
        ]);
        let found = if self.pad.last.is_some() { "" } else { " No gamepad is plugged in." };
        let help =
            format!("With a joystick, the pad presses keys only while the program does not read it.{found}");
        entries.push(turning("Pad as joystick", &help, Setting::Joystick, on_or_off(settings.has_joystick)));
        for button in PadButton::ALL.into_iter().filter(|&button| button != PadButton::Select) {
            let key = match settings.key_of(button) {
                Some(key) => cap(key),
                None => format!("({})", cap(usual_key(button))),
            };
            let help = format!("Chooses a key for this button. One in brackets is its usual key.{found}");
            let entry = Entry::new(
                format!("Pad {}", button.name()),
                help,
                Action::Show(Page::Keyboard(Some(button))),
            );
            entries.push(entry.noting(key));
        }
        entries
    }
}
