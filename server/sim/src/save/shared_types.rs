//! The encodings of the types in `skulk-shared`. The sim's own types have theirs beside their declarations.

use skulk_shared::{
    Angle, Cloud, Countdown, EndReason, Fraction, Gait, Holder, Hp, Hull, Interaction, Item, ItemId, ItemKind, KindId,
    Metres, Mind, Missile, MissileKind, Motion, NpcId, NpcView, Outcome, Outwitted, Point, Posture, Prompt, Rank,
    Results, Rng, RoomId, Seed, Sense, Species, State, Status, ThiefId, ThiefView, Tick, Ticks, Tile, TileState, View,
    Why, limits,
};

use super::{Decode, Encode, Load, Reader, Result, choice, encode_list, record, require};

/// No place or length in a match comes to this many metres, and every sum in the rules is safe below it.
const FARTHEST: i32 = 4 * limits::MAP_SIDE;

record!(Metres(i32) check |length, _| length.abs() <= Metres::whole(FARTHEST));
record!(Point { x, y });
record!(Tile { x, y } check |tile, _| tile.x.abs() <= FARTHEST && tile.y.abs() <= FARTHEST);
record!(Angle(u16));
record!(Tick(u32));
record!(Ticks(u32));
record!(Fraction(u16) check |share, _| *share <= Fraction::ONE);
record!(Hp(u16));
record!(Seed(u64));

record!(ThiefId(u8) check |id, _| id.index() < limits::THIEVES);
record!(NpcId(u16) check |id, bounds| id.index() < bounds.npcs);
record!(ItemId(u32) check |id, bounds| id.index() < bounds.items);
record!(RoomId(u32) check |id, bounds| id.index() < bounds.room_sizes.len());
record!(KindId(u16));

choice!(TileState { 0 => Intact, 1 => Cracked(hp), 2 => Broken, 3 => Open, 4 => Unlocked, 5 => Off });
choice!(ItemKind { 0 => Loot, 1 => Key, 2 => Evidence, 3 => Body(species), 4 => Rubble });
choice!(Holder { 0 => Floor, 1 => Locker, 2 => Thief(thief) });
record!(Item { kind, at, holder });
choice!(MissileKind { 0 => Bolt, 1 => ConstructBolt, 2 => Coin, 3 => SmokeBomb });
record!(Cloud { at, until });

choice!(Gait { 0 => Sneak, 1 => Walk, 2 => Run });
choice!(Posture { 0 => Free, 1 => Carrying, 2 => Hidden, 3 => Down });
record!(Motion { at, posture, fatigue, winded } check |motion, bounds| bounds.map.contains(motion.at.tile()));
record!(Prompt { deed, at });
choice!(Interaction {
    0 => Takedown, 1 => Revive, 2 => Open, 3 => Shut, 4 => Unlock, 5 => Pick, 6 => LampOn, 7 => LampOff, 8 => Hide,
    9 => Emerge, 10 => Stash, 11 => TakeLoot, 12 => TakeKey, 13 => Carry, 14 => Drop, 15 => Sweep,
});

choice!(Species { 0 => Sentry, 1 => Guard, 2 => Aggressive, 3 => Coward, 4 => Hound, 5 => Construct, 6 => Inspector });
choice!(Sense { 0 => Sight, 1 => Smell });
choice!(State {
    0 => Patrol, 1 => Rest, 2 => Interact, 3 => Inspect, 4 => Suspicious, 5 => Howl, 6 => Alert, 7 => Search,
    8 => Chase, 9 => Attack, 10 => Escape, 11 => Wait,
});
choice!(Why {
    0 => Start, 1 => Chance, 2 => Invited, 3 => Timer, 4 => PartnerLeft, 5 => Saw, 6 => Smelled, 7 => Noise,
    8 => Evidence, 9 => MeterFull, 10 => Glimpse, 11 => LongLook, 12 => BackToSearch, 13 => Howled, 14 => HeardHowl,
    15 => Shot, 16 => NobodySensed, 17 => Stronger, 18 => NotStronger, 19 => InReach, 20 => OutOfReach, 21 => Lost,
    22 => ThiefDown, 23 => GaveUp, 24 => Safe, 25 => Cornered,
});

choice!(Countdown { 0 => InspectionStarts(tick), 1 => InspectionEnds(tick) });
choice!(Outcome { 0 => Won, 1 => Lost, 2 => TimeUp });
choice!(EndReason { 0 => Decided, 1 => TimedOut, 2 => Stopped, 3 => Abandoned });
choice!(Rank { 0 => Thug, 1 => Burglar, 2 => Shadow, 3 => Ghost });
record!(Results { time, loot, spotted, shaken_off, takedowns, rank });

record!(View { tick, status, thieves, npcs, missiles, smoke } check |view, _| is_in_order_of_id(view));
record!(Status { score, done, total, warnings, countdown });
record!(ThiefView { id, motion, facing, gait, health, coins, smoke_bombs, bolts, keys, prompt, progress, ghost });
record!(NpcView {
    id,
    species,
    at,
    facing,
    head,
    state,
    why,
    meter,
    senses,
    hunting,
    winding_up,
    view,
    fov,
    smell,
    confined,
    bound_for,
});
record!(Missile { id, kind, at, heading });
record!(Mind { route, path, dead_end });

fn is_in_order_of_id(view: &View) -> bool {
    view.thieves.is_sorted_by(|a, b| a.id < b.id)
        && view.npcs.is_sorted_by(|a, b| a.id < b.id)
        && view.missiles.is_sorted_by(|a, b| a.id < b.id)
}

impl Encode for Rng {
    fn encode(&self, to: &mut Vec<u8>) {
        self.to_parts().encode(to);
    }
}

impl Decode for Rng {
    fn decode(from: &mut Reader) -> Result<Self> {
        from.read().map(Self::from_parts)
    }
}

impl Encode for Outwitted {
    fn encode(&self, to: &mut Vec<u8>) {
        encode_list(self.newest_first(), to);
    }
}

impl Decode for Outwitted {
    fn decode(from: &mut Reader) -> Result<Self> {
        from.read().map(Self::from_newest_first)
    }
}

/// The parts are the level's, and give the number of cells.
impl Encode for Hull {
    fn encode(&self, to: &mut Vec<u8>) {
        let Self { hp, parts: _ } = self;
        hp.cells().iter().for_each(|left| left.encode(to));
    }
}

impl Load for Hull {
    fn load(&mut self, from: &mut Reader) -> Result {
        for cell in self.hp.area().tiles() {
            let left: Hp = from.read()?;
            require(left <= self.hp[cell])?;
            self.hp[cell] = left;
        }
        Ok(())
    }
}
