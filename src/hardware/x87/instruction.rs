//! A decoded instruction, in 32 bits.

pub const ENVIRONMENT_FIELDS: u8 = 7;
pub const REGISTER_BYTES: u8 = 10;

/// Declares an enum that can be made from its number. An unused number gives the first variant.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            #[inline(always)]
            fn from_number(number: u32) -> Self {
                match number {
                    $(_ if number == Self::$variant as u32 => Self::$variant,)*
                    _ => [$(Self::$variant),*][0],
                }
            }
        }
    };
}

numbered! {
    /// What an instruction does. Its forms for integers, and those that pop, are the same operation.
    Operation {
        Fnop, Fld, Fst, Fxch, Ffree, Fdecstp, Fincstp,
        /// The undocumented D9 D8+i.
        Fstp1,
        Fld1, Fldl2t, Fldl2e, Fldpi, Fldlg2, Fldln2, Fldz,
        Fadd, Fmul,
        /// ST(0) less the other operand, whichever is the destination. Likewise `Fdiv`.
        Fsub,
        Fsubr, Fdiv, Fdivr, Fcom, Fucom, Ftst, Fxam,
        Fchs, Fabs, Fsqrt, Frndint, Fscale, Fxtract, Fprem, Fprem1,
        Fsin, Fcos, Fsincos, Fptan, Fpatan, F2xm1, Fyl2x, Fyl2xp1,
        /// The control instructions begin here.
        Fldcw,
        Fldenv, Frstor,
        /// The instructions that do not wait begin here.
        Fninit,
        Fnclex, Fnstcw, Fnstsw, Fnstenv, Fnsave,
        /// FNENI, FNDISI and FNSETPM, which meant something to the 8087 or the 287.
        Ignored,
    }
}

numbered! {
    /// The format of the memory operand.
    Format {
        /// There is no memory operand.
        Register,
        Single, Double, Extended, Word, Short, Long, Decimal,
        Environment16, Environment32, State16, State32,
    }
}

/// What an instruction does with memory, and to how many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// It has no memory operand.
    None,
    /// It reads this many bytes.
    Read(u8),
    /// It writes this many bytes.
    Write(u8),
}

/// A decoded instruction.
#[derive(Clone, Copy)]
pub struct Instruction(u32);

/// The place of a field in an instruction's bits.
struct Field {
    shift: u32,
    width: u32,
}

const OPERATION: Field = Field { shift: 0, width: 8 };
const FORMAT: Field = Field { shift: 8, width: 4 };
const POPS: Field = Field { shift: 12, width: 2 };
const DESTINATION: Field = Field { shift: 14, width: 3 };
const OPCODE: Field = Field { shift: 17, width: 11 };

impl Instruction {
    pub(super) fn new(operation: Operation, format: Format, opcode: u16, pops: u8, destination: u8) -> Self {
        Self(
            (operation as u32) << OPERATION.shift
                | (format as u32) << FORMAT.shift
                | u32::from(pops) << POPS.shift
                | u32::from(destination) << DESTINATION.shift
                | u32::from(opcode) << OPCODE.shift,
        )
    }

    #[inline(always)]
    fn get(self, field: Field) -> u32 {
        self.0 >> field.shift & ((1 << field.width) - 1)
    }

    /// The instruction as a number, for `from_bits`.
    #[inline]
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The instruction that `to_bits` gave these bits for.
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The memory access that the processor makes for this instruction.
    #[inline]
    pub fn operand(self) -> Operand {
        use Operation::{Fnsave, Fnstcw, Fnstenv, Fnstsw, Fst};
        let length = match self.format() {
            Format::Register => return Operand::None,
            Format::Word => 2,
            Format::Single | Format::Short => 4,
            Format::Double | Format::Long => 8,
            Format::Extended | Format::Decimal => 10,
            Format::Environment16 => 2 * ENVIRONMENT_FIELDS,
            Format::Environment32 => 4 * ENVIRONMENT_FIELDS,
            Format::State16 => 2 * ENVIRONMENT_FIELDS + 8 * REGISTER_BYTES,
            Format::State32 => 4 * ENVIRONMENT_FIELDS + 8 * REGISTER_BYTES,
        };
        match self.operation() {
            Fst | Fnstcw | Fnstsw | Fnstenv | Fnsave => Operand::Write(length),
            _ => Operand::Read(length),
        }
    }

    /// Whether a pending error is reported before this instruction runs.
    #[inline]
    pub fn waits(self) -> bool {
        self.get(OPERATION) < Operation::Fninit as u32
    }

    /// A control instruction leaves the instruction and operand pointers alone.
    #[inline(always)]
    pub(super) fn is_control(self) -> bool {
        self.get(OPERATION) >= Operation::Fldcw as u32
    }

    #[inline]
    pub(super) fn operation(self) -> Operation {
        Operation::from_number(self.get(OPERATION))
    }

    #[inline(always)]
    pub(super) fn is(self, operation: Operation) -> bool {
        self.get(OPERATION) == operation as u32
    }

    #[inline(always)]
    pub(super) fn format(self) -> Format {
        Format::from_number(self.get(FORMAT))
    }

    #[inline(always)]
    pub(super) fn has(self, format: Format) -> bool {
        self.get(FORMAT) == format as u32
    }

    /// The low three bits of the first byte, and the ModR/M byte.
    #[inline(always)]
    pub(super) fn opcode(self) -> u16 {
        self.get(OPCODE) as u16
    }

    /// The i of ST(i).
    #[inline(always)]
    pub(super) fn register(self) -> u32 {
        self.get(OPCODE) & 7
    }

    #[inline(always)]
    pub(super) fn pops(self) -> u32 {
        self.get(POPS)
    }

    /// The register that receives the result of +, -, *, / or FSQRT.
    #[inline(always)]
    pub(super) fn destination(self) -> u32 {
        self.get(DESTINATION)
    }
}
