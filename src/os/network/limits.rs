//! How long a call may last, and how long its caller may be silent.

use std::time::{Duration, Instant};

/// Speeding up the machine does not shorten the idle limit below this.
const MIN_IDLE_LIMIT: Duration = Duration::from_secs(10);

/// Both limits are in emulated time. Zero means no limit.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub time: Duration,
    pub idle: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Timeout {
    Time,
    Idle,
}

impl Timeout {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Time => "time is up",
            Self::Idle => "idle too long",
        }
    }

    /// What a server tells the caller.
    pub fn hang_up_message(self) -> Vec<u8> {
        format!("\r\nHanging up: {}.\r\n", self.reason()).into()
    }
}

/// The limits of one call, on the wall clock.
pub struct Timer {
    limits: Limits,
    started: Instant,
    last_input: Instant,
}

impl Limits {
    pub fn start(self, speed: f64) -> Timer {
        let idle = self.idle.div_f64(speed).max(self.idle.min(MIN_IDLE_LIMIT));
        let now = Instant::now();
        Timer { limits: Self { time: self.time.div_f64(speed), idle }, started: now, last_input: now }
    }
}

impl Timer {
    pub fn reset_idle(&mut self) {
        self.last_input = Instant::now();
    }

    pub fn expired(&self) -> Option<Timeout> {
        let has_passed = |limit: Duration, since: Instant| !limit.is_zero() && since.elapsed() >= limit;
        if has_passed(self.limits.time, self.started) {
            return Some(Timeout::Time);
        }
        has_passed(self.limits.idle, self.last_input).then_some(Timeout::Idle)
    }
}

/// Reads `90s`, `10m`, `2h`, or a number of minutes.
pub fn parse_limit(text: &str) -> Result<Duration, String> {
    const MAX_SECONDS: f64 = 1e8;
    let units = [("s", 1.0), ("m", 60.0), ("h", 3_600.0), ("", 60.0)];
    let seconds = |(unit, size): (&str, f64)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * size);
    let seconds = units.into_iter().find_map(seconds).filter(|all| (0.0..MAX_SECONDS).contains(all));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected a time such as 90s, 10m or 2h, or 0".into())
}
