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
    pub const ALL: [Self; 9] = {
        use Device::*;
        [Shields, Warp, Impulse, LifeSupport, Tubes, Phasers, Computer, Radio, Tractor]
    };
}
