//! What a tick costs, beside the least that a `bevy_ecs` schedule can cost.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use skulk_shared::{Event, Seed, Ticks};
use skulk_sim::{Fog, Sim};

use crate::figure::{Figure, Report, best_of, cpu_time, micros_each};
use crate::matches::Played;

pub fn run(report: &mut Report) -> Result<()> {
    let runs = report.size(5, 1);
    let length = Ticks::seconds(report.size(180, 5));
    let standard =
        (1..=report.size(8, 1)).map(|seed| Played::standard(Seed(seed), length)).collect::<Result<Vec<_>>>()?;
    let ticks = standard.iter().map(|played| played.orders.len()).sum();
    let time = |play: fn(&Played) -> Duration| {
        micros_each(standard.iter().filter_map(|played| (0..runs).map(|_| play(played)).min()).sum(), ticks)
    };
    let tick = time(replay);
    report.add(Figure::new("sim/standard/tick", "µs", tick).beside("bevy_ecs", trivial_tick(runs)));
    report.add(Figure::new("sim/standard/tick_with_fog", "µs", time(replay_with_fog)));
    eprintln!("the standard matches have {ticks} ticks and {} howls", standard.iter().map(howls).sum::<usize>());

    let length = Ticks::seconds(report.size(30, 1));
    let large = Played::large(Seed(1), length)?;
    let large_tick = micros_each((0..runs).map(|_| replay(&large)).min().unwrap_or_default(), large.orders.len());
    let each_npc = |tick: f64, played: &Played| tick * 1000.0 / played.level.npcs.len() as f64;
    report.add(Figure::new("sim/standard/each_npc", "ns", each_npc(tick, &standard[0])));
    report.add(Figure::new("sim/large/each_npc", "ns", each_npc(large_tick, &large)));

    // A tick's least time over several runs, so that a hiccup of the machine is not taken for the worst tick.
    let least = |a: Vec<Duration>, b: Vec<Duration>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
    let alarmed = (0..runs.min(3)).map(|_| alarmed_ticks(&large, length)).reduce(least).unwrap_or_default();
    let worst = alarmed.iter().max().copied().unwrap_or_default();
    report.add(Figure::new("sim/large/alarmed_mean_tick", "µs", micros_each(alarmed.iter().sum(), alarmed.len())));
    report.add(Figure::new("sim/large/alarmed_worst_tick", "µs", micros_each(worst, 1)));
    Ok(())
}

fn replay(played: &Played) -> Duration {
    let mut sim = played.sim();
    cpu_time(|| played.orders.iter().for_each(|orders| _ = black_box(sim.step(orders))))
}

fn replay_with_fog(played: &Played) -> Duration {
    let mut sim = played.sim();
    let mut fog = Fog::team(&sim);
    cpu_time(|| {
        for orders in &played.orders {
            sim.step(orders);
            black_box(fog.update(&sim));
        }
    })
}

fn howls(played: &Played) -> usize {
    let mut sim = played.sim();
    let is_howl = |event: &&Event| matches!(event, Event::Howled { .. });
    played.orders.iter().map(|orders| sim.step(orders).iter().filter(is_howl).count()).sum()
}

/// Every NPC is told at once where a thief is, and again every ten seconds. The thieves are made hard to down, so
/// that the match lasts.
fn alarmed_ticks(played: &Played, length: Ticks) -> Vec<Duration> {
    let mut level = Arc::unwrap_or_clone(played.level.clone());
    Arc::make_mut(&mut level.plan).tuning.health = 100;
    level.kinds.iter_mut().for_each(|kind| kind.traits.strength = 200);
    let mut sim = Sim::new(level.into(), played.seed);

    let orders = played.orders.iter().map(Vec::as_slice).chain(std::iter::repeat(&[][..]));
    let mut ticks = Vec::new();
    for orders in orders.take(length.0 as usize) {
        if sim.tick().0 % Ticks::seconds(10).0 == 1 {
            sim.sound_the_alarm();
        }
        ticks.push(cpu_time(|| _ = black_box(sim.step(orders))));
    }
    ticks
}

/// Fifteen systems that each add one to a number in 36 entities.
fn trivial_tick(runs: usize) -> f64 {
    const TICKS: usize = 100_000;

    #[derive(Component)]
    struct Counter(u32);

    fn count(mut counters: Query<&mut Counter>) {
        counters.iter_mut().for_each(|mut counter| counter.0 = counter.0.wrapping_add(1));
    }

    let mut world = World::new();
    let mut schedule = Schedule::default();
    world.spawn_batch((0..36).map(Counter));
    schedule.set_executor(SingleThreadedExecutor::new());
    for _ in 0..15 {
        schedule.add_systems(count);
    }
    micros_each(best_of(runs, || (0..TICKS).for_each(|_| schedule.run(&mut world))), TICKS)
}
