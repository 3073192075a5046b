//! Values that several commands take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use skulk_bot::Style;
use skulk_shared::{Ticks, limits};
use strum::VariantNames;

pub const LEVEL: &str = "A built-in name, a .toml file, a Tiled map, or random[:SEED][:WxH]";

pub fn style() -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(Style::VARIANTS).try_map(|name| name.parse::<Style>())
}

/// A time within a match: in seconds, or as `explain` prints it.
pub fn time(text: &str) -> Result<Ticks, String> {
    let most = f64::from(limits::MATCH.to_f32());
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let parts = minutes.parse::<u32>().ok().zip(seconds.parse::<f64>().ok());
    let seconds = parts
        .map(|(minutes, seconds)| f64::from(minutes) * 60.0 + seconds)
        .filter(|seconds| (0.0..=most).contains(seconds));
    seconds.map(Ticks::new).ok_or_else(|| format!("give a number of seconds from 0 to {most}, the longest match"))
}
