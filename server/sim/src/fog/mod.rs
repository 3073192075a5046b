//! The fog: what a team may know of a match. All that leaves the server during play comes from here.
//!
//! Two worlds that differ only in what the team cannot sense, the score aside, give the same views, changes and
//! events. So NPCs, items and missiles are numbered in the order that the team meets them.

mod aliases;
mod event_filter;
mod memory;
mod picture;
mod save;
mod visibility;

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use skulk_shared::{Change, Event, ItemId, Known, NpcId, Ticks, Tile, VIEW_PERIOD, View};

use self::aliases::Aliases;
pub(crate) use self::picture::NpcParts;
use self::visibility::Visibility;
use crate::Sim;

/// What one tick brought. Apply the changes first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct News {
    pub changes: Vec<Change>,
    pub events: Vec<Event>,
}

/// One watcher's knowledge of a match. It only reads the sim, so it has no part in the match's hash.
pub struct Fog {
    is_omniscient: bool,
    period: Ticks,
    view: View,
    known: Known,
    news: News,
    npcs: Aliases<NpcId>,
    items: Aliases<ItemId>,
    /// The number that each missile in view is shown under, and the next to give.
    missiles: BTreeMap<u64, u16>,
    next_missile: u16,
    /// The NPCs in the last view, by true id.
    shown: Vec<NpcId>,
    /// The tiles and items that may not be as the team last saw them.
    stale_tiles: Vec<Tile>,
    stale_items: BTreeSet<ItemId>,
    /// The edition of the map, and the length of the items' journal, that those lists were made from.
    map_edition: Option<u64>,
    items_read: usize,
    npc_query: Option<QueryState<NpcParts>>,
}

impl Fog {
    /// What the team senses, with a view every [`VIEW_PERIOD`].
    pub fn team(sim: &Sim) -> Self {
        Self::new(sim, false, VIEW_PERIOD)
    }

    /// The whole world under its true ids, and what each NPC has in mind, with a view every `period`.
    pub fn omniscient(sim: &Sim, period: Ticks) -> Self {
        Self::new(sim, true, period.max(Ticks::ONE))
    }

    fn new(sim: &Sim, is_omniscient: bool, period: Ticks) -> Self {
        let mut fog = Self::blank(sim, is_omniscient, period);
        fog.refresh(&sim.world, &Visibility::new(&sim.world, is_omniscient));
        fog
    }

    /// A fog that knows only the floor plan.
    fn blank(sim: &Sim, is_omniscient: bool, period: Ticks) -> Self {
        Self {
            is_omniscient,
            period,
            view: View::default(),
            known: Known::new(sim.level().plan.clone()),
            news: News::default(),
            npcs: Aliases::new(is_omniscient),
            items: Aliases::new(is_omniscient),
            missiles: BTreeMap::new(),
            next_missile: 0,
            shown: Vec::new(),
            stale_tiles: Vec::new(),
            stale_items: BTreeSet::new(),
            map_edition: None,
            items_read: 0,
            npc_query: None,
        }
    }

    /// Call it once after every step. What a fog knew when it was made is in [`Self::known`], and is no news.
    pub fn update(&mut self, sim: &Sim) -> &News {
        self.news.changes.clear();
        self.news.events.clear();
        let is_due = sim.tick().every(self.period) || sim.outcome().is_some();
        if !is_due && sim.events().is_empty() {
            return &self.news;
        }

        let visibility = Visibility::new(&sim.world, self.is_omniscient);
        // An NPC that is felled in view has its last events before it leaves the view.
        sim.events().iter().for_each(|event| self.relay(event, &sim.world, &visibility));
        if is_due {
            self.refresh(&sim.world, &visibility);
            self.hear_patrols(&sim.world, &visibility);
        }
        &self.news
    }

    /// Whether it is such as [`Self::team`] makes. A restored fog is whatever its bytes say, so ask before trusting it.
    pub fn is_team(&self) -> bool {
        !self.is_omniscient && self.period == VIEW_PERIOD
    }

    /// Whether it is such as [`Self::omniscient`] makes with this period.
    pub fn is_omniscient_with(&self, period: Ticks) -> bool {
        self.is_omniscient && self.period == period
    }

    /// What the last update gave.
    pub fn news(&self) -> &News {
        &self.news
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn known(&self) -> &Known {
        &self.known
    }

    fn refresh(&mut self, world: &World, visibility: &Visibility) {
        self.remember_tiles(world, visibility);
        self.remember_items(world, visibility);
        self.draw(world, visibility);
    }

    fn learn(&mut self, change: Change) {
        self.known.apply(&change);
        self.news.changes.push(change);
    }
}
