//! The bolt gun, coins, smoke bombs and pings.

use bevy_ecs::prelude::*;
use skulk_shared::{Buttons, Event, Goal, Metres, MissileKind, Posture, Sound, ThiefId, Ticks};

use super::{Kit, Thief};
use crate::events::Events;
use crate::map_state::MapState;
use crate::missile::{Projectiles, Sender};
use crate::roster::Roster;

/// The least time between a thief's pings, so that nobody can flood their team with them.
const PING_INTERVAL: Ticks = Ticks::new(0.5);
const PING_RANGE: Metres = Metres::whole(64);

pub fn use_tools(
    roster: Res<Roster<ThiefId>>,
    mut thieves: Query<(&Thief, &mut Kit)>,
    map_state: Res<MapState>,
    mut projectiles: ResMut<Projectiles>,
    mut events: ResMut<Events>,
) {
    let now = events.now();
    let tuning = map_state.tuning();
    roster.each(&mut thieves, |(thief, mut kit)| {
        let at = thief.at();
        let aim = thief.input.aim;
        let sender = Sender::Thief(thief.id);
        let range = |most| thief.input.range.clamp(Metres::ZERO, most);

        if thief.pressed(Buttons::PING) && kit.pinged.is_none_or(|last| now - last >= PING_INTERVAL) {
            kit.pinged = Some(now);
            events.publish(Event::Pinged { thief: thief.id, at: at + aim.offset(range(PING_RANGE)) });
        }
        if thief.motion.posture != Posture::Free {
            return;
        }
        if thief.pressed(Buttons::COIN) && spend(&mut kit.coins) {
            projectiles.launch(MissileKind::Coin, sender, at, aim, range(tuning.throw_range));
        }
        if thief.pressed(Buttons::SMOKE) && spend(&mut kit.smoke_bombs) {
            projectiles.launch(MissileKind::SmokeBomb, sender, at, aim, range(tuning.throw_range));
        }
        let endless = map_state.map().plan().goal == Goal::Siege;
        if thief.pressed(Buttons::SHOOT) && now >= kit.reloaded && (endless || spend(&mut kit.bolts)) {
            kit.reloaded = now + tuning.bolt_interval;
            projectiles.launch(MissileKind::Bolt, sender, at, aim, tuning.bolt_range);
            events.publish(Event::Noise { sound: Sound::Shot, at, range: tuning.shot_noise, thief: Some(thief.id) });
        }
    });
}

/// Takes one from a stock. False if there was none.
fn spend(stock: &mut u8) -> bool {
    let has_one = *stock > 0;
    *stock = stock.saturating_sub(1);
    has_one
}
