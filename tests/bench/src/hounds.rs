//! Hounds on maps that they were not made for, beside plain ray steering.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use skulk_shared::paths::Flood;
use skulk_shared::{BODY_RADIUS, Metres, Point, Rng, Seed, Species, Ticks, Tile, ray};
use skulk_sim::hound::{Hound, Stride, Whisker};

use crate::figure::{Figure, Report};
use crate::moving_ai::Benchmark;

/// How far away targets are, by the shortest path.
const DISTANCES: RangeInclusive<Metres> = Metres::whole(10)..=Metres::whole(60);
/// Longer than a hound tries for.
const PATIENCE: Ticks = Ticks::seconds(300);

/// For each run, its length over the shortest path's; infinite if it never arrived.
#[derive(Default)]
struct Detours(Vec<f64>);

impl Detours {
    fn percent_lost(&self) -> f64 {
        100.0 * self.0.iter().filter(|detour| detour.is_infinite()).count() as f64 / self.0.len() as f64
    }

    fn percentile(&mut self, percent: usize) -> f64 {
        self.0.sort_by(f64::total_cmp);
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }
}

pub fn run(files: &[PathBuf], report: &mut Report) -> Result<()> {
    let mut all = Detours::default();
    let mut all_plain = Detours::default();
    for file in files {
        let benchmark = Benchmark::read(file)?;
        let mut ours = Detours::default();
        let mut plain = Detours::default();
        for (from, to, shortest) in errands(&benchmark, report.size(2000, 20)) {
            let start = from.centre();
            let target = to.centre();
            let blocks = |tile| benchmark.blocks(tile);
            let mut hound = Hound::default();
            let mut whisker = Whisker::default();
            let facing = start.angle_to(target);
            ours.0.push(detour(start, shortest, |at, speed| hound.step(at, facing, target, speed, blocks)));
            plain.0.push(detour(start, shortest, |at, speed| match at.towards(target, speed) {
                next if next == target => Stride::Arrived,
                next if ray::clear_for(BODY_RADIUS, at, target, blocks) => Stride::To(next),
                _ => Stride::To(whisker.step(at, facing, target, speed, blocks).0),
            }));
        }
        add(report, &benchmark.name, &mut ours, &plain);
        all.0.append(&mut ours.0);
        all_plain.0.append(&mut plain.0);
    }
    add(report, "all", &mut all, &all_plain);
    Ok(())
}

fn add(report: &Report, name: &str, ours: &mut Detours, plain: &Detours) {
    if ours.0.is_empty() {
        return eprintln!("{name}: no target is 10 to 60 m from a start");
    }
    let lost = Figure::new(format_args!("hounds/{name}/never_arrived"), "%", ours.percent_lost());
    report.add(lost.beside("plain ray steering", plain.percent_lost()));
    for (label, percent) in [("median", 50), ("90th_percentile", 90)] {
        report.add(Figure::new(
            format_args!("hounds/{name}/{label}"),
            "times the shortest path",
            ours.percentile(percent),
        ));
    }
}

/// The file's own problems that are of the right length. Those are few, so its other starts get targets by lot.
fn errands(benchmark: &Benchmark, count: usize) -> Vec<(Tile, Tile, Metres)> {
    let given = benchmark.problems.iter().map(|problem| (problem.from, problem.to, Metres::new(problem.length)));
    let mut flood = Flood::default();
    let mut rng = Rng::new(Seed(1), "hounds", 0);
    let drawn = benchmark.problems.iter().cycle().take(count).filter_map(|problem| {
        let toll = |tile| (!benchmark.blocks(tile)).then_some(Metres::ZERO);
        flood.spread(benchmark.open.area(), problem.from, *DISTANCES.end(), toll);
        let too_near = flood.reached().partition_point(|tile| flood.cost(*tile) < Some(*DISTANCES.start()));
        let to = *rng.pick(&flood.reached()[too_near..])?;
        Some((problem.from, to, flood.cost(to)?))
    });
    given.filter(|(.., length)| DISTANCES.contains(length)).chain(drawn).take(count).collect()
}

fn detour(mut at: Point, shortest: Metres, mut step: impl FnMut(Point, Metres) -> Stride) -> f64 {
    let speed = Species::Hound.traits().run.0;
    let mut run = Metres::ZERO;
    for _ in 0..PATIENCE.0 {
        match step(at, speed) {
            Stride::To(next) => (run, at) = (run + at.distance(next), next),
            Stride::Arrived => return f64::from((run + speed).0) / f64::from(shortest.0),
            Stride::NoWay => break,
        }
    }
    f64::INFINITY
}
