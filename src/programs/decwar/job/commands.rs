//! The table of commands, and the commands that only print information.

use super::{Abort, Flow, Job};
use crate::programs::decwar::rules::{Engine, Order, RANGE, ShipId, Side};
use crate::programs::decwar::text::list::{self, Verb};
use crate::programs::decwar::text::scan::{SHORT_RANGE, Scan};
use crate::programs::decwar::text::{SYNTAX_ERROR, clock, points, ship_name, status};
use crate::programs::decwar::words::{Mismatch, Phrase, Word};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Build,
    Capture,
    Damages,
    Dock,
    Energy,
    Gripe,
    Help,
    List(Verb),
    Move(Engine),
    News,
    Phasers,
    Points,
    Quit,
    Radio,
    Repair,
    Scan(i32),
    Set,
    Shields,
    Status,
    Tell,
    Time,
    Torpedoes,
    Tractor,
    Type,
    Users,
}

/// The capitals are the shortest abbreviation.
pub(super) const COMMANDS: [(&str, Command); 31] = [
    ("BAses", Command::List(Verb::Bases)),
    ("BUild", Command::Build),
    ("Capture", Command::Capture),
    ("DAmages", Command::Damages),
    ("DOck", Command::Dock),
    ("Energy", Command::Energy),
    ("Gripe", Command::Gripe),
    ("Help", Command::Help),
    ("Impulse", Command::Move(Engine::Impulse)),
    ("List", Command::List(Verb::List)),
    ("Move", Command::Move(Engine::Warp)),
    ("News", Command::News),
    ("PHasers", Command::Phasers),
    ("PLanets", Command::List(Verb::Planets)),
    ("POints", Command::Points),
    ("Quit", Command::Quit),
    ("RAdio", Command::Radio),
    ("REpair", Command::Repair),
    ("SCan", Command::Scan(RANGE)),
    ("SEt", Command::Set),
    ("SHields", Command::Shields),
    ("SRscan", Command::Scan(SHORT_RANGE)),
    ("STatus", Command::Status),
    ("SUmmary", Command::List(Verb::Summary)),
    ("TArgets", Command::List(Verb::Targets)),
    ("TEll", Command::Tell),
    ("TIme", Command::Time),
    ("TOrpedoes", Command::Torpedoes),
    ("TRactor", Command::Tractor),
    ("TYpe", Command::Type),
    ("Users", Command::Users),
];

impl Job {
    pub(super) fn reject(&mut self, mismatch: Mismatch) {
        let problem = if mismatch == Mismatch::Unknown { "Unknown" } else { "Ambiguous" };
        self.say(&format!("{problem} command{}", self.style().unless_short(" -- for help type HELP")));
    }

    pub(super) async fn run_command(&mut self, command: Command, phrase: &Phrase) -> Flow {
        let (words, style, ship) = (&phrase.words[1..], self.style(), self.ship());
        match (command, ship) {
            (Command::Gripe, _) => self.gripe().await?,
            (Command::Help, _) => self.help(words).await,
            (Command::News, _) => self.news(),
            (Command::Time, _) => self.time(),
            (Command::Users, _) => self.users(),
            (Command::List(verb), _) => self.list(verb, words),
            (Command::Points, _) => {
                let (campaign, start) = (self.campaign.clone(), self.tty.output.bytes.len());
                let war = &campaign.borrow().war;
                points::write(&mut self.tty.output, &style, war, ship, points::parse(words, war, ship));
                self.offer_pager(start);
            }
            (_, None) => {}
            (Command::Build, Some(me)) => self.at_planet(me, words, Order::Build).await?,
            (Command::Capture, Some(me)) => self.at_planet(me, words, Order::Capture).await?,
            (Command::Damages, Some(me)) => self.damages(me, words),
            (Command::Dock, Some(me)) => self.dock(me, words).await?,
            (Command::Energy, Some(me)) => self.energy(me, words).await?,
            (Command::Move(engine), Some(me)) => self.travel(me, engine, words).await?,
            (Command::Phasers, Some(me)) => self.phasers(me, words).await?,
            (Command::Quit, Some(_)) => self.quit().await?,
            (Command::Radio, Some(me)) => self.radio(me, words).await?,
            (Command::Repair, Some(me)) => self.repair(me, words).await?,
            (Command::Scan(range), Some(me)) => self.scan(me, range, words)?,
            (Command::Set, Some(me)) => self.set(me, phrase).await?,
            (Command::Shields, Some(me)) => self.shields(me, words).await?,
            (Command::Status, Some(me)) => self.status(me, words),
            (Command::Tell, Some(me)) => self.tell(me, phrase).await?,
            (Command::Torpedoes, Some(me)) => self.torpedoes(me, words).await?,
            (Command::Tractor, Some(me)) => self.tractor(me, words).await?,
            (Command::Type, Some(_)) => self.type_settings(words).await?,
        }
        Ok(())
    }

    async fn quit(&mut self) -> Flow {
        match self.read_answer("\nDo you really want to quit? ").await?.words.first() {
            Some(word) if word.is("YES") || word.spells("QUIT") => Err(Abort::Quit),
            _ => Ok(()),
        }
    }

    pub(super) fn status(&mut self, me: ShipId, words: &[Word]) {
        let style = self.style();
        status::status(&mut self.tty.output, &style, &self.campaign.borrow().war[me], words);
    }

    pub(super) fn damages(&mut self, me: ShipId, words: &[Word]) {
        let style = self.style();
        status::damages(&mut self.tty.output, &style, me, &self.campaign.borrow().war[me], words);
    }

    fn scan(&mut self, me: ShipId, usual_range: i32, words: &[Word]) -> Flow {
        let Some(scan) = Scan::parse(words, usual_range) else { return self.refuse(SYNTAX_ERROR) };
        let war = &mut self.campaign.borrow_mut().war;
        war.scan(me);
        scan.write(&mut self.tty.output, war, me, self.preferences.has_short_scans);
        Ok(())
    }

    fn list(&mut self, verb: Verb, words: &[Word]) {
        let (style, ship) = (self.style(), self.ship());
        let war = &mut self.campaign.borrow_mut().war;
        let shown = list::write(&mut self.tty.output, &style, war, ship, verb, words);
        if let Some(me) = ship {
            war.learn(me.side(), |at| shown.contains(&at));
        }
    }

    fn time(&mut self) {
        let (now, run_time) = (self.now(), self.tty.run_time);
        let spans = [
            ("Game's elapsed time:", Some(now - self.campaign().started)),
            ("Ship's elapsed time:", self.seat.map(|seat| now - seat.joined)),
            ("Run time in game:", self.seat.map(|seat| run_time - seat.run_time_before)),
            ("Job's total run time:", Some(run_time)),
        ];
        let spans = spans.into_iter().filter_map(|(label, span)| Some((label, span?.as_millis() / 1_000)));
        self.tty.output.gap();
        for (label, seconds) in spans.chain([("Current time of day:", self.hub.pc.date().seconds().into())]) {
            self.say(&format!("{label:22}{}", clock(seconds)));
        }
    }

    fn users(&mut self) {
        let (style, output, campaign) = (self.style(), &mut self.tty.output, self.campaign.borrow());
        output.gap();
        if style.is_long() {
            output.line("Ship        Captain    Speed     PPN   TTY Job");
            output.line("----        -------    -----     ---   --- ---");
        }
        for side in Side::BOTH {
            output.put(if side == Side::Empire { "----\n" } else { "" });
            for (id, login) in side.ships().filter_map(|id| Some((id, &campaign.crew(id)?.login))) {
                let short = format!("{:11}{:12}", ship_name(id), login.name);
                let medium = format!("{short}{:5}{:>10}", login.baud, login.ppn());
                let long = format!("{medium}{0:4o}{0:4}", login.job);
                output.line(style.pick([&long, &medium, &short]).trim_end());
            }
        }
    }
}
