//! Lines sent to `b800 control`, with the pipes included. The goals are under 1 ms for a line that lets no time
//! pass, and under 100 ms for going back within the last minute.

mod timing;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use timing::bench;

/// It writes to `early` once, to `late` at every tick, and to the screen all the time. With IDLE it polls the
/// keyboard instead.
const PROGRAM: &str = "
        org 100h
        mov byte [early], 1
        push 0B800h
        pop es
again:  mov ah, 0
        int 1Ah
        cmp dx, [late]
        je work
        mov [late], dx
work:
%ifdef IDLE
        mov ah, 1
        int 16h
%else
        mov cx, 2000
fill:   add ax, cx
        and di, 0FFEh
        stosw
        loop fill
%endif
        jmp again
early:  db 0
late:   dw 0
";

struct Control {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Control {
    fn start(folder: &Path, kind: &str) -> Self {
        let mut nasm = Command::new("nasm");
        nasm.current_dir(folder).args(["-D", &kind.to_uppercase(), "-l", "t.lst", "-o", "T.COM", "t.asm"]);
        assert!(nasm.status().unwrap().success());
        let mut b800 = Command::new(env!("CARGO_BIN_EXE_b800"));
        b800.current_dir(folder).args(["control", "T.COM"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = b800.spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Sends the lines that `|` separates.
    fn send(&mut self, lines: &str) {
        for line in lines.split('|') {
            self.child.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
            let mut answer = String::new();
            self.answers.read_line(&mut answer).unwrap();
            assert!(answer.starts_with("{\"ok\":true"), "{line}: {answer}");
        }
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.asm"), PROGRAM).unwrap();
    for kind in ["idle", "busy"] {
        let mut control = Control::start(folder.path(), kind);
        control.send("symbols t.lst | sleep 60s");
        for line in ["registers", "expect-not \"Error\"", "text -", "step", "back", "back 10000"] {
            bench(&format!("{kind}: {line}"), || control.send(line));
        }
        // Only the way back is timed.
        for (name, line) in [("55 ms", "back-to-write late"), ("60 s", "back-to-write early")] {
            let mut times = [(); 5].map(|()| {
                control.send("at 61s");
                let start = std::time::Instant::now();
                control.send(line);
                start.elapsed()
            });
            times.sort();
            println!("{:40} {:>9.1?}", format!("{kind}: back-to-write, {name} ago"), times[2]);
        }
        control.send("at 61s");
        bench(&format!("{kind}: key"), || control.send("key Shift"));
        bench(&format!("{kind}: step 100000"), || control.send("step 100000"));
    }
}
