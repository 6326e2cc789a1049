//! Offers a player of a zip's new edition the saved games of the earlier one.

use super::live::Live;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::render::Banner;
use crate::session::library::Package;
use crate::session::{Launch, Session};

/// The program runs meanwhile, and gets every other key.
const DURATION: Time = Time::from_secs(15);

pub struct Offer {
    package: Package,
    earlier: Package,
    launch: Launch,
    made: Time,
}

impl Offer {
    pub fn make(live: &mut Live, session: &Session, launch: &Launch) -> Option<Self> {
        // Accepting starts the program again, which a recording cannot hold.
        let (package, earlier) = (!session.is_recorded()).then(|| session.take_offer())??;
        live.show_banner(Some(Banner::at_top(
            "An earlier edition has saved games. Ctrl+Shift+F9 carries them over.",
        )));
        live.log(&package.offer_notice(&earlier));
        Some(Self { package, earlier, launch: launch.clone(), made: session.machine.now() })
    }

    pub fn has_expired(&self, machine: &Machine) -> bool {
        !(self.made..self.made + DURATION).contains(&machine.now())
    }

    /// The program starts again, since it may have read its files already.
    pub fn accept(mut self, live: &mut Live, session: &mut Session) {
        let carried =
            self.package.carry_over(&self.earlier).map_err(|cause| Error::file("the library", &cause));
        let catalog = session.machine.catalog();
        live.show_banner(None);
        match carried.and_then(|_| session.restart(&self.launch, &catalog)) {
            Ok(()) => live.flash("The saved games have been carried over."),
            Err(cause) => live.flash(&format!("Not carried over: {cause}")),
        }
    }
}
