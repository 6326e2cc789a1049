//! The parts of a ship that can be damaged.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Shields,
    Warp,
    Impulse,
    LifeSupport,
    Tubes,
    Phasers,
    Computer,
    Radio,
    Tractor,
}

impl Device {
    pub const ALL: [Self; 9] = [
        Self::Shields,
        Self::Warp,
        Self::Impulse,
        Self::LifeSupport,
        Self::Tubes,
        Self::Phasers,
        Self::Computer,
        Self::Radio,
        Self::Tractor,
    ];
}
