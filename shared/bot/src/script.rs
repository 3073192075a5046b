//! Plays one thief's `[[do]]` steps.

use std::collections::VecDeque;

use skulk_shared::paths::Pathfinder;
use skulk_shared::{Act, Angle, Buttons, Gait, Input, Known, Map, Metres, Point, Posture, Step, ThiefId, ThiefView};
use skulk_shared::{Tick, Ticks, View};

use crate::legs::Legs;

/// A walk that gets nowhere for this long is over: its target is in or behind a wall.
const BLOCKED: Ticks = Ticks::SECOND;
const HEADWAY: Metres = Metres::new(0.05);

pub struct Script {
    thief: ThiefId,
    steps: VecDeque<Step>,
    stage: Stage,
    legs: Legs,
    finder: Pathfinder,
    facing: Angle,
    reloaded: Tick,
}

/// How far the first step has got.
#[derive(Clone, Copy)]
enum Stage {
    Waiting,
    /// The thief last made headway then and there.
    Going(Tick, Point),
    /// The use key was pressed then.
    Using(Tick),
}

impl Script {
    /// Keeps those of the steps that are this thief's.
    pub fn new(thief: ThiefId, steps: &[Step]) -> Self {
        Self {
            thief,
            steps: steps.iter().filter(|step| step.thief == thief).copied().collect(),
            stage: Stage::Waiting,
            legs: Legs::default(),
            finder: Pathfinder::default(),
            facing: Angle::EAST,
            reloaded: Tick::START,
        }
    }

    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// The input for the tick after the view's. It needs a fresh view on every tick, as a lifted fog can give.
    pub fn input(&mut self, known: &Known, view: &View) -> Input {
        let now = view.tick + Ticks::ONE;
        let me = view.thief(self.thief).filter(|me| me.motion.posture != Posture::Down);
        let input = me.and_then(|me| self.advance(&known.map, me, now));
        let input = input.unwrap_or(Input { aim: self.facing, ..Input::default() });
        self.facing = input.aim;
        input
    }

    fn advance(&mut self, map: &Map, me: &ThiefView, now: Tick) -> Option<Input> {
        let at = me.motion.at;
        loop {
            let step = *self.steps.front().filter(|step| step.not_before <= now)?;
            let target = step.target.centre();
            let aim = if at.within(HEADWAY * 2, target) { self.facing } else { at.angle_to(target) };
            let press = |buttons| Input { aim, buttons, range: at.distance(target), ..Input::default() };
            let (input, done) = match (step.act, self.stage) {
                (Act::Sneak, _) => self.go(map, me, step, Gait::Sneak, now),
                (Act::Walk, _) => self.go(map, me, step, Gait::Walk, now),
                (Act::Run, _) => self.go(map, me, step, Gait::Run, now),
                (Act::Coin, _) => (Some(press(Buttons::COIN)), true),
                (Act::Smoke, _) => (Some(press(Buttons::SMOKE)), true),
                (Act::Ping, _) => (Some(press(Buttons::PING)), true),
                (Act::Shoot, _) if now < self.reloaded => (Some(press(Buttons::NONE)), false),
                (Act::Shoot, _) => {
                    self.reloaded = now + map.tuning().bolt_interval;
                    (Some(press(Buttons::SHOOT)), true)
                }
                (Act::Use, Stage::Using(since)) if since < now && me.progress.is_none() => (None, true),
                (Act::Use, Stage::Using(_)) => (Some(press(Buttons::NONE)), false),
                (Act::Use, _) => {
                    self.stage = Stage::Using(now);
                    (Some(press(Buttons::USE)), false)
                }
            };
            if done {
                self.steps.pop_front();
                self.stage = Stage::Waiting;
            }
            if input.is_some() {
                return input;
            }
        }
    }

    /// Gives the input, and whether the step is over.
    fn go(&mut self, map: &Map, me: &ThiefView, step: Step, gait: Gait, now: Tick) -> (Option<Input>, bool) {
        let at = me.motion.at;
        if me.motion.posture == Posture::Hidden {
            return (Some(Input { aim: self.facing, buttons: Buttons::USE, ..Input::default() }), false);
        }
        match self.stage {
            Stage::Going(since, from) if from.within(HEADWAY, at) && me.progress.is_none() => {
                if now - since > BLOCKED {
                    return (None, true);
                }
            }
            Stage::Going(..) => self.stage = Stage::Going(now, at),
            _ => {
                self.legs.head_for(map, &mut self.finder, at, step.target);
                self.stage = Stage::Going(now, at);
            }
        }
        let input = self.legs.step(map, me, gait, now);
        (input, input.is_none())
    }
}
