//! What GivePlan tells the players, and what it tells the host.

use super::mail::Letter;
use super::names::Names;
use super::rules::{Actions, BaseLosses, Gift, Refusal, Verdict, code_for};

fn reason(refusal: Refusal) -> String {
    match refusal {
        Refusal::ToOneself => "a race cannot give a planet to itself".into(),
        Refusal::NotPlaying => "that race is not playing".into(),
        Refusal::NoClans => "it has no colonist clans".into(),
        Refusal::Unhappy(happiness) => format!("its colonists are unhappy (happiness {happiness})"),
    }
}

/// What went missing, as in `3 hulls in stock and its build order`, if anything did.
fn lost(BaseLosses { hulls, had_order }: BaseLosses) -> Option<String> {
    let stock = (hulls != 0).then(|| format!("{hulls} hull{} in stock", if hulls == 1 { "" } else { "s" }));
    let parts: Vec<String> = stock.into_iter().chain(had_order.then(|| "its build order".into())).collect();
    (!parts.is_empty()).then(|| parts.join(" and "))
}

pub fn letters(gift: &Gift, names: &Names) -> Vec<Letter> {
    let Gift { planet, giver, receiver, verdict } = *gift;
    let letter = |race, news: &str, details: &str| {
        let (name, from, to) = (names.planet(planet), names.race(giver), names.race(receiver));
        let subject = format!("Planet: {name} (#{planet})\nFrom: {from}\nTo: {to}");
        Letter { race, text: format!("{news}\n\n{subject}\n\n{details}The friendly code is now AAA.") }
    };
    match verdict {
        Verdict::Unowned => Vec::new(),
        Verdict::Refused(refusal) => {
            vec![letter(giver, "Your gift could not be made.", &format!("Reason: {}.\n\n", reason(refusal)))]
        }
        Verdict::Given { base } => {
            let details = match base.map(lost) {
                None => String::new(),
                Some(None) => "The starbase went with it.\n\n".into(),
                Some(Some(lost)) => format!("The starbase went with it, but lost {lost}.\n\n"),
            };
            vec![
                letter(giver, "You have given a planet away.", &details),
                letter(receiver, "You have been given a planet.", &details),
            ]
        }
    }
}

fn describe(gift: &Gift, names: &Names) -> Vec<String> {
    let Gift { planet, giver, receiver, verdict } = *gift;
    let race = |race| format!("{} ({race})", names.race(race));
    let subject = format!("Planet {planet:3} {:20} {}", names.planet(planet), code_for(receiver));
    let detail = |text: String| format!("{:11}{text}", "");
    match verdict {
        Verdict::Unowned => vec![format!("{subject}  unowned, code reset")],
        Verdict::Refused(refusal) => {
            vec![format!("{subject}  refused"), detail(format!("{}: {}", race(giver), reason(refusal)))]
        }
        Verdict::Given { base } => {
            let with_base = if base.is_some() { ", with its starbase" } else { "" };
            let route = detail(format!("from {} to {}", race(giver), race(receiver)));
            let losses = base.and_then(lost).map(|lost| detail(format!("the base lost {lost}")));
            [format!("{subject}  given{with_base}"), route].into_iter().chain(losses).collect()
        }
    }
}

/// A label and a number for each statistic.
pub fn statistics(actions: &Actions) -> [(&'static str, usize); 5] {
    let count =
        |is_such: fn(Verdict) -> bool| actions.gifts.iter().filter(|gift| is_such(gift.verdict)).count();
    [
        ("Planets given", count(|verdict| matches!(verdict, Verdict::Given { .. }))),
        ("Starbases given", count(|verdict| matches!(verdict, Verdict::Given { base: Some(_) }))),
        ("Gifts refused", count(|verdict| matches!(verdict, Verdict::Refused(_)))),
        ("Unowned planets reset", count(|verdict| verdict == Verdict::Unowned)),
        ("Ship codes reset", actions.ships.len()),
    ]
}

/// The turn's actions and statistics, for the console and the log.
pub fn report(actions: &Actions, names: &Names) -> Vec<String> {
    let gifts = actions.gifts.iter().flat_map(|gift| describe(gift, names));
    let ships = actions.ships.iter().map(|id| format!("Ship   {id:3} code reset"));
    let totals = statistics(actions).map(|(label, count)| format!("{:23}{count:3}", format!("{label}:")));
    gifts.chain(ships).chain(totals).collect()
}
