//! Open tiles as rows and columns of bits, so that a search crosses 64 tiles in one step.

use crate::{Grid, Tile};

/// Which tiles can be walked. Changing one takes constant time, so no breach leaves it stale.
#[derive(Clone, Debug)]
pub struct Passable {
    pub(super) width: i32,
    pub(super) height: i32,
    pub(super) rows: Lines,
    pub(super) columns: Lines,
}

impl Passable {
    pub fn new(open: &Grid<bool>) -> Self {
        let (width, height) = (open.width(), open.height());
        let (mut rows, mut columns) = (Lines::new(height, width), Lines::new(width, height));
        for (tile, _) in open.iter().filter(|(_, open)| **open) {
            rows.write(tile.y, tile.x, true);
            columns.write(tile.x, tile.y, true);
        }
        rows.find_stops(0..height, 0..rows.stride);
        columns.find_stops(0..width, 0..columns.stride);
        Self { width, height, rows, columns }
    }

    pub fn contains(&self, tile: Tile) -> bool {
        (0..self.width).contains(&tile.x) && (0..self.height).contains(&tile.y)
    }

    pub fn is_open(&self, tile: Tile) -> bool {
        self.contains(tile) && self.rows.is_open(tile.y, tile.x)
    }

    /// A tile off the grid is ignored.
    pub fn set(&mut self, tile: Tile, open: bool) {
        if self.contains(tile) && self.is_open(tile) != open {
            self.rows.change(tile.y, tile.x, open, self.height);
            self.columns.change(tile.x, tile.y, open, self.width);
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Word {
    open: u64,
    /// Where a run must stop, going forwards and going backwards: at a wall, or just past a wall beside it.
    stops: [u64; 2],
}

/// Parallel lines of bits, with a border of wall all round.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    stride: usize,
    words: Vec<Word>,
}

impl Lines {
    fn new(lines: i32, length: i32) -> Self {
        let stride = (length as usize + 2).div_ceil(64);
        Self { stride, words: vec![Word::default(); stride * (lines as usize + 2)] }
    }

    /// The number of a place's bit, counted through all the words.
    #[inline]
    fn bit(&self, line: i32, place: i32) -> usize {
        (line + 1) as usize * self.stride * 64 + (place + 1) as usize
    }

    #[inline]
    pub(super) fn is_open(&self, line: i32, place: i32) -> bool {
        let bit = self.bit(line, place);
        self.words[bit / 64].open >> (bit % 64) & 1 == 1
    }

    fn write(&mut self, line: i32, place: i32, open: bool) {
        let bit = self.bit(line, place);
        let word = &mut self.words[bit / 64].open;
        *word = *word & !(1 << (bit % 64)) | u64::from(open) << (bit % 64);
    }

    fn change(&mut self, line: i32, place: i32, open: bool, lines: i32) {
        self.write(line, place, open);
        let words = place as usize / 64..(place as usize + 2) / 64 + 1;
        self.find_stops((line - 1).max(0)..(line + 2).min(lines), words);
    }

    fn find_stops(&mut self, lines: std::ops::Range<i32>, words: std::ops::Range<usize>) {
        for line in lines {
            for index in words.clone().map(|word| (line + 1) as usize * self.stride + word) {
                let open = |index: usize| self.words.get(index).map_or(0, |word| word.open);
                let mut stops = [!open(index); 2];
                for beside in [index - self.stride, index + self.stride] {
                    stops[0] |= open(beside) & !(open(beside) << 1 | open(beside.wrapping_sub(1)) >> 63);
                    stops[1] |= open(beside) & !(open(beside) >> 1 | open(beside + 1) << 63);
                }
                self.words[index].stops = stops;
            }
        }
    }

    /// Runs from a place in direction `sign`. Gives the distance to the first stop, and whether that stop is open.
    #[inline(always)]
    pub(super) fn run(&self, line: i32, place: i32, sign: i32) -> (i32, bool) {
        let start = self.bit(line, place);
        let mut index = start / 64;
        let (word, stop) = if sign > 0 {
            let mut stops = self.words[index].stops[0] & (!1 << (start % 64));
            while stops == 0 {
                index += 1;
                stops = self.words[index].stops[0];
            }
            (self.words[index].open, stops.trailing_zeros())
        } else {
            let mut stops = self.words[index].stops[1] & !(!0 << (start % 64));
            while stops == 0 {
                index -= 1;
                stops = self.words[index].stops[1];
            }
            (self.words[index].open, stops.ilog2())
        };
        ((index * 64 + stop as usize).abs_diff(start) as i32, word >> stop & 1 == 1)
    }
}
