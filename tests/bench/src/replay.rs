//! Replays: their size, and the time to record, read, open and seek in one.

use std::io::Cursor;

use anyhow::Result;
use skulk_replay::{Player, Reader};
use skulk_room::game::{Game, Recorder};
use skulk_shared::{Goal, Level, Rng, Seed, Tick, Ticks};

use crate::figure::{Figure, Report, best_of, cpu_time, micros_each};
use crate::matches::Played;

pub fn run(report: &mut Report) -> Result<()> {
    let length = Ticks::seconds(report.size(600, 5));
    let seeds = (1..=report.size(10, 1)).map(Seed);
    let standard = seeds.map(|seed| Played::standard(seed, length)).collect::<Result<Vec<_>>>()?;
    let seconds = standard.iter().map(|played| played.orders.len()).sum::<usize>() / Ticks::SECOND.0 as usize;

    let mut replays = Vec::new();
    let recording = best_of(3, || replays = standard.iter().map(record).collect());
    let playing = best_of(3, || standard.iter().for_each(play));
    let reading =
        best_of(3, || replays.iter().for_each(|it| Reader::new(&it[..]).expect("it is whole").for_each(drop)));
    let kilobytes = replays.iter().map(Vec::len).sum::<usize>() as f64 / 1000.0;
    report.add(Figure::new("standard replay: size, both tracks", "kB/min", kilobytes * 60.0 / seconds as f64));
    let recording = micros_each(recording.saturating_sub(playing), seconds);
    report.add(Figure::new("standard replay: recording, beyond the sim", "µs/s", recording));
    report.add(Figure::new("standard replay: reading both tracks", "µs/s", micros_each(reading, seconds)));

    let hour = Ticks::seconds(report.size(3600, 20));
    let long = Played::by_bots(endless(&standard[0].level), Seed(1), 4, hour);
    if long.orders.len() < hour.0 as usize {
        report.fail("the long match ended early");
    }
    let unfinished = record_with_checkpoints(&long);
    let resuming = best_of(3, || {
        Game::resume(Reader::new(Cursor::new(&unfinished)).expect("it is sound")).expect("it is unfinished");
    });
    let kilobytes = unfinished.len() as f64 / 1000.0;
    report.add(Figure::new("one-hour replay: size, with checkpoints", "kB", kilobytes));
    report.add(Figure::new("one-hour replay: the slowest resume", "ms", resuming.as_secs_f64() * 1e3));
    seek(report, "one-hour replay", record(&long))?;
    seek(report, "large replay", record(&Played::large(Seed(1), Ticks::seconds(report.size(30, 1)))?))
}

/// The same level, with no way to win and nobody who can lay a hand on a thief.
fn endless(level: &Level) -> Level {
    let (mut level, mut plan) = (level.clone(), (*level.plan).clone());
    plan.goal = Goal::Evade;
    for kind in &mut level.kinds {
        kind.traits.strength = 1;
        kind.traits.touch = false;
    }
    Level { plan: plan.into(), ..level }
}

fn seek(report: &Report, name: &str, replay: Vec<u8>) -> Result<()> {
    let mut player = None;
    let opening = cpu_time(|| player = Some(Player::new(Cursor::new(replay))));
    let mut player = player.expect("the work was done")?;
    let mut rng = Rng::new(Seed(1), "seek", 0);
    let length = player.summary().length;
    let mut seek = || cpu_time(|| _ = player.seek(Tick(rng.range(0..=length.0 as i32) as u32)));
    let worst = (0..report.size(300, 3)).map(|_| seek()).max().unwrap_or_default();
    report.add(Figure::new(format_args!("{name}: opening"), "ms", opening.as_secs_f64() * 1e3));
    report.add(Figure::new(format_args!("{name}: the slowest seek"), "ms", worst.as_secs_f64() * 1e3));
    Ok(())
}

fn play(played: &Played) {
    let mut sim = played.sim();
    played.orders.iter().for_each(|orders| _ = sim.step(orders));
}

fn record_with_checkpoints(played: &Played) -> Vec<u8> {
    let mut game = Game::recorded(played.level.clone(), played.seed, None);
    played.orders.iter().for_each(|orders| _ = game.step(orders));
    game.take_replay()
}

fn record(played: &Played) -> Vec<u8> {
    let mut sim = played.sim();
    let mut recorder = Recorder::new(&sim, None);
    for orders in &played.orders {
        sim.step(orders);
        recorder.record(orders, &sim);
    }
    recorder.close(&sim)
}
