//! The Moving AI Lab's grid benchmarks: Sturtevant, "Benchmarks for Grid-Based Pathfinding", 2012.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use skulk_shared::{Grid, Tile, limits};

pub struct Problem {
    pub from: Tile,
    pub to: Tile,
    /// Of the shortest path, in metres.
    pub length: f64,
}

pub struct Benchmark {
    pub name: String,
    pub open: Grid<bool>,
    pub problems: Vec<Problem>,
}

impl Benchmark {
    /// The map is found by the scenario file's name, since the path inside the file is unreliable.
    pub fn read(scenario: &Path) -> Result<Self> {
        let map = scenario.with_extension("").with_extension("map");
        let text = |path: &Path| fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()));
        let problems = text(scenario)?;
        let tiles = text(&map)?;
        let open = read_map(&tiles).with_context(|| format!("{} is not a Moving AI map", map.display()))?;

        let lines = problems.lines().zip(1..).skip(1).filter(|(line, _)| !line.trim().is_empty());
        let problems = lines.map(|(line, number)| {
            let problem = read_problem(line).filter(|problem| open.contains(problem.from) && open.contains(problem.to));
            problem.with_context(|| format!("{}:{number} is not a problem on this map", scenario.display()))
        });
        let problems = problems.collect::<Result<Vec<_>>>()?;
        ensure!(!problems.is_empty(), "{} has no problems", scenario.display());
        Ok(Self { name: map.file_stem().unwrap_or_default().display().to_string(), open, problems })
    }

    pub fn blocks(&self, tile: Tile) -> bool {
        self.open.get(tile) != Some(&true)
    }
}

fn read_map(text: &str) -> Option<Grid<bool>> {
    let rows: Vec<_> = text.lines().skip_while(|line| line.trim() != "map").skip(1).map(str::as_bytes).collect();
    let (width, height) = (rows.first()?.len() as i32, rows.len() as i32);
    let is_open = |tile: Tile| rows[tile.y as usize].get(tile.x as usize) == Some(&b'.');
    (width.max(height) <= limits::MAP_SIDE).then(|| Grid::from_fn(width, height, is_open))
}

fn read_problem(line: &str) -> Option<Problem> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let [from_x, from_y, to_x, to_y, length] = fields.last_chunk()?;
    let tile = |x: &str, y: &str| Some(Tile::new(x.parse().ok()?, y.parse().ok()?));
    Some(Problem { from: tile(from_x, from_y)?, to: tile(to_x, to_y)?, length: length.parse().ok()? })
}
