//! A search through space and time for the next few seconds of steps and waits. Waiting for a back to turn, keeping to
//! the dark, ducking into a locker and running from a chase all come out of the same sum of time and risk.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use skulk_shared::{Barrier, Fraction, Gait, Grid, Metres, Point, Posture, Rooms, Terrain, Ticks, Tile};

use crate::flow_field::FlowField;
use crate::sight::Sight;
use crate::threat_map::{Risk, SLICE, SLICES, TIME, ThreatMap};

const HORIZON: Ticks = Ticks(SLICE.0 * (SLICES as u32 - 1));
/// The search keeps within this many tiles, and stops after this many steps.
const REACH: i32 = 20;
const BUDGET: usize = 900;
/// The cost for each tick of making a noise that is heard.
const HEARD: i32 = 200;
/// With more risk than this, it would be seen to get into a locker.
const IN_PLAIN_SIGHT: i32 = 200;
pub(crate) const FULL_CAUTION: i32 = 64;
const DIAGONAL: Metres = Tile::new(1, 1).corner().length();
const DOOR_TIME: Ticks = Ticks(6);

/// One step of a plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub tile: Tile,
    /// With no gait, the thief waits on the tile.
    pub gait: Option<Gait>,
    /// It waits in the tile's locker.
    pub hides: bool,
    pub risky: bool,
}

/// What a plan is made from.
pub(crate) struct Problem<'a> {
    pub sight: Sight<'a>,
    pub rooms: &'a Rooms,
    pub flow_field: &'a FlowField,
    pub threat_map: &'a ThreatMap,
    /// The gait when nothing speaks against it.
    pub pace: Gait,
    /// How much risk weighs, up to [`FULL_CAUTION`]. It falls as patience runs out.
    pub caution: i32,
}

#[derive(Clone, Copy)]
struct Node {
    step: Move,
    from: usize,
    time: Ticks,
    cost: i64,
    /// It has been to the goal, and from then on only risk counts.
    arrived: bool,
}

/// What the search has worked out about a tile.
#[derive(Default)]
struct Cell {
    /// The cheapest node and its total for each time slice, before and after arriving.
    best: [[Option<(i64, usize)>; 2]; SLICES],
    light: Option<Fraction>,
    risks: [Option<Risk>; SLICES],
}

impl Cell {
    fn best(&mut self, node: &Node) -> &mut Option<(i64, usize)> {
        &mut self.best[slice(node.time)][usize::from(node.arrived)]
    }
}

pub(crate) struct Planner {
    nodes: Vec<Node>,
    /// The cheapest first, and of those the latest.
    open: BinaryHeap<(Reverse<i64>, Ticks, usize)>,
    /// For each tile round the thief, its place in `cells`.
    slots: Grid<Option<u16>>,
    cells: Vec<(Tile, Cell)>,
}

impl Planner {
    pub fn new() -> Self {
        let slots = Grid::filled(2 * REACH + 1, 2 * REACH + 1, None);
        Self { nodes: Vec::new(), open: BinaryHeap::new(), slots, cells: Vec::new() }
    }

    pub fn plan(&mut self, problem: &Problem) -> Vec<Move> {
        self.cells.drain(..).for_each(|(slot, _)| self.slots[slot] = None);
        self.nodes.clear();
        self.open.clear();
        let tile = problem.sight.at.tile();
        let step = Move { tile, gait: None, hides: problem.sight.me.motion.posture == Posture::Hidden, risky: false };
        self.offer(problem, Node { step, from: 0, time: Ticks::ZERO, cost: 0, arrived: false });

        let (mut best, mut spent) = (0, 0);
        while let Some((_, time, index)) = self.open.pop() {
            if time > self.nodes[best].time {
                best = index;
            }
            if time >= HORIZON || spent == BUDGET {
                break;
            }
            let node = self.nodes[index];
            if self
                .cell(problem, node.step.tile)
                .and_then(|cell| *cell.best(&node))
                .is_some_and(|(_, best)| best == index)
            {
                spent += 1;
                self.expand(problem, index);
            }
        }
        let trail = std::iter::successors(Some(best), |index| Some(self.nodes[*index].from));
        let mut moves: Vec<_> = trail.take_while(|index| *index != 0).map(|index| self.nodes[index].step).collect();
        moves.reverse();
        moves
    }

    fn expand(&mut self, problem: &Problem, from: usize) {
        let map = problem.sight.map;
        let tile = self.nodes[from].step.tile;
        self.wait(problem, from);
        let is_free = |step: Tile| !map.blocks(Barrier::Body, tile + step);
        let diagonals = Tile::DIAGONALS
            .into_iter()
            .filter(|step| is_free(*step) && is_free(Tile::new(step.x, 0)) && is_free(Tile::new(0, step.y)));
        for step in Tile::SIDES.into_iter().chain(diagonals) {
            if problem.flow_field.toll(problem.sight, tile + step).is_some() {
                self.go(problem, from, tile + step);
            }
        }
    }

    fn wait(&mut self, problem: &Problem, from: usize) {
        let Node { step: Move { tile, hides: was_hidden, .. }, time, .. } = self.nodes[from];
        let Some(risk) = self.risk(problem, tile, time + SLICE) else { return };
        let is_locker = problem.sight.map.terrain(tile) == Terrain::Locker;
        let unseen = self.risk(problem, tile, time).is_some_and(|risk| risk.exposed < IN_PLAIN_SIGHT);
        let has_free_hands = problem.sight.me.motion.posture != Posture::Carrying;
        let hides = is_locker && (was_hidden || unseen && has_free_hands && problem.sight.is_free_locker(tile));
        let peril = if is_locker && !hides { risk.exposed } else { risk.covered };
        let step = Move { tile, gait: None, hides, risky: risk.exposed > 0 };
        self.extend(problem, from, step, SLICE, i64::from(peril) * i64::from(SLICE.0));
    }

    fn go(&mut self, problem: &Problem, from: usize, to: Tile) {
        let Problem { sight, .. } = *problem;
        let Node { step: Move { tile, .. }, time: start, .. } = self.nodes[from];
        let length = match from {
            0 => sight.at.distance(to.centre()),
            _ if tile.x == to.x || tile.y == to.y => Metres::ONE,
            _ => DIAGONAL,
        };

        // A door, a lock or a wall holds the thief up on this side of it.
        let delay = delay(sight, to);
        let mut held = 0;
        for slice in 1..=delay.0 / SLICE.0 {
            let risk = self.risk(problem, tile, start + SLICE * slice);
            held += i64::from(risk.map_or(0, |risk| risk.exposed)) * i64::from(SLICE.0);
        }

        let motion = sight.me.motion;
        let breath = motion.fatigue.rest() * sight.tuning.breath;
        let may_run = !motion.winded && start < breath && (problem.pace == Gait::Run || problem.threat_map.is_urgent());
        let fastest = if motion.posture == Posture::Carrying {
            Gait::Sneak
        } else if may_run {
            Gait::Run
        } else {
            Gait::Walk
        };
        let terrain = sight.map.terrain(to);
        for gait in [Gait::Run, Gait::Walk, Gait::Sneak].into_iter().filter(|gait| *gait <= fastest) {
            let span = Ticks((length.0 / gait.speed(sight.tuning).0.0.max(1)).max(1) as u32);
            let Some(risk) = self.risk(problem, to, start + delay + span) else { return };
            // The thief spends half of the step on the tile that it leaves.
            let Some(before) = self.risk(problem, tile, start + delay) else { return };
            let noise = gait.noise(terrain, sight.tuning);
            let is_heard = noise.is_some_and(|noise| risk.earshot.min(before.earshot) < noise + Metres::ONE);
            let cover = |tile, risk: Risk| {
                if sight.map.terrain(tile) == Terrain::Foliage { risk.covered } else { risk.exposed }
            };
            let exposed = before.exposed + risk.exposed;
            let covered = cover(tile, before) + cover(to, risk);
            let in_cover = covered < exposed;
            let peril = if gait == Gait::Sneak { covered } else { exposed } / 2 + i32::from(is_heard) * HEARD;
            let step = Move { tile: to, gait: Some(gait), hides: false, risky: peril > 0 || in_cover };
            self.extend(problem, from, step, delay + span, held + i64::from(peril) * i64::from(span.0));
            if !is_heard && !in_cover {
                break;
            }
        }
    }

    fn extend(&mut self, problem: &Problem, from: usize, step: Move, span: Ticks, peril: i64) {
        let before = &self.nodes[from];
        let mut cost = before.cost + peril * i64::from(problem.caution) / i64::from(FULL_CAUTION);
        if !before.arrived {
            // The flow field has counted this toll, and it is paid on leaving.
            let toll = step.gait.map_or(0, |_| problem.price(problem.flow_field.wariness(before.step.tile)));
            cost += i64::from(span.0) * i64::from(TIME) + toll;
        } else if step.gait.is_some() {
            cost += i64::from(span.0) * i64::from(TIME) / 8;
        }
        let arrived = before.arrived || problem.flow_field.cost(step.tile) == Metres::ZERO;
        self.offer(problem, Node { step, from, time: before.time + span, cost, arrived });
    }

    fn offer(&mut self, problem: &Problem, node: Node) {
        let to_go = if node.arrived { 0 } else { problem.price(problem.flow_field.cost(node.step.tile)) };
        let total = node.cost + to_go;
        let index = self.nodes.len();
        let Some(best) = self.cell(problem, node.step.tile).map(|cell| cell.best(&node)) else { return };
        if best.is_none_or(|(least, _)| total < least) {
            *best = Some((total, index));
            self.open.push((Reverse(total), node.time, index));
            self.nodes.push(node);
        }
    }

    fn cell(&mut self, problem: &Problem, tile: Tile) -> Option<&mut Cell> {
        let slot = tile - problem.sight.at.tile() + Tile::new(REACH, REACH);
        let index = *self.slots.get_mut(slot)?.get_or_insert_with(|| {
            self.cells.push((slot, Cell::default()));
            self.cells.len() as u16 - 1
        });
        Some(&mut self.cells[usize::from(index)].1)
    }

    fn risk(&mut self, problem: &Problem, tile: Tile, time: Ticks) -> Option<Risk> {
        let (Cell { light, risks, .. }, slice) = (self.cell(problem, tile)?, slice(time + SLICE / 2));
        // A thief crosses a tile off its centre too, so the brighter of two corners counts.
        let corners = [Tile::new(1, 1), Tile::new(-1, -1)].map(|step| tile.centre() + step.corner() / 3);
        let brightest =
            || corners.map(|corner: Point| problem.sight.map.light(corner)).into_iter().max().unwrap_or_default();
        let light = || *light.get_or_insert_with(brightest);
        Some(
            *risks[slice]
                .get_or_insert_with(|| problem.threat_map.risk(problem.sight, problem.rooms, tile, slice, light)),
        )
    }
}

impl Problem<'_> {
    /// The cost of the time that a way takes.
    fn price(&self, way: Metres) -> i64 {
        let gait = if self.sight.me.motion.posture == Posture::Carrying { Gait::Sneak } else { Gait::Walk };
        i64::from(way.0) * i64::from(TIME) / i64::from(gait.speed(self.sight.tuning).0.0.max(1))
    }
}

fn delay(sight: Sight, tile: Tile) -> Ticks {
    if !sight.map.blocks(Barrier::Body, tile) {
        Ticks::ZERO
    } else if sight.map.is_locked(tile) && sight.me.keys == 0 {
        sight.me.progress.unwrap_or_default().rest() * sight.tuning.pick_time
    } else {
        DOOR_TIME
    }
}

fn slice(time: Ticks) -> usize {
    ((time.0 / SLICE.0) as usize).min(SLICES - 1)
}
