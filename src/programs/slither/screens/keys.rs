//! The two players' choice of keys.

use super::layout::{BACK, LEFT};
use super::{Arcade, IDLE_SECONDS};
use crate::cp437;
use crate::pc::{Canvas, Key};
use crate::programs::slither::controls::{
    DIRECTION_NAMES, PLAYER_NAMES, control_key, key_name, standard_meaning,
};
use crate::programs::slither::rules::Players;

const NAME_WIDTH: usize = 20;
const KEY_WIDTH: usize = 14;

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
        let [left, right] = match self.settings.keys {
            _ if self.variation.players != Players::TwoPlayer => {
                return "Steer with the arrows, or A left, D right, W up and X down.".into();
            }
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
        self.save_setting(self.settings.keys_set());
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
