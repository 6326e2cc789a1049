//! Whatever several runs do, every version of a file that a program has closed is still there or set aside,
//! unless a program has replaced or deleted it.

use super::stores::{TestStore, with_each_store};
use super::*;
use crate::mutator::rounds;
use crate::pc::Random;
use crate::vfs::SavedDrives;
use std::collections::BTreeSet;

const NAMES: [&str; 6] = ["A.SAV", "B.SAV", "SCORES", "LEVELS\\ONE.DAT", "DIR", "DIR\\C.SAV"];

struct Player {
    run: Run,
    checkpoints: Vec<(SavedDrives, u64)>,
}

struct World<'a> {
    store: &'a TestStore,
    random: Random,
    states: Vec<SavedDrives>,
    /// The versions that must still be somewhere. Each has its own text.
    precious: BTreeSet<String>,
    count: usize,
    has_set_aside: bool,
}

impl World<'_> {
    /// The zip is renamed and gains notes from time to time.
    fn start(&mut self) -> Player {
        let location = format!("/{}/{}.zip", self.random.below(2), self.random.below(3));
        let note = [self.random.below(3) as u8];
        let files = with(GAME, &[("NOTES.TXT", &note[..])][..self.random.below(2)]);
        Player { run: Run::start(self.store.client(), &location, &files), checkpoints: Vec::new() }
    }

    /// A program is about to replace or delete the version that it would find under this name.
    fn give_up(&mut self, run: &Run, name: &str) {
        if let Ok(bytes) = run.package.open_files().unwrap().read(&Location::of(&name.replace('\\', "/"))) {
            self.precious.remove(&String::from_utf8(bytes).unwrap());
        }
    }

    fn write(&mut self, run: &mut Run, name: &str, closes: bool) {
        self.count += 1;
        let text = format!("version {}", self.count);
        self.give_up(run, name);
        if self.random.below(4) == 0 {
            self.precious.extend(run.drives.write(name, text.as_bytes()).map(|()| text));
        } else if let Ok(file) = run.drives.dos().create(&path(name), PLAIN, 0, false, NOW) {
            run.drives.dos().write_at(file, 0, text.as_bytes(), NOW).unwrap();
            if closes {
                run.drives.dos().close(file).unwrap();
                self.precious.insert(text);
            }
        }
    }

    fn step(&mut self, player: &mut Player) {
        let (run, name) = (&mut player.run, *self.random.pick(&NAMES).unwrap());
        match self.random.below(16) {
            0..=4 => self.write(run, name, true),
            5 => self.states.push(run.drives.save(u64::MAX).unwrap()),
            6 | 7 if !self.states.is_empty() => {
                let scope =
                    [RestoreScope::All, RestoreScope::All, RestoreScope::Missing][self.random.below(3)];
                let state = &self.states[self.random.below(self.states.len())];
                // This run may not have heard yet of the edition that the state was saved with.
                run.drives.restore(state, scope).ok();
            }
            8 => player.checkpoints.push((run.drives.save(u64::MAX).unwrap(), run.drives.mark_checkpoint())),
            9 if !player.checkpoints.is_empty() => {
                player.checkpoints.truncate(1 + self.random.below(player.checkpoints.len()));
                let (state, checkpoint) = player.checkpoints.last().unwrap();
                run.drives.restore(state, RestoreScope::ChangedSince(*checkpoint)).ok();
            }
            10 => drop(run.drives.dos().rename(&path(name), &path(self.random.pick(&NAMES).unwrap()))),
            11 => {
                self.give_up(run, name);
                run.drives.remove(name).ok();
            }
            12 => drop(run.drives.make_folder("DIR")),
            13 => {
                self.write(run, name, false);
                if self.random.below(2) == 0 {
                    run.client.transact(self.random.below(2) == 0, false);
                }
                run.client.kill();
                *player = self.start();
            }
            _ => run.client.transact(self.random.below(4) > 0, true),
        }
    }

    fn check(&mut self, players: &[Player], seed: usize) {
        for player in players.iter().chain(players) {
            player.run.client.sync();
        }
        let package = self.start().run.package;
        let aside = texts_under(&package, aside::ASIDE);
        self.has_set_aside |= !aside.is_empty();
        let found = BTreeSet::from_iter(texts_under(&package, kept_files::FILES).into_iter().chain(aside));
        assert_eq!(self.precious.difference(&found).next(), None, "seed {seed}");
    }
}

fn play(seeds: usize) {
    for seed in 0..seeds {
        with_each_store(|store| {
            let (states, precious) = Default::default();
            let random = Random::new(seed as u64);
            let mut world = World { store, random, states, precious, count: 0, has_set_aside: false };
            let mut players = [(); 3].map(|()| world.start());
            for step in 1..=150 {
                let player = world.random.below(players.len());
                world.step(&mut players[player]);
                if step % 30 == 0 {
                    world.check(&players, seed);
                }
            }
            assert!(world.has_set_aside && !world.precious.is_empty(), "seed {seed}");
        });
    }
}

#[test]
fn no_closed_version_of_a_file_is_lost() {
    play(rounds(24));
}

#[test]
#[ignore = "slow"]
fn no_closed_version_of_a_file_is_lost_in_many_more_runs() {
    play(rounds(600));
}
