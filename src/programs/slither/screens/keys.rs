//! The choice of keys, by two players or by one.

use super::layout::{BACK, LEFT};
use super::{Arcade, IDLE_SECONDS, Mode};
use crate::cp437;
use crate::pc::{Canvas, Key};
use crate::programs::slither::controls::{
    DIRECTION_NAMES, OwnKeys, PLAYER_NAMES, control_key, key_name, standard_meaning,
};
use crate::programs::slither::rules::Players;
use crate::programs::slither::rules::field::Direction;

const NAME_WIDTH: usize = 20;
const KEY_WIDTH: usize = 14;
const LONE_LEFT: usize = 36;

/// The order of W, A, S and D.
const LONE_ORDER: [Direction; 4] = [Direction::Up, Direction::Left, Direction::Down, Direction::Right];
/// On a terminal, the time that it takes to rub this out decides when a game's first step comes. Recordings
/// depend on that, so its length is fixed.
const LONE_HELP: &str = "Steer with the arrows, or with A D W X. K picks other keys.";

type Picks = [[Option<Key>; 4]; 2];

/// Gives `key` to `player`. A standard key keeps its direction; any other gets the first that is missing.
fn pick(picks: &mut Picks, player: usize, key: Key) -> Result<(), String> {
    let key = control_key(key).ok_or("That key cannot steer.")?;
    if picks.as_flattened().contains(&Some(key)) {
        return Err(format!("{} is taken.", key_name(key)));
    }
    let first_missing = picks[player].iter().position(Option::is_none).unwrap_or_default();
    let index = standard_meaning(key).map_or(first_missing, |(_, direction)| direction as usize);
    if picks[player][index].is_some() {
        return Err(format!(
            "{} is for {}, and you have a key for that.",
            key_name(key),
            DIRECTION_NAMES[index]
        ));
    }
    picks[player][index] = Some(key);
    Ok(())
}

impl Arcade {
    pub(super) fn steering_help(&self) -> String {
        if self.variation.players != Players::TwoPlayer {
            return match self.settings.lone_keys.map(|keys| keys.map(key_name)) {
                Some([left, right, up, down]) => {
                    format!("Steer with {up} up, {left} left, {down} down and {right} right.")
                }
                None => LONE_HELP.into(),
            };
        }
        let [left, right] = match self.settings.keys {
            Some(players) => players.map(|keys| keys.map(key_name).join(" ")),
            None => ["A D W X".into(), "the arrows, or 4 6 8 2".into()],
        };
        format!("{}: {left}    {}: {right}", PLAYER_NAMES[0], PLAYER_NAMES[1])
    }

    pub(super) async fn choose_keys(&mut self) {
        let (mut picks, mut complaint) = (Picks::default(), String::new());
        while let Some(player) = picks.iter().position(|keys| keys.contains(&None)) {
            let canvas = self.keys_screen(&picks, player, &complaint);
            match self.key_at(&canvas, IDLE_SECONDS).await {
                None | Some(Key::Escape) => return,
                Some(Key::Enter) => break,
                Some(key) => complaint = pick(&mut picks, player, key).err().unwrap_or_default(),
            }
        }
        let is_complete = !picks.as_flattened().contains(&None);
        self.settings.keys = is_complete.then(|| picks.map(|keys| keys.map(|key| key.unwrap_or(Key::Enter))));
        self.save_setting(self.settings.keys_set()).await;
    }

    /// Any key can be given any direction. Gives the mode to go on in, if that is not the Game screen.
    pub(super) async fn choose_lone_keys(&mut self) -> Option<Mode> {
        let (mut picks, mut complaint) = ([None; 4], String::new());
        while let Some(direction) =
            LONE_ORDER.into_iter().find(|&direction| picks[direction as usize].is_none())
        {
            let canvas = self.lone_keys_screen(&picks, direction, &complaint);
            let key = self.key_at(&canvas, IDLE_SECONDS).await.filter(|&key| key != Key::Escape)?;
            complaint.clear();
            match control_key(key) {
                None if key == Key::Enter => {
                    self.keep_lone_keys(None).await;
                    return Some(Mode::Game);
                }
                None => complaint = "That key cannot steer.".into(),
                Some(key) if picks.contains(&Some(key)) => complaint = format!("{} is taken.", key_name(key)),
                key => picks[direction as usize] = key,
            }
        }
        self.keep_lone_keys(Some(picks.map(|key| key.unwrap_or(Key::Enter)))).await;
        None
    }

    async fn keep_lone_keys(&mut self, keys: Option<OwnKeys>) {
        if std::mem::replace(&mut self.settings.lone_keys, keys) != keys {
            self.save_setting(self.settings.lone_keys_set()).await;
        }
    }

    fn lone_keys_screen(&self, picks: &[Option<Key>; 4], wanted: Direction, complaint: &str) -> Canvas {
        let (theme, top) = (&self.theme, self.centred(8));
        let mut canvas = self.frame("Keys", &[("Enter", "Play with the standard keys"), BACK]);
        canvas.centre(
            top,
            &format!("Press your key for {}.", DIRECTION_NAMES[wanted as usize]),
            theme.heading,
        );
        canvas.centre(
            top + 1,
            "W A S D will do, or any four. The other standard keys still work.",
            theme.text,
        );
        for (row, direction) in (top + 3..).zip(LONE_ORDER) {
            let name = format!("{:7}", DIRECTION_NAMES[direction as usize]);
            let column = canvas.text(row, LONE_LEFT, &name, theme.text);
            canvas.text(row, column, &picks[direction as usize].map_or("_".into(), key_name), theme.heading);
        }
        canvas.centre(top + 7, complaint, theme.heading);
        canvas
    }

    fn keys_screen(&self, picks: &Picks, player: usize, complaint: &str) -> Canvas {
        let (theme, top) = (&self.theme, self.centred(8));
        let mut canvas = self.frame("Keys", &[("Enter", "Use the standard keys"), BACK]);
        let request = format!("{}, press your keys: one for each direction.", PLAYER_NAMES[player]);
        canvas.text(top, LEFT, &request, theme.heading);
        canvas.text(
            top + 1,
            LEFT,
            "A standard key keeps its direction. Any other takes the first gap.",
            theme.text,
        );
        for (index, keys) in picks.iter().enumerate() {
            let (row, symbol) = (top + 3 + index, cp437::to_char(theme.symbols[index]));
            canvas.text(row, LEFT, &format!("{} ({symbol})", PLAYER_NAMES[index]), theme.text);
            for (slot, (direction, key)) in DIRECTION_NAMES.iter().zip(keys).enumerate() {
                let column = canvas.text(row, LEFT + NAME_WIDTH + KEY_WIDTH * slot, direction, theme.text);
                canvas.text(row, column + 1, &key.map_or("_".into(), key_name), theme.heading);
            }
        }
        canvas.text(top + 6, LEFT, complaint, theme.heading);
        canvas
    }
}
