//! How finely an input travels over the network. Players and bots alike are held to it.

use crate::{Buttons, Input, Metres, Ticks, limits};

pub const HEADING_BITS: u32 = 8;
/// This is under a tenth of a metre at the edge of sight.
pub const AIM_BITS: u32 = 10;
pub const RANGE_STEP: Metres = Metres(Metres::ONE.0 / 16);
pub const RANGE_BITS: u32 = 11;
/// The buttons that use an input's range.
pub const RANGED: Buttons = Buttons(Buttons::COIN.0 | Buttons::SMOKE.0 | Buttons::PING.0);

/// An input as it will arrive. A client predicts with this, so that both ends move alike.
pub fn as_sent(input: Input) -> Input {
    let steps = (input.range.0 / RANGE_STEP.0).clamp(0, (1 << RANGE_BITS) - 1);
    Input {
        heading: input.heading.map(|heading| heading.rounded(HEADING_BITS)),
        gait: input.gait,
        aim: input.aim.rounded(AIM_BITS),
        buttons: Buttons(input.buttons.0 % (1 << Buttons::BITS)),
        range: if input.buttons.has(RANGED) { RANGE_STEP * steps } else { Metres::ZERO },
        delay: if input.buttons.has(Buttons::USE) { input.delay.min(limits::REWIND) } else { Ticks::ZERO },
    }
}
