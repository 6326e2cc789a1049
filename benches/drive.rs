//! Work on a host folder. Ten times the files should take ten times as long.

mod timing;

use b800::{Program, run_command};
use std::path::Path;
use timing::bench;

const COUNTS: [u64; 2] = [1_000, 10_000];

/// Looks for each file in another letter case than it was made in, and makes those that are missing.
fn fill(folder: &Path, count: u64) {
    let program = Program::new("fill", "", move |pc, _| async move {
        for number in 0..count {
            if pc.read_file(&format!("character {number}.chr"))?.is_none() {
                pc.write_file(&format!("Character {number}.CHR"), b"x")?;
            }
        }
        Ok(0)
    });
    assert_eq!(run_command(vec![program], ["b800", "exec", "--drive", folder.to_str().unwrap(), "fill"]), 0);
}

fn main() {
    // The folders are deleted at the end, outside the measured time.
    let scratch = tempfile::tempdir().unwrap();
    let new_folder = || tempfile::tempdir_in(&scratch).unwrap().keep();
    for count in COUNTS {
        bench(&format!("make {count} files"), || fill(&new_folder(), count));
        let full = new_folder();
        fill(&full, count);
        bench(&format!("find {count} files"), || fill(&full, count));
    }
}
