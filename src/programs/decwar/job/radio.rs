//! TELL and RADIO.

use super::{Flow, Job};
use crate::programs::decwar::campaign::Message;
use crate::programs::decwar::rules::{Device, Object, ShipId, Side};
use crate::programs::decwar::words::{Mismatch, Phrase, Word};

const LONGEST_MESSAGE: usize = 75;
const NOT_SENT: &str = "\nNo message sent.";

#[derive(Clone, Copy)]
enum Switch {
    Power(bool),
    Gag(bool),
}

const SWITCHES: [(&str, Switch); 4] = [
    ("ON", Switch::Power(true)),
    ("OFF", Switch::Power(false)),
    ("GAG", Switch::Gag(true)),
    ("UNGAG", Switch::Gag(false)),
];

/// ALL has no side.
fn groups(own: Side) -> [(&'static str, Option<Side>); 7] {
    let [federation, empire] = Side::BOTH.map(Some);
    [
        ("ALL", None),
        ("FEDERATION", federation),
        ("HUMANS", federation),
        ("EMPIRE", empire),
        ("KLINGONS", empire),
        ("FRIENDLY", Some(own)),
        ("ENEMY", Some(own.enemy())),
    ]
}

impl Job {
    pub(super) async fn radio(&mut self, me: ShipId, words: &[Word]) -> Flow {
        self.tty.output.gap();
        match self.choose(words, "Turn radio ON or OFF, GAG or UNGAG individual ship?  ", &SWITCHES).await? {
            (Switch::Power(is_on), _) => {
                self.campaign().war[me].radio_on = is_on;
                self.say(if is_on { "Radio turned on, sir." } else { "Radio turned off, sir." });
            }
            (Switch::Gag(is_gagged), rest) => {
                let name = self.ask_for(&rest, "Ship name:  ", |words| words.first().cloned()).await?;
                let other = self.ship_named(&name)?;
                if other != me {
                    self.gag(me, other, is_gagged);
                    let state = if is_gagged { "gagged" } else { "ungagged" };
                    let name = self.style().name(Object::Ship(other));
                    self.say(&format!("Radio {state} against {name}"));
                }
            }
        }
        Ok(())
    }

    fn gag(&mut self, me: ShipId, other: ShipId, is_gagged: bool) {
        if let Some(crew) = self.campaign().crew_mut(me) {
            crew.gagged[other.index()] = is_gagged;
        }
    }

    pub(super) async fn tell(&mut self, me: ShipId, phrase: &Phrase) -> Flow {
        self.needs(me, Device::Radio)?;
        if phrase.is_repeat {
            return self.refuse("\nESC does not repeat a TELL, sir.");
        }
        self.campaign().war[me].radio_on = true;
        let (names, comment) = match &phrase.words[1..] {
            [] => {
                let answer = self.ask("\nTo ship:  ").await?;
                (answer.words, answer.comment.or(phrase.comment.clone()))
            }
            names => (names.to_vec(), phrase.comment.clone()),
        };
        let named: Vec<ShipId> = names.iter().flat_map(|name| self.addressees(me, name)).collect();
        let to: Vec<ShipId> = ShipId::all().filter(|id| named.contains(id) && self.can_raise(*id)).collect();
        if to.is_empty() {
            return self.refuse(if names.is_empty() { "" } else { NOT_SENT });
        }
        for &other in &to {
            self.gag(me, other, false);
        }
        let text = match comment {
            Some(text) => text,
            None => self.ask_text("Msg: ", false).await?.text().into(),
        };
        if text.trim().is_empty() {
            return self.refuse(NOT_SENT);
        }
        self.campaign().post(&Message { from: me, to, text: text.chars().take(LONGEST_MESSAGE).collect() });
        self.wake_others();
        Ok(())
    }

    /// The other ships that a word names.
    fn addressees(&mut self, me: ShipId, name: &Word) -> Vec<ShipId> {
        let message = match (name.ship(), name.only_among(&groups(me.side()))) {
            (Some(id), _) if id == me => "\nSelf excluded from message.".into(),
            (Some(id), _) => return vec![id],
            (None, Ok(side)) => {
                let is_member = |id: &ShipId| *id != me && side.is_none_or(|side| side == id.side());
                return self.campaign().war.flying().filter(is_member).collect();
            }
            (None, Err(Mismatch::Ambiguous)) => format!("\nAmbiguous group name:  {}", name.text()),
            (None, Err(Mismatch::Unknown)) => {
                format!("\nUnrecognized player or group name:  {}", name.text())
            }
        };
        self.say(&message);
        Vec::new()
    }

    fn can_raise(&mut self, id: ShipId) -> bool {
        let reason = match &self.campaign().war[id] {
            ship if !ship.is_flying => "Player is not in the game: ",
            ship if !ship.hears_radio() => "Communications:  Sir, we cannot raise the",
            _ => return true,
        };
        self.say(&format!("\n{reason} {}", self.style().name(Object::Ship(id))));
        false
    }
}
