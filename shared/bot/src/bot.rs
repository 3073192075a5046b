//! A bot: it thinks a few times a second, and in between carries out what it decided.

use serde::{Deserialize, Serialize};
use skulk_shared::{Angle, Barrier, Buttons, Deed, Dice, Event, Gait, Goal, Input, Known, Map, Metres, Posture, Rooms};
use skulk_shared::{Seed, Species, State, ThiefId, Tick, Ticks, Tile, View};
use strum::{Display, EnumIter, EnumString, IntoStaticStr, VariantNames};

use crate::compass::Compass;
use crate::errand::{Agenda, Chooser, Errand};
use crate::forecast::{Fear, Forecast};
use crate::legs::{HEADING_BITS, Legs};
use crate::lookout::Lookout;
use crate::planner::{Move, Planner, Problem};
use crate::sight::Sight;
use crate::survey::Survey;
use crate::tools::{self, Act};

/// How long a plan is kept: with NPCs about, and without.
const WARY_PLAN: Ticks = Ticks(14);
const CALM_PLAN: Ticks = Ticks(30);
const ERRAND_LASTS: Ticks = Ticks::new(1.5);
/// After this long with no headway it tries a coin, and then another errand.
const COIN_AFTER: Ticks = Ticks::seconds(8);
const GIVE_UP_AFTER: Ticks = Ticks::seconds(30);
/// How long a throw is given to work.
const THROW_WORKS: Ticks = Ticks::seconds(12);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)] //
#[derive(Display, EnumIter, EnumString, IntoStaticStr, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Style {
    /// Sneaks, waits and distracts.
    #[default]
    Careful,
    /// Sprints and shoots.
    Reckless,
    /// Stands still.
    Idle,
}

/// Plays one thief for one match.
pub struct Bot {
    style: Style,
    thief: ThiefId,
    seed: Seed,
    /// Made when the floor plan is first shown.
    brain: Option<Box<Brain>>,
}

impl Bot {
    pub fn new(style: Style, thief: ThiefId, seed: Seed) -> Self {
        Self { style, thief, seed, brain: None }
    }

    /// Call it once for each tick, with the team's latest view and the events since the last call.
    pub fn input(&mut self, known: &Known, view: &View, events: &[Event]) -> Input {
        let Some(me) = view.thief(self.thief).filter(|_| self.style != Style::Idle) else { return Input::default() };
        let brain = self.brain.get_or_insert_with(|| {
            // Bots that start together would otherwise all think on the same ticks.
            let start = view.tick + Ticks(Dice::new(self.seed, "bot", self.thief.0.into()).below(CALM_PLAN.0));
            Box::new(Brain::new(&known.map, self.style == Style::Careful, start))
        });
        brain.input(Sight::new(known, view, me), events)
    }
}

struct Brain {
    is_careful: bool,
    rooms: Rooms,
    lookout: Lookout,
    survey: Survey,
    agenda: Agenda,
    compass: Compass,
    forecast: Forecast,
    planner: Planner,
    legs: Legs,

    errand: Option<Errand>,
    /// The first step of the plan.
    step: Option<Move>,
    next_errand: Tick,
    next_plan: Tick,
    /// The nearest that it has been to the errand's place, and when it last got anywhere.
    nearest: Metres,
    headway: Tick,
    throw: Option<Act>,
    next_throw: Tick,
    facing: Angle,
}

impl Brain {
    fn new(map: &Map, is_careful: bool, start: Tick) -> Self {
        let rooms = Rooms::of(map.plan());
        Self {
            is_careful,
            lookout: Lookout::default(),
            survey: Survey::new(map, &rooms),
            agenda: Agenda::default(),
            compass: Compass::new(map),
            forecast: Forecast::default(),
            planner: Planner::new(),
            legs: Legs::default(),
            rooms,
            errand: None,
            step: None,
            next_errand: start,
            next_plan: start,
            nearest: Metres::ZERO,
            headway: start,
            throw: None,
            next_throw: start,
            facing: Angle::EAST,
        }
    }

    fn input(&mut self, sight: Sight, events: &[Event]) -> Input {
        if self.lookout.update(sight, events) && self.is_careful {
            self.next_plan = sight.now;
        }
        for event in events {
            if self.agenda.hear(sight, event) {
                // What is known may lag a view behind the event.
                self.next_errand = self.next_errand.min(sight.now + Ticks(2));
                self.next_plan = self.next_plan.min(self.next_errand);
            }
        }
        if sight.me.motion.posture == Posture::Down {
            self.headway = sight.now;
            return self.still();
        }
        if sight.now >= self.next_plan {
            self.think(sight);
        }
        let input = self.take_down(sight).or_else(|| self.do_deed(sight)).unwrap_or_else(|| self.travel(sight));
        let tool = (input.buttons == Buttons::NONE).then(|| self.tool(sight)).flatten();
        let input = tool.map_or(input, |act| act.add_to(input, sight.at));
        self.facing = input.aim;
        input
    }

    fn think(&mut self, sight: Sight) {
        self.lookout.forget(sight);
        if self.survey.look(sight) > 3 {
            self.headway = sight.now;
        }
        let is_off_course = !self.compass.covers(sight.at.tile()) || self.agenda.has_seen_enough(&self.survey);
        if sight.now >= self.next_errand || is_off_course {
            self.choose_errand(sight);
        }
        let Some(errand) = self.errand else { return };
        let to_go = self.compass.cost(sight.at.tile());
        if to_go < self.nearest || to_go == Metres::ZERO && errand.deed.is_none() {
            (self.nearest, self.headway) = (to_go, sight.now);
        }

        let stalled = sight.now - self.headway;
        let fear = if self.is_careful { errand.fear(sight.goal) } else { Fear::Nothing };
        self.forecast.make(sight, &self.lookout, &self.rooms, fear);
        let caution = if self.forecast.is_urgent() { 64 } else { (64 * 600 / (600 + stalled.0 as i32)).max(4) };
        let pace = if self.is_careful { Gait::Walk } else { Gait::Run };
        let Self { rooms, compass, forecast, .. } = self;
        let plan = self.planner.plan(&Problem { sight, rooms, compass, forecast, pace, caution });
        self.set_out(sight, &plan);

        if stalled > COIN_AFTER && fear == Fear::Notice && sight.now >= self.next_throw {
            self.throw = tools::distraction(sight, &self.lookout, &self.compass.way_from(sight.at.tile()));
            self.next_throw = sight.now + if self.throw.is_some() { THROW_WORKS } else { Ticks::SECOND };
        }
        self.next_plan = sight.now + if self.forecast.is_calm() { CALM_PLAN } else { WARY_PLAN };
    }

    fn choose_errand(&mut self, sight: Sight) {
        if let Some(errand) = self.errand.filter(|_| sight.now - self.headway > GIVE_UP_AFTER) {
            self.agenda.shun(errand.place, sight.now);
        }
        if self.is_careful && sight.goal != Goal::Siege {
            self.compass.mark_watched(sight, &self.lookout);
        }
        let Self { agenda, survey, compass, lookout, rooms, .. } = self;
        let mut errand = Chooser { sight, agenda, survey, compass, lookout, rooms }.choose();
        if !self.compass.point_at(sight, errand.place.tile()) {
            self.agenda.shun(errand.place, sight.now);
            errand = Errand::go(sight.at);
            self.compass.point_at(sight, sight.at.tile());
        }
        if self.errand.replace(errand).is_none_or(|before| before.place != errand.place) {
            (self.nearest, self.headway) = (self.compass.cost(sight.at.tile()), sight.now);
        }
        let is_after_someone = matches!(sight.goal, Goal::Evade | Goal::Siege);
        self.next_errand = sight.now + if is_after_someone { CALM_PLAN } else { ERRAND_LASTS };
    }

    /// Hands the legs the plan's first stretch. Only a safe one is smoothed far, since that strays from its tiles.
    fn set_out(&mut self, sight: Sight, plan: &[Move]) {
        self.step = plan.first().copied();
        let Some(first) = self.step else { return self.legs.stop() };
        let length = if plan.iter().take(6).any(|step| step.risky) { 2 } else { plan.len() };
        let stretch = plan.iter().take(length).take_while(|step| {
            step.gait == first.gait && step.gait.is_some() && !sight.map.blocks(Barrier::Way, step.tile)
        });
        let tiles: Vec<Tile> = [sight.at.tile()].into_iter().chain(stretch.map(|step| step.tile)).collect();
        if tiles.len() == 1 && sight.at.within(Metres::new(0.2), tiles[0].centre()) {
            self.legs.stop();
        } else {
            self.legs.follow(sight.map, sight.at, &tiles);
        }
    }

    fn travel(&mut self, sight: Sight) -> Input {
        let Some(step) = self.step else { return self.still() };
        if sight.me.motion.posture == Posture::Hidden {
            let buttons = if step.hides { Buttons::NONE } else { self.legs.press(sight.at.tile(), sight.now) };
            return Input { buttons, ..self.still() };
        }
        if step.hides && sight.me.prompt.is_some_and(|prompt| prompt.deed == Deed::Hide) && !self.forecast.is_calm() {
            return Input { buttons: self.legs.press(step.tile, sight.now), ..self.still() };
        }
        self.legs.step(sight.map, sight.me, step.gait.unwrap_or(Gait::Sneak), sight.now).unwrap_or_else(|| {
            if sight.map.blocks(Barrier::Way, step.tile) {
                return self.still();
            }
            if step.gait.is_some() {
                self.next_plan = self.next_plan.min(sight.now + Ticks::ONE);
            }
            self.still()
        })
    }

    /// The errand's deed, once it is within reach.
    fn do_deed(&mut self, sight: Sight) -> Option<Input> {
        let (Errand { place, deed, .. }, at) = (self.errand?, sight.at);
        let reach = if deed? == Deed::Drop { Metres::new(0.3) } else { sight.tuning.use_reach - Metres::new(0.1) };
        let is_slow = matches!(deed?, Deed::Revive | Deed::Sweep);
        if !at.within(reach, place)
            || !sight.map.clear(Barrier::Body, at, place)
            || is_slow && self.forecast.is_urgent()
        {
            return None;
        }
        let aim = at.angle_to(place).rounded(HEADING_BITS);
        let is_offered = sight.me.prompt.is_some_and(|prompt| Some(prompt.deed) == deed);
        match sight.me.motion.posture {
            _ if is_offered && sight.me.progress.is_some() => Some(Input { aim, ..Input::default() }),
            _ if is_offered => {
                Some(Input { aim, buttons: self.legs.press(place.tile(), sight.now), ..Input::default() })
            }
            Posture::Hidden => None,
            _ => Some(Input { aim, ..self.travel(sight) }),
        }
    }

    /// A body is evidence, so it is only for an NPC who is about to raise the alarm, or who has barred the way for long.
    fn take_down(&mut self, sight: Sight) -> Option<Input> {
        let prompt = sight.me.prompt.filter(|prompt| prompt.deed == Deed::Takedown)?;
        let npc = sight.view.npcs.iter().min_by_key(|npc| npc.at.distance_squared(prompt.at))?;
        let is_in_the_way = sight.now - self.headway > COIN_AFTER && !sight.lying().any(|item| item.kind.is_evidence());
        let is_due = !self.is_careful || is_in_the_way || matches!(npc.state, State::Suspicious | State::Howl);
        is_due.then(|| Input { buttons: self.legs.press(prompt.at.tile(), sight.now), ..self.still() })
    }

    fn tool(&mut self, sight: Sight) -> Option<Act> {
        if sight.me.motion.posture != Posture::Free {
            return None;
        }
        let breach = self.step.filter(|step| sight.map.blocks(Barrier::Way, step.tile));
        let breach = breach.map(|step| Act { button: Buttons::SHOOT, at: step.tile.centre() });
        let is_near =
            |npc: &skulk_shared::NpcView| npc.species == Species::Construct || npc.at.within(npc.view, sight.at);
        let act = match (self.is_careful, sight.goal) {
            (true, Goal::Siege) => tools::shot(sight, &self.lookout, |track| {
                track.npc.species == Species::Construct || !track.npc.state.is_calm() && is_near(&track.npc)
            }),
            (true, _) => tools::last_resort(sight, &self.lookout),
            (false, _) => tools::shot(sight, &self.lookout, |track| is_near(&track.npc)),
        };
        // A throw is one press, however long the view takes to show it.
        if act.is_some_and(|act| act.button == Buttons::SMOKE) {
            return act.filter(|_| self.legs.press(Tile::default(), sight.now) == Buttons::USE);
        }
        act.or(self.throw.take()).or(breach)
    }

    fn still(&self) -> Input {
        Input { aim: self.facing, ..Input::default() }
    }
}
