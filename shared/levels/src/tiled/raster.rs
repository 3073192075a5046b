//! The tiles that a polygon or a line covers. Coordinates are in tiles.

use std::ops::RangeInclusive;

use skulk_shared::{Area, Tile};

pub(super) type Spot = [f64; 2];

/// Rounds off the error of a rotation or a division, so that a point on the edge of a tile stays on it.
pub(super) fn snapped(coordinate: f64) -> f64 {
    (coordinate * 1e6).round() / 1e6
}

pub(super) fn tile_at(spot: Spot) -> Tile {
    Tile::from(spot.map(|coordinate| coordinate.floor() as i32))
}

/// About how many steps it takes to fill or trace these corners within `window`.
pub(super) fn work(corners: &[Spot], window: Area) -> u64 {
    let sides = [window.width(), window.height()].map(f64::from);
    let steps = |(from, to): (Spot, Spot)| [0, 1].map(|axis| (to[axis] - from[axis]).abs().min(sides[axis]));
    corners.len() as u64 + edges(corners).flat_map(steps).sum::<f64>() as u64
}

/// The tiles whose centres are in a polygon, by the even-odd rule as in Tiled. Rows outside `window` are skipped.
///
/// Where the polygon is so thin that it passes between two centres, it takes the tile that it passes through, so a
/// thin wall has no gaps. Font rasterisers call this dropout control.
pub(super) fn fill(corners: &[Spot], window: Area) -> Vec<Area> {
    let rows = spans(corners, 1, window.min.y - 1..=window.max.y + 1);
    let columns = spans(corners, 0, window.min.x - 1..=window.max.x + 1);
    let run = |row: &Span| Area { min: Tile::new(row.first(), row.line), max: Tile::new(row.last(), row.line) };
    let mut covered: Vec<_> = rows.iter().filter(|row| !row.is_dropout()).map(run).collect();

    let across = rows.iter().filter(|row| row.is_dropout()).map(|row| (row, tile_at([row.middle(), row.line.into()])));
    let down = columns.iter().filter_map(|column| {
        if column.is_dropout() {
            return Some((column, tile_at([column.line.into(), column.middle()])));
        }
        // A centre on the very edge can be inside for its column, and outside for its row.
        let tile = Tile::new(column.line, column.first());
        (column.first() == column.last() && !is_near(&covered, tile, 0)).then_some((column, tile))
    });
    // The corners of a thick shape would sprout tiles. Those of a thin one join it to the next wall.
    let keeps_tips = is_thin(corners);
    let kept = across.chain(down).filter(|(span, tile)| keeps_tips || !span.is_tip || !is_near(&covered, *tile, 1));
    let kept: Vec<_> = kept.map(|(_, tile)| Area::around(tile, 0)).collect();
    covered.extend(kept);

    if covered.is_empty() && edges(corners).all(|(from, to)| (from[0] - to[0]).hypot(from[1] - to[1]) < 2.0) {
        let mean = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64);
        covered.push(Area::around(tile_at(mean.map(snapped)), 0));
    }
    covered
}

/// The tiles that a line passes through. One that runs between two tiles takes that on its right, or below it.
pub(super) fn trace(points: &[Spot], window: Area) -> Vec<Area> {
    let grid_lines = [window.min.x..=window.max.x + 1, window.min.y..=window.max.y + 1];
    let mut covered = Vec::new();
    for &[from, to] in points.array_windows().filter(|[from, to]| from != to) {
        // The shares of the way at which it enters another tile.
        let mut cuts = vec![0.0, 1.0];
        for axis in [0, 1].into_iter().filter(|axis| from[*axis] != to[*axis]) {
            let first = (from[axis].min(to[axis]).ceil() as i32).max(*grid_lines[axis].start());
            let last = (from[axis].max(to[axis]).floor() as i32).min(*grid_lines[axis].end());
            cuts.extend((first..=last).map(|line| (f64::from(line) - from[axis]) / (to[axis] - from[axis])));
        }
        cuts.sort_by(f64::total_cmp);
        let stretches = cuts.array_windows().filter(|[start, end]| end - start > 1e-9);
        let middles = stretches.map(|[start, end]| (start + end) / 2.0);
        let spots = middles.map(|share| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share));
        covered.extend(spots.map(|spot| Area::around(tile_at(spot), 0)));
    }
    if covered.is_empty() {
        covered.extend(points.first().map(|point| Area::around(tile_at(*point), 0)));
    }
    covered
}

/// Where a line of tile centres is inside a polygon.
struct Span {
    /// The row or the column.
    line: i32,
    from: f64,
    to: f64,
    /// The outline turns back here, before it reaches the next line.
    is_tip: bool,
}

impl Span {
    fn first(&self) -> i32 {
        first_centre_from(self.from)
    }

    fn last(&self) -> i32 {
        first_centre_from(self.to) - 1
    }

    fn is_dropout(&self) -> bool {
        self.last() < self.first()
    }

    fn middle(&self) -> f64 {
        snapped((self.from + self.to) / 2.0)
    }
}

/// Along the rows if `axis` is 1, and along the columns if it is 0. They are sorted.
fn spans(corners: &[Spot], axis: usize, lines: RangeInclusive<i32>) -> Vec<Span> {
    // Each is a line, the place along it, and its turn on the way round the outline.
    let mut crossings = Vec::new();
    for (from, to) in edges(corners) {
        let first = first_centre_from(from[axis].min(to[axis])).max(*lines.start());
        let last = (first_centre_from(from[axis].max(to[axis])) - 1).min(*lines.end());
        for step in 0..=last - first {
            let line = if from[axis] < to[axis] { first + step } else { last - step };
            let share = (f64::from(line) + 0.5 - from[axis]) / (to[axis] - from[axis]);
            let place = from[1 - axis] + (to[1 - axis] - from[1 - axis]) * share;
            crossings.push((line, snapped(place), crossings.len() as u32));
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
    let are_neighbours = |a: u32, b: u32| [1, crossings.len() as u32 - 1].contains(&a.abs_diff(b));
    let span = |&[(line, from, a), (_, to, b)]: &[_; 2]| Span { line, from, to, is_tip: are_neighbours(a, b) };
    crossings.as_chunks().0.iter().map(span).collect()
}

/// The first tile whose centre is not before `coordinate`.
fn first_centre_from(coordinate: f64) -> i32 {
    (coordinate - 0.5).ceil() as i32
}

fn edges(corners: &[Spot]) -> impl Iterator<Item = (Spot, Spot)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Whether a tile is within `reach` of one of these runs, which are one tile high and in reading order.
fn is_near(runs: &[Area], tile: Tile, reach: i32) -> bool {
    (tile.y - reach..=tile.y + reach).any(|y| {
        let next = runs.get(runs.partition_point(|run| run.max < Tile::new(tile.x - reach, y)));
        next.is_some_and(|run| run.min.y == y && run.min.x <= tile.x + reach)
    })
}

/// Whether the rectangle with the polygon's area and perimeter is less than a tile thick. A small circle is not.
fn is_thin(corners: &[Spot]) -> bool {
    let area = edges(corners).map(|(from, to)| from[0] * to[1] - to[0] * from[1]).sum::<f64>().abs() / 2.0;
    let mean_side = edges(corners).map(|(from, to)| (from[0] - to[0]).hypot(from[1] - to[1])).sum::<f64>() / 4.0;
    let spread = (mean_side * mean_side - area).max(0.0).sqrt();
    let thickness = mean_side - spread;
    let length = mean_side + spread;
    thickness < 0.99 && (length > 0.99 || corners.len() <= 4)
}
