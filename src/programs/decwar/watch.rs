//! A live map of the whole war, for onlookers.

use super::hub::Hub;
use super::rules::{GALAXY_SIZE, Hit, HitKind, Object, Report, Sector, ShipId, Side, War, WarResult};
use super::text::{clock, object_names, side_name};
use crate::hardware::clock::Time;
use crate::hardware::video::{COLUMNS, ROWS};
use crate::pc::Colour::{self, *};
use crate::pc::{Canvas, Key};
use std::collections::VecDeque;
use std::rc::Rc;

const FRAME_TIME: Time = Time::from_millis(500);
/// Inside its frame the map is about square, with several sectors to a cell.
const MAP_ROWS: i32 = ROWS as i32 - 2;
const MAP_COLUMNS: i32 = 50;
const PANEL: usize = MAP_COLUMNS as usize + 3;
const NEWS_ROW: usize = 17;
const NEWS_LINES: usize = 6;
const FLEET_COLOURS: [Colour; 2] = [LightCyan, LightRed];

fn colour(object: Object) -> Colour {
    match (object, object.side()) {
        (Object::Ship(_), Some(side)) => FLEET_COLOURS[side.index()],
        (Object::Romulan, _) => LightGreen,
        (Object::Planet(None), _) => LightGrey,
        (_, Some(Side::Federation)) => Cyan,
        (_, Some(Side::Empire)) => Red,
        _ => DarkGrey,
    }
}

/// The shapes tell the sides apart on a monochrome screen too.
fn glyph(object: Object) -> char {
    match object {
        Object::Ship(_) | Object::Romulan => object_names(object)[1].chars().next().unwrap_or(' '),
        Object::Base(side) => ['■', '♦'][side.index()],
        Object::Planet(owner) => owner.map_or('o', |side| ['+', '-'][side.index()]),
        Object::Star => '·',
        Object::BlackHole => ' ',
    }
}

fn plot(canvas: &mut Canvas, at: Sector, glyph: char, attribute: u8) {
    let (row, column) =
        ((GALAXY_SIZE - at.v) * MAP_ROWS / GALAXY_SIZE, (at.h - 1) * MAP_COLUMNS / GALAXY_SIZE);
    canvas.put(1 + row as usize, 1 + column as usize, glyph, attribute);
}

fn draw_legend(canvas: &mut Canvas, row: usize, object: Object, label: &str) {
    canvas.put(row, PANEL, glyph(object), colour(object).on(Black));
    canvas.text(row, PANEL + 2, label, LightGrey.on(Black));
}

/// The parts of the screen that change only when a star explodes.
fn backdrop(war: &War) -> Canvas {
    let mut canvas = Canvas::new(LightGrey.on(Black));
    canvas.frame(0, 0, ROWS, MAP_COLUMNS as usize + 2, Blue.on(Black));
    for at in Sector::new(1, 1).within(GALAXY_SIZE).filter(|&at| war.object_at(at) == Some(Object::Star)) {
        plot(&mut canvas, at, glyph(Object::Star), DarkGrey.on(Black));
    }
    canvas.text(0, PANEL, "D E C W A R", Yellow.on(Black));
    for side in Side::BOTH {
        let row = 2 + 6 * side.index();
        canvas.text(row, PANEL, side_name(side), FLEET_COLOURS[side.index()].on(Black));
        draw_legend(&mut canvas, row + 2, Object::Base(side), "Bases");
        draw_legend(&mut canvas, row + 3, Object::Planet(Some(side)), "Planets");
        canvas.text(row + 1, PANEL + 2, "Ships", LightGrey.on(Black));
        canvas.text(row + 4, PANEL + 2, "Points", LightGrey.on(Black));
    }
    draw_legend(&mut canvas, 14, Object::Planet(None), "Neutral planets");
    draw_legend(&mut canvas, 15, Object::Romulan, "Romulan");
    canvas
}

fn draw_map(canvas: &mut Canvas, war: &War, hits: &[Hit]) {
    for Hit { from, to, kind, .. } in hits {
        let steps = from.at.distance(to.at);
        for step in 1..steps {
            let at =
                from.at.offset((to.at.v - from.at.v) * step / steps, (to.at.h - from.at.h) * step / steps);
            plot(canvas, at, if *kind == HitKind::Phaser { '∙' } else { '•' }, Yellow.on(Black));
        }
    }
    let contacts: Vec<_> = war.sightings(None).map(|sighting| sighting.contact).collect();
    for contact in contacts.into_iter().rev() {
        let is_hit = hits.iter().any(|hit| hit.to.at == contact.at);
        let attribute = if is_hit { White.on(Brown) } else { colour(contact.object).on(Black) };
        plot(canvas, contact.at, glyph(contact.object), attribute);
    }
    for hit in hits.iter().filter(|hit| hit.is_fatal()) {
        plot(canvas, hit.to.at, '☼', Yellow.on(Red));
    }
}

fn draw_figures(canvas: &mut Canvas, war: &War, elapsed: Time) {
    let mut figure =
        |row: usize, text: &str| canvas.text(row, COLUMNS - 1 - text.len(), text, White.on(Black));
    let planets = |owner| war.planets().iter().filter(|planet| planet.owner == owner).count().to_string();
    figure(0, &clock(elapsed.as_millis() / 1_000));
    for side in Side::BOTH {
        let row = 2 + 6 * side.index();
        let ships = war.flying().filter(|id: &ShipId| id.side() == side);
        figure(row + 1, &ships.map(|id| glyph(Object::Ship(id))).collect::<String>());
        figure(row + 2, &war.base_count(side).to_string());
        figure(row + 3, &planets(Some(side)));
        figure(row + 4, &(war.scores[side.index()].total() / 10).to_string());
    }
    figure(14, &planets(None));
    figure(15, &war.romulan().map_or("gone".into(), |romulan| format!("{}%", romulan.strength / 10)));
    if let Some(verdict) = war.verdict() {
        let outcome = match verdict {
            WarResult::Victory(side) => format!("The {} has won.", side_name(side)),
            WarResult::BothLose => "Both sides have lost.".into(),
        };
        canvas.frame(10, 11, 4, 30, White.on(Blue));
        canvas.text(11, 12, &format!("{:^28}", "THE WAR IS OVER"), Yellow.on(Blue));
        canvas.text(12, 12, &format!("{outcome:^28}"), White.on(Blue));
    }
}

fn draw_news(canvas: &mut Canvas, kills: &VecDeque<Hit>) {
    for (row, Hit { from, to, .. }) in (NEWS_ROW..).zip(kills) {
        let [firer, victim] =
            [from.object, to.object].map(|object| (object_names(object)[0], colour(object).on(Black)));
        let column = canvas.text(row, PANEL, firer.0, firer.1);
        let column = canvas.text(row, column, " kills ", LightGrey.on(Black));
        canvas.text(row, column, victim.0, victim.1);
    }
}

/// Shows one war after another, until Esc, Q or ^C.
pub async fn run(hub: &Hub) {
    let (pc, mut campaign) = (&hub.pc, hub.empty_campaign());
    let (mut stars, mut news) = (None, VecDeque::new());
    loop {
        if let Some(next) = hub.running().filter(|next| !Rc::ptr_eq(next, &campaign)) {
            campaign = next;
            stars = None;
            news = VecDeque::new();
        }
        let canvas = {
            let campaign = &mut *campaign.borrow_mut();
            let reports = campaign.war.watch_log.replace(Vec::new()).unwrap_or_default();
            stars.take_if(|_| reports.iter().any(|report| matches!(report, Report::Nova(_))));
            let mut hits = Vec::new();
            for report in reports {
                let Report::Hit(hit) = report else { continue };
                hits.push(hit);
                if hit.is_fatal() {
                    news.push_front(hit);
                }
            }
            news.truncate(NEWS_LINES);
            let mut canvas = stars.get_or_insert_with(|| backdrop(&campaign.war)).clone();
            draw_map(&mut canvas, &campaign.war, &hits);
            draw_figures(&mut canvas, &campaign.war, pc.now() - campaign.started);
            draw_news(&mut canvas, &news);
            if !pc.is_restricted() {
                canvas.text(ROWS - 1, PANEL, "Esc leaves", DarkGrey.on(Black));
            }
            canvas
        };
        pc.show(&canvas).await;
        let key = pc.key_before(pc.now() + FRAME_TIME).await;
        if matches!(key, Some(Key::Escape | Key::Ctrl('C') | Key::Char('q' | 'Q'))) {
            return pc.reset_screen();
        }
    }
}
