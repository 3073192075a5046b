//! The column of inputs. A play is a row of numbers, coded against the row at the same index in the last tick.

use std::slice::ChunksExact;

use super::entropy::{Coder, Number, Odds};

/// The most plays that the column holds for one tick.
pub(crate) const MOST_PLAYS: usize = 256;

/// Every play opens with this many numbers, of which the last two are angles. The file's layout names the rest.
pub(crate) const FIXED_FIELDS: usize = 5;
const HEADING: usize = 3;
const AIM: usize = 4;

/// What has been learnt of the plays since the last key.
pub(crate) struct PlayCoder {
    /// The last tick's plays, row after row.
    rows: Vec<i32>,
    /// For each row, a bit for each of the last ticks: whether it changed. Bots and networks change in a rhythm.
    histories: Vec<u8>,
    count: Number,
    changed: [Odds; 32],
    model: FieldModel,
}

struct FieldModel {
    aim_follows: [Odds; 2],
    /// For each field, by whether an earlier field of the same play has changed.
    steps: Vec<[Number; 2]>,
}

impl PlayCoder {
    pub fn new(named_fields: usize) -> Self {
        let steps = vec![Default::default(); FIXED_FIELDS + named_fields];
        Self {
            rows: Vec::new(),
            histories: Vec::new(),
            count: Number::default(),
            changed: Default::default(),
            model: FieldModel { aim_follows: Default::default(), steps },
        }
    }

    /// The heading of the last tick's play at this index.
    pub fn last_heading(&self, index: usize) -> i32 {
        self.rows.get(index * self.model.steps.len() + HEADING).copied().unwrap_or(0)
    }

    /// Codes one tick, and gives its plays. An encoder is given them row after row, and a decoder is given none.
    pub fn code(&mut self, coder: &mut impl Coder, wanted: &[i32]) -> ChunksExact<'_, i32> {
        let width = self.model.steps.len();
        let mut wanted = wanted.chunks_exact(width);
        let before = self.histories.len() as i32;
        let count = before.saturating_add(self.count.code(coder, wanted.len() as i32 - before));
        let count = count.clamp(0, MOST_PLAYS as i32) as usize;
        self.histories.resize(count, 0);
        self.rows.resize(count * width, 0);

        for (row, history) in self.rows.chunks_exact_mut(width).zip(&mut self.histories) {
            let wanted = wanted.next().unwrap_or_default();
            let changed = coder.bit(&mut self.changed[usize::from(*history % 32)], wanted != row);
            *history = *history << 1 | u8::from(changed);
            if changed {
                self.model.code(coder, row, wanted);
            }
        }
        self.rows.chunks_exact(width)
    }
}

impl FieldModel {
    /// Turns the last tick's row into this tick's.
    fn code(&mut self, coder: &mut impl Coder, row: &mut [i32], wanted: &[i32]) {
        let wanted = |field: usize| wanted.get(field).copied().unwrap_or(0);
        let aim_follows = &mut self.aim_follows[usize::from(row[AIM] == row[HEADING])];
        let mut any_changed = false;
        for (field, steps) in self.steps.iter_mut().enumerate() {
            if field == AIM && coder.bit(aim_follows, wanted(AIM) == wanted(HEADING)) {
                row[AIM] = row[HEADING];
                continue;
            }
            let wrap = |value: i32| if matches!(field, HEADING | AIM) { i32::from(value as i16) } else { value };
            let step = steps[usize::from(any_changed)].code(coder, wrap(wanted(field).wrapping_sub(row[field])));
            row[field] = wrap(row[field].wrapping_add(step));
            any_changed |= step != 0;
        }
    }
}
