//! What the fuzz targets share. `scripts/fuzz` runs them.
//!
//! Each target starts its corpus from real matches, and adds checksums and compression itself, so that mutations
//! reach the code behind them.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use skulk_bot::{Bots, Style};
use skulk_levels::BUILT_INS;
use skulk_shared::{Angle, Buttons, Input, Level, Order, Seed, ThiefId};
use skulk_sim::{Fog, Sim};

pub const THIEF: ThiefId = ThiefId(0);

/// Parts the pieces of an input. Unlike a length, it survives a mutation that moves bytes.
const SEAM: [u8; 4] = *b"\xfe|\xfd|";

/// A piece's first byte says what the rest is.
pub fn piece(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind], body, &SEAM].concat()
}

pub fn pieces(mut input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let (&kind, rest) = input.split_first()?;
        let (body, after) = rest.split_at(rest.array_windows().position(|it| *it == SEAM).unwrap_or(rest.len()));
        input = after.get(SEAM.len()..).unwrap_or_default();
        Some((kind, body))
    })
}

/// Puts inputs where cargo-fuzz looks for a target's corpus.
pub fn sow(target: &str, inputs: impl IntoIterator<Item = Vec<u8>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (number, input) in inputs.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), input).unwrap();
    }
}

/// The text of each of the tests' scenarios. They are small, and between them use every rule.
pub fn scenarios() -> impl Iterator<Item = String> {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios")).unwrap().flatten();
    folders
        .flat_map(|folder| fs::read_dir(folder.path()))
        .flatten()
        .flatten()
        .flat_map(|file| fs::read_to_string(file.path()))
}

/// A level that was accepted must be fit to play.
pub fn play_briefly(level: Level) {
    let mut sim = Sim::new(Arc::new(level), Seed(1));
    let mut team = Fog::team(&sim);
    let input = Input { heading: Some(Angle::EAST), buttons: Buttons::SHOOT, ..Input::default() };
    for order in std::iter::once(joining()).chain(std::iter::repeat_n(Order::Play { thief: THIEF, input }, 5)) {
        sim.step(&[order]);
        team.update(&sim);
    }
}

fn joining() -> Order {
    Order::Join { thief: THIEF, name: "Ada".into() }
}

/// A match with one reckless bot.
pub struct Demo {
    pub sim: Sim,
    team: Fog,
    bots: Bots,
    joining: Option<Order>,
}

impl Demo {
    pub fn new(level: Level) -> Self {
        let sim = Sim::new(Arc::new(level), Seed(1));
        Self { team: Fog::team(&sim), sim, bots: Bots::new(Style::Reckless, Seed(1)), joining: Some(joining()) }
    }

    pub fn on_each_built_in() -> impl Iterator<Item = Self> {
        BUILT_INS.iter().map(|built_in| Self::new(built_in.level()))
    }

    /// Gives the order that it played.
    pub fn step(&mut self) -> Order {
        let team = &self.team;
        let play = || self.bots.orders([THIEF], team.known(), team.view(), &team.news().events).remove(0);
        let order = self.joining.take().unwrap_or_else(play);
        self.sim.step(std::slice::from_ref(&order));
        self.team.update(&self.sim);
        order
    }
}
