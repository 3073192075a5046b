//! Thinks a few times a second: which errand to run, and which steps to take towards it.

mod act;
mod patience;

use skulk_shared::{Angle, Barrier, Event, Gait, Goal, Input, Map, Metres, Posture, Rooms, Tick, Ticks};

use self::patience::Patience;
use crate::errand::{Agenda, Chooser, Errand};
use crate::flow_field::FlowField;
use crate::locomotion::Locomotion;
use crate::planner::{FULL_CAUTION, Move, Planner, Problem};
use crate::sight::Sight;
use crate::survey::Survey;
use crate::threat_map::{Fear, ThreatMap};
use crate::tools::{self, Press};
use crate::tracker::Tracker;

/// How long a plan is kept: with an NPC close by, with NPCs about, and without.
const CLOSE_PLAN: Ticks = Ticks(8);
const WARY_PLAN: Ticks = Ticks(14);
pub(crate) const CALM_PLAN: Ticks = Ticks(30);
const ERRAND_LASTS: Ticks = Ticks::new(1.5);
/// An NPC this near is close by.
const CLOSE: Metres = Metres::whole(10);
/// After this long with no headway it tries a coin, a takedown, another way, smoke, and then another errand.
const COIN_AFTER: Ticks = Ticks::seconds(8);
const TAKEDOWN_AFTER: Ticks = Ticks::seconds(14);
const DETOUR_AFTER: Ticks = Ticks::seconds(22);
const SMOKE_AFTER: Ticks = Ticks::seconds(35);
const GIVE_UP_AFTER: Ticks = Ticks::seconds(45);
/// How long a coin is given to work.
const COIN_WORKS: Ticks = Ticks::seconds(12);

pub(crate) struct Brain {
    is_careful: bool,
    rooms: Rooms,
    tracker: Tracker,
    survey: Survey,
    agenda: Agenda,
    flow_field: FlowField,
    threat_map: ThreatMap,
    planner: Planner,
    patience: Patience,
    locomotion: Locomotion,

    errand: Option<Errand>,
    /// The first step of the plan.
    step: Option<Move>,
    /// A coin or smoke to throw.
    lure: Option<Press>,
    facing: Angle,
    next_errand: Tick,
    next_plan: Tick,
    next_detour: Tick,
    next_coin: Tick,
    next_smoke: Tick,
}

impl Brain {
    pub fn new(map: &Map, is_careful: bool, start: Tick) -> Self {
        let rooms = Rooms::of(map.plan());
        Self {
            is_careful,
            tracker: Tracker::default(),
            survey: Survey::new(map, &rooms),
            agenda: Agenda::default(),
            flow_field: FlowField::new(map),
            threat_map: ThreatMap::default(),
            planner: Planner::new(),
            patience: Patience::new(start),
            locomotion: Locomotion::default(),
            rooms,
            errand: None,
            step: None,
            lure: None,
            facing: Angle::EAST,
            next_errand: start,
            next_plan: start,
            next_detour: start,
            next_coin: start,
            next_smoke: start,
        }
    }

    pub fn input(&mut self, sight: Sight, events: &[Event]) -> Input {
        if self.tracker.update(sight, events) && self.is_careful {
            self.next_plan = sight.now;
        }
        for event in events {
            self.survey.hear(&self.rooms, event);
            if matches!(event, Event::ScoreChanged { .. } | Event::Revived { .. } | Event::Retried { .. }) {
                self.patience = Patience::new(sight.now);
            }
            if self.agenda.hear(sight, event) {
                // What is known may lag a view behind the event.
                self.next_errand = self.next_errand.min(sight.now + Ticks(2));
                self.next_plan = self.next_plan.min(self.next_errand);
            }
        }
        if sight.me.motion.posture == Posture::Down {
            return self.still();
        }
        if sight.now >= self.next_plan {
            self.think(sight);
        }
        let input = self.act(sight);
        self.facing = input.aim;
        input
    }

    fn think(&mut self, sight: Sight) {
        self.tracker.forget(sight);
        let discovered = self.survey.look(sight);
        let is_off_course = !self.flow_field.covers(sight.at.tile()) || self.agenda.has_seen_enough(&self.survey);
        let errand = match self.errand {
            Some(errand) if sight.now < self.next_errand && !is_off_course => errand,
            _ => self.choose_errand(sight),
        };
        self.patience.note(sight, errand, self.flow_field.steps(sight.at.tile()), discovered);

        let (fear, pace) =
            if self.is_careful { (errand.fear(sight.goal), Gait::Walk) } else { (Fear::Nothing, Gait::Run) };
        self.threat_map.make(sight, &self.tracker, &self.rooms, fear);
        let close_by = || self.tracker.tracks.values().filter(|track| track.npc.at.within(CLOSE, sight.at));
        let lasts = match (self.threat_map.is_calm(), close_by().next()) {
            (true, _) => CALM_PLAN,
            (false, None) => WARY_PLAN,
            (false, Some(_)) => CLOSE_PLAN,
        };
        // NPCs give up a search by themselves, so the bot loses no patience while one goes on.
        let is_tense = self.threat_map.is_urgent() || close_by().any(|track| !track.npc.state.is_calm());
        let caution = if is_tense { FULL_CAUTION } else { self.patience.caution(sight) };
        let Self { rooms, flow_field, threat_map, .. } = self;
        let plan = self.planner.plan(&Problem { sight, rooms, flow_field, threat_map, pace, caution });
        self.set_out(sight, &plan);
        self.next_plan = sight.now + lasts;

        let stalled = self.patience.stalled(sight.now);
        if fear == Fear::Notice && stalled > COIN_AFTER && sight.now >= self.next_coin {
            let way = self.flow_field.way_from(sight.at.tile());
            // The bot keeps its last bomb for when it is spotted.
            let screen =
                (sight.me.smoke_bombs > 1 || stalled > SMOKE_AFTER).then(|| tools::screen(sight, &self.tracker, &way));
            self.lure = screen.flatten().or_else(|| tools::distraction(sight, &self.tracker, &way));
            self.next_coin = sight.now + if self.lure.is_some() { COIN_WORKS } else { Ticks::SECOND };
        }
    }

    fn choose_errand(&mut self, sight: Sight) -> Errand {
        let stalled = self.patience.stalled(sight.now);
        if let Some(errand) = self.errand.filter(|_| stalled > GIVE_UP_AFTER) {
            self.agenda.shun(errand.place, sight.now);
        }
        if self.is_careful && sight.goal != Goal::Siege {
            let way = self.flow_field.way_from(sight.at.tile());
            if stalled > TAKEDOWN_AFTER && self.may_leave_a_body(sight) {
                self.agenda.mark(self.tracker.blocker(sight, &way), sight.now);
            }
            if stalled > DETOUR_AFTER && sight.now >= self.next_detour {
                self.flow_field.avoid(&way, sight.now);
                self.patience.reroute();
                self.next_detour = sight.now + DETOUR_AFTER;
            }
            self.flow_field.mark_dangers(sight, &self.tracker);
        }
        let Self { agenda, survey, flow_field, tracker, rooms, .. } = self;
        let mut errand = Chooser { sight, agenda, survey, flow_field, tracker, rooms }.choose();
        if !self.flow_field.point_at(sight, errand.place.tile()) {
            self.agenda.shun(errand.place, sight.now);
            errand = Errand::go(sight.at);
            self.flow_field.point_at(sight, sight.at.tile());
        }
        let is_after_someone = matches!(sight.goal, Goal::Evade | Goal::Siege);
        self.next_errand = sight.now + if is_after_someone { CALM_PLAN } else { ERRAND_LASTS };
        *self.errand.insert(errand)
    }

    /// A takedown costs the whole team the best rank, so a bot with teammates tries all else first.
    fn may_leave_a_body(&self, sight: Sight) -> bool {
        sight.mates().next().is_none() || self.patience.stalled(sight.now) > SMOKE_AFTER
    }

    /// Hands locomotion the plan's first stretch. Only a safe one is smoothed far, since that strays from its tiles.
    fn set_out(&mut self, sight: Sight, plan: &[Move]) {
        self.step = plan.first().copied();
        let gait = self.step.and_then(|step| step.gait);
        let length = if plan.iter().take(6).any(|step| step.risky) { 2 } else { plan.len() };
        let goes_on = |step: &&Move| gait.is_some() && step.gait == gait && !sight.map.blocks(Barrier::Way, step.tile);
        let stretch = plan.iter().take(length).take_while(goes_on).map(|step| step.tile);
        let tiles: Vec<_> = [sight.at.tile()].into_iter().chain(stretch).collect();
        if tiles.len() == 1 && sight.at.within(Metres::new(0.2), tiles[0].centre()) {
            self.locomotion.stop();
        } else {
            self.locomotion.follow(sight.map, sight.at, &tiles);
        }
    }
}
