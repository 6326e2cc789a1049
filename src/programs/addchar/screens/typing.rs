//! Typing the attributes in.

use super::draft::{Draft, Version};
use super::help;
use super::input::Input;
use super::ui::{BRIGHT, Cancel, LEFT, PLAIN, ScreenResult, TOP, Ui};
use crate::pc::Key;
use crate::programs::addchar::terms::Ability;

const FIELD_COLUMN: usize = LEFT + 22;
/// As in `18(100)`.
const LONGEST: usize = 7;

fn offer(draft: &Draft, ability: Ability) -> Input {
    Input::prefilled(if draft.typed[ability] == 0 { String::new() } else { draft.typed.show(ability) })
}

pub async fn run(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> ScreenResult {
    let (mut ability, mut input) = (Ability::Strength, offer(draft, Ability::Strength));
    loop {
        let mut page = ui.page(&help::TYPING, &draft.sidebar_with(draft.typed));
        for (row, shown) in (TOP + 2..).step_by(2).zip(Ability::ALL) {
            page.canvas.text(row, LEFT + 6, shown.name(), if shown == ability { BRIGHT } else { PLAIN });
            page.canvas.text(row, FIELD_COLUMN, offer(draft, shown).text(), BRIGHT);
            if shown == ability {
                input.draw(&mut page.canvas, row, FIELD_COLUMN, LONGEST + 1);
            }
        }
        page.set_note(match draft.version {
            Version::Player => "Type the scores as rolled; the race will adjust them. Exceptional Strength is written 18(72).",
            Version::DungeonMaster => "The DM's scores are final, and no limit is enforced. Exceptional Strength is written 18(72).",
        });
        let key = ui.key(page).await?;
        input.edit(key, LONGEST);
        let step = match key {
            Key::Escape => return Err(Cancel::Back),
            Key::Up | Key::BackTab => Ability::ALL.len() - 1,
            Key::Down | Key::Tab | Key::Enter => 1,
            _ => continue,
        };
        let is_skipped = input.text().is_empty() && key != Key::Enter;
        if !is_skipped
            && !ui.check(draft.typed.set(ability, input.text()).map_err(|what| format!("Type {what}")))
        {
            input = Input::prefilled(input.text());
            continue;
        }
        let missing = Ability::ALL.into_iter().find(|&ability| draft.typed[ability] == 0);
        ability = match (key, ability, missing) {
            (Key::Enter, Ability::Charisma, None) => return Ok(()),
            (Key::Enter, Ability::Charisma, Some(missing)) => missing,
            _ => Ability::ALL[(ability as usize + step) % Ability::ALL.len()],
        };
        input = offer(draft, ability);
    }
}
