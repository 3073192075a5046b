//! Inputs on their way up, and the queue from which the server takes exactly one each tick.

use std::collections::VecDeque;

pub use skulk_shared::quantize::as_sent;
use skulk_shared::quantize::{AIM_BITS, HEADING_BITS, RANGE_BITS, RANGE_STEP, RANGED};
use skulk_shared::{Angle, Buttons, Input, Ticks};

use crate::Malformed;
use crate::bits::{Reader, Wire, Writer, widen};
use crate::snapshot::TICK_BITS;

/// How many inputs a datagram may repeat.
pub const WINDOW: usize = 32;
/// How many ticks the server goes on with a thief's last movement, when no input has come.
const GRACE: u32 = 8;
/// How many inputs may wait. Past that, the oldest are skipped.
const DEPTH: usize = 20;

const COUNT_BITS: u32 = 10;
const DELAY_BITS: u32 = 4;

/// The newest snapshot that a client holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ack(pub(crate) u32);

/// A client's datagram. A spectator's has no inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upload {
    pub epoch: u8,
    pub ack: Ack,
    /// How many inputs the client has made in this epoch. Only the low bits travel.
    pub count: u32,
    /// The last of them, up to [`WINDOW`].
    pub inputs: Vec<Input>,
}

impl Upload {
    pub fn encode(&self) -> Vec<u8> {
        let mut to = Writer::new();
        to.bits(8, self.epoch.into());
        to.bits(TICK_BITS, self.ack.0);
        to.bits(COUNT_BITS, self.count);
        to.number(3, self.inputs.len() as u32);
        self.inputs.iter().fold(Input::default(), |before, input| {
            write_input(before, *input, &mut to);
            *input
        });
        to.finish()
    }

    pub fn decode(datagram: &[u8]) -> Result<Self, Malformed> {
        let from = &mut Reader::new(datagram);
        let epoch = from.bits(8)? as u8;
        let ack = Ack(from.bits(TICK_BITS)?);
        let count = from.bits(COUNT_BITS)?;
        let length = Some(from.number(3)? as usize).filter(|length| *length <= WINDOW).ok_or(Malformed)?;
        let mut inputs = Vec::with_capacity(length);
        for _ in 0..length {
            inputs.push(read_input(inputs.last().copied().unwrap_or_default(), from)?);
        }
        Ok(Self { epoch, ack, count, inputs })
    }
}

fn write_input(before: Input, input: Input, to: &mut Writer) {
    if !to.flag(input != before) {
        return;
    }
    let Input { heading, gait, aim, buttons, range, delay } = input;
    if to.flag(heading != before.heading) {
        to.flag(heading.is_some());
        heading.into_iter().for_each(|heading| to.bits(HEADING_BITS, u32::from(heading.0) >> (16 - HEADING_BITS)));
    }
    if to.flag(aim != before.aim) {
        to.signed(5, before.aim.turn_to(aim) >> (16 - AIM_BITS));
    }
    (gait != before.gait).then_some(gait).write(to);
    if to.flag(buttons != Buttons::NONE) {
        to.bits(Buttons::BITS, buttons.0.into());
    }
    if buttons.has(RANGED) {
        to.bits(RANGE_BITS, (range.0 / RANGE_STEP.0) as u32);
    }
    if buttons.has(Buttons::USE) {
        to.bits(DELAY_BITS, delay.0);
    }
}

fn read_input(before: Input, from: &mut Reader) -> Result<Input, Malformed> {
    if !from.flag()? {
        return Ok(before);
    }
    let mut input = before;
    if from.flag()? {
        let steps = from.flag()?.then(|| from.bits(HEADING_BITS)).transpose()?;
        input.heading = steps.map(|steps| Angle((steps << (16 - HEADING_BITS)) as u16));
    }
    if from.flag()? {
        input.aim += Angle((from.signed(5)? << (16 - AIM_BITS)) as u16);
    }
    input.gait = Option::read(from)?.unwrap_or(before.gait);
    input.buttons = Buttons(if from.flag()? { from.bits(Buttons::BITS)? as u8 } else { 0 });
    if input.buttons.has(RANGED) {
        input.range = RANGE_STEP * from.bits(RANGE_BITS)? as i32;
    }
    if input.buttons.has(Buttons::USE) {
        input.delay = Ticks(from.bits(DELAY_BITS)?);
    }
    Ok(as_sent(input))
}

/// How a client's inputs stood when a snapshot was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    applied: u32,
    /// How many more have come. Below zero, the server had to guess that many.
    pub depth: i32,
}

impl Receipt {
    /// How many inputs the server has applied, given a count that is near.
    pub fn applied(self, near: u32) -> u32 {
        widen(self.applied, COUNT_BITS, near)
    }

    pub(crate) fn to_bytes(self) -> [u8; 2] {
        ((self.depth << COUNT_BITS) as u16 | (self.applied % (1 << COUNT_BITS)) as u16).to_be_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; 2]) -> Self {
        let packed = i16::from_be_bytes(bytes);
        Self { applied: packed as u32 % (1 << COUNT_BITS), depth: (packed >> COUNT_BITS).into() }
    }
}

/// One thief's inputs in one epoch.
#[derive(Default)]
pub struct InputQueue {
    received: u32,
    applied: u32,
    /// With their numbers.
    waiting: VecDeque<(u32, Input)>,
    /// Inputs with buttons, which happen once each even if their own tick has gone.
    presses: VecDeque<Input>,
    last: Input,
}

impl InputQueue {
    /// A queue for a thief who is already facing some way.
    pub fn facing(aim: Angle) -> Self {
        Self { last: Input { aim, ..Input::default() }, ..Self::default() }
    }

    pub fn receive(&mut self, upload: &Upload) {
        let count = widen(upload.count, COUNT_BITS, self.received);
        let fresh = (count.wrapping_sub(self.received) as i32).max(0) as u32;
        let repeated = upload.inputs.len().saturating_sub(fresh as usize);
        for (place, input) in upload.inputs.iter().enumerate().skip(repeated) {
            self.received = count.wrapping_sub((upload.inputs.len() - 1 - place) as u32);
            if self.depth() > 0 {
                self.waiting.push_back((self.received, *input));
            } else {
                self.take_up(*input);
            }
        }
        while self.waiting.len() > DEPTH {
            self.take_next();
        }
    }

    /// The input for this tick.
    pub fn pop(&mut self) -> Input {
        if !self.take_next() && self.last.heading.is_some() {
            // The guess takes the missing input's number, so a right guess leaves the client's prediction right.
            if self.depth() > -(GRACE as i32) {
                self.applied = self.applied.wrapping_add(1);
            } else {
                self.last.heading = None;
            }
        }
        let Input { heading, gait, aim, .. } = self.last;
        Input { heading, gait, ..self.presses.pop_front().unwrap_or(Input { aim, ..Input::default() }) }
    }

    pub fn receipt(&self) -> Receipt {
        Receipt { applied: self.applied, depth: self.depth().min(DEPTH as i32) }
    }

    fn depth(&self) -> i32 {
        self.received.wrapping_sub(self.applied) as i32
    }

    fn take_next(&mut self) -> bool {
        let Some((number, input)) = self.waiting.pop_front() else { return false };
        self.applied = number;
        self.take_up(input);
        true
    }

    fn take_up(&mut self, input: Input) {
        let is_fire = |input: &Input| input.buttons == Buttons::SHOOT;
        // Held fire is a state: its newest tick replaces one that has yet to happen, so the aim never falls behind.
        if is_fire(&input) && is_fire(&self.last) {
            self.presses.pop_back_if(|press| is_fire(press));
        }
        self.last = input;
        if input.buttons != Buttons::NONE && self.presses.len() < WINDOW {
            self.presses.push_back(input);
        }
    }
}

#[cfg(test)]
mod tests {
    use skulk_shared::Metres;

    use super::*;

    const EAST: Input = Input {
        heading: Some(Angle::EAST),
        gait: skulk_shared::Gait::Walk,
        aim: Angle::EAST,
        buttons: Buttons::NONE,
        range: Metres::ZERO,
        delay: Ticks::ZERO,
    };
    const COIN: Input = Input { aim: Angle::HALF, buttons: Buttons::COIN, range: Metres::ONE, ..EAST };

    fn upload(count: u32, inputs: &[Input]) -> Upload {
        Upload::decode(&Upload { epoch: 0, ack: Ack(0), count, inputs: inputs.to_vec() }.encode()).unwrap()
    }

    #[test]
    fn a_missing_input_repeats_the_movement_briefly_and_never_the_press() {
        let mut queue = InputQueue::default();
        queue.receive(&upload(1, &[COIN]));
        assert_eq!(queue.pop(), COIN);
        let after: Vec<_> = (0..20).map(|_| queue.pop()).collect();
        assert_eq!(after.iter().filter(|input| input.heading.is_some()).count(), GRACE as usize);
        assert!(after.iter().all(|input| input.buttons == Buttons::NONE));
    }

    #[test]
    fn a_late_press_happens_once_with_its_own_aim() {
        let mut queue = InputQueue::default();
        queue.receive(&upload(1, &[EAST]));
        assert_eq!([queue.pop(), queue.pop(), queue.pop()], [EAST; 3]);
        for count in [4, 4, 5] {
            queue.receive(&upload(count, &[EAST, COIN, EAST, EAST, EAST][..count as usize]));
        }
        assert_eq!([queue.pop(), queue.pop(), queue.pop()], [COIN, EAST, EAST]);
    }

    #[test]
    fn fire_that_is_held_through_a_stall_has_the_newest_aim() {
        let fire = |tick: u16| Input { aim: Angle(tick << 8), buttons: Buttons::SHOOT, ..EAST };
        let held: Vec<_> = (0..20).map(fire).collect();
        let mut queue = InputQueue::default();
        queue.receive(&upload(1, &held[..1]));
        (0..=GRACE).for_each(|_| _ = queue.pop());
        for count in GRACE + 2..=20 {
            queue.receive(&upload(count, &held[..count as usize]));
            assert_eq!(queue.pop(), held[count as usize - 1]);
        }
        queue.receive(&upload(21, &[EAST]));
        assert_eq!(queue.pop(), EAST);
    }

    #[test]
    fn a_late_tap_of_fire_still_happens() {
        const TAP: Input = Input { aim: Angle::HALF, buttons: Buttons::SHOOT, ..EAST };
        let mut queue = InputQueue::default();
        queue.receive(&upload(1, &[EAST]));
        (0..5).for_each(|_| _ = queue.pop());
        queue.receive(&upload(5, &[TAP, TAP, EAST, EAST]));
        assert_eq!([queue.pop(), queue.pop()], [TAP, EAST]);
    }

    #[test]
    fn a_flood_of_inputs_is_held_to_a_few() {
        let mut queue = InputQueue::default();
        (1..1000).for_each(|burst| queue.receive(&upload(burst * 32, &[COIN; 32])));
        assert_eq!((queue.waiting.len(), queue.presses.len()), (DEPTH, WINDOW));
    }
}
