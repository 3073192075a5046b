//! The column of `Play` orders, exactly as they were applied. Each is coded against the same place in the last tick.

use skulk_shared::{Angle, Buttons, Gait, Input, Metres, ThiefId, Ticks};

use super::entropy::{Coder, Number, Odds};

pub(crate) type Play = (ThiefId, Input);

/// A tick can hold no more than one play for each possible id.
pub(crate) const MOST_PLAYS: usize = 256;

const FIELDS: usize = 8;
const HEADING: usize = 3;
const AIM: usize = 4;

#[derive(Clone, Default)]
struct Seat {
    fields: [i32; FIELDS],
    /// For each of the last ticks, whether the play changed. Bots and networks both change in a rhythm.
    rhythm: u8,
}

#[derive(Default)]
pub(crate) struct Plays {
    seats: Vec<Seat>,
    count: Number,
    changed: [Odds; 32],
    aim_follows: [Odds; 2],
    fields: [[Number; 2]; FIELDS],
}

impl Plays {
    /// Codes one tick. A decoder's `plays` start empty, and are filled in.
    pub fn code(&mut self, coder: &mut impl Coder, plays: &mut Vec<Play>) {
        let before = self.seats.len() as i32;
        let count = before.saturating_add(self.count.code(coder, plays.len() as i32 - before));
        let count = count.clamp(0, MOST_PLAYS as i32) as usize;
        self.seats.resize_with(count, Seat::default);
        plays.resize(count, Play::default());

        for (index, play) in plays.iter_mut().enumerate() {
            let seat = &mut self.seats[index];
            let wanted = to_fields(*play, seat.fields[HEADING]);
            let changed = coder.bit(&mut self.changed[usize::from(seat.rhythm % 32)], wanted != seat.fields);
            seat.rhythm = seat.rhythm << 1 | u8::from(changed);
            if changed {
                self.seats[index].fields = self.code_change(coder, self.seats[index].fields, wanted);
            }
            *play = from_fields(self.seats[index].fields);
        }
    }

    fn code_change(&mut self, coder: &mut impl Coder, old: [i32; FIELDS], wanted: [i32; FIELDS]) -> [i32; FIELDS] {
        let (mut new, mut any) = (old, false);
        for field in 0..FIELDS {
            let followed = usize::from(old[AIM] == old[HEADING]);
            if field == AIM && coder.bit(&mut self.aim_follows[followed], wanted[AIM] == wanted[HEADING]) {
                new[AIM] = new[HEADING];
                continue;
            }
            let wrap = |value: i32| if matches!(field, HEADING | AIM) { i32::from(value as i16) } else { value };
            let step = self.fields[field][usize::from(any)].code(coder, wrap(wanted[field].wrapping_sub(old[field])));
            new[field] = wrap(old[field].wrapping_add(step));
            any |= step != 0;
        }
        new
    }
}

/// A thief who stands still keeps their last heading here, since they often set off the same way.
fn to_fields((thief, input): Play, last_heading: i32) -> [i32; FIELDS] {
    let Input { heading, gait, aim, buttons, range, delay } = input;
    let signed = |angle: Angle| i32::from(angle.0 as i16);
    let moving = heading.is_some().into();
    let heading = heading.map_or(last_heading, signed);
    [thief.0.into(), moving, gait as i32, heading, signed(aim), buttons.0.into(), range.0, delay.0 as i32]
}

fn from_fields([thief, moving, gait, heading, aim, buttons, range, delay]: [i32; FIELDS]) -> Play {
    let input = Input {
        heading: (moving != 0).then_some(Angle(heading as u16)),
        gait: Gait::from_repr(gait as u8).unwrap_or_default(),
        aim: Angle(aim as u16),
        buttons: Buttons(buttons as u8),
        range: Metres(range),
        delay: Ticks(delay as u32),
    };
    (ThiefId(thief as u8), input)
}
