//! Open tiles as lanes of bits, so that a search crosses 64 tiles in one step.

use crate::{Grid, Tile};

/// Which tiles can be walked. Changing one takes constant time, so no breach leaves it stale.
#[derive(Clone, Debug)]
pub struct Passable {
    pub(super) width: i32,
    pub(super) height: i32,
    /// The grid as one finds it on each heading, so that every run goes forwards.
    lanes: [Lanes; 4],
}

impl Passable {
    pub fn new(open: &Grid<bool>) -> Self {
        let lanes = Heading::ALL.map(|heading| Lanes::new(open, heading));
        Self { width: open.width(), height: open.height(), lanes }
    }

    #[inline(always)]
    pub(super) fn lanes(&self, heading: Heading) -> &Lanes {
        &self.lanes[heading as usize]
    }

    pub fn contains(&self, tile: Tile) -> bool {
        (0..self.width).contains(&tile.x) && (0..self.height).contains(&tile.y)
    }

    pub fn is_open(&self, tile: Tile) -> bool {
        self.contains(tile) && self.lanes[0].is_open(self.lanes[0].bit(tile))
    }

    /// A tile off the grid is ignored.
    pub fn set(&mut self, tile: Tile, open: bool) {
        if self.contains(tile) && self.is_open(tile) != open {
            self.lanes.iter_mut().for_each(|lanes| lanes.set(tile, open));
        }
    }
}

/// In the order of [`Tile::SIDES`].
#[derive(Clone, Copy)]
pub(super) enum Heading {
    East,
    South,
    West,
    North,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    #[inline(always)]
    pub fn step(self) -> Tile {
        Tile::SIDES[self as usize]
    }

    #[inline(always)]
    pub fn is_across(self) -> bool {
        matches!(self, Self::East | Self::West)
    }

    /// The two at right angles to it.
    #[inline(always)]
    pub fn sides(self) -> [Self; 2] {
        [Self::ALL[self as usize ^ 1], Self::ALL[self as usize ^ 3]]
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Word {
    open: u64,
    /// Where a run must stop: at a wall, or just past a wall beside it.
    stops: u64,
}

/// Parallel lanes of bits, with a border of wall all round.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    words: Vec<Word>,
    /// The words in a lane.
    stride: usize,
    /// The bit of tile `[0, 0]`, and how many bits on a step east and a step south lead.
    origin: i32,
    per_step: Tile,
}

impl Lanes {
    fn new(open: &Grid<bool>, heading: Heading) -> Self {
        let ahead = heading.step();
        let width = open.width();
        let height = open.height();
        let (length, count) = if heading.is_across() { (width, height) } else { (height, width) };
        let stride = (length as usize + 2).div_ceil(64);
        let pitch = stride as i32 * 64;
        let mut lanes = Self {
            words: vec![Word::default(); stride * (count as usize + 2)],
            stride,
            origin: pitch + if ahead.x + ahead.y > 0 { 1 } else { length },
            per_step: ahead + Tile::new(ahead.y.abs(), ahead.x.abs()) * pitch,
        };
        open.iter().filter(|(_, open)| **open).for_each(|(tile, _)| lanes.write(tile, true));
        (0..lanes.words.len()).for_each(|index| lanes.find_stops(index));
        lanes
    }

    /// The number of a tile's bit, counted through all the words.
    #[inline(always)]
    pub(super) fn bit(&self, tile: Tile) -> u32 {
        self.bits(tile).wrapping_add_signed(self.origin)
    }

    /// How many bits on a step leads.
    #[inline(always)]
    pub(super) fn bits(&self, step: Tile) -> u32 {
        step.x.wrapping_mul(self.per_step.x).wrapping_add(step.y.wrapping_mul(self.per_step.y)) as u32
    }

    #[inline(always)]
    pub(super) fn is_open(&self, bit: u32) -> bool {
        self.words[bit as usize / 64].open >> (bit % 64) & 1 == 1
    }

    /// It is open, and the one before it in its lane is not.
    #[inline(always)]
    pub(super) fn is_past_a_wall(&self, bit: u32) -> bool {
        self.is_open(bit) & !self.is_open(bit.wrapping_sub(1))
    }

    fn write(&mut self, tile: Tile, open: bool) {
        let bit = self.bit(tile);
        let word = &mut self.words[bit as usize / 64].open;
        *word = *word & !(1 << (bit % 64)) | u64::from(open) << (bit % 64);
    }

    fn set(&mut self, tile: Tile, open: bool) {
        self.write(tile, open);
        for index in [self.bit(tile), self.bit(tile) + 1].map(|bit| bit as usize / 64) {
            [index - self.stride, index, index + self.stride].into_iter().for_each(|index| self.find_stops(index));
        }
    }

    fn find_stops(&mut self, index: usize) {
        let open = |index: usize| self.words.get(index).map_or(0, |word| word.open);
        let openings = |index: usize| open(index) & !(open(index) << 1 | open(index.wrapping_sub(1)) >> 63);
        self.words[index].stops =
            !open(index) | openings(index.wrapping_sub(self.stride)) | openings(index + self.stride);
    }

    /// Runs on from a bit. Gives the distance to the first stop, and whether that stop is open.
    #[inline(always)]
    pub(super) fn run(&self, from: u32) -> (u32, bool) {
        let mut index = from as usize / 64;
        let mut word = self.words[index];
        word.stops &= !1 << (from % 64);
        while word.stops == 0 {
            index += 1;
            word = self.words[index];
        }
        let stop = word.stops.trailing_zeros();
        (((index as u32 * 64) | stop).wrapping_sub(from), word.open >> stop & 1 == 1)
    }
}
