//! The exact odds of drawing several numbers and adding up the best few.
//!
//! The draws are settled face by face, from the highest down: how many of those still open show this face?
//! The same table then gives the odds of each sum, and draws that have a wanted sum with no trial and error.

use crate::pc::Random;

pub struct Pool {
    count: usize,
    keep: usize,
    /// `[face][open][shown]`: the chance that `shown` of `open` draws, none above `face`, show it.
    shown: Vec<Vec<Vec<f64>>>,
    /// `[face][open][sum]`: the chance that those draws add `sum` to what is kept.
    sums: Vec<Vec<Vec<f64>>>,
}

/// An index, each as likely as its weight.
pub fn weighted(weights: impl Iterator<Item = f64> + Clone, random: &mut Random) -> usize {
    let mut left = random.fraction() * weights.clone().sum::<f64>();
    let mut chosen = 0;
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        chosen = index;
        left -= weight;
        if left < 0.0 {
            break;
        }
    }
    chosen
}

/// Pascal's triangle, weighted: row `n` has the chances of 0 to `n` hits.
fn binomials(hit: f64, miss: f64, rows: usize) -> Vec<Vec<f64>> {
    let next = |above: &Vec<f64>| {
        let padded = [&[0.0], above.as_slice(), &[0.0]].concat();
        Some(padded.windows(2).map(|pair| pair[0] * hit + pair[1] * miss).collect())
    };
    std::iter::successors(Some(vec![1.0]), next).take(rows + 1).collect()
}

impl Pool {
    /// `chances[face]` is the chance of that face in one draw. There is no face 0.
    pub fn new(chances: &[f64], count: usize, keep: usize) -> Self {
        let mut settled = vec![vec![0.0]; count + 1];
        settled[0][0] = 1.0;
        let mut pool = Self { count, keep, shown: vec![Vec::new()], sums: vec![settled] };
        let mut below = 0.0;
        for (face, &chance) in chances.iter().enumerate().skip(1) {
            let up_to = below + chance;
            let (hit, miss) = if up_to > 0.0 { (chance / up_to, below / up_to) } else { (0.0, 1.0) };
            pool.shown.push(binomials(hit, miss, count));
            pool.sums.push((0..=count).map(|open| pool.sums_from(face, open)).collect());
            below = up_to;
        }
        pool
    }

    /// How many of `shown` draws are among the best, when `open` were unsettled before them.
    fn kept(&self, open: usize, shown: usize) -> usize {
        shown.min(self.keep.saturating_sub(self.count - open))
    }

    fn sums_from(&self, face: usize, open: usize) -> Vec<f64> {
        let mut sums = vec![0.0; self.kept(open, open) * face + 1];
        for (shown, chance) in self.shown[face][open].iter().enumerate() {
            let later = sums.iter_mut().skip(self.kept(open, shown) * face);
            for (sum, rest) in later.zip(&self.sums[face - 1][open - shown]) {
                *sum += chance * rest;
            }
        }
        sums
    }

    /// The chance of each sum.
    pub fn sums(&self) -> &[f64] {
        &self.sums[self.sums.len() - 1][self.count]
    }

    /// For each number of open draws that may show `face`, the chance of that and of adding just `sum`.
    fn branches(&self, face: usize, open: usize, sum: usize) -> impl Iterator<Item = f64> + Clone {
        self.shown[face][open].iter().enumerate().map(move |(shown, chance)| {
            let rest = sum.checked_sub(self.kept(open, shown) * face);
            chance * rest.and_then(|rest| self.sums[face - 1][open - shown].get(rest)).unwrap_or(&0.0)
        })
    }

    /// The kept draws, highest first, given that they add up to `sum`.
    pub fn draw(&self, mut sum: usize, random: &mut Random) -> Vec<i32> {
        let (mut open, mut draws) = (self.count, Vec::with_capacity(self.keep));
        for face in (1..self.sums.len()).rev() {
            let shown = weighted(self.branches(face, open, sum), random);
            let kept = self.kept(open, shown);
            draws.resize(draws.len() + kept, face as i32);
            open -= shown;
            sum -= kept * face;
        }
        draws
    }

    /// The chance of each face among the kept draws, when their sum has the chances `wanted`.
    pub fn kept_chances(&self, wanted: &[f64]) -> Vec<f64> {
        let nothing = vec![vec![0.0; wanted.len()]; self.count + 1];
        let (mut states, mut chances) = (nothing.clone(), vec![0.0; self.sums.len()]);
        states[self.count] = wanted.to_vec();
        for face in (1..self.sums.len()).rev() {
            let mut next = nothing.clone();
            for (open, by_sum) in states.iter().enumerate() {
                for (sum, state) in by_sum.iter().enumerate().filter(|&(_, &state)| state > 0.0) {
                    let branches = self.branches(face, open, sum).enumerate();
                    for (shown, branch) in branches.filter(|&(_, branch)| branch > 0.0) {
                        let (share, kept) =
                            (state * (branch / self.sums[face][open][sum]), self.kept(open, shown));
                        chances[face] += share * kept as f64 / self.keep as f64;
                        next[open - shown][sum - kept * face] += share;
                    }
                }
            }
            states = next;
        }
        chances
    }
}
