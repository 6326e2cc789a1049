//! What the hotkeys and the menu's entries do.

use super::hotkeys::Hotkey;
use super::menu::{Action, Departure, Page, Setting};
use super::{Player, Request, Session};
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::{Input, Keystroke, key_names};
use crate::render::png;
use crate::session::library::Slot;
use crate::session::settings::{FULL_VOLUME, MouseMode, SPEEDS, mhz};
use crate::session::{AdapterName, PhosphorName, ProcessorName, SoundCardName};
use std::path::PathBuf;

const VOLUME_STEP: u8 = 10;
/// A key of the keyboard on the screen is held this long, for programs that look at it once a frame.
const TAP_TIME: Time = Time::from_millis(60);

/// The choice after or before `current`.
fn turned<T: Copy + PartialEq>(choices: &[T], current: T, is_forward: bool) -> T {
    let index = choices.iter().position(|&choice| choice == current).unwrap_or(0);
    choices[(index + if is_forward { 1 } else { choices.len() - 1 }) % choices.len()]
}

impl Player {
    pub fn use_hotkey(&mut self, session: &mut Session, hotkey: Hotkey) -> Result<(), Error> {
        match hotkey {
            _ if hotkey.changes_run() && self.is_watching => {}
            Hotkey::Rewind => {
                self.close_menu(session);
                if let Err(cause) = session.hold_rewind() {
                    self.notice(format!("No rewinding: {cause}"));
                }
            }
            _ if session.is_rewinding() => {}
            Hotkey::Menu => self.toggle_menu(session)?,
            Hotkey::Save => self.save(session, Slot::Quick),
            Hotkey::Load => {
                if let Err(cause) = self.load_newest(session) {
                    self.notice(format!("Not loaded: {cause}"));
                }
            }
            Hotkey::Slower | Hotkey::Faster => {
                let current = session.machine.x86_khz();
                let next = match hotkey {
                    Hotkey::Faster => SPEEDS.into_iter().find(|&speed| speed > current),
                    _ => SPEEDS.into_iter().rfind(|&speed| speed < current),
                };
                self.set_speed(session, next.unwrap_or(current))?;
            }
            Hotkey::Swap => self.notice(session.swap_diskette()?),
            Hotkey::Fullscreen if self.abilities.has_window => {
                self.is_fullscreen ^= true;
                self.keeps_fullscreen = false;
                let is_on = self.is_fullscreen;
                self.change_settings(|settings| settings.fullscreen = Some(is_on));
                self.requests.push(Request::ToggleFullscreen);
            }
            Hotkey::Fullscreen => {}
            Hotkey::Screenshot => self.requests.push(Request::Screenshot(png::screenshot(&session.machine))),
            Hotkey::Paste => {
                self.close_menu(session);
                self.requests.push(Request::Paste);
            }
            Hotkey::Mute => {
                let is_muted = !self.settings.is_muted;
                self.change_settings(|settings| settings.is_muted = is_muted);
                self.notice(if is_muted { "Sound off" } else { "Sound on" });
            }
            Hotkey::Capture => self.toggle_capture(session)?,
            Hotkey::CarryOver => {
                let carried = self.carry_over(session);
                self.report("Not carried over", carried);
            }
        }
        self.refresh_menu(session);
        Ok(())
    }

    /// A built-in program has a speed of its own, which this must not change at its next start.
    fn set_speed(&mut self, session: &mut Session, khz: u32) -> Result<(), Error> {
        if self.dos_title().is_some() {
            self.given.cpu_mhz = None;
            self.powered_with.cpu_mhz = Some(mhz(khz));
            self.change_settings(|settings| settings.cpu_mhz = Some(mhz(khz)));
        }
        self.notice(format!("DOS programs run at {} MHz", mhz(khz)));
        session.input(Input::Speed(khz))
    }

    /// Opens what has been dropped on the front end.
    pub fn open(&mut self, session: &mut Session, paths: Vec<PathBuf>) -> Result<(), Error> {
        if self.is_watching || session.is_rewinding() {
            return Ok(());
        }
        self.perform(session, Action::Leave(Departure::Paths(paths)))
    }

    /// The user has closed the front end. If no state can be kept, this asks first, and a second call quits.
    pub fn ask_to_quit(&mut self, session: &mut Session) -> Result<(), Error> {
        let is_answered = self.given.terminal.is_some() || self.is_confirming();
        match if is_answered { Ok(()) } else { self.keep_place(session) } {
            Ok(()) => self.requests.push(Request::Quit),
            Err(cause) => self.show_page(session, Page::Confirm(Departure::Quit, cause.summary().into()))?,
        }
        Ok(())
    }

    pub(super) fn perform(&mut self, session: &mut Session, action: Action) -> Result<(), Error> {
        match action {
            Action::Resume => self.close_menu(session),
            Action::Back => self.close_page(session),
            Action::Show(Page::Shelf) => {
                self.close(session);
                self.show_shelf(session)?;
            }
            Action::Show(page) => self.show_page(session, page)?,
            Action::Open => self.requests.push(Request::Open),
            Action::Hotkey(hotkey) => self.use_hotkey(session, hotkey)?,
            Action::Save(number) => self.save(session, Slot::Numbered(number)),
            Action::Load(state) => {
                let loaded = self.load(session, &state);
                self.report("Not loaded", loaded);
            }
            Action::Rewind(steps) => {
                let rewound = self.rewind_by(session, steps);
                self.report("Not rewound", rewound);
            }
            Action::Restore(set) => {
                let restored = self.restore_set(session, &set);
                self.report("Not put back", restored);
            }
            Action::Speed(khz) => self.set_speed(session, khz)?,
            Action::UsualSpeed => {
                self.given.cpu_mhz = None;
                self.change_settings(|settings| settings.cpu_mhz = None);
                self.powered_with.cpu_mhz = self.machine_for(self.title.as_ref()).cpu_mhz;
                session.input(Input::Speed(self.powered_with.config().x86_khz))?;
            }
            Action::Turn(setting, is_forward) => self.turn(setting, is_forward),
            Action::Map(button, key) => {
                self.change_settings(|settings| match key {
                    Some(key) => drop(settings.pad.insert(button, key_names::name(Keystroke::Key(key)))),
                    None => drop(settings.pad.remove(&button)),
                });
                self.close_page(session);
            }
            Action::Type(key) => self.type_key(session, key)?,
            Action::Insert(number) => self.notice(session.insert_diskette(number)?),
            Action::RecordVideo => {
                let started = self.record_video(session);
                self.report("Not recorded", started);
            }
            Action::StopRecording => self.stop_recording(session),
            Action::Unlist(mut title) => {
                let changed = title.update(|record| record.played.clear());
                self.report("Not taken off", changed.map_err(|cause| Error::file(title.describe(), &cause)));
            }
            Action::Leave(departure) => match self.secure_work(session, &departure) {
                Ok(()) => self.depart(session, departure),
                Err(cause) => self.show_page(session, Page::Confirm(departure, cause.summary().into()))?,
            },
            Action::LeaveAnyway(departure) => self.depart(session, departure),
        }
        self.refresh_menu(session);
        Ok(())
    }

    /// Keeps a state of the program that is about to be left. An error says why its work would be lost.
    fn secure_work(&mut self, session: &mut Session, departure: &Departure) -> Result<(), Error> {
        let is_built_in = session.machine.is_running() && session.machine.running_binary().is_none();
        match departure {
            _ if self.is_watching => Ok(()),
            _ if is_built_in && !self.is_at_list() => {
                Err(Error::new("b800 cannot keep a state of a built-in program"))
            }
            // These keep a state of their own.
            Departure::RecordReplay | Departure::Continue => Ok(()),
            _ => self.keep_place(session),
        }
    }

    fn depart(&mut self, session: &mut Session, departure: Departure) {
        let result = match departure {
            Departure::Quit => {
                self.requests.push(Request::Quit);
                Ok(())
            }
            Departure::Shelf => self.return_to_shelf(session),
            Departure::Restart => self.switch_to(session, self.launch.clone(), None),
            Departure::Continue => self.continue_title(session),
            Departure::RecordReplay => self.record_replay(session),
            Departure::Paths(paths) => self.start_paths(session, &paths),
            Departure::Title(title, continues) => self.start_title(session, &title, continues),
        };
        self.report("Not started", result);
    }

    /// Holds a modifier for the next key. Chosen twice, it is typed by itself.
    fn type_key(&mut self, session: &mut Session, key: Scancode) -> Result<(), Error> {
        let is_latched = self.latched_keys.contains(&key);
        self.latched_keys.extend((!is_latched).then_some(key));
        if Scancode::MODIFIERS.contains(&key) && !is_latched {
            return Ok(());
        }
        let keys = std::mem::take(&mut self.latched_keys);
        self.close_menu(session);
        self.note_input();
        for &key in &keys {
            session.input(Input::Press(Keystroke::Key(key)))?;
        }
        session.run_until(session.machine.now() + TAP_TIME)?;
        keys.iter().rev().try_for_each(|&key| session.input(Input::Release(Keystroke::Key(key))))
    }

    /// A choice in the menu also overrides the command line's.
    fn turn(&mut self, setting: Setting, is_forward: bool) {
        let machine = self.machine_for(self.title.as_ref());
        match setting {
            Setting::Processor => {
                let all = [ProcessorName::I8086, ProcessorName::I286, ProcessorName::I486];
                let cpu = turned(&all, machine.cpu.unwrap_or(ProcessorName::I486), is_forward);
                self.given.cpu = None;
                self.change_settings(|settings| settings.cpu = Some(cpu));
            }
            Setting::Video => {
                let (green, amber) = (PhosphorName::Green, PhosphorName::Amber);
                let all = [
                    (AdapterName::Vga, green),
                    (AdapterName::Cga, green),
                    (AdapterName::Mda, green),
                    (AdapterName::Mda, amber),
                ];
                let current =
                    (machine.adapter.unwrap_or(AdapterName::Vga), machine.phosphor.unwrap_or(green));
                let (adapter, phosphor) = turned(&all, current, is_forward);
                self.given.adapter = None;
                self.given.phosphor = None;
                self.change_settings(|settings| {
                    settings.adapter = Some(adapter);
                    settings.phosphor = Some(phosphor);
                });
            }
            Setting::SoundCard => {
                let all = [SoundCardName::Sb2, SoundCardName::Adlib, SoundCardName::None];
                let card = turned(&all, machine.sound_card.unwrap_or(SoundCardName::Sb2), is_forward);
                self.given.sound_card = None;
                self.change_settings(|settings| settings.sound_card = Some(card));
            }
            Setting::Volume => {
                let volume = self.settings.volume;
                let volume =
                    if is_forward { volume + VOLUME_STEP } else { volume.saturating_sub(VOLUME_STEP) };
                self.change_settings(|settings| settings.volume = volume.min(FULL_VOLUME));
            }
            Setting::Crt => {
                self.crt ^= true;
                self.given.crt = false;
                let crt = self.crt;
                self.change_settings(|settings| settings.crt = Some(crt));
            }
            Setting::Mouse => {
                let all = [MouseMode::Automatic, MouseMode::Captured, MouseMode::Free];
                let mode = turned(&all, self.settings.mouse, is_forward);
                self.change_settings(|settings| settings.mouse = mode);
            }
            Setting::Joystick => {
                let has_joystick = !self.settings.has_joystick;
                self.change_settings(|settings| settings.has_joystick = has_joystick);
            }
        }
    }
}
