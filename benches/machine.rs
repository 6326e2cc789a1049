//! Drawing beside a plain copy of the same frame, the machine's own speed, its sound and its states.

mod timing;

use b800::measure::{Renderer, draw, draw_unscaled, listen, load_state, save_state, scale_all};
use b800::{Config, Machine, Program, Random, Registers, Time};
use std::hint::black_box;
use timing::bench;

const TEXT: u16 = 0x03;

/// All of the mode's memory is random, which is the worst case.
fn noisy_screen(mode: u16, seed: u64) -> Machine {
    let (mut machine, mut random) = (Machine::new(&Config::default()), Random::new(seed));
    let set_mode = Program::new("mode", "Sets a video mode", async |pc, arguments| {
        let mut registers = Registers::default();
        registers.ax = arguments[0].parse().unwrap();
        pc.interrupt(0x10, registers).await;
        Ok(0)
    });
    machine.start(&set_mode, &[&mode.to_string()]);
    let (pc, is_planar) = (machine.pc(), (0x0D..=0x12).contains(&mode));
    for plane in 0..if is_planar { 4 } else { 1 } {
        if is_planar {
            pc.write_port(0x3C4, 2);
            pc.write_port(0x3C5, 1 << plane);
        }
        for offset in 0..=0xFFFF {
            pc.poke(if mode < 0x0D { 0xB800 } else { 0xA000 }, offset, random.below(256) as u8);
        }
    }
    machine
}

fn copy(width: usize, height: usize) {
    let (from, mut to) = (vec![1u32; width * height], vec![2u32; width * height]);
    bench(&format!("memcpy {width}x{height}"), || black_box(&mut to).copy_from_slice(black_box(&from)));
}

fn drawing() {
    for (width, height) in [(320, 200), (360, 400), (640, 200), (640, 350), (640, 480), (720, 400)] {
        copy(width, height);
    }
    for mode in [0x01, TEXT, 0x04, 0x06, 0x0D, 0x10, 0x12, 0x13] {
        let screens = [noisy_screen(mode, 1), noisy_screen(mode, 2)];
        let (mut in_turn, mut renderer) = (screens.iter().cycle(), Renderer::default());
        let (width, height) = draw_unscaled(&mut renderer, &screens[0]);
        bench(&format!("full redraw of mode {mode:02X}, {width}x{height}"), || {
            draw_unscaled(&mut renderer, in_turn.next().unwrap())
        });
    }
}

fn scaling() {
    let screens = [TEXT, 0x12, 0x13].map(|mode| noisy_screen(mode, 1));
    for (width, height) in [(700, 525), (960, 720), (1333, 1000), (1440, 1080)] {
        copy(width, height);
        for screen in &screens {
            let mut renderer = Renderer::default();
            let (dots, lines) = draw_unscaled(&mut renderer, screen);
            draw(&mut renderer, screen, (width, height), false);
            bench(&format!("scale {dots}x{lines} to {width}x{height}"), || scale_all(&mut renderer));
        }
    }
    let mut renderer = Renderer::default();
    draw(&mut renderer, &screens[0], (1440, 1080), true);
    bench("scale with crt", || scale_all(&mut renderer));
    let pc = screens[0].pc();
    renderer.invalidate();
    bench("one changed cell", || {
        pc.poke(0xB800, 1_000, pc.peek(0xB800, 1_000) ^ 1);
        draw(&mut renderer, &screens[0], (1440, 1080), false);
    });
}

fn running() {
    bench("power on", || Machine::new(&Config::default()));
    let mut machine = Machine::new(&Config::default());
    machine.start_named("slither", &[]).unwrap();
    bench("a minute of the demo", || machine.run_for(Time::from_secs(60)));
}

/// Each figure is for one emulated second, so 10 ms is 1% of a core.
fn sound() {
    // All eighteen operators sustain, with vibrato, tremolo and feedback.
    let registers = [(0x20..0x36, 0xE1), (0x60..0x76, 0xF0), (0xC0..0xC9, 0x0A), (0xB0..0xB9, 0x31)];
    let writes = registers.into_iter().flat_map(|(range, byte)| range.map(move |register| (register, byte)));
    let music = Vec::from_iter(writes.flat_map(|(register, byte)| [(0x388, register), (0x389, byte)]));
    let dma = [(0x0B, 0x59), (0x83, 8), (0x03, 0xFF), (0x03, 0x0F), (0x0A, 1)];
    let effects = [&dma[..], &[0xD1, 0x40, 211, 0x1C].map(|byte| (0x22C, byte))].concat();
    for (name, writes, is_listening) in [
        ("silence", Vec::new(), true),
        ("music", music.clone(), true),
        ("samples at 22 kHz", effects.clone(), true),
        ("both, unheard", [music, effects].concat(), false),
    ] {
        let (mut machine, mut random) = (Machine::new(&Config::default()), Random::new(1));
        for offset in 0..0x1000 {
            machine.pc().poke(0x8000, offset, random.below(256) as u8);
        }
        for (port, byte) in writes {
            machine.pc().write_port(port, byte);
        }
        bench(&format!("sound: a second of {name}"), || {
            machine.run_for(Time::from_secs(1));
            listen(&mut machine, is_listening)
        });
    }
}

fn states() {
    /// MOV AH, 8; INT 21h; RET
    const WAIT_FOR_KEY: [u8; 5] = [0xB4, 0x08, 0xCD, 0x21, 0xC3];
    for (name, mode, noisy_segments) in [("a small program", TEXT, 0..0), ("768 KB of noise", 0x12, 2..10)] {
        let (mut machine, mut random) = (noisy_screen(mode, 1), Random::new(2));
        machine.pc().write_file("KEY.COM", &WAIT_FOR_KEY).unwrap();
        machine.start(&Program::binary("KEY.COM"), &[]);
        machine.run_for(Time::from_secs(1));
        for segment in noisy_segments {
            for offset in 0..=0xFFFF {
                machine.pc().poke(segment << 12, offset, random.below(256) as u8);
            }
        }
        let file = save_state(&machine).unwrap();
        bench(&format!("save {name}"), || save_state(&machine).unwrap());
        bench(&format!("load {name}"), || load_state(&mut machine, &file).unwrap());
    }
}

fn main() {
    drawing();
    scaling();
    running();
    sound();
    states();
}
