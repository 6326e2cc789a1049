//! Prices and weights.

use std::fmt;

const HUNDRED: i64 = 100;

/// Coins or pounds, counted in hundredths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount(pub i64);

impl Amount {
    pub fn whole(units: i64) -> Self {
        Self(units * HUNDRED)
    }

    /// `12`, `0.5` or `1,200.25`.
    pub fn parse(text: &str) -> Option<Self> {
        let (units, decimals) = text.split_once('.').unwrap_or((text, ""));
        let is_grouped_right = units.split(',').skip(1).all(|group| group.len() == 3);
        if !is_grouped_right || decimals.len() > 2 {
            return None;
        }
        let units: u32 = units.replace(',', "").parse().ok()?;
        let hundredths: u8 = format!("{decimals:0<2}").parse().ok()?;
        Some(Self(i64::from(units) * HUNDRED + i64::from(hundredths)))
    }

    /// `12 lb`, `2 lbs`.
    pub fn parse_pounds(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        Self::parse(text.trim_end_matches(['s', '.']).strip_suffix("lb")?.trim_end())
    }

    pub fn times(self, count: i32) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    pub fn rounded_down(self) -> Self {
        Self::whole(self.0 / HUNDRED)
    }

    pub fn as_number(self) -> f64 {
        self.0 as f64 / HUNDRED as f64
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = format!("{}.{:02}", self.0 / HUNDRED, self.0 % HUNDRED);
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}
