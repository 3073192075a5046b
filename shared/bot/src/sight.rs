//! What a bot has before it on one tick: no more than is on a player's screen.

use skulk_shared::{Goal, Holder, Item, Known, Map, Point, Posture, Terrain, ThiefView, Tick, Tile, Tuning, View};

#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub known: &'a Known,
    pub map: &'a Map,
    pub tuning: &'a Tuning,
    pub goal: Goal,
    pub view: &'a View,
    pub me: &'a ThiefView,
    pub at: Point,
    pub now: Tick,
}

impl<'a> Sight<'a> {
    pub fn new(known: &'a Known, view: &'a View, me: &'a ThiefView) -> Self {
        let (map, goal) = (&known.map, known.map.plan().goal);
        Self { known, map, tuning: map.tuning(), goal, view, me, at: me.motion.at, now: view.tick }
    }

    pub fn mates(self) -> impl Iterator<Item = &'a ThiefView> {
        self.view.thieves.iter().filter(move |thief| thief.id != self.me.id)
    }

    /// Whether a place is in plain view from here.
    pub fn shows(self, place: Point) -> bool {
        self.shows_from(self.at, place)
    }

    pub fn shows_from(self, eye: Point, place: Point) -> bool {
        eye.within(self.tuning.team_sight, place) && self.map.in_sight(&self.view.smoke, eye, place)
    }

    /// Whether a teammate who is on the move is nearer to a place, and so best left to see to it.
    pub fn mate_is_nearer(self, place: Point) -> bool {
        let claim = |thief: &ThiefView| (thief.motion.at.distance_squared(place), thief.id);
        self.mates()
            .any(|mate| mate.gait.is_some() && mate.motion.posture == Posture::Free && claim(mate) < claim(self.me))
    }

    pub fn is_free_locker(self, tile: Tile) -> bool {
        self.map.terrain(tile) == Terrain::Locker
            && !self.known.items.values().any(|item| item.holder == Holder::Locker && item.at.tile() == tile)
            && !self.mates().any(|mate| mate.motion.posture == Posture::Hidden && mate.motion.at.tile() == tile)
    }

    /// What the team has seen lying about.
    pub fn lying(self) -> impl Iterator<Item = &'a Item> {
        self.known.items.values().filter(|item| item.holder == Holder::Floor)
    }
}
