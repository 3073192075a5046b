//! Plays one thief's `[[do]]` steps, and keeps what came of each.

mod outcome;

use skulk_shared::paths::{Passable, Pathfinder};
use skulk_shared::{Act, Angle, Buttons, Event, Gait, Input, Known, Map, Metres, Point, Posture, Step, Terrain};
use skulk_shared::{ThiefId, ThiefView, Tick, Ticks, View};

pub use self::outcome::{Obstacle, StepOutcome};
use crate::locomotion::Locomotion;

/// A walk that gets nowhere for this long has failed.
const BLOCKED: Ticks = Ticks::SECOND;
const HEADWAY: Metres = Metres::new(0.05);

pub struct Script {
    thief: ThiefId,
    steps: Vec<Step>,
    /// One for each step.
    outcomes: Vec<StepOutcome>,
    /// The index of the step that is under way, or that waits for its time.
    current: usize,
    stage: StepState,
    /// The step whose key is pressed in the coming tick, and the thief before that tick.
    pressed: Option<(usize, ThiefView)>,
    locomotion: Locomotion,
    finder: Pathfinder,
    facing: Angle,
    reloaded: Tick,
}

/// How far the current step has got.
#[derive(Clone, Copy)]
enum StepState {
    Waiting,
    Going(Walk),
    /// The use key was pressed then.
    Using(Tick),
}

#[derive(Clone, Copy)]
struct Walk {
    /// When and where the thief last made headway.
    since: Tick,
    from: Point,
    /// With no way, the thief heads straight for the target, since a bolt may be about to open one.
    has_way: bool,
}

impl Script {
    /// Keeps those of the steps that are this thief's.
    pub fn new(thief: ThiefId, steps: &[Step]) -> Self {
        let steps: Vec<_> = steps.iter().filter(|step| step.thief == thief).copied().collect();
        Self {
            thief,
            outcomes: vec![StepOutcome::CutShort; steps.len()],
            steps,
            current: 0,
            stage: StepState::Waiting,
            pressed: None,
            locomotion: Locomotion::default(),
            finder: Pathfinder::default(),
            facing: Angle::EAST,
            reloaded: Tick::START,
        }
    }

    pub fn is_done(&self) -> bool {
        self.current == self.steps.len()
    }

    /// The input for the tick after the view's. It needs a fresh view on every tick, as an omniscient fog gives.
    pub fn input(&mut self, known: &Known, view: &View) -> Input {
        let now = view.tick + Ticks::ONE;
        let me = view.thief(self.thief).filter(|me| me.motion.posture != Posture::Down);
        if me.is_none() && matches!(self.stage, StepState::Going(Walk { has_way: true, .. })) {
            // A thief who gets up again sets out afresh.
            self.stage = StepState::Waiting;
        }
        let input = me.and_then(|me| self.advance(&known.map, me, now));
        let input = input.unwrap_or(Input { aim: self.facing, ..Input::default() });
        self.facing = input.aim;
        input
    }

    /// Call it after each tick, with the whole world's view and events, to judge what the last input did.
    pub fn observe(&mut self, view: &View, events: &[Event]) {
        if let Some(((index, before), after)) = self.pressed.take().zip(view.thief(self.thief)) {
            self.outcomes[index] = outcome::of_press(self.steps[index].act, &before, after, events);
        }
    }

    /// What came of each of this thief's steps, at the end of the match.
    ///
    /// A walk that was cut short is still impossible if no more time would have let it arrive.
    pub fn finish(mut self, map: &Map, view: &View) -> Vec<StepOutcome> {
        let Some(me) = view.thief(self.thief).filter(|_| !self.is_done()) else { return self.outcomes };
        // A step that has not begun might have had its way shot open first.
        let after_breaches = Passable::new(&map.plan().terrain.map(|terrain| *terrain != Terrain::Wall));
        for (index, step) in self.steps.iter().enumerate().skip(self.current) {
            let has_begun = index == self.current && matches!(self.stage, StepState::Going(_));
            let passable = if has_begun { map.passable() } else { &after_breaches };
            let is_walk = matches!(step.act, Act::Sneak | Act::Walk | Act::Run);
            if is_walk && self.finder.find(passable, me.motion.at.tile(), step.target).is_none() {
                self.outcomes[index] = StepOutcome::Impossible(Obstacle::NoWay);
            }
        }
        self.outcomes
    }

    fn advance(&mut self, map: &Map, me: &ThiefView, now: Tick) -> Option<Input> {
        loop {
            let step = *self.steps.get(self.current).filter(|step| step.not_before <= now)?;
            let input = match step.act {
                Act::Sneak => self.go(map, me, step, Gait::Sneak, now),
                Act::Walk => self.go(map, me, step, Gait::Walk, now),
                Act::Run => self.go(map, me, step, Gait::Run, now),
                Act::Coin => Some(self.tap(me, step, Buttons::COIN)),
                Act::Smoke => Some(self.tap(me, step, Buttons::SMOKE)),
                Act::Ping => Some(self.tap(me, step, Buttons::PING)),
                Act::Shoot if now < self.reloaded => Some(self.aim(me, step)),
                Act::Shoot => {
                    self.reloaded = now + map.tuning().bolt_interval;
                    Some(self.tap(me, step, Buttons::SHOOT))
                }
                Act::Use => self.work(me, step, now),
            };
            if input.is_some() {
                return input;
            }
        }
    }

    fn next_step(&mut self) {
        self.current += 1;
        self.stage = StepState::Waiting;
    }

    fn aim(&self, me: &ThiefView, step: Step) -> Input {
        let at = me.motion.at;
        let target = step.target.centre();
        let aim = if at.within(HEADWAY * 2, target) { self.facing } else { at.angle_to(target) };
        Input { aim, range: at.distance(target), ..Input::default() }
    }

    fn press(&mut self, me: &ThiefView, step: Step, buttons: Buttons) -> Input {
        self.pressed = Some((self.current, *me));
        Input { buttons, ..self.aim(me, step) }
    }

    /// A press that is the whole of its step.
    fn tap(&mut self, me: &ThiefView, step: Step, buttons: Buttons) -> Input {
        let input = self.press(me, step, buttons);
        self.next_step();
        input
    }

    /// Presses the use key, and waits out the deed. Gives none when the step is over.
    fn work(&mut self, me: &ThiefView, step: Step, now: Tick) -> Option<Input> {
        match self.stage {
            StepState::Using(since) if since < now && me.progress.is_none() => {
                self.next_step();
                None
            }
            StepState::Using(_) => Some(self.aim(me, step)),
            _ => {
                self.stage = StepState::Using(now);
                Some(self.press(me, step, Buttons::USE))
            }
        }
    }

    /// Gives none when the step is over.
    fn go(&mut self, map: &Map, me: &ThiefView, step: Step, gait: Gait, now: Tick) -> Option<Input> {
        let at = me.motion.at;
        if me.motion.posture == Posture::Hidden {
            return Some(Input { aim: self.facing, buttons: Buttons::USE, ..Input::default() });
        }
        match self.stage {
            StepState::Going(walk) if !walk.from.within(HEADWAY, at) || me.progress.is_some() => {
                self.stage = StepState::Going(Walk { since: now, from: at, ..walk });
            }
            StepState::Going(walk) if now - walk.since <= BLOCKED => {}
            StepState::Going(Walk { has_way: true, .. }) => {
                return self.end_walk(StepOutcome::Impossible(Obstacle::Stuck));
            }
            stage => {
                let has_way = self.locomotion.head_for(map, &mut self.finder, at, step.target);
                if !has_way && matches!(stage, StepState::Going(_)) {
                    return self.end_walk(StepOutcome::Impossible(Obstacle::NoWay));
                }
                self.stage = StepState::Going(Walk { since: now, from: at, has_way });
            }
        }
        self.locomotion.step(map, me, gait, now).or_else(|| self.end_walk(StepOutcome::Done))
    }

    fn end_walk(&mut self, outcome: StepOutcome) -> Option<Input> {
        self.outcomes[self.current] = outcome;
        self.next_step();
        None
    }
}
