//! The choice of keys, by two players or by one.

use super::layout::{BACK, LEFT};
use super::{App, IDLE_SECONDS, Mode};
use crate::cp437;
use crate::pc::{Canvas, Key};
use crate::programs::slither::controls::{
    DIRECTION_NAMES, PLAYER_NAMES, PlayerKeys, control_key, key_name, standard_binding,
};
use crate::programs::slither::rules::Players;
use crate::programs::slither::rules::field::Direction;

const NAME_WIDTH: usize = 20;
const KEY_WIDTH: usize = 14;
const SOLO_LEFT: usize = 36;

/// The order of W, A, S and D.
const SOLO_ORDER: [Direction; 4] = [Direction::Up, Direction::Left, Direction::Down, Direction::Right];
/// On a terminal, the time taken to erase this text decides when a game's first step comes. Recordings depend on that,
/// so its length must not change.
const SOLO_HELP: &str = "Steer with the arrows, or with A D W X. K picks other keys.";

type Bindings = [[Option<Key>; 4]; 2];

/// Gives `key` to `player`. A standard key keeps its direction; any other gets the first that is missing.
fn bind(bindings: &mut Bindings, player: usize, key: Key) -> Result<(), String> {
    let key = control_key(key).ok_or("That key cannot steer.")?;
    if bindings.as_flattened().contains(&Some(key)) {
        return Err(format!("{} is taken.", key_name(key)));
    }
    let first_missing = bindings[player].iter().position(Option::is_none).unwrap_or_default();
    let index = standard_binding(key).map_or(first_missing, |(_, direction)| direction as usize);
    if bindings[player][index].is_some() {
        let direction = DIRECTION_NAMES[index];
        return Err(format!("{} is for {direction}, and you have a key for that.", key_name(key)));
    }
    bindings[player][index] = Some(key);
    Ok(())
}

impl App {
    pub(super) fn steering_help(&self) -> String {
        if self.variation.players != Players::TwoPlayer {
            return match self.settings.solo_keys.map(|keys| keys.map(key_name)) {
                Some([left, right, up, down]) => {
                    format!("Steer with {up} up, {left} left, {down} down and {right} right.")
                }
                None => SOLO_HELP.into(),
            };
        }
        let [left, right] = match self.settings.keys {
            Some(players) => players.map(|keys| keys.map(key_name).join(" ")),
            None => ["A D W X".into(), "the arrows, or 4 6 8 2".into()],
        };
        format!("{}: {left}    {}: {right}", PLAYER_NAMES[0], PLAYER_NAMES[1])
    }

    pub(super) async fn choose_keys(&mut self) {
        let (mut bindings, mut error) = (Bindings::default(), String::new());
        while let Some(player) = bindings.iter().position(|keys| keys.contains(&None)) {
            let canvas = self.keys_screen(&bindings, player, &error);
            match self.key_at(&canvas, IDLE_SECONDS).await {
                None | Some(Key::Escape) => return,
                Some(Key::Enter) => break,
                Some(key) => error = bind(&mut bindings, player, key).err().unwrap_or_default(),
            }
        }
        let is_complete = !bindings.as_flattened().contains(&None);
        self.settings.keys =
            is_complete.then(|| bindings.map(|keys| keys.map(|key| key.unwrap_or(Key::Enter))));
        self.save_setting(self.settings.keys_set()).await;
    }

    /// A single player can give any key any direction. Returns the next mode, unless that is the Game screen.
    pub(super) async fn choose_solo_keys(&mut self) -> Option<Mode> {
        let (mut bindings, mut error) = ([None; 4], String::new());
        while let Some(direction) =
            SOLO_ORDER.into_iter().find(|&direction| bindings[direction as usize].is_none())
        {
            let canvas = self.solo_keys_screen(&bindings, direction, &error);
            let key = self.key_at(&canvas, IDLE_SECONDS).await.filter(|&key| key != Key::Escape)?;
            error.clear();
            match control_key(key) {
                None if key == Key::Enter => {
                    self.store_solo_keys(None).await;
                    return Some(Mode::Game);
                }
                None => error = "That key cannot steer.".into(),
                Some(key) if bindings.contains(&Some(key)) => error = format!("{} is taken.", key_name(key)),
                key => bindings[direction as usize] = key,
            }
        }
        self.store_solo_keys(Some(bindings.map(|key| key.unwrap_or(Key::Enter)))).await;
        None
    }

    async fn store_solo_keys(&mut self, keys: Option<PlayerKeys>) {
        if std::mem::replace(&mut self.settings.solo_keys, keys) != keys {
            self.save_setting(self.settings.solo_keys_set()).await;
        }
    }

    fn solo_keys_screen(&self, bindings: &[Option<Key>; 4], wanted: Direction, error: &str) -> Canvas {
        let (theme, top) = (&self.theme, self.centred(8));
        let mut canvas = self.frame("Keys", &[("Enter", "Play with the standard keys"), BACK]);
        let request = format!("Press your key for {}.", DIRECTION_NAMES[wanted as usize]);
        canvas.centre(top, &request, theme.heading);
        let help = "W A S D will do, or any four. The other standard keys still work.";
        canvas.centre(top + 1, help, theme.text);
        for (row, direction) in (top + 3..).zip(SOLO_ORDER) {
            let name = format!("{:7}", DIRECTION_NAMES[direction as usize]);
            let column = canvas.text(row, SOLO_LEFT, &name, theme.text);
            let key = bindings[direction as usize].map_or("_".into(), key_name);
            canvas.text(row, column, &key, theme.heading);
        }
        canvas.centre(top + 7, error, theme.heading);
        canvas
    }

    fn keys_screen(&self, bindings: &Bindings, player: usize, error: &str) -> Canvas {
        let (theme, top) = (&self.theme, self.centred(8));
        let mut canvas = self.frame("Keys", &[("Enter", "Use the standard keys"), BACK]);
        let request = format!("{}, press your keys: one for each direction.", PLAYER_NAMES[player]);
        canvas.text(top, LEFT, &request, theme.heading);
        let help = "A standard key keeps its direction. Any other takes the first gap.";
        canvas.text(top + 1, LEFT, help, theme.text);
        for (index, keys) in bindings.iter().enumerate() {
            let (row, symbol) = (top + 3 + index, cp437::to_char(theme.symbols[index]));
            canvas.text(row, LEFT, &format!("{} ({symbol})", PLAYER_NAMES[index]), theme.text);
            for (slot, (direction, key)) in DIRECTION_NAMES.iter().zip(keys).enumerate() {
                let column = canvas.text(row, LEFT + NAME_WIDTH + KEY_WIDTH * slot, direction, theme.text);
                canvas.text(row, column + 1, &key.map_or("_".into(), key_name), theme.heading);
            }
        }
        canvas.text(top + 6, LEFT, error, theme.heading);
        canvas
    }
}
