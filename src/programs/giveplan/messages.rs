//! What GivePlan tells the players, and what it tells the host.

use super::mail::Message;
use super::names::Names;
use super::rules::{BaseLosses, RejectReason, Transfer, TransferResult, TurnReport, code_for};

fn reason(refusal: RejectReason) -> String {
    match refusal {
        RejectReason::ToOneself => "a race cannot give a planet to itself".into(),
        RejectReason::NotPlaying => "that race is not playing".into(),
        RejectReason::NoClans => "it has no colonist clans".into(),
        RejectReason::Unhappy(happiness) => format!("its colonists are unhappy (happiness {happiness})"),
    }
}

/// What the base lost, as in `3 hulls in stock and its build order`, if anything.
fn lost(BaseLosses { hulls, had_order }: BaseLosses) -> Option<String> {
    let stock = (hulls != 0).then(|| format!("{hulls} hull{} in stock", if hulls == 1 { "" } else { "s" }));
    let parts: Vec<String> = stock.into_iter().chain(had_order.then(|| "its build order".into())).collect();
    (!parts.is_empty()).then(|| parts.join(" and "))
}

pub fn for_players(gift: &Transfer, names: &Names) -> Vec<Message> {
    let Transfer { planet, giver, receiver, result } = *gift;
    let to_race = |race, news: &str, details: &str| {
        let (name, from, to) = (names.planet(planet), names.race(giver), names.race(receiver));
        let subject = format!("Planet: {name} (#{planet})\nFrom: {from}\nTo: {to}");
        Message { race, text: format!("{news}\n\n{subject}\n\n{details}The friendly code is now AAA.") }
    };
    match result {
        TransferResult::Unowned => Vec::new(),
        TransferResult::Refused(refusal) => {
            vec![to_race(giver, "Your gift could not be made.", &format!("Reason: {}.\n\n", reason(refusal)))]
        }
        TransferResult::Given { base } => {
            let details = match base.map(lost) {
                None => String::new(),
                Some(None) => "The starbase went with it.\n\n".into(),
                Some(Some(lost)) => format!("The starbase went with it, but lost {lost}.\n\n"),
            };
            vec![
                to_race(giver, "You have given a planet away.", &details),
                to_race(receiver, "You have been given a planet.", &details),
            ]
        }
    }
}

fn describe(gift: &Transfer, names: &Names) -> Vec<String> {
    let Transfer { planet, giver, receiver, result } = *gift;
    let race = |race| format!("{} ({race})", names.race(race));
    let subject = format!("Planet {planet:3} {:20} {}", names.planet(planet), code_for(receiver));
    let detail = |text: String| format!("{:11}{text}", "");
    match result {
        TransferResult::Unowned => vec![format!("{subject}  unowned, code reset")],
        TransferResult::Refused(refusal) => {
            vec![format!("{subject}  refused"), detail(format!("{}: {}", race(giver), reason(refusal)))]
        }
        TransferResult::Given { base } => {
            let with_base = if base.is_some() { ", with its starbase" } else { "" };
            let route = detail(format!("from {} to {}", race(giver), race(receiver)));
            let losses = base.and_then(lost).map(|lost| detail(format!("the base lost {lost}")));
            [format!("{subject}  given{with_base}"), route].into_iter().chain(losses).collect()
        }
    }
}

/// A label and a number for each statistic.
pub fn statistics(actions: &TurnReport) -> [(&'static str, usize); 5] {
    let count = |matches: fn(TransferResult) -> bool| {
        actions.gifts.iter().filter(|gift| matches(gift.result)).count()
    };
    [
        ("Planets given", count(|result| matches!(result, TransferResult::Given { .. }))),
        ("Starbases given", count(|result| matches!(result, TransferResult::Given { base: Some(_) }))),
        ("Gifts refused", count(|result| matches!(result, TransferResult::Refused(_)))),
        ("Unowned planets reset", count(|result| result == TransferResult::Unowned)),
        ("Ship codes reset", actions.ships.len()),
    ]
}

/// The turn's actions and statistics, for the console and the log.
pub fn report(actions: &TurnReport, names: &Names) -> Vec<String> {
    let gifts = actions.gifts.iter().flat_map(|gift| describe(gift, names));
    let ships = actions.ships.iter().map(|id| format!("Ship   {id:3} code reset"));
    let totals = statistics(actions).map(|(label, count)| format!("{:23}{count:3}", format!("{label}:")));
    gifts.chain(ships).chain(totals).collect()
}
