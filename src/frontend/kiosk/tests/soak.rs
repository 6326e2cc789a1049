use super::*;
use crate::pc::Random;

/// Heap in use. Resident memory would also count what the allocator keeps from the largest visit so far.
#[expect(unsafe_code, reason = "only the allocator knows")]
fn heap_kilobytes() -> usize {
    // SAFETY: it takes no arguments and returns plain numbers.
    let heap = unsafe { libc::mallinfo2() };
    (heap.uordblks + heap.hblkhd) >> 10
}

/// Heap use is measured for the whole process, so this test runs alone in a copy of the test binary.
#[test]
#[ignore = "slow"]
fn seven_days_of_attract_loop_and_visitors_end_with_no_failure_and_flat_memory() {
    const ALONE: &str = "B800_SOAK_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone
            .args(["seven_days_of_attract_loop", "--ignored", "--nocapture"])
            .env(ALONE, "1")
            .output()
            .unwrap();
        let report = [output.stdout, output.stderr].concat();
        return assert!(output.status.success(), "{}", String::from_utf8_lossy(&report));
    }
    let scribe = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/states/SCRIBE.COM")).unwrap();
    let files: Files = &[
        ("FREEZER.COM", HANG),
        ("OWNER.COM", OWN_INT9),
        ("scorer.zip", &zipped(&[("SCORER/GO.BAT", SCORER)])),
        ("scribe/SCRIBE.COM", &scribe),
        ("TYPIST.COM", ECHO_KEYS),
        ("TYPIST.script", b"sleep 2s\ntype \"played back\"\nsleep 20s"),
    ];
    let mut config = String::from("usage_log = 'use.csv'\nscores.clear_daily = true\n");
    for name in ["freezer", "slither", "owner", "decwar", "typist", "addchar", "hof", "giveplan"] {
        config += &format!("[[program]]\nname = '{name}'\n");
    }
    config += "[[program]]\nname = 'scorer'\nkeep = ['*.HS']\n[[program]]\nname = 'scribe'\ncpu_mhz = 0.5";
    let (mut kiosk, mut random) = (TestKiosk::with_folder(&config, files), Random::new(7));
    let names = "Enter Enter Enter Enter Up Down Down Left Right Esc Space F1 PgDn Backspace Tab".split(' ');
    let named: Vec<Keystroke> = names.map(|name| key_names::parse_chord(name).unwrap()[0]).collect();
    let (mut millis, mut heap, mut hangs) = (0, Vec::new(), 0);
    while heap.len() < 7 {
        let keys = random.below(300);
        for key in 0..=keys {
            let pause = if key == keys { random.below(1_200_000) } else { random.below(1_500) } as u64;
            let stroke = match random.below(100) {
                0 => key_names::parse_chord("Home").unwrap()[0],
                1..50 => *random.pick(&named).unwrap(),
                _ => Keystroke::Character(random.between(0x20, 0x7E) as u8),
            };
            kiosk.tap(stroke);
            kiosk.run_for(pause);
            millis += pause;
        }
        for line in std::mem::take(&mut kiosk.frontend.log) {
            assert!(line.starts_with("FREEZER.COM has hung"), "{line}");
            hangs += 1;
        }
        if millis / 86_400_000 > heap.len() as u64 {
            // Each day is measured in the same state: at the menu that ends the attract loop.
            kiosk.run_for(100_000);
            kiosk.keys("Space");
            kiosk.expect("Programs");
            heap.push(heap_kilobytes());
        }
    }
    let usage = kiosk.read("use.csv");
    println!("KB of heap after each day: {heap:?}; {} plays, {hangs} hangs", usage.lines().count() - 1);
    assert!(heap[6] <= heap[0] + 256, "{heap:?}");
    assert!(hangs > 0 && hangs == usage.matches(",hung,").count());
    for exhibit in &kiosk.controller.settings.exhibits {
        assert!(usage.contains(&exhibit.entry.title), "nobody played {}", exhibit.name);
    }
}
