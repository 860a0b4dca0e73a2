//! Repeated measurements of one figure.

use std::fmt;

/// Prints as the median, and half of the distance between the quartiles.
#[derive(Clone, Debug, Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn add(&mut self, sample: f64) {
        self.0.insert(self.0.partition_point(|other| *other < sample), sample);
    }

    /// By nearest rank. Without samples it is NaN, which meets no goal.
    pub fn quantile(&self, share: f64) -> f64 {
        let rank = (share * self.0.len() as f64).ceil() as usize;
        self.0.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }
}

impl FromIterator<f64> for Samples {
    fn from_iter<I: IntoIterator<Item = f64>>(samples: I) -> Self {
        let mut samples = Vec::from_iter(samples);
        samples.sort_by(f64::total_cmp);
        Self(samples)
    }
}

impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let median = self.median();
        let spread = (self.quantile(0.75) - self.quantile(0.25)) / median * 50.0;
        // Three significant digits.
        let decimals = (2.0 - median.log10().floor()).clamp(0.0, 3.0) as usize;
        write!(f, "{median:.decimals$} ±{spread:.0}%")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_moves_neither_the_median_nor_the_spread() {
        let mut samples = Samples::default();
        [0.22, 9.0, 0.18, 0.2, 0.1].into_iter().for_each(|sample| samples.add(sample));
        assert_eq!(samples.to_string(), "0.200 ±10%");
    }

    #[test]
    fn the_99th_percentile_leaves_one_in_a_hundred_above_it() {
        let samples: Samples = (1..=200).rev().map(f64::from).collect();
        assert_eq!((samples.median(), samples.quantile(0.99)), (100.0, 198.0));
    }
}
