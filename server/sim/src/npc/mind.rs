//! What an NPC remembers, and how it goes from one state to the next.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Fraction, NpcId, Point, State, ThiefId, Tick, Tile, Traits, Tuning, Why};

use super::senses::{Senses, Sighting};
use super::situation::Situation;
use super::spatial_index::SpatialIndex;
use super::travel::locomotion::Locomotion;
use super::{Npc, Pose, table};
use crate::events::Events;
use crate::map_state::MapState;
use crate::roster::Roster;
use crate::save::record;
use crate::thief::team::Team;

#[derive(Component, Default)]
pub struct Mind {
    pub state: State,
    pub why: Why,
    /// When it entered this state.
    pub since: Tick,
    /// When this state's time is up, once that is known.
    pub deadline: Option<Tick>,
    /// Alert, chasing, attacking, or in a search that follows those.
    pub hunting: bool,
    pub meter: Fraction,
    /// A reason to search when its suspicion settles. With none, it had only a glimpse.
    pub lead: Option<Why>,
    /// The place that it has in mind: of a thief, a noise or evidence.
    pub last_known: Point,
    /// When a noise, evidence, a howl or a hit last gave it a place.
    pub last_tip: Option<Tick>,
    /// The last thief that it sensed, and when.
    pub quarry: Option<(ThiefId, Tick)>,
    /// The thief that it senses now.
    pub watches: Option<ThiefId>,
    /// A thief that it has chased, and not caught.
    chased: Option<ThiefId>,
    /// A locker that it knows a thief went into.
    pub locker: Option<Tile>,
    pub winding_up: bool,
    /// The idle state that it has just rolled, which the table reads in the next tick.
    pub whim: Option<State>,
    pub talking_to: Option<NpcId>,
}

record!(Mind {
    state,
    why,
    since,
    deadline,
    hunting,
    meter,
    lead,
    last_known,
    last_tip,
    quarry,
    watches,
    chased,
    locker,
    winding_up,
    whim,
    talking_to,
});

impl Mind {
    pub fn time_is_up(&self, now: Tick) -> bool {
        self.deadline.is_some_and(|deadline| now >= deadline)
    }

    pub fn is_alarmed(&self) -> bool {
        self.hunting || matches!(self.state, State::Howl | State::Escape)
    }

    /// Moves to a state, and says so.
    pub fn change(&mut self, npc: NpcId, to: State, why: Why, events: &mut Events) {
        events.publish(Event::StateChanged { npc, from: self.state, to, why });
        self.state = to;
        self.why = why;
        self.since = events.now();
        self.deadline = None;
    }

    /// Updates its memory and its meter from its senses. Where several senses give a place, the surest one counts.
    fn take_in(&mut self, senses: &Senses, traits: &Traits, tuning: &Tuning, now: Tick) {
        let is_unsure = self.state.is_unsure();
        if is_unsure {
            for (place, lead) in [(senses.evidence, Why::Evidence), (senses.noise, Why::Noise)] {
                if let Some(place) = place {
                    self.last_known = place;
                    self.lead = Some(lead);
                    self.note_tip(now);
                }
            }
        }
        let told = senses.shot_from.or(senses.howl.filter(|_| is_unsure || self.state == State::Alert));
        if told.is_some() {
            self.note_tip(now);
        }
        let sensed = senses.thief.map(|sighting| sighting.at);
        self.last_known =
            sensed.or(self.locker.or(senses.locker).map(Tile::centre)).or(told).unwrap_or(self.last_known);
        self.locker = senses.locker.or(self.locker.filter(|_| sensed.is_none()));
        self.quarry = senses.thief.map(|sighting| (sighting.thief, now)).or(self.quarry);
        self.watches = senses.thief.map(|sighting| sighting.thief);

        self.meter = match senses.thief {
            _ if self.is_alarmed() => Fraction::ONE,
            // The meter fills up to two and a half times as fast when the thief is close.
            Some(Sighting { closeness, .. }) => {
                let base = Fraction::per_tick(traits.confirm);
                self.meter + base + base * closeness + Fraction((base * closeness).0 / 2)
            }
            None if self.state == State::Suspicious && self.meter == Fraction::ONE => Fraction::ONE,
            None => self.meter - Fraction::per_tick(tuning.drain_time),
        };
        if self.meter > tuning.long_look || self.locker.is_some() {
            self.lead.get_or_insert(Why::LongLook);
        }
    }

    /// A search starts afresh from each tip, and so does not end in the same tick.
    fn note_tip(&mut self, now: Tick) {
        self.last_tip = Some(now);
        if self.state == State::Search {
            self.deadline = None;
        }
    }

    fn enter(
        &mut self,
        row: &table::Row,
        npc: NpcId,
        senses: &Senses,
        team: &Team,
        map_state: &MapState,
        events: &mut Events,
    ) {
        let tuning = map_state.tuning();
        self.change(npc, row.to, row.why, events);
        self.hunting =
            matches!(row.to, State::Alert | State::Chase | State::Attack) || self.hunting && row.to == State::Search;
        self.winding_up = row.to == State::Attack;
        self.talking_to = if row.why == Why::Invited { senses.invited_by } else { self.talking_to };
        self.deadline = match row.to {
            State::Suspicious => Some(tuning.look_time),
            State::Howl => Some(tuning.howl_time),
            State::Alert => Some(tuning.alert_time),
            State::Attack => Some(tuning.wind_up),
            State::Wait => Some(tuning.wait_time),
            _ => None,
        }
        .map(|span| events.now() + span);

        match row.to {
            State::Search => {
                self.lead = Some(Why::BackToSearch);
                self.chased.take_if(|_| row.why == Why::ThiefDown);
            }
            State::Patrol => {
                self.lead = None;
                self.meter = Fraction::ZERO;
                self.locker = None;
                if let Some(thief) =
                    self.chased.take().filter(|thief| row.why == Why::GaveUp && team.is_standing(*thief))
                {
                    events.publish(Event::LostGoal { npc, thief });
                }
            }
            _ => {}
        }
    }
}

pub fn think(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<(&Npc, &Pose, &mut Mind, &mut Senses, &mut Locomotion)>,
    map_state: Res<MapState>,
    spatial_index: Res<SpatialIndex>,
    team: Res<Team>,
    mut events: ResMut<Events>,
) {
    let now = events.now();
    // Every way out of a patrol starts with news or a whim.
    let has_cause = |(npc, _, mind, senses, _): (&Npc, &Pose, &Mind, &Senses, &Locomotion)| {
        (mind.state != State::Patrol || mind.whim.is_some() || !senses.is_quiet()).then_some(npc.id)
    };
    roster.each_of(&mut npcs, has_cause, |(npc, pose, mind, senses, mut locomotion)| {
        let mind = mind.into_inner();
        let senses = senses.into_inner();
        mind.take_in(senses, &npc.traits, map_state.tuning(), now);
        let situation = Situation {
            npc,
            pose,
            mind,
            senses,
            locomotion: &locomotion,
            map_state: &map_state,
            spatial_index: &spatial_index,
            team: &team,
            now,
        };
        if let Some(row) = table::next(mind.state, &situation) {
            mind.enter(row, npc.id, senses, &team, &map_state, &mut events);
            locomotion.stop();
        }
        if mind.state == State::Chase {
            mind.chased = mind.quarry.map(|(thief, _)| thief);
        }
        mind.whim = None;
        mind.talking_to.take_if(|_| mind.state != State::Interact);
        senses.forget_news();
    });
}
