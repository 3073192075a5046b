//! What a bot remembers between errands.

use skulk_shared::{Event, Interaction, Metres, NpcId, Outwitted, Point, Tick, Ticks, Tile};

use crate::sight::Sight;
use crate::survey::Survey;
use crate::tracker::Track;

/// How long a ping is followed.
const PING_LASTS: Ticks = Ticks::seconds(40);
/// A place that it gave up on is left alone, with all near it, for this long.
const SHUNNED_FOR: Ticks = Ticks::seconds(45);
const SHUNNED_WITHIN: Metres = Metres::whole(5);
const STALK_LASTS: Ticks = Ticks::seconds(15);

#[derive(Default)]
pub(crate) struct Agenda {
    pub(super) ping: Option<(Point, Tick)>,
    /// The tile, not yet seen, that it is going to look at.
    pub(super) exploring: Option<Tile>,
    pub(super) shunned: Vec<(Point, Tick)>,
    pub(super) outwitted: Outwitted,
    /// A guard who bars the way, and until when the bot will try to get behind it.
    pub(super) victim: Option<(NpcId, Tick)>,
    pub(super) nooks: Option<Vec<Tile>>,
}

impl Agenda {
    /// Gives whether the errand should be thought over.
    pub fn hear(&mut self, sight: Sight, event: &Event) -> bool {
        match *event {
            Event::Pinged { thief, at } if thief != sight.me.id => self.ping = Some((at, sight.now + PING_LASTS)),
            Event::LostGoal { npc, .. } => _ = self.outwitted.shake_off(npc, sight.tuning),
            Event::Used { deed: Interaction::Open | Interaction::Shut, .. } => return false,
            Event::Used { .. } | Event::Caught { .. } | Event::Retried { .. } | Event::ConstructDefeated { .. } => {}
            _ => return false,
        }
        true
    }

    pub fn shun(&mut self, place: Point, now: Tick) {
        self.shunned.push((place, now + SHUNNED_FOR));
        self.exploring = None;
        self.ping.take_if(|(ping, _)| ping.within(SHUNNED_WITHIN, place));
    }

    /// Picks a guard to take down, if it has a back to get behind.
    pub fn mark(&mut self, blocker: Option<&Track>, now: Tick) {
        let blocker = blocker.filter(|track| track.npc.fov < 180 && track.npc.smell == Metres::ZERO);
        self.victim = blocker.map(|track| (track.npc.id, now + STALK_LASTS));
    }

    pub fn victim(&self) -> Option<NpcId> {
        self.victim.map(|(victim, _)| victim)
    }

    pub(super) fn allows(&self, place: Point) -> bool {
        !self.shunned.iter().any(|(shunned, _)| shunned.within(SHUNNED_WITHIN, place))
    }

    /// The tile that it set out to see has been seen.
    pub fn has_seen_enough(&self, survey: &Survey) -> bool {
        self.exploring.is_some_and(|tile| !survey.is_unseen(tile))
    }
}
