//! Orders, as entries of a document and as rows of the column of plays.

use skulk_shared::{Angle, Buttons, Gait, Input, Metres, Order, ThiefId, Ticks};

use super::tables::{records, variants};
use super::{Load, Parser, Serializer, Store};
use crate::coding::plays::FIXED_FIELDS;

// The stored bits are the live ones. A new button takes the next bit; any other change needs a conversion.
const _: () = {
    assert!(Buttons::USE.0 == 1);
    assert!(Buttons::SHOOT.0 == 2);
    assert!(Buttons::COIN.0 == 4);
    assert!(Buttons::SMOKE.0 == 8);
    assert!(Buttons::PING.0 == 16);
    assert!(Buttons::BITS == 5);
};

variants! {
    Order {
        "join" => Join { "thief" => thief: ThiefId, "name" => name: String },
        "leave" => Leave { "thief" => thief: ThiefId },
        "play" => Play { "thief" => thief: ThiefId, "input" => input: Input },
        "stop" => Stop,
        "abandon" => Abandon,
        "time_out" => TimeOut,
    }
    Gait {
        "sneak" => Sneak,
        "walk" => Walk,
        "run" => Run,
    }
}

// Only a play that does not fit in the column is stored like this.
records! {
    Input {
        "heading" => heading: Option<Angle> = None,
        "gait" => gait: Gait = Gait::Walk,
        "aim" => aim: Angle = Angle(0),
        "buttons" => buttons: Buttons = Buttons::NONE,
        "range" => range: Metres = Metres::ZERO,
        "delay" => delay: Ticks = Ticks::ZERO,
    }
}

impl Store for Buttons {
    fn store(&self, to: &mut Serializer) {
        self.0.store(to);
    }
}

impl Load for Buttons {
    fn load(from: &mut Parser) -> Option<Self> {
        u8::load(from).map(Self)
    }
}

/// The names of a play's numbers, after the fixed ones. One that a file lacks is 0.
pub(crate) const NAMED_FIELDS: [&str; 3] = ["buttons", "range", "delay"];

/// A `Play` order as the column holds it.
pub(crate) struct Play {
    /// The thief, whether they move, their gait, their heading and their aim.
    pub fixed: [i32; FIXED_FIELDS],
    pub named: [i32; NAMED_FIELDS.len()],
}

impl Play {
    /// A thief who stands still is stored with their last heading, since they often set off the same way.
    pub fn new(thief: ThiefId, input: Input, last_heading: i32) -> Self {
        let Input { heading, gait, aim, buttons, range, delay } = input;
        let signed = |angle: Angle| i32::from(angle.0 as i16);
        let gait = match gait {
            Gait::Sneak => 0,
            Gait::Walk => 1,
            Gait::Run => 2,
        };
        Self {
            fixed: [thief.0.into(), heading.is_some().into(), gait, heading.map_or(last_heading, signed), signed(aim)],
            named: [buttons.0.into(), range.0, delay.0 as i32],
        }
    }

    /// Sets `met_unknown` if it has a gait or a button that this release does not know.
    pub fn to_order(&self, met_unknown: &mut bool) -> Order {
        let [thief, is_moving, gait, heading, aim] = self.fixed;
        let [buttons, range, delay] = self.named;
        let gait = match gait {
            0 => Some(Gait::Sneak),
            1 => Some(Gait::Walk),
            2 => Some(Gait::Run),
            _ => None,
        };
        *met_unknown |= gait.is_none() || buttons >> Buttons::BITS != 0;
        let input = Input {
            heading: (is_moving != 0).then_some(Angle(heading as u16)),
            gait: gait.unwrap_or(Gait::Walk),
            aim: Angle(aim as u16),
            buttons: Buttons(buttons as u8),
            range: Metres(range),
            delay: Ticks(delay as u32),
        };
        Order::Play { thief: ThiefId(thief as u8), input }
    }
}
