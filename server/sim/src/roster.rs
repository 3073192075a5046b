//! Actors in the order of their ids. A query's own order shifts as entities come and go, so no rule relies on it.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter, ROQueryItem};
use skulk_shared::{NpcId, ThiefId};

pub trait Id: Copy + Send + Sync + 'static {
    fn place(self) -> usize;
}

impl Id for NpcId {
    fn place(self) -> usize {
        self.index()
    }
}

impl Id for ThiefId {
    fn place(self) -> usize {
        self.index()
    }
}

#[derive(Resource, Default)]
pub struct Roster<I: Id> {
    entities: Vec<Option<Entity>>,
    id: PhantomData<I>,
}

impl<I: Id> Roster<I> {
    pub fn get(&self, id: I) -> Option<Entity> {
        self.entities.get(id.place()).copied().flatten()
    }

    pub fn insert(&mut self, id: I, entity: Entity) {
        if self.entities.len() <= id.place() {
            self.entities.resize(id.place() + 1, None);
        }
        self.entities[id.place()] = Some(entity);
    }

    pub fn remove(&mut self, id: I) -> Option<Entity> {
        self.entities.get_mut(id.place())?.take()
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.entities.iter().flatten().copied()
    }

    /// Visits each actor that the query matches, by id.
    #[inline]
    pub fn each<D: QueryData, F: QueryFilter>(&self, query: &mut Query<D, F>, mut visit: impl FnMut(D::Item<'_, '_>)) {
        let mut actors = query.iter_many_mut(self.entities()).matched();
        while let Some(actor) = actors.fetch_next() {
            visit(actor);
        }
    }

    /// The same for work that few have in any one tick. `busy` picks them out, which is far quicker than a visit.
    #[inline]
    #[expect(clippy::disallowed_methods, reason = "the ids are sorted before any is visited")]
    pub fn each_of<D: QueryData>(
        &self,
        query: &mut Query<D>,
        busy: impl Fn(ROQueryItem<D>) -> Option<I>,
        mut visit: impl FnMut(D::Item<'_, '_>),
    ) {
        let mut ids = Vec::new();
        query.iter().for_each(|actor| ids.extend(busy(actor).map(I::place)));
        ids.sort_unstable();
        let mut actors = query.iter_many_mut(ids.into_iter().filter_map(|place| self.entities[place])).matched();
        while let Some(actor) = actors.fetch_next() {
            visit(actor);
        }
    }

    /// One actor's part of the query, if it is on the map and matches.
    pub fn find<'q, 's, D: QueryData, F: QueryFilter>(
        &self,
        query: &'q mut Query<'_, 's, D, F>,
        id: I,
    ) -> Option<D::Item<'q, 's>> {
        query.get_mut(self.get(id)?).ok()
    }
}
