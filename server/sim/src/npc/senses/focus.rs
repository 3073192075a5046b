//! Whose noises and bolts an NPC attends to. It keeps to one thief, or it would turn to and fro between two.

use skulk_shared::{Sound, ThiefId, Tick, Ticks};

use crate::save::record;

/// It keeps to a thief for this long after their last noise or hit.
const HOLD: Ticks = Ticks::SECOND;

#[derive(Default)]
pub struct Focus {
    thief: ThiefId,
    /// Until then, the noises of other thieves do not turn it.
    ignores_noise_until: Tick,
    /// Until then, the bolts of other thieves do not turn it.
    ignores_hits_until: Tick,
    /// Until then, it listens to what that thief's bolts break, and not to the gun.
    ignores_gun_until: Tick,
}

record!(Focus { thief, ignores_noise_until, ignores_hits_until, ignores_gun_until });

impl Focus {
    /// Whether it takes notice of a noise. A coin is thrown to draw it, and always does.
    pub fn turns_to_noise(&mut self, sound: Sound, thief: Option<ThiefId>, now: Tick) -> bool {
        let Some(thief) = thief else { return true };
        if thief != self.thief {
            if now < self.ignores_noise_until && sound != Sound::Coin {
                return false;
            }
            *self = Self { thief, ..Self::default() };
        }
        match sound {
            Sound::Shot if now < self.ignores_gun_until => return false,
            Sound::Rubble | Sound::Glass => self.ignores_gun_until = now + HOLD,
            _ => {}
        }
        self.ignores_noise_until = now + HOLD;
        true
    }

    /// Whether it takes notice of where a bolt that hit it came from.
    pub fn turns_to_hit(&mut self, thief: ThiefId, now: Tick) -> bool {
        if thief != self.thief && now < self.ignores_hits_until {
            return false;
        }
        *self = Self { thief, ignores_noise_until: now + HOLD, ignores_hits_until: now + HOLD, ..Self::default() };
        true
    }
}
