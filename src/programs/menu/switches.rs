//! The options that can be set for a program before it is started.

use super::{Choice, MenuLabels};
use crate::pc::Pc;

/// The first switch is on this function key, and the others follow.
pub const FIRST_KEY: u8 = 3;
const LONGEST_ANSWER: usize = 16;

impl Choice {
    /// Each switch's name, and the position that it is in.
    pub fn switches(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let positions = self.entry.switches.iter().zip(&self.positions);
        positions.map(|(switch, &position)| (switch.name, switch.positions[position].0))
    }

    /// Moves the switch that a function key stands for, if any, to its next position.
    pub fn turn_switch(&mut self, key: u8) {
        let index = usize::from(key.wrapping_sub(FIRST_KEY));
        if let Some(switch) = self.entry.switches.get(index) {
            self.positions[index] = (self.positions[index] + 1) % switch.positions.len();
        }
    }

    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = self.entry.arguments.clone();
        for (switch, &position) in self.entry.switches.iter().zip(&self.positions) {
            arguments.extend(switch.positions[position].1.iter().map(|&word| word.to_owned()));
        }
        arguments
    }

    /// Sets the switches by questions, for a terminal that has no function keys.
    pub async fn ask_for_switches(&mut self, pc: &Pc, labels: &MenuLabels) {
        for (switch, position) in self.entry.switches.iter().zip(&mut self.positions) {
            let names: Vec<&str> =
                switch.positions.iter().map(|&(name, _)| labels.switch_word(name)).collect();
            loop {
                let name = labels.switch_word(switch.name);
                pc.print(&format!("{name} ({})? [{}] ", names.join(", "), names[*position])).await;
                let answer = pc.read_line(LONGEST_ANSWER).await.unwrap_or_default().trim().to_lowercase();
                if answer.is_empty() {
                    break;
                }
                let exact = names.iter().position(|name| name.to_lowercase() == answer);
                if let Some(chosen) =
                    exact.or_else(|| names.iter().position(|name| name.to_lowercase().starts_with(&answer)))
                {
                    *position = chosen;
                    break;
                }
            }
        }
    }
}
