//! The crew's answers to an order. One that starts with a line end follows a blank line.

use super::{Output, Style, plural};
use crate::programs::decwar::rules::{
    Device, Notice, Object, OrderError, REPAIR_PER_TURN, ShipId, Side, War, WarResult,
};

const ENGINEER: &str = "Engineering Officer:  ";

pub fn rejection(style: &Style, war: &War, me: ShipId, error: OrderError) -> String {
    let name = |id| style.name(Object::Ship(id));
    let too_fast =
        |limit: &str| format!("{}{limit}", style.long_or("Engineering Officer:  Too fast, sir.  ", ""));
    let stock = || format!("{} torpedoes left.", war[me].torpedoes);
    match error {
        OrderError::TooLate => "",
        OrderError::Out(device) => match device {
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
        OrderError::OwnSector => "ERROR!  Own location used!",
        OrderError::ImpulseLimit => return too_fast("Maximum speed warp 1."),
        OrderError::WarpLimit(limit) => return too_fast(&format!("Maximum warp {limit}.")),
        OrderError::WarpDamaged => return too_fast("Engines damaged, warp 3 max."),
        OrderError::NoTarget => "\nPhaser control unable to lock on target, sir.",
        OrderError::FriendlyTarget => "\nWeapons Officer:  Attempting to hit friendly object, sir.",
        OrderError::OutOfRange => "Target out of range.",
        OrderError::BadPower => "\nWeapons Officer:  Improper energy consumption for phaser hit, sir.",
        OrderError::TooFewTorpedoes => return format!("Insufficient torpedoes for burst!\n\n{}", stock()),
        OrderError::BurstSize => return format!("\n{}", stock()),
        OrderError::NoPort => return format!("\n{}  not adjacent to base!!", name(me)),
        OrderError::PlanetTooFar => return format!("\n{} not adjacent to planet.", name(me)),
        OrderError::NoPlanet => "\nNo planet at those coordinates, sir.",
        OrderError::AlreadyCaptured => "\nPlanet already captured, sir.",
        OrderError::NotCaptured => "\nPlanet not yet captured.",
        OrderError::TooManyBases => {
            return format!("\nAll {}s still functional, captain.", style.name(Object::Base(me.side())));
        }
        OrderError::OwnShip => "That is our own ship, sir.",
        OrderError::NotInGame => "Player not in game.",
        OrderError::EnergyToEnemy => "Can not transfer energy to enemy ship.",
        OrderError::NotAdjacent => "Not adjacent to destination ship.",
        OrderError::TooLittleEnergy => "Insufficient ship energy.",
        OrderError::NothingToTransfer => "Transfer aborted.",
        OrderError::BeamOn => "Tractor beam already active, sir.",
        OrderError::BeamOff => "Tractor beam not in operation at this time, sir.",
        OrderError::BeamOnEnemy => "Can not apply tractor beam to enemy ship.",
        OrderError::PartnerLinked(id) => return format!("{} already has tractor beam active.", name(id)),
        OrderError::ShieldsUp => "Can not apply tractor beam through shields, sir.",
        OrderError::PartnerShieldsUp(id) => {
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
        Notice::EnginesDamaged(damage) => {
            let stardates = style.tenths(10 * damage / REPAIR_PER_TURN, 0);
            let forecast = format!("\nSir, repairs will take approximately {stardates} stardates.");
            let damage = style.tenths(damage, 0);
            let forecast = style.unless_short(&forecast);
            format!("Captain, the engines suffered {damage} units of damage.{forecast}")
        }
        Notice::CollisionAverted => "\nNavigation Officer:  \"Collision averted, sir!\"".into(),
        Notice::ShieldControl => style.unless_short("High speed shield control activated.").into(),
        Notice::PhasersOverheat => {
            format!("WARNING! WARNING!  PHASERS OVERHEATING.{}", style.long_or("\nPHASERS DAMAGED.", ""))
        }
        Notice::Misfire(torpedo) => format!("Torpedo {torpedo} MISFIRES!"),
        Notice::TubesDamaged => "PHOTON TUBES DAMAGED!".into(),
        Notice::Docked => "\nDOCKED.".into(),
        Notice::Capturing(planet) => {
            format!("\n{ship} capturing {} {}", style.name(planet.object), style.place(planet.at, 0))
        }
        Notice::LostInCapture => format!("\n{ship} DESTROYED during capture of planet!!"),
        Notice::Builds(builds) => format!("{builds} build{}", plural(builds)),
        Notice::BaseBuilt(at) => {
            let base = style.name(Object::Base(me.side()));
            format!("\n{ship} builds planet {} into a {base}", style.place(at, 0))
        }
        Notice::ShieldsRaised => "Shields raised, sir.".into(),
        Notice::ShieldsLowered => "Shields lowered, sir.".into(),
        Notice::EnergyTransferred => "Energy transferred, sir.".into(),
        Notice::Reserves(stardates) => {
            format!("\nWARNING!!  Life Support damaged.\nReserves of {stardates} stardates.")
        }
    }
}

pub fn verdict(output: &mut Output, verdict: WarResult, side: Side) {
    output.paragraph("THE WAR IS OVER!!");
    output.paragraph(match verdict {
        WarResult::Victory(Side::Empire) => "The Klingon Empire is VICTORIOUS!!",
        WarResult::Victory(Side::Federation) => {
            "The Federation has successfully repelled the Klingon hordes!"
        }
        WarResult::BothLose => "BOTH sides lose!!",
    });
    output.paragraph(match (side, verdict == WarResult::Victory(side)) {
        (Side::Federation, true) => "Well done, captain.  Set a course for home.",
        (Side::Federation, false) => "Strike your colours, captain.  There is no home to return to.",
        (Side::Empire, true) => "Your name will be sung in every hall of the Empire.",
        (Side::Empire, false) => "The Empire is no more.  Nobody will sing of this day.",
    });
}
