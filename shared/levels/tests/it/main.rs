//! Levels, through the crate's public face.

mod built_ins;
mod doubts;
mod errors;
mod expectations;
mod format;
mod generator;
mod limits;
mod routes;
mod tiled;

use skulk_levels::Error;
use skulk_shared::Level;

const SAMPLE: &str = include_str!("../samples/format-1.toml");

#[track_caller]
fn level(text: &str) -> Level {
    skulk_levels::parse("test.toml", text).unwrap()
}

#[track_caller]
fn refusal(text: &str) -> Error {
    skulk_levels::parse("test.toml", text).map(drop).expect_err("the level is refused")
}

/// The sample, with one part of it changed.
#[track_caller]
fn sample_with(from: &str, to: &str) -> String {
    assert!(SAMPLE.contains(from), "the sample has no {from:?}");
    SAMPLE.replacen(from, to, 1)
}
