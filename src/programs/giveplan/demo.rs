//! GivePlan's tour. The real rules run on the sample game, on a drive of its own in memory.

use super::game::{Game, GameFolder};
use super::mail::Message;
use super::records::{base, planet, ship, word};
use super::sample::{self, PLANET_LIST, SPY};
use super::{messages, rules};
use crate::pc::Colour::{
    self, Black, Blue, Cyan, DarkGrey, LightCyan, LightGreen, LightGrey, LightRed, White, Yellow,
};
use crate::pc::{Canvas, Random};
use crate::programs::batch_job::tour::{CAPTION_ROW, Page};
use crate::vfs::{Drives, Memory};
use crate::{Error, cp437};

const CHART_WIDTH: usize = 36;
const PANEL_WIDTH: usize = 44;
/// The row and column of each sample planet, and of the spy.
const POSITIONS: [(usize, usize); 6] = [(2, 3), (7, 12), (11, 3), (2, 23), (16, 23), (16, 9)];
const SPY_POSITION: (usize, usize) = (12, 23);
const DISC: [&str; 3] = [" ▄██▄ ", "██████", " ▀██▀ "];
const BASE_SIGN: &str = "╞╬╡";
const LEGEND_ROW: usize = 19;
const STARS: usize = 70;
/// By owner: nobody, the Feds, the Lizards, the Bird Men.
const OWNER_COLOURS: [Colour; 4] = [LightGrey, LightCyan, LightGreen, LightRed];
/// A change is shown by alternating the old and new pictures, for this many frames each.
const FLASH_FRAMES: usize = 4;

type Lines = Vec<(String, Colour)>;

pub fn pages() -> Result<Vec<Page>, Error> {
    let drive = &mut Drives::new(Box::new(Memory::default()));
    for (name, bytes) in sample::files() {
        drive.write(name, &bytes)?;
    }
    let folder = GameFolder::open(drive, "")?;
    let (before, mut after) = (Game::load(drive, &folder, "")?, Game::load(drive, &folder, "")?);
    let actions = rules::apply(&mut after);
    let (given, refused) = (&actions.gifts[0], &actions.gifts[1]);
    let inbox_frames = |gift| {
        let message = messages::for_players(gift, &after.names).pop();
        message.map_or_else(Vec::new, |message| vec![inbox(&after, gift.planet, &message)])
    };
    let total = |(label, count)| (format!("{label:27}{count}"), LightGrey);
    let spy = format!("{:27}{} → {}", format!("Code of ship {SPY}"), spy_code(&before), spy_code(&after));
    let totals = table(spy, messages::statistics(&actions).into_iter().map(total));
    let log = |game| screen(game, None, "For the host's log", totals.clone());
    let changes = comparison(&before, &after, given.planet);
    let record = |game| screen(game, Some(given.planet), "In the host's files", changes.clone());
    Ok(vec![
        Page {
            frames: vec![screen(&before, None, "The players' orders", orders(&before))],
            caption: "The Feds want to help their allies, the Lizards, who are race 2. So they set the \
                \"friendly code\" of two planets to GP2: give planet to 2.",
        },
        Page {
            frames: flashing(record(&before), record(&after)),
            caption: "The host runs GivePlan, and Amber changes hands with its starbase. The hulls in stock \
                are scrapped: the Lizards build different ships.",
        },
        Page {
            frames: inbox_frames(given),
            caption: "Giver and receiver each find a message in their next turn. This is the one that the \
                Lizards get.",
        },
        Page {
            frames: inbox_frames(refused),
            caption: "Cinder is in revolt, and a planet with unhappy colonists cannot be passed on to \
                somebody else. The Feds keep it, and are told why.",
        },
        Page {
            frames: flashing(log(&before), log(&after)),
            caption: "A Bird Men spy can plant its own code on an enemy world, and with GP3 would steal it. \
                So GivePlan wipes such codes from every ship, every turn.",
        },
    ])
}

fn flashing(before: Canvas, after: Canvas) -> Vec<Canvas> {
    let turns = [&before, &before, &before, &after, &before, &after, &before, &after];
    turns.into_iter().flat_map(|canvas| vec![canvas.clone(); FLASH_FRAMES]).collect()
}

fn owner(game: &Game, id: usize) -> i16 {
    word(planet::TABLE.get(&game.planets.bytes, id), planet::OWNER)
}

fn owner_name(game: &Game, id: usize) -> String {
    if owner(game, id) == 0 { "nobody".into() } else { game.names.race(owner(game, id)) }
}

fn colour(game: &Game, id: usize) -> Colour {
    OWNER_COLOURS[owner(game, id) as usize]
}

fn code(game: &Game, id: usize) -> String {
    cp437::decode(&planet::TABLE.get(&game.planets.bytes, id)[planet::CODE])
}

fn spy_code(game: &Game) -> String {
    cp437::decode(&ship::TABLE.get(&game.ships.bytes, SPY)[ship::CODE])
}

fn table(heading: String, rows: impl Iterator<Item = (String, Colour)>) -> Lines {
    let spaced = rows.flat_map(|row| [row, (String::new(), Black)]);
    [(heading, White), ("─".repeat(PANEL_WIDTH - 4), Cyan)].into_iter().chain(spaced).collect()
}

fn orders(game: &Game) -> Lines {
    let row = |name: &str, owner: &str, code: &str| format!("{name:9}{owner:16}{code}");
    let order = |sample::Planet { id, .. }| {
        let mark = if code(game, id).starts_with("GP") { "  ◄ a gift" } else { "" };
        (row(&game.names.planet(id), &owner_name(game, id), &(code(game, id) + mark)), colour(game, id))
    };
    table(row("Planet", "Owner", "Friendly code"), PLANET_LIST.into_iter().map(order))
}

fn planet_record(game: &Game, id: usize) -> [String; 4] {
    let stock = rules::stock_of(base::TABLE.get(&game.bases.bytes, id));
    let hulls = stock.map_or(0, |stock| stock.hulls);
    let orders = u8::from(stock.is_some_and(|stock| stock.had_order));
    [owner_name(game, id), code(game, id), hulls.to_string(), orders.to_string()]
}

fn comparison(before: &Game, after: &Game, id: usize) -> Lines {
    let row = |label: &str, old: &str, new: &str| format!("{label:16}{old:11}{new}");
    let fields = ["Owner", "Friendly code", "Hulls in stock", "Ships on order"];
    let values = planet_record(before, id).into_iter().zip(planet_record(after, id));
    let rows = fields.into_iter().zip(values).map(|(label, (old, new))| (row(label, &old, &new), LightGrey));
    table(row(&before.names.planet(id), "Before", "After"), rows)
}

fn inbox(game: &Game, planet: usize, message: &Message) -> Canvas {
    let lines = message.lines().into_iter().map(|line| (line, White)).collect();
    screen(game, Some(planet), &format!("Message for {}", game.names.race(message.race)), lines)
}

fn screen(game: &Game, marked: Option<usize>, title: &str, lines: Lines) -> Canvas {
    let mut canvas = chart(game, marked);
    canvas.frame(0, CHART_WIDTH, CAPTION_ROW, PANEL_WIDTH, Cyan.on(Black));
    canvas.text(0, CHART_WIDTH + 2, &format!(" {title} "), Yellow.on(Black));
    for (row, (line, colour)) in (3..).zip(lines) {
        canvas.text(row, CHART_WIDTH + 2, &line, colour.on(Black));
    }
    let mut column = CHART_WIDTH + 2;
    for (race, colour) in (1..).zip(&OWNER_COLOURS[1..]) {
        let name = game.names.race(race).replace("The ", "");
        column = canvas.text(LEGEND_ROW, column, &format!("{race} {name}   "), colour.on(Black));
    }
    canvas.text(LEGEND_ROW + 1, CHART_WIDTH + 2, &format!("{BASE_SIGN} starbase"), LightGrey.on(Black));
    canvas
}

fn chart(game: &Game, marked: Option<usize>) -> Canvas {
    let mut canvas = Canvas::new(LightGrey.on(Black));
    canvas.frame(0, 0, CAPTION_ROW, CHART_WIDTH, Cyan.on(Black));
    canvas.text(0, 2, &format!(" Star chart, turn {} ", game.turn.unwrap_or_default()), Yellow.on(Black));
    let mut sky = Random::new(800);
    for star in 0..STARS {
        let (glyph, colour) = [('·', DarkGrey), ('.', Blue), ('·', Blue), ('∙', LightGrey)][star % 4];
        canvas.put(1 + sky.below(CAPTION_ROW - 2), 1 + sky.below(CHART_WIDTH - 2), glyph, colour.on(Black));
    }
    for (sample::Planet { id, .. }, (row, column)) in PLANET_LIST.into_iter().zip(POSITIONS) {
        let attribute = colour(game, id).on(Black);
        let has_base = rules::stock_of(base::TABLE.get(&game.bases.bytes, id)).is_some();
        for (row, line) in (row..).zip(DISC) {
            canvas.text(row, column, line, attribute);
        }
        let beside = column + DISC[1].chars().count() + 1;
        canvas.text(row, beside - 1, if has_base { BASE_SIGN } else { "" }, attribute);
        let is_gift = code(game, id).starts_with("GP");
        canvas.text(row + 1, beside, &code(game, id), if is_gift { Yellow } else { DarkGrey }.on(Black));
        let race = if owner(game, id) == 0 { "-".into() } else { owner(game, id).to_string() };
        let label = if marked == Some(id) { Black.on(LightGrey) } else { attribute };
        canvas.text(row + DISC.len(), column - 2, &format!(" {race} {} ", game.names.planet(id)), label);
    }
    let (row, column) = SPY_POSITION;
    let end = canvas.text(row, column, "◄■≡ ", LightRed.on(Black));
    canvas.text(row, end, &spy_code(game), Yellow.on(Black));
    canvas.text(row + 1, column - 1, &format!(" Ship {SPY} "), LightRed.on(Black));
    canvas
}
