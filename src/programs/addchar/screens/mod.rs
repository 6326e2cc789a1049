//! The full-screen program: the settings, the main menu, and the steps behind it.

mod assigning;
mod chart;
mod create;
mod draft;
mod finish;
mod help;
mod input;
mod list;
mod methods;
mod origin;
mod powers;
mod preview;
mod raise;
mod shop;
mod spells;
mod storage;
mod training;
mod typing;
mod ui;

use super::data::{Data, Record, Setting, World};
use super::files;
use super::rules::joined;
use crate::pc::Pc;
use crate::text::wrap;
use draft::Version;
use list::{List, Row};
use std::cell::OnceCell;
use ui::{ACCENT, BRIGHT, Cancel, FAINT, PLAIN, SIDEBAR_WIDTH, Sidebar, TITLE, Ui};

#[rustfmt::skip]
const LOGO: [&str; 5] = [
    " ┌───────┐    ┌───────┐",
    " │ ■   ■ │    │ ■   ■ │",
    " │ ■   ■ │    │   ■   │",
    " │ ■   ■ │    │ ■   ■ │",
    " └───────┘    └───────┘",
];

#[derive(Clone, Copy)]
enum MenuItem {
    Create(Version),
    Raise,
    CopyData,
    ChangeSetting,
    Quit,
}

#[rustfmt::skip]
const MENU: [(MenuItem, &str, &str); 6] = [
    (MenuItem::Create(Version::Player), "Player's version: create a character",
        "Roll the scores first, then take a race and class that they allow."),
    (MenuItem::Create(Version::DungeonMaster), "DM's version: create a character",
        "Name the race and class first. Scores that fall short are raised to fit."),
    (MenuItem::Raise, "Raise level", "Give a saved character new experience, or work out an edited sheet again."),
    (MenuItem::CopyData, "Copy the data files for editing",
        "Puts the races, classes, proficiencies, weapons, worlds and methods on the drive as text files."),
    (MenuItem::ChangeSetting, "Select another setting", "Go back to the list of worlds."),
    (MenuItem::Quit, "Quit", "Leave ADDCHAR."),
];

fn overview(setting: &Setting) -> Sidebar {
    let mut lines: Vec<(String, u8)> = LOGO.map(|line| (line.into(), ACCENT)).into();
    lines.extend([
        ("   AD&D 2nd edition".into(), BRIGHT),
        ("   character creator".into(), BRIGHT),
        ("─".repeat(SIDEBAR_WIDTH), FAINT),
        (setting.world.title.clone(), TITLE),
    ]);
    let classes = joined(setting.classes.iter().map(|class| class.name()), ", ");
    lines.extend(wrap(&classes, SIDEBAR_WIDTH).into_iter().map(|line| (line, PLAIN)));
    Sidebar { title: "ADDCHAR", lines }
}

/// Returns whether another setting is wanted.
async fn main_menu<'a>(ui: &mut Ui<'_>, setting: &'a Setting<'a>) -> bool {
    let (mut rows, mut list) = (MENU.map(|(_, label, note)| Row::new(label, "", note)), List::default());
    let (mut own_method, mut last_saved) = (None, None);
    loop {
        ui.heading = setting.world.title.clone();
        ui.has_unsaved_work = false;
        let action = match ui.pick(&help::MENU, ["", ""], &rows, &mut list, &|_| overview(setting)).await {
            Ok(index) => MENU[index].0,
            Err(Cancel::Back) => MenuItem::ChangeSetting,
            Err(Cancel::Menu) => continue,
        };
        let saved = match action {
            MenuItem::Create(version) => create::run(ui, setting, version, &mut own_method).await.ok(),
            MenuItem::Raise => raise::run(ui, setting, last_saved.clone()).await.ok(),
            MenuItem::CopyData => {
                let report = files::copy_data(ui.pc).map_or_else(
                    |error| error.to_string(),
                    |report| report + "\nEach file explains itself. Changes count from the next start.",
                );
                ui.alert(&ui.page(&help::MENU, &overview(setting)).canvas, "Data files", &report).await;
                None
            }
            MenuItem::ChangeSetting => return true,
            MenuItem::Quit => return false,
        };
        rows[list.index].note = MENU[list.index].2.into();
        if let Some(file) = saved {
            rows[list.index].note = format!("Saved as {file}");
            last_saved = Some(file);
        }
    }
}

/// With a `world`, the first screen is skipped.
pub async fn run(pc: &Pc, data: &Data, mut world: Option<&World>) {
    let (mut ui, mut list) = (Ui::new(pc), List::default());
    let rows: Vec<Row> =
        data.worlds.iter().map(|world| Row::new(&world.title, world.name(), &world.description)).collect();
    let sidebars = vec![OnceCell::new(); rows.len()];
    loop {
        ui.heading.clear();
        let sidebar = |index: usize| {
            sidebars[index].get_or_init(|| overview(&Setting::new(data, &data.worlds[index]))).clone()
        };
        let chosen = match world.take() {
            Some(world) => world,
            None => match ui.pick(&help::SETTING, ["World", "Code"], &rows, &mut list, &sidebar).await {
                Ok(index) => &data.worlds[index],
                Err(_) => break,
            },
        };
        if !main_menu(&mut ui, &Setting::new(data, chosen)).await {
            break;
        }
    }
    pc.reset_screen();
}
