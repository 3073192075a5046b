//! Finds, before a match is played, the parts of a scenario that could test nothing.

use std::cell::LazyCell;

use serde_json::Value;
use skulk_shared::{Area, Level, Metres, Point, Rooms, Terrain, Tick, Ticks, Tile, limits};

use super::{Expectation, FIRST_TICK, Seconds, Subject};
use crate::{Error, Scenario};

impl Scenario {
    /// Checks that every expectation can fail and every step has its time, in a match on `level` of this `length`.
    ///
    /// `own_length` is how long the scenario lasts when nothing overrides it. A shorter match may cut its steps short.
    pub fn check(&self, level: &Level, length: Ticks, own_length: Ticks) -> Result<(), Error> {
        let last_start = Tick::START + length.max(own_length);
        if let Some(late) = self.steps.iter().find(|it| it.step.not_before > last_start) {
            let time = Seconds(late.step.not_before);
            let end = Seconds(last_start);
            let error = late.error(format_args!("is timed for {time}, and the match ends at {end}"));
            return Err(error.help("give it an earlier `time`, or the match more `seconds`"));
        }
        let rooms = LazyCell::new(|| Rooms::of(&level.plan).all().len());
        for expected in &self.expectations {
            if let Some(error) = expected.missed_by(Tick::START + length) {
                return Err(error.help("give it an earlier time, or the match more `seconds`"));
            }
            // An expectation that something impossible happens fails by itself.
            if expected.count == Some(0)
                && let Some(why) = expected.subject.impossibility(level, || *rooms)
            {
                return Err(expected.untested(why));
            }
        }
        Ok(())
    }
}

impl Expectation {
    /// An error if a match that ends at this tick never gets to the expectation's window.
    pub(super) fn missed_by(&self, end: Tick) -> Option<Error> {
        let is_missed = end < *self.when.start().max(&FIRST_TICK);
        is_missed.then(|| self.untested(format_args!("the match ends at {}", Seconds(end))))
    }
}

impl Subject {
    /// Why this cannot come about on a level, whatever the rules are.
    fn impossibility(&self, level: &Level, rooms: impl Fn() -> usize) -> Option<String> {
        match self {
            Self::Near { place, within, .. } => {
                (!has_floor_near(level, *place, *within)).then(|| "there is only wall that near".to_owned())
            }
            Self::Event { name, fields } => fields.iter().find_map(|(key, value)| {
                let why = match key.as_str() {
                    // A ping can be aimed past the map's edge.
                    "at" | "from" if *name != "pinged" => off_the_map(value, level.plan.terrain.area()),
                    "tile" => off_the_map(value, damageable_area(level, fields.get("npc"))),
                    "room" => (value.as_u64()? >= rooms() as u64).then_some("the level has no such room"),
                    "light" => (!(0.0..=1.0).contains(&value.as_f64()?)).then_some("light is from 0 to 1"),
                    "range" => (value.as_f64()? < 0.0).then_some("a range is never negative"),
                    "sound" => (value == "patrol").then_some("only players hear that sound, and it is no event here"),
                    "why" => (value == "start").then_some("no change of state has that reason"),
                    _ => None,
                };
                why.map(|why| format!("`{key}` is never {value}: {why}"))
            }),
        }
    }
}

fn has_floor_near(level: &Level, place: Point, within: Metres) -> bool {
    let mut near = Area::near(place, within + Metres::ONE).overlap(level.plan.terrain.area()).tiles();
    near.any(|tile| level.plan.at(tile) != Terrain::Wall && tile.nearest(place).within(within, place))
}

/// The tiles that an event may name as damaged: the map's, and unless it has no `npc`, a construct's cells.
fn damageable_area(level: &Level, npc: Option<&Value>) -> Area {
    let map = level.plan.terrain.area();
    let may_be_a_cell = npc != Some(&Value::Null) && level.npcs.iter().any(|npc| npc.body.is_some());
    if may_be_a_cell { map.including(Tile::new(limits::HULL_SIDE - 1, limits::HULL_SIDE - 1)) } else { map }
}

fn off_the_map(place: &Value, map: Area) -> Option<&'static str> {
    let whole = |axis: usize| Some(place.get(axis)?.as_f64()?.floor() as i32);
    (!map.contains(Tile::new(whole(0)?, whole(1)?))).then_some("that is off the map")
}
