//! The crew's answers to an order. One that starts with a line end follows a blank line.

use super::{Page, Style, plural};
use crate::programs::decwar::rules::{
    Device, Notice, Object, REPAIR_PER_TURN, Refusal, ShipId, Side, Verdict, War,
};

const ENGINEER: &str = "Engineering Officer:  ";

pub fn say(page: &mut Page, reply: &str) {
    match reply.strip_prefix('\n') {
        Some(text) => page.paragraph(text),
        None if reply.is_empty() => {}
        None => page.line(reply),
    }
}

pub fn refusal(style: &Style, war: &War, me: ShipId, refusal: Refusal) -> String {
    let name = |id| style.name(Object::Ship(id));
    let too_fast =
        |limit: &str| format!("{}{limit}", style.long_or("Engineering Officer:  Too fast, sir.  ", ""));
    let stock = || format!("{} torpedoes left.", war[me].torpedoes);
    match refusal {
        Refusal::TooLate => "",
        Refusal::Out(device) => match device {
            Device::Shields => "Sir, unable to raise shields due to critical damage.",
            Device::Warp => "Warp engines damaged.",
            Device::Impulse => "Impulse engines damaged.",
            Device::LifeSupport => "Life Support damaged.",
            Device::Tubes => "Torpedo tubes critically damaged.",
            Device::Phasers => "Phasers critically damaged.",
            Device::Computer => "Computer inoperative.",
            Device::Radio => "\nSub-Space radio damaged.",
            Device::Tractor => "Tractor beam damaged.",
        },
        Refusal::OwnSector => "ERROR!  Own location used!",
        Refusal::ImpulseLimit => return too_fast("Maximum speed warp 1."),
        Refusal::WarpLimit(limit) => return too_fast(&format!("Maximum warp {limit}.")),
        Refusal::WarpDamaged => return too_fast("Engines damaged, warp 3 max."),
        Refusal::NoTarget => "\nPhaser control unable to lock on target, sir.",
        Refusal::FriendlyTarget => "\nWeapons Officer:  Attempting to hit friendly object, sir.",
        Refusal::OutOfRange => "Target out of range.",
        Refusal::BadPower => "\nWeapons Officer:  Improper energy consumption for phaser hit, sir.",
        Refusal::TooFewTorpedoes => return format!("Insufficient torpedoes for burst!\n\n{}", stock()),
        Refusal::BurstSize => return format!("\n{}", stock()),
        Refusal::NoPort => return format!("\n{}  not adjacent to base!!", name(me)),
        Refusal::PlanetTooFar => return format!("\n{} not adjacent to planet.", name(me)),
        Refusal::NoPlanet => "\nNo planet at those coordinates, sir.",
        Refusal::AlreadyCaptured => "\nPlanet already captured, sir.",
        Refusal::NotCaptured => "\nPlanet not yet captured.",
        Refusal::AllBasesStand => {
            return format!("\nAll {}s still functional, captain.", style.name(Object::Base(me.side())));
        }
        Refusal::OwnShip => "That is our own ship, sir.",
        Refusal::NotInGame => "Player not in game.",
        Refusal::EnergyToEnemy => "Can not transfer energy to enemy ship.",
        Refusal::NotAdjacent => "Not adjacent to destination ship.",
        Refusal::TooLittleEnergy => "Insufficient ship energy.",
        Refusal::NothingToTransfer => "Transfer aborted.",
        Refusal::BeamOn => "Tractor beam already active, sir.",
        Refusal::BeamOff => "Tractor beam not in operation at this time, sir.",
        Refusal::BeamOnEnemy => "Can not apply tractor beam to enemy ship.",
        Refusal::PartnerLinked(id) => return format!("{} already has tractor beam active.", name(id)),
        Refusal::ShieldsUp => "Can not apply tractor beam through shields, sir.",
        Refusal::PartnerShieldsUp(id) => {
            return format!("{} has his shields up.  Unable to apply tractor beam.", name(id));
        }
    }
    .into()
}

pub fn notice(style: &Style, me: ShipId, notice: Notice) -> String {
    let ship = style.name(Object::Ship(me));
    match notice {
        Notice::EnginesOverheat if style.is_short() => "Engines overheating.".into(),
        Notice::EnginesOverheat => {
            format!("{}Captain, our engines are overheating!", style.long_or(ENGINEER, ""))
        }
        Notice::EnginesHurt(damage) => {
            let stardates = style.tenths(10 * damage / REPAIR_PER_TURN, 0);
            let forecast = format!("\nSir, repairs will take approximately {stardates} stardates.");
            let damage = style.tenths(damage, 0);
            format!(
                "Captain, the engines suffered {damage} units of damage.{}",
                style.unless_short(&forecast)
            )
        }
        Notice::CollisionAverted => "\nNavigation Officer:  \"Collision averted, sir!\"".into(),
        Notice::ShieldControl => style.unless_short("High speed shield control activated.").into(),
        Notice::PhasersOverheat => {
            format!("WARNING! WARNING!  PHASERS OVERHEATING.{}", style.long_or("\nPHASERS DAMAGED.", ""))
        }
        Notice::Misfire(torpedo) => format!("Torpedo {torpedo} MISFIRES!"),
        Notice::TubesHurt => "PHOTON TUBES DAMAGED!".into(),
        Notice::Docked => "\nDOCKED.".into(),
        Notice::Capturing(planet) => {
            format!("\n{ship} capturing {} {}", style.name(planet.object), style.place(planet.at, 0))
        }
        Notice::LostInCapture => format!("\n{ship} DESTROYED during capture of planet!!"),
        Notice::Builds(builds) => format!("{builds} build{}", plural(builds)),
        Notice::BaseBuilt(at) => {
            format!(
                "\n{ship} builds planet {} into a {}",
                style.place(at, 0),
                style.name(Object::Base(me.side()))
            )
        }
        Notice::ShieldsRaised => "Shields raised, sir.".into(),
        Notice::ShieldsLowered => "Shields lowered, sir.".into(),
        Notice::EnergyTransferred => "Energy transferred, sir.".into(),
        Notice::Reserves(stardates) => {
            format!("\nWARNING!!  Life Support damaged.\nReserves of {stardates} stardates.")
        }
    }
}

pub fn verdict(page: &mut Page, verdict: Verdict, side: Side) {
    page.paragraph("THE WAR IS OVER!!");
    page.paragraph(match verdict {
        Verdict::Victory(Side::Empire) => "The Klingon Empire is VICTORIOUS!!",
        Verdict::Victory(Side::Federation) => "The Federation has successfully repelled the Klingon hordes!",
        Verdict::BothLose => "BOTH sides lose!!",
    });
    page.paragraph(match (side, verdict == Verdict::Victory(side)) {
        (Side::Federation, true) => "Well done, captain.  Set a course for home.",
        (Side::Federation, false) => "Strike your colours, captain.  There is no home to return to.",
        (Side::Empire, true) => "Your name will be sung in every hall of the Empire.",
        (Side::Empire, false) => "The Empire is no more.  Nobody will sing of this day.",
    });
}
