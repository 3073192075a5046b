//! The file by itself, on made-up matches. Real ones are in the `skulk-tests` crate.

mod round_trip;
mod story;

use skulk_replay::{PICTURE_PERIOD, Writer};
use skulk_shared::{Event, FloorPlan, Known, Level, Metres, NpcId, NpcView, Order, Point, Seed, StateHash};
use skulk_shared::{Profile, Tick, Tile, View};

/// A match in which eight NPCs pace up and down, and each tick has the orders and events that `tick` gives.
fn record(ticks: u32, mut tick: impl FnMut(Tick) -> (Vec<Order>, Vec<Event>)) -> Vec<u8> {
    let level = Level {
        plan: FloorPlan::sketch(&["...."]).into(),
        spawns: vec![Tile::new(0, 0)],
        items: Vec::new(),
        kinds: Vec::new(),
        npcs: Vec::new(),
    };
    let mut known = Known::new(level.plan.clone());
    let mut view = View::default();
    for (id, (name, kind)) in (0..).map(NpcId).zip([("Otto", "guard"), ("Rex", "hound")]) {
        known.npcs.insert(id, Profile { name: name.into(), kind: kind.into(), ..Profile::default() });
    }
    let mut writer = Writer::new(1, Seed(1), None, &level, &known, &view, StateHash(0));
    for now in (1..=ticks).map(Tick) {
        if now.every(PICTURE_PERIOD) {
            let at = |id: u16| Point::new(Metres((now.0 * u32::from(id) % 9000) as i32), Metres::HALF);
            let npcs = (0..8).map(|id| NpcView { id: NpcId(id), at: at(id), ..NpcView::default() }).collect();
            view = View { tick: now, npcs, ..View::default() };
        }
        let (orders, events) = tick(now);
        writer.record(&orders, &events, &[], &known, &view, || StateHash(now.0.into()));
    }
    writer.close(StateHash(ticks.into()))
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config { cases, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() }
}
