//! The registers by their names.

use crate::hardware::cpu::{Cpu, Register, Segment, flags};

const GENERAL: [&str; 8] = ["AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI"];
const BYTES: [&str; 8] = ["AL", "CL", "DL", "BL", "AH", "CH", "DH", "BH"];
const SEGMENTS: [&str; 6] = ["ES", "CS", "SS", "DS", "FS", "GS"];
const FLAGS: [(&str, u16); 8] = [
    ("CF", flags::CARRY),
    ("ZF", flags::ZERO),
    ("SF", flags::SIGN),
    ("OF", flags::OVERFLOW),
    ("PF", flags::PARITY),
    ("AF", flags::AUXILIARY),
    ("DF", flags::DIRECTION),
    ("IF", flags::INTERRUPT),
];

#[derive(Clone, Copy)]
enum Whole {
    General(Register),
    Segment(Segment),
    Ip,
    Flags,
}

/// Some bits of a register.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    whole: Whole,
    mask: u32,
}

fn position(names: &[&str], name: &str) -> Option<usize> {
    names.iter().position(|known| known.eq_ignore_ascii_case(name))
}

pub fn segment(name: &str) -> Option<Segment> {
    position(&SEGMENTS, name).map(|number| Segment::ALL[number])
}

impl Name {
    pub fn parse(name: &str) -> Result<Self, String> {
        let text = name.to_uppercase();
        let word = |name: &str| match name {
            "IP" => Some(Whole::Ip),
            "FLAGS" => Some(Whole::Flags),
            _ => position(&GENERAL, name).map(|number| Whole::General(Register::ALL[number])),
        };
        let byte = |number: usize| (Whole::General(Register::ALL[number % 4]), 0xFF << (number / 4 * 8));
        let (whole, mask) = (word(&text).map(|whole| (whole, 0xFFFF)))
            .or_else(|| Some((word(text.strip_prefix('E')?)?, u32::MAX)))
            .or_else(|| position(&BYTES, name).map(byte))
            .or_else(|| Some((Whole::Segment(segment(name)?), 0xFFFF)))
            .or_else(|| {
                FLAGS.iter().find(|(flag, _)| *flag == text).map(|&(_, bit)| (Whole::Flags, bit.into()))
            })
            .ok_or_else(|| format!("there is no register called {name:?}"))?;
        Ok(Self { text, whole, mask })
    }

    pub fn read(&self, cpu: &Cpu) -> u32 {
        let whole = match self.whole {
            Whole::General(register) => cpu.dword(register),
            Whole::Segment(segment) => cpu[segment].into(),
            Whole::Ip => cpu.ip,
            Whole::Flags => (cpu.flags | cpu.fixed_flags()).into(),
        };
        (whole & self.mask) >> self.mask.trailing_zeros()
    }

    pub fn largest(&self) -> u32 {
        self.mask >> self.mask.trailing_zeros()
    }

    /// In hexadecimal, with all its digits.
    pub fn format(&self, value: u32) -> String {
        format!("{value:00$X}", self.mask.count_ones().div_ceil(4) as usize)
    }
}

/// Two lines. The registers have 32 bits in protected mode, and whenever an upper half is in use.
pub fn format(cpu: &Cpu) -> String {
    let is_wide = cpu.is_protected() || Register::ALL.iter().any(|&register| cpu.dword(register) > 0xFFFF);
    let lines = if is_wide {
        ["EAX EBX ECX EDX ESI EDI EBP ESP", "CS EIP DS ES FS GS SS FLAGS"]
    } else {
        ["AX BX CX DX SI DI BP SP", "CS IP DS ES SS FLAGS"]
    };
    let [general, others] = lines.map(|names| {
        let names = names.split(' ').filter_map(|name| Name::parse(name).ok());
        Vec::from_iter(names.map(|name| format!("{}={}", name.text, name.format(name.read(cpu))))).join(" ")
    });
    let set = FLAGS.iter().filter(|(_, bit)| cpu.flag(*bit)).map(|(name, _)| format!(" {name}"));
    format!("{general}\n{others}{}", String::from_iter(set))
}
