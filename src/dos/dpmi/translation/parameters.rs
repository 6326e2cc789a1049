//! Which calls to DOS, the BIOS and the mouse driver take a buffer or return a pointer.

use super::mouse::VECTOR as MOUSE;
use crate::dos::dpmi::context::Context;
use crate::dos::dpmi::interrupts::DOS;
use crate::hardware::cpu::{Register, Register::*, Segment, Segment::*};

const VIDEO: u8 = 0x10;
const SYSTEM: u8 = 0x15;
/// An extended file control block.
const FCB_SIZE: u32 = 44;

#[derive(Clone, Copy)]
pub enum Contents {
    /// Text that ends in this byte, which the call only reads.
    Text(u8),
    /// This many bytes, which the call only reads.
    Input(u32),
    /// Up to this many bytes, which the call may change.
    Output(u32),
}

#[derive(Clone, Copy)]
pub struct Buffer {
    pub segment: Segment,
    pub offset: Register,
    pub contents: Contents,
}

/// The buffers of a call, of which there are two at most.
pub fn buffers(vector: u8, context: &Context) -> Vec<Buffer> {
    use Contents::{Input, Output, Text};
    let ([ah, al], count) = (context.word(Ax).to_be_bytes(), u32::from(context.word(Cx)));
    let buffers: &[_] = match (vector, ah, al) {
        (DOS, 0x09, _) => &[(Ds, Dx, Text(b'$'))],
        (DOS, 0x0A, _) | (DOS, 0x0C, 0x0A) => &[(Ds, Dx, Output(257))],
        (DOS, 0x11..=0x13 | 0x17, _) => &[(Ds, Dx, Output(FCB_SIZE))],
        (DOS, 0x29, _) => &[(Ds, Si, Input(128)), (Es, Di, Output(FCB_SIZE))],
        (DOS, 0x38, _) if context.word(Dx) != 0xFFFF => &[(Ds, Dx, Output(34))],
        (DOS, 0x39..=0x3D | 0x41 | 0x43 | 0x4B | 0x4E | 0x5B, _) => &[(Ds, Dx, Text(0))],
        (DOS, 0x44, 0x02..=0x05) | (DOS, 0x65, 0x21) => &[(Ds, Dx, Output(count))],
        (DOS, 0x44, 0x0C | 0x0D) | (DOS, 0x5A | 0x69, _) | (DOS, 0x5E, 0) | (DOS, 0x65, 0x22) => {
            &[(Ds, Dx, Output(256))]
        }
        (DOS, 0x47, _) => &[(Ds, Si, Output(64))],
        (DOS, 0x56, _) => &[(Ds, Dx, Text(0)), (Es, Di, Text(0))],
        (DOS, 0x60, _) => &[(Ds, Si, Text(0)), (Es, Di, Output(128))],
        (DOS, 0x65, 0x01..=0x07) => &[(Es, Di, Output(count))],
        (DOS, 0x6C, _) => &[(Ds, Si, Text(0))],
        (VIDEO, 0x10, 0x02 | 0x09) => &[(Es, Dx, Output(17))],
        (VIDEO, 0x10, 0x12 | 0x17) => &[(Es, Dx, Output(3 * count))],
        (VIDEO, 0x11, 0x00 | 0x10) => &[(Es, Bp, Input(count * u32::from(context.word(Bx) >> 8)))],
        (VIDEO, 0x13, _) => &[(Es, Bp, Input(if al & 2 == 0 { count } else { 2 * count }))],
        (VIDEO, 0x1B, _) => &[(Es, Di, Output(64))],
        (VIDEO, 0x4F, 0x00 | 0x01) => &[(Es, Di, Output(512))],
        (VIDEO, 0x4F, 0x09) => &[(Es, Di, Output(4 * count))],
        (MOUSE, 0, 0x09) => &[(Es, Dx, Input(64))],
        (MOUSE, 0, 0x16 | 0x17) => &[(Es, Dx, Output(0x200))],
        _ => &[],
    };
    buffers.iter().map(|&(segment, offset, contents)| Buffer { segment, offset, contents }).collect()
}

/// The segment register in which a call returns a pointer into real mode's memory.
pub fn returned_segment(vector: u8, context: &Context) -> Option<Segment> {
    match (vector, context.word(Ax).to_be_bytes()) {
        (DOS, [0x1B | 0x1C | 0x1F | 0x32, _] | [0x5D, 0x06] | [0x63, 0]) => Some(Ds),
        (DOS, [0x34 | 0x52, _]) | (VIDEO, [0x11, 0x30]) | (SYSTEM, [0xC0, _]) => Some(Es),
        _ => None,
    }
}
