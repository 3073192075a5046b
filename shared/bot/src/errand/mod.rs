//! What to do next. The team comes first, and then the level's goal.

mod fight;
mod tidy;

use skulk_shared::{
    Barrier, Deed, Event, Goal, ItemKind, Metres, NpcId, Point, Posture, Rooms, Terrain, Tick, Ticks, Tile,
};

use crate::compass::Compass;
use crate::forecast::Fear;
use crate::lookout::{Lookout, Track};
use crate::sight::Sight;
use crate::survey::Survey;

/// How long a ping is followed, and how long the bot then stays there.
const PING_LASTS: Ticks = Ticks::seconds(40);
const PING_STAY: Ticks = Ticks::seconds(4);
/// A place that it gave up on is left alone, with all near it, for this long.
const SHUNNED_FOR: Ticks = Ticks::seconds(45);
const SHUNNED_WITHIN: Metres = Metres::whole(5);
const STALK_LASTS: Ticks = Ticks::seconds(15);
/// A key is worth this much of a detour.
const HANDY: Metres = Metres::whole(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Errand {
    pub place: Point,
    pub deed: Option<Deed>,
    /// It means to be seen.
    pub bold: bool,
}

impl Errand {
    pub fn go(place: Point) -> Self {
        Self { place, deed: None, bold: false }
    }

    fn to_do(deed: Deed, place: Point) -> Self {
        Self { deed: Some(deed), ..Self::go(place) }
    }

    pub fn fear(self, goal: Goal) -> Fear {
        if self.bold || goal == Goal::Siege { Fear::Harm } else { Fear::Notice }
    }
}

/// What a bot remembers between errands.
#[derive(Default)]
pub(crate) struct Agenda {
    ping: Option<(Point, Tick)>,
    /// The unseen tile that it is making for.
    exploring: Option<Tile>,
    shunned: Vec<(Point, Tick)>,
    /// The last NPC that the team shook off, which will not score again.
    shaken_off: Option<NpcId>,
    /// A guard who bars the way, and until when the bot will try to get behind it.
    victim: Option<(NpcId, Tick)>,
    nooks: Option<Vec<Tile>>,
}

/// All that goes into the choice.
pub(crate) struct Chooser<'a> {
    pub sight: Sight<'a>,
    pub agenda: &'a mut Agenda,
    pub survey: &'a mut Survey,
    pub compass: &'a mut Compass,
    pub lookout: &'a Lookout,
    pub rooms: &'a Rooms,
}

impl Agenda {
    /// Gives whether the errand should be thought over.
    pub fn hear(&mut self, sight: Sight, event: &Event) -> bool {
        match *event {
            Event::Pinged { thief, at } if thief != sight.me.id => self.ping = Some((at, sight.now + PING_LASTS)),
            Event::LostGoal { npc, .. } => self.shaken_off = Some(npc),
            Event::Used { deed: Deed::Open | Deed::Shut, .. } => return false,
            Event::Used { .. } | Event::Caught { .. } | Event::ConstructDefeated { .. } => {}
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

    fn allows(&self, place: Point) -> bool {
        !self.shunned.iter().any(|(shunned, _)| shunned.within(SHUNNED_WITHIN, place))
    }

    /// The tile that it set out to see has been seen.
    pub fn has_seen_enough(&self, survey: &Survey) -> bool {
        self.exploring.is_some_and(|tile| !survey.is_unseen(tile))
    }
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

    fn revive(&mut self) -> Option<Errand> {
        let sight = self.sight;
        let fallen = sight.mates().filter(|mate| mate.motion.posture == Posture::Down).map(|mate| mate.motion.at);
        let is_tended = |at: &Point| {
            sight.mates().any(|mate| mate.progress.is_some() && mate.prompt.is_some_and(|prompt| prompt.at == *at))
        };
        let place = self.closest(fallen.filter(|at| !is_tended(at)))?;
        let is_laden = sight.me.motion.posture == Posture::Carrying && sight.at.within(HANDY, place);
        Some(if is_laden { Errand::to_do(Deed::Drop, sight.at) } else { Errand::to_do(Deed::Revive, place) })
    }

    fn answer_ping(&mut self) -> Option<Errand> {
        let sight = self.sight;
        self.agenda.ping.take_if(|(_, until)| sight.now >= *until);
        let (ping, until) = self.agenda.ping.as_mut()?;
        if let Some(loot) = sight.lying().find(|item| item.kind == ItemKind::Loot && item.at.within(HANDY / 2, *ping)) {
            return Some(Errand::to_do(Deed::TakeLoot, loot.at));
        }
        if sight.at.within(HANDY / 2, *ping) {
            *until = (*until).min(sight.now + PING_STAY);
        }
        let beside = [ping.tile()].into_iter().chain(ping.tile().neighbours());
        let mut floor = beside.filter(|tile| sight.map.passable().is_open(*tile));
        floor.next().map(|tile| Errand::go(tile.centre()))
    }

    fn steal(&mut self) -> Option<Errand> {
        let (sight, status) = (self.sight, self.sight.view.status);
        if let Some(errand) = self.hide_body().or_else(|| self.stalk()) {
            return Some(errand);
        }
        if status.done >= status.total {
            let exit = self.compass.nearest(sight, false, |tile| sight.map.terrain(tile) == Terrain::Exit);
            return exit
                .or_else(|| sight.map.plan().tiles_of(Terrain::Exit).next())
                .map(|exit| Errand::go(exit.centre()));
        }
        let lying = |kind| sight.lying().filter(move |item| item.kind == kind).map(|item| item.at);
        let is_handy = |key: &Point| sight.at.within(HANDY, *key) && sight.map.clear(Barrier::Body, sight.at, *key);
        if let Some(key) = self.closest(lying(ItemKind::Key).filter(is_handy)) {
            return Some(Errand::to_do(Deed::TakeKey, key));
        }
        let is_all_found = status.done as usize + lying(ItemKind::Loot).count() >= status.total as usize;
        let loot = self.closest(lying(ItemKind::Loot).filter(|loot| is_all_found || !sight.mate_is_nearer(*loot)));
        if loot.is_none() && self.agenda.exploring.is_none() {
            let vault = self.closest(self.survey.vaults(self.rooms).filter(|vault| !sight.mate_is_nearer(*vault)));
            self.agenda.exploring = vault.map(Point::tile);
        }
        loot.map(|loot| Errand::to_do(Deed::TakeLoot, loot)).or_else(|| (!is_all_found).then(|| self.explore())?)
    }

    /// Makes for unseen floor: likely places first, and those that no teammate is nearer to.
    fn explore(&mut self) -> Option<Errand> {
        let Self { sight, agenda, survey, compass, rooms, .. } = self;
        if agenda.exploring.is_none() {
            let is_open = |tile: Tile| survey.is_unseen(tile) && agenda.allows(tile.centre());
            // The nearest tile of each rank.
            let mut ranks = [None; 4];
            compass.nearest(*sight, false, |tile| {
                if is_open(tile) {
                    let (is_odd_corner, is_taken) =
                        (!survey.is_promising(rooms, tile), sight.mate_is_nearer(tile.centre()));
                    ranks[2 * usize::from(is_odd_corner) + usize::from(is_taken)].get_or_insert(tile);
                }
                ranks[0].is_some()
            });
            let walled_off =
                || compass.nearest(*sight, true, is_open).or_else(|| survey.nearest_unseen(*sight, is_open));
            agenda.exploring = ranks.into_iter().flatten().next().or_else(walled_off);
        }
        agenda.exploring.map(|tile| Errand::go(tile.centre()))
    }

    /// Explores over and over, since what it looks for moves.
    fn roam(&mut self) -> Option<Errand> {
        let (sight, rooms) = (self.sight, self.rooms);
        if self.agenda.exploring.is_none()
            && self.compass.nearest(sight, false, |tile| self.survey.is_unseen(tile)).is_none()
        {
            *self.survey = Survey::new(sight.map, rooms);
            self.survey.look(sight);
        }
        self.explore()
    }

    /// As the crow flies, and of those that it has not given up on.
    fn closest(&self, places: impl Iterator<Item = Point>) -> Option<Point> {
        places.filter(|place| self.agenda.allows(*place)).min_by_key(|place| place.distance_squared(self.sight.at))
    }
}
