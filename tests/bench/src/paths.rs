//! Shortest paths, beside `grid_pathfinding`. That crate cuts corners, so its paths are not checked.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use skulk_shared::Tile;
use skulk_shared::paths::{Passable, Pathfinder};

use crate::figure::{Figure, Report, best_of, micros_each};
use crate::moving_ai::Benchmark;

/// In metres. Some files give lengths to two places.
const TOLERANCE: f64 = 0.01;

pub fn run(files: &[PathBuf], report: &mut Report) -> Result<()> {
    for file in files {
        let benchmark = Benchmark::read(file)?;
        let Benchmark { name, open, problems } = &benchmark;
        let grid = Passable::new(open);
        let mut finder = Pathfinder::default();
        let runs = report.size(5, 1);

        let errors = problems.iter().map(|problem| {
            finder
                .find(&grid, problem.from, problem.to)
                .map_or(f64::INFINITY, |path| (length(&path) - problem.length).abs())
        });
        let (wrong, worst) =
            errors.fold((0, 0.0), |(wrong, worst), error| (wrong + usize::from(error > TOLERANCE), error.max(worst)));
        if wrong > 0 {
            report.fail(format_args!("{name}: {wrong} of {} paths are not of the length in the file", problems.len()));
        }

        let ours = best_of(runs, || problems.iter().for_each(|it| drop(black_box(finder.find(&grid, it.from, it.to)))));
        let peer = peer(&benchmark, true, runs).min(peer(&benchmark, false, runs));
        let each = |time| micros_each(time, problems.len());
        report.add(
            Figure::new(format_args!("paths/{name}/time"), "µs", each(ours)).beside("grid_pathfinding", each(peer)),
        );
        report.add(Figure::new(format_args!("paths/{name}/worst_error"), "m", worst));
    }
    Ok(())
}

fn length(corners: &[Tile]) -> f64 {
    corners.windows(2).map(|pair| pair[1] - pair[0]).map(|run| f64::from(run.x).hypot(run.y.into())).sum()
}

/// It too gives only the corners of each path.
fn peer(benchmark: &Benchmark, improved_pruning: bool, runs: usize) -> Duration {
    let mut grid = PathingGrid::new(benchmark.open.width() as usize, benchmark.open.height() as usize, true);
    for (tile, open) in benchmark.open.iter() {
        grid.grid.set(tile.x, tile.y, !open);
    }
    grid.improved_pruning = improved_pruning;
    grid.initialize();
    grid.generate_components();

    let point = |tile: Tile| grid_util::point::Point::new(tile.x, tile.y);
    best_of(runs, || {
        for problem in &benchmark.problems {
            black_box(grid.get_waypoints_single_goal(point(problem.from), point(problem.to), false));
        }
    })
}
