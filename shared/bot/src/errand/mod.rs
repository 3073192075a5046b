//! What to do next. The team comes first, and then the level's goal.

mod agenda;
mod fight;
mod steal;
mod team;
mod tidy;

use skulk_shared::{Goal, Interaction, Metres, Point, Rooms, Tile};

pub(crate) use self::agenda::Agenda;
use crate::flow_field::FlowField;
use crate::sight::Sight;
use crate::survey::Survey;
use crate::threat_map::Fear;
use crate::tracker::Tracker;

/// A key is worth this much of a detour.
const HANDY: Metres = Metres::whole(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Errand {
    pub place: Point,
    pub deed: Option<Interaction>,
    /// The bot wants NPCs to see it on this errand.
    pub bold: bool,
}

impl Errand {
    pub fn go(place: Point) -> Self {
        Self { place, deed: None, bold: false }
    }

    fn to_do(deed: Interaction, place: Point) -> Self {
        Self { deed: Some(deed), ..Self::go(place) }
    }

    pub fn fear(self, goal: Goal) -> Fear {
        if self.bold || goal == Goal::Siege { Fear::Harm } else { Fear::Notice }
    }
}

/// All that goes into the choice.
pub(crate) struct Chooser<'a> {
    pub sight: Sight<'a>,
    pub agenda: &'a mut Agenda,
    pub survey: &'a mut Survey,
    pub flow_field: &'a mut FlowField,
    pub tracker: &'a Tracker,
    pub rooms: &'a Rooms,
}

impl Chooser<'_> {
    pub fn choose(&mut self) -> Errand {
        let sight = self.sight;
        self.agenda.shunned.retain(|(_, until)| sight.now < *until);
        self.agenda.exploring.take_if(|tile| !self.survey.is_unseen(*tile) || sight.mate_is_nearer(tile.centre()));
        let errand = self.revive().or_else(|| self.answer_ping()).or_else(|| self.pursue_goal()).or_else(|| {
            // With nothing else left, what it gave up on is worth another try.
            self.agenda.shunned.pop().and_then(|_| self.pursue_goal())
        });
        errand.unwrap_or(Errand::go(sight.at))
    }

    fn pursue_goal(&mut self) -> Option<Errand> {
        match self.sight.goal {
            Goal::Heist => self.steal(),
            Goal::Coverup => self.tidy(),
            Goal::Siege => self.besiege().or_else(|| self.roam()),
            Goal::Evade => self.bait().or_else(|| self.roam()),
        }
    }

    /// Makes for unseen floor: likely places first, and those that no teammate is nearer to.
    fn explore(&mut self) -> Option<Errand> {
        let Self { sight, agenda, survey, flow_field, rooms, .. } = self;
        if agenda.exploring.is_none() {
            let is_open = |tile: Tile| survey.is_unseen(tile) && agenda.allows(tile.centre());
            // The nearest tile of each rank.
            let mut ranks = [None; 4];
            flow_field.nearest(*sight, false, |tile| {
                if is_open(tile) {
                    let is_odd_corner = !survey.is_promising(rooms, tile);
                    let is_taken = sight.mate_is_nearer(tile.centre());
                    ranks[2 * usize::from(is_odd_corner) + usize::from(is_taken)].get_or_insert(tile);
                }
                ranks[0].is_some()
            });
            let walled_off =
                || flow_field.nearest(*sight, true, is_open).or_else(|| survey.nearest_unseen(*sight, is_open));
            agenda.exploring = ranks.into_iter().flatten().next().or_else(walled_off);
        }
        agenda.exploring.map(|tile| Errand::go(tile.centre()))
    }

    /// Explores over and over, since what it looks for moves.
    fn roam(&mut self) -> Option<Errand> {
        let (sight, rooms) = (self.sight, self.rooms);
        if self.agenda.exploring.is_none()
            && self.flow_field.nearest(sight, false, |tile| self.survey.is_unseen(tile)).is_none()
        {
            *self.survey = Survey::new(sight.map, rooms);
            self.survey.look(sight);
        }
        self.explore()
    }

    /// The nearest in a straight line, of those that it has not given up on.
    fn closest(&self, places: impl Iterator<Item = Point>) -> Option<Point> {
        places.filter(|place| self.agenda.allows(*place)).min_by_key(|place| place.distance_squared(self.sight.at))
    }
}
