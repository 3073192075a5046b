//! The column of poses. Each number is expected to go on changing as it last did, and only the error is coded.
//!
//! A pose is a place (20 bits each way), a facing (8 bits), and as many dials (8 bits each) as the file's layout names.

use super::entropy::{Coder, Number};

/// The part of a pose that every actor has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placement {
    pub x: i32,
    pub y: i32,
    pub facing: i32,
}

/// What has been learnt of how one category of actor moves. The indices are the [`Channel::context`]s that tell most.
pub(crate) struct PoseModel {
    first_place: Number,
    x: [[Number; 4]; 4],
    y: [[Number; 4]; 4],
    facing: [[Number; 4]; 4],
    dials: Vec<[Number; 4]>,
}

impl PoseModel {
    pub fn new(dials: usize) -> Self {
        Self {
            first_place: Number::default(),
            x: Default::default(),
            y: Default::default(),
            facing: Default::default(),
            dials: vec![Default::default(); dials],
        }
    }
}

/// One actor's pose over time.
#[derive(Default)]
pub(crate) struct Track {
    is_started: bool,
    x: Channel,
    y: Channel,
    facing: Channel,
    dials: Vec<Channel>,
}

impl Track {
    /// Codes the next pose. `dial` gives the wanted value of each dial, by its index. A decoder ignores what is wanted.
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        model: &mut PoseModel,
        wanted: Placement,
        dial: impl Fn(usize) -> i32,
    ) {
        let Self { is_started, x, y, facing, dials } = self;
        let to_20_bits = |value: i32| value << 12 >> 12;
        let to_8_bits = |value: i32| i32::from(value as i8);

        if *is_started {
            x.code(coder, &mut model.x[x.context()][y.context()], wanted.x, to_20_bits);
            y.code(coder, &mut model.y[y.context()][x.context()], wanted.y, to_20_bits);
        } else {
            x.value = to_20_bits(model.first_place.code(coder, wanted.x));
            y.value = to_20_bits(model.first_place.code(coder, wanted.y));
            dials.resize(model.dials.len(), Channel::default());
            *is_started = true;
        }
        let movement = x.context().max(y.context());
        facing.code(coder, &mut model.facing[facing.context()][movement], wanted.facing, to_8_bits);
        for (index, (channel, numbers)) in dials.iter_mut().zip(&mut model.dials).enumerate() {
            channel.code(coder, &mut numbers[channel.context()], dial(index), to_8_bits);
        }
    }

    /// Whether a pose has been coded yet.
    pub fn is_started(&self) -> bool {
        self.is_started
    }

    pub fn placement(&self) -> Placement {
        Placement { x: self.x.value, y: self.y.value, facing: self.facing.value }
    }

    pub fn dials(&self) -> impl Iterator<Item = i32> {
        self.dials.iter().map(|channel| channel.value)
    }
}

/// One number of a pose.
#[derive(Clone, Copy, Default)]
struct Channel {
    value: i32,
    speed: i32,
    /// By how much the last guess was off.
    error: i32,
}

impl Channel {
    /// `wrap` brings a number into the value's range.
    fn code(&mut self, coder: &mut impl Coder, number: &mut Number, wanted: i32, wrap: impl Fn(i32) -> i32) {
        let guess = self.value + self.speed;
        // The sign is coded relative to the last error's, since a rounding error is mostly followed by its opposite.
        let sign = if self.error < 0 { -1 } else { 1 };
        self.error = wrap(number.code(coder, wrap(wanted - guess) * sign).wrapping_mul(sign));
        self.speed = wrap(self.speed + self.error);
        self.value = wrap(guess + self.error);
    }

    /// How it has been behaving: 0 at rest, 1 at a steady speed, 2 off by a rounding, and 3 off by more.
    fn context(self) -> usize {
        match self.error.abs() {
            0 => usize::from(self.speed != 0),
            1 => 2,
            _ => 3,
        }
    }
}
