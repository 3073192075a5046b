//! Ids given out in the order that the team meets things, so that no id tells how many more there are.

use std::collections::BTreeMap;

use skulk_shared::{ItemId, NpcId};

pub trait Counted: Copy + Ord {
    fn nth(count: usize) -> Self;
}

impl Counted for NpcId {
    fn nth(count: usize) -> Self {
        Self(count as u16)
    }
}

impl Counted for ItemId {
    fn nth(count: usize) -> Self {
        Self(count as u32)
    }
}

pub struct Aliases<I> {
    /// None if true ids may be shown.
    given: Option<BTreeMap<I, I>>,
}

impl<I: Counted> Aliases<I> {
    pub fn new(keeps_true_ids: bool) -> Self {
        Self { given: (!keeps_true_ids).then(BTreeMap::new) }
    }

    /// Its alias, if it has been met.
    pub fn get(&self, id: I) -> Option<I> {
        self.given.as_ref().map_or(Some(id), |given| given.get(&id).copied())
    }

    pub fn meet(&mut self, id: I) -> I {
        let Some(given) = &mut self.given else { return id };
        let next = I::nth(given.len());
        *given.entry(id).or_insert(next)
    }
}
