//! Drawing beside a plain copy of the same frame, and the machine's own speed.

use b800::measure::Drawing;
use b800::{Config, Machine, Random, Time};
use criterion::{Criterion, criterion_group, criterion_main};
use std::hint::black_box;

/// Every cell has a random glyph and attribute, which is the worst case.
fn noisy_screen(seed: u64) -> Machine {
    let (machine, mut random) = (Machine::new(&Config::default()), Random::new(seed));
    (0..4_000).for_each(|offset| machine.pc().poke(0xB800, offset, random.below(256) as u8));
    machine
}

fn copy(criterion: &mut Criterion, width: usize, height: usize) {
    let (from, mut to) = (vec![1u32; width * height], vec![2u32; width * height]);
    criterion.bench_function(&format!("memcpy {width}x{height}"), |bencher| {
        bencher.iter(|| black_box(&mut to).copy_from_slice(black_box(&from)));
    });
}

fn drawing(criterion: &mut Criterion) {
    let screens = [noisy_screen(1), noisy_screen(2)];
    let (mut in_turn, mut drawing) = (screens.iter().cycle(), Drawing::new((1440, 1080), false));
    copy(criterion, 720, 400);
    criterion.bench_function("full redraw", |bencher| {
        bencher.iter(|| drawing.draw(in_turn.next().unwrap(), false))
    });
    copy(criterion, 1440, 1080);
    for (name, size, crt) in [
        ("scale to 1440x1080", (1440, 1080), false),
        ("scale to 960x720", (960, 720), false),
        ("scale with crt", (1440, 1080), true),
    ] {
        let mut drawing = Drawing::new(size, crt);
        drawing.draw(&screens[0], false);
        criterion.bench_function(name, |bencher| bencher.iter(|| drawing.scale_all()));
    }
    let pc = screens[0].pc();
    criterion.bench_function("one changed cell", |bencher| {
        bencher.iter(|| {
            pc.poke(0xB800, 1_000, pc.peek(0xB800, 1_000) ^ 1);
            drawing.draw(&screens[0], true);
        });
    });
}

fn running(criterion: &mut Criterion) {
    criterion.bench_function("power on", |bencher| bencher.iter(|| Machine::new(&Config::default())));
    let mut machine = Machine::new(&Config::default());
    machine.start_named("slither", &[]).unwrap();
    criterion.bench_function("a minute of the demo", |bencher| {
        bencher.iter(|| machine.run_for(Time::from_secs(60)))
    });
}

criterion_group!(benches, drawing, running);
criterion_main!(benches);
