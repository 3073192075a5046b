//! The player's own thief, moved at once by the server's own function, and put right when the server disagrees.

use std::collections::VecDeque;

use skulk_protocol::inputs::{Receipt, WINDOW, as_sent};
use skulk_shared::{Angle, Buttons, Gait, Input, Map, Metres, Motion, Point, Posture, ThiefId, ThiefView};

use super::pace::{Lowest, nudge};

/// With this many inputs unanswered, the link is down, and the thief waits for it.
const MOST_PENDING: usize = 64;
/// After a longer frame than this many ticks, the rest of the time is lost.
const LONGEST_FRAME: f64 = 16.0;
/// How many inputs should still be waiting on the server at the worst moment.
const SPARE_INPUTS: f64 = 1.0;
/// A smaller correction is not counted.
const NOTICEABLE: Metres = Metres::new(0.1);
/// A larger correction is a jump, and not a glide.
const LONGEST_GLIDE: Metres = Metres::whole(2);
/// The ticks in which half of a correction is shown.
const HALF_LIFE: f64 = 4.0;

/// The player's own thief, as it should be drawn now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Own {
    pub thief: ThiefId,
    pub motion: Motion,
    pub facing: Angle,
    pub gait: Option<Gait>,
}

/// An input that the server has not applied, and `lead` when it was made.
struct Pending {
    input: Input,
    lead: f64,
}

pub struct Prediction {
    /// After every input so far.
    motion: Motion,
    pending: VecDeque<Pending>,
    /// The last inputs, which the server may lack. Their presses count even if it has guessed their movement.
    unreceived: VecDeque<Input>,
    /// How many inputs have been made.
    count: u32,
    /// The input of the tick in progress, and how much of that tick has passed.
    next: Input,
    progress: f64,
    /// How many ticks our clock has gained by changes of pace.
    lead: f64,
    /// The server's spare inputs, had we gained none.
    spare: Lowest,
    /// What is left to show of past corrections.
    error: Point,
    shown: Own,
}

impl Prediction {
    pub fn new(thief: &ThiefView) -> Self {
        Self {
            motion: thief.motion,
            pending: VecDeque::new(),
            unreceived: VecDeque::new(),
            count: 0,
            next: Input::default(),
            progress: 0.0,
            lead: 0.0,
            spare: Lowest::default(),
            error: Point::ZERO,
            shown: Own { thief: thief.id, motion: thief.motion, facing: thief.facing, gait: None },
        }
    }

    pub fn own(&self) -> Own {
        self.shown
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn unapplied(&self) -> u32 {
        self.pending.len() as u32
    }

    pub fn unreceived(&self) -> Vec<Input> {
        self.unreceived.iter().copied().collect()
    }

    fn issue(&mut self, input: Input) {
        if self.unreceived.len() == WINDOW {
            self.unreceived.pop_front();
        }
        self.unreceived.push_back(input);
        self.count += 1;
    }

    pub fn advance(&mut self, map: &Map, elapsed: f64, controls: Input) {
        let elapsed = elapsed.min(LONGEST_FRAME);
        let controls = as_sent(controls);
        // Nobody can tell how fast the clock of a thief who stands still runs.
        let most = if controls.heading.is_some() { 0.06 } else { 0.5 };
        let gain = self.spare.get().map_or(0.0, |spare| nudge(SPARE_INPUTS - spare - self.lead, elapsed, most));
        self.lead += gain;
        self.progress += elapsed + gain;

        self.next = merge(self.next, controls);
        while self.progress >= 1.0 {
            self.progress -= 1.0;
            if self.pending.len() < MOST_PENDING {
                self.motion.step(map, &self.next);
                self.pending.push_back(Pending { input: self.next, lead: self.lead });
                self.issue(self.next);
                self.next = as_sent(Input { buttons: Buttons::NONE, ..controls });
            }
        }

        self.settle(elapsed);
        let mut ahead = self.motion;
        self.shown.gait = if self.pending.len() < MOST_PENDING { ahead.step(map, &self.next) } else { None };
        self.shown.motion.at += part_of(ahead.at - self.motion.at, self.progress);
        if self.motion.posture != Posture::Down {
            self.shown.facing = controls.aim;
        }
    }

    /// Shows a little more of past corrections.
    pub fn settle(&mut self, elapsed: f64) {
        self.error = part_of(self.error, 0.5_f64.powf(elapsed / HALF_LIFE));
        self.shown.motion = Motion { at: self.motion.at + self.error, ..self.motion };
    }

    /// Starts again from the server's word. Gives whether that moved the thief noticeably.
    pub fn reconcile(&mut self, map: &Map, truth: Motion, receipt: Receipt) -> bool {
        let applied = receipt.applied(self.count).min(self.count + WINDOW as u32);
        while self.count < applied {
            self.issue(as_sent(Input { buttons: Buttons::NONE, ..self.next }));
        }
        let lacking = self.count.saturating_sub(applied.saturating_add_signed(receipt.depth));
        self.unreceived.drain(..self.unreceived.len().saturating_sub(lacking as usize));
        let done = self.pending.len().saturating_sub((self.count - applied) as usize);
        let lead_then = self.pending.drain(..done).next_back().map_or(self.lead, |pending| pending.lead);
        self.spare.push(f64::from(receipt.depth) - lead_then);

        let before = std::mem::replace(&mut self.motion, truth).at;
        for Pending { input, .. } in &self.pending {
            self.motion.step(map, input);
        }
        self.error += before - self.motion.at;
        if !self.error.within(LONGEST_GLIDE, Point::ZERO) {
            self.error = Point::ZERO;
        }
        !before.within(NOTICEABLE, self.motion.at)
    }

    /// Goes on from where an earlier epoch's thief was drawn.
    pub fn glide_from(&mut self, earlier: Own) {
        if earlier.motion.at.within(LONGEST_GLIDE, self.motion.at) {
            self.error = earlier.motion.at - self.motion.at;
            self.shown.motion.at = earlier.motion.at;
        }
    }
}

/// A tick's input so far, and a newer frame's. No press is lost, and a step that has begun to show is finished.
fn merge(so_far: Input, controls: Input) -> Input {
    let moving = if controls.heading.is_some() || so_far.heading.is_none() { controls } else { so_far };
    let pressed = if so_far.buttons.0 & !Buttons::SHOOT.0 == 0 { controls } else { so_far };
    let buttons = so_far.buttons | controls.buttons;
    let range = so_far.range.max(controls.range);
    as_sent(Input { heading: moving.heading, gait: moving.gait, buttons, range, ..pressed })
}

fn part_of(offset: Point, share: f64) -> Point {
    const WHOLE: i64 = 1 << 16;
    offset.scaled((share * WHOLE as f64) as i64, WHOLE)
}

#[cfg(test)]
mod tests {
    use skulk_shared::FloorPlan;

    use super::*;

    #[test]
    fn a_press_happens_once_however_long_its_frame() {
        let map = Map::new(FloorPlan::sketch(&["..."]).into());
        for buttons in [Buttons::SHOOT, Buttons::USE, Buttons::COIN, Buttons::SMOKE, Buttons::PING] {
            for frame in [0.4, 1.0, 5.0, LONGEST_FRAME] {
                let mut prediction = Prediction::new(&ThiefView::default());
                prediction.advance(&map, frame, Input { buttons, ..Input::default() });
                prediction.advance(&map, 2.0, Input::default());
                let presses = prediction.unreceived().into_iter().filter(|input| input.buttons == buttons);
                assert_eq!(presses.count(), 1, "{buttons:?} in a frame of {frame} ticks");
            }
        }
    }
}
