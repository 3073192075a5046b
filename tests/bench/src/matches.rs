//! The matches that benchmarks share. Bots play each one first, so that timing it from its orders leaves them out.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use skulk_bot::{Bots, Style};
use skulk_shared::{Level, Order, Seed, ThiefId, Ticks};
use skulk_sim::{Fog, Sim};

pub struct Played {
    pub level: Arc<Level>,
    pub seed: Seed,
    /// For each tick.
    pub orders: Vec<Vec<Order>>,
}

impl Played {
    /// One of ten 64 x 64 heists with 32 NPCs, and 4 `careful` bots, to its end or for `length`.
    pub fn standard(seed: Seed, length: Ticks) -> Result<Self> {
        Ok(Self::by_bots(frozen(&format!("standard-{seed}"))?, seed, 4, length))
    }

    /// 512 x 512, with 5,000 NPCs and 16 bots.
    pub fn large(seed: Seed, length: Ticks) -> Result<Self> {
        Ok(Self::by_bots(frozen("large")?, seed, 16, length))
    }

    pub fn by_bots(level: Level, seed: Seed, thieves: u8, length: Ticks) -> Self {
        let level = Arc::new(level);
        let mut sim = Sim::new(level.clone(), seed);
        let mut fog = Fog::team(&sim);
        let mut bots = Bots::new(Style::Careful, seed);
        let thieves = (0..thieves).map(ThiefId);

        let mut orders =
            vec![thieves.clone().map(|thief| Order::Join { thief, name: format!("Bot {thief}") }).collect()];
        loop {
            sim.step(orders.last().map_or(&[], Vec::as_slice));
            if sim.outcome().is_some() || sim.tick().elapsed() >= length {
                return Self { level, seed, orders };
            }
            fog.update(&sim);
            orders.push(bots.orders(thieves.clone(), fog.known(), fog.view(), &fog.news().events));
        }
    }

    /// The match at tick 0.
    pub fn sim(&self) -> Sim {
        Sim::new(self.level.clone(), self.seed)
    }
}

/// A file, so that a change to the generator changes no figure.
fn frozen(name: &str) -> Result<Level> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/0.1/benchmarks");
    skulk_levels::read(&folder.join(name).with_extension("toml")).map_err(|error| anyhow!("{error}"))
}
