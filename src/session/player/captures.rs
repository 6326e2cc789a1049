//! Recordings that the user starts from the menu.

use super::{Player, Session};
use crate::Error;
use crate::machine::state::State;
use crate::session::Options;
use std::path::PathBuf;

impl Player {
    fn unused_paths(&self, extensions: [&str; 2]) -> [PathBuf; 2] {
        let stem = self.host.unused_stem(&extensions);
        extensions.map(|extension| stem.with_extension(extension))
    }

    pub(super) fn record_video(&mut self, session: &mut Session) -> Result<(), Error> {
        let [gif, wav] = self.unused_paths(["gif", "wav"]);
        let notice = format!("Recording to {} and {}", gif.display(), wav.display());
        session.start_capture(&Options {
            gif: Some(gif),
            wav: Some(wav),
            crt: self.crt,
            ..Options::default()
        })?;
        self.close_menu(session);
        self.notice(notice);
        Ok(())
    }

    /// A DOS program goes on from a state beside the recording. Any other starts again.
    pub(super) fn record_replay(&mut self, session: &mut Session) -> Result<(), Error> {
        let [script, state_file] = self.unused_paths(["script", "state"]);
        let mut launch = self.fresh(&self.launch, self.title.as_ref());
        launch.settings.menu.asks_front_end = false;
        let mut recorded = launch.clone();
        recorded.options.record = Some(script.clone());
        let state = session.machine.running_binary().map(|_| session.save_state(true)).transpose()?;
        if let Some(state) = &state {
            self.host.write_state(&state_file, state)?;
            recorded.options.state = Some(state_file);
            launch.command.clear();
        }
        let started = session.restart_recorded(&recorded, &self.catalog);
        if started.is_err() {
            session.restart(&launch, &self.catalog)?;
            if let Some(state) = &state {
                session.load_state(State::decode(state)?)?;
            }
        }
        self.forget_lists_in_machine();
        self.close_menu(session);
        started?;
        self.notice(format!("Recording to {}", script.display()));
        Ok(())
    }

    pub(super) fn stop_recording(&mut self, session: &mut Session) {
        let ended = session.end_capture();
        if self.report("The recording is incomplete", ended).is_some() {
            self.notice("The recording has ended");
        }
    }
}
