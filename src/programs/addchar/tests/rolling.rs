use super::shipped;
use crate::pc::Random;
use crate::programs::addchar::rules::roller::Roller;
use crate::programs::addchar::terms::method::Id::{self, *};
use crate::programs::addchar::terms::{Ability, Method, VARIABLES};

fn method(settings: &[(Id, i32)]) -> Method {
    let mut method = Method::default();
    for &(id, value) in settings {
        method[id] = value;
    }
    method
}

/// The manual's description, die by die.
fn roll_literally(method: &Method, random: &mut Random) -> Vec<i32> {
    let best = |mut numbers: Vec<i32>, id| {
        numbers.sort_unstable();
        numbers.split_off(numbers.len() - method[id] as usize)
    };
    let mut die = || loop {
        let face = (0..method[RollsPerDie]).map(|_| random.between(1, method[Sides])).max().unwrap();
        if face > method[RerollUpTo] {
            return face.max(method[RaiseTo]);
        }
    };
    let mut roll =
        || best((0..method[DicePerRoll]).map(|_| die()).collect(), DicePerValue).iter().sum::<i32>();
    let mut value = || (0..method[RollsPerValue]).map(|_| roll()).max().unwrap();
    loop {
        let values = best((0..method[ValuesRolled]).map(|_| value()).collect(), ValuesTaken);
        if (method[LowestSum]..=method[HighestSum]).contains(&(values.iter().sum::<i32>() + 6 * method[Base]))
        {
            return values;
        }
    }
}

fn assert_near(found: &[f64], exact: &[f64], tolerance: f64) {
    assert_eq!(found.len(), exact.len());
    for (one, other) in found.iter().zip(exact) {
        assert!((one - other).abs() < tolerance, "{found:?}\n{exact:?}");
    }
}

#[test]
fn the_books_methods_have_their_exact_odds() {
    let roller = |name| Roller::new(shipped().method(name).unwrap().method).unwrap();
    let three_dice = [0, 0, 0, 1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1];
    let best_of_four = [0, 0, 0, 1, 4, 10, 21, 38, 62, 91, 122, 148, 167, 172, 160, 131, 94, 54, 21];
    assert_near(&roller("I").value_chances(), &three_dice.map(|ways| f64::from(ways) / 216.0), 1e-12);
    assert_near(&roller("V").value_chances(), &best_of_four.map(|ways| f64::from(ways) / 1296.0), 1e-12);
    let means = ["I", "III", "V", "VI", "DS", "DS0"].map(|name| roller(name).mean_attribute());
    assert_near(&means, &[10.5, 10.5, 15869.0 / 1296.0, 8.0 + 7.0 * 3.5 / 6.0, 14.0, 12.5], 1e-9);
}

#[test]
fn rerolling_comes_before_raising_and_after_the_best_throw() {
    let one_die = [(DicePerRoll, 1), (DicePerValue, 1), (RerollUpTo, 1), (RaiseTo, 3)];
    let chances =
        |more: &[(Id, i32)]| Roller::new(method(&[&one_die, more].concat())).unwrap().value_chances();
    assert_near(&chances(&[]), &[0.0, 0.0, 0.0, 0.4, 0.2, 0.2, 0.2], 1e-12);
    // The better of two throws shows 1 to 6 in 1, 3, 5, 7, 9 and 11 ways.
    let exact = [0, 0, 0, 8, 7, 9, 11].map(|ways| f64::from(ways) / 35.0);
    assert_near(&chances(&[(RollsPerDie, 2)]), &exact, 1e-12);
}

#[test]
fn all_variables_together_roll_as_real_dice_do() {
    const ROLLS: usize = 5_000;
    #[rustfmt::skip]
    let method = method(&[
        (ValuesRolled, 8), (DicePerRoll, 3), (DicePerValue, 2), (RollsPerValue, 2), (Sides, 8), (RollsPerDie, 2),
        (RerollUpTo, 1), (RaiseTo, 3), (Base, 2), (LowestSum, 90), (HighestSum, 99),
    ]);
    let (roller, mut random) = (Roller::new(method).unwrap(), Random::new(5));
    let (mut drawn, mut thrown) = ([0.0; 17], [0.0; 17]);
    for _ in 0..ROLLS {
        let allocation = roller.roll(&mut random);
        assert!((90..=99).contains(&allocation.scores().values.iter().sum::<i32>()));
        for (shares, values) in
            [(&mut drawn, allocation.values), (&mut thrown, roll_literally(&method, &mut random))]
        {
            for value in values {
                shares[value as usize] += 1.0 / (6 * ROLLS) as f64;
            }
        }
    }
    assert_near(&drawn, &roller.value_chances(), 0.01);
    assert_near(&thrown, &roller.value_chances(), 0.01);
}

#[test]
fn the_rarest_sum_is_rolled_at_once_and_an_impossible_one_is_refused() {
    let roll = |settings: &[(Id, i32)]| {
        Roller::new(method(settings)).map(|roller| roller.roll(&mut Random::new(1)).values)
    };
    assert_eq!(roll(&[(LowestSum, 108)]), Ok(vec![18; 6]));
    assert_eq!(roll(&[(HighestSum, 18)]), Ok(vec![3; 6]));
    for (settings, reason) in [
        (&[(LowestSum, 109)][..], "the highest possible is 108"),
        (&[(HighestSum, 35), (RerollUpTo, 1)], "the lowest possible is 36"),
        (&[(LowestSum, 70), (HighestSum, 60)], "below the minimum"),
        (&[(RerollUpTo, 6)], "every face"),
        (&[(RaiseTo, 7)], "cannot be raised"),
        (&[(ValuesTaken, 7)], "7 values cannot be taken of 6"),
        (&[(ValuesTaken, 5)], "needs a value"),
        (&[(DicePerValue, 4)], "4 dice cannot be added of 3"),
        (&[(Sides, 0)], "from 1 to 30"),
        (&[(RollsPerDie, 20), (RollsPerValue, 20), (HighestSum, 18)], "too rare"),
    ] {
        assert!(roll(settings).unwrap_err().contains(reason), "{reason}");
    }
}

#[test]
fn any_method_is_refused_or_keeps_its_limits() {
    let mut random = Random::new(9);
    let mut rolled = 0;
    for _ in 0..300 {
        let mut method = Method::default();
        for _ in 0..4 {
            let variable = random.pick(&VARIABLES).unwrap();
            method[variable.id] = random.between(*variable.range.start(), (*variable.range.end()).min(120));
        }
        let Ok(roller) = Roller::new(method) else { continue };
        let mut allocation = roller.roll(&mut random);
        let total = allocation.values.iter().sum::<i32>() + 6 * method[Base];
        assert!(total >= method[LowestSum], "{method:?}");
        assert!(total <= method[HighestSum] || method[HighestSum] == 0, "{method:?}");
        allocation.place_rest(Ability::ALL);
        assert_eq!((allocation.unfinished(), allocation.values.len()), (None, method[ValuesTaken] as usize));
        assert!(
            allocation.scores().values.iter().all(|score| (1..=method[HighestAttribute]).contains(score))
        );
        assert_near(&[roller.value_chances().iter().sum()], &[1.0], 1e-6);
        rolled += 1;
    }
    assert!(rolled > 50, "{rolled}");
}

#[test]
fn a_die_of_method_six_that_fits_nowhere_may_stay_unused() {
    use crate::programs::addchar::rules::allocation::Allocation;
    let mut allocation = Allocation::new(shipped().method("VI").unwrap().method, vec![6; 7]);
    allocation.place(0, Ability::Wisdom).unwrap();
    assert_eq!(allocation.place(1, Ability::Wisdom).unwrap_err(), "Wisdom cannot go above 18.");
    assert_eq!(allocation.unfinished().unwrap(), "6 values still to place.");
    allocation.place_rest(Ability::ALL);
    assert_eq!((allocation.scores().values, allocation.unfinished()), ([14; 6], None));
}
