//! Ids given out in the order that the team meets things, so that no id tells how many more there are.

use skulk_shared::{ItemId, NpcId};

pub trait Counted: Copy {
    fn nth(count: usize) -> Self;
    fn count(self) -> usize;
}

impl Counted for NpcId {
    fn nth(count: usize) -> Self {
        Self(count as u16)
    }

    fn count(self) -> usize {
        self.index()
    }
}

impl Counted for ItemId {
    fn nth(count: usize) -> Self {
        Self(count as u32)
    }

    fn count(self) -> usize {
        self.index()
    }
}

pub struct Aliases<I> {
    keeps_true_ids: bool,
    /// By true id.
    given: Vec<Option<I>>,
    /// The true ids, in the order in which they were met.
    met: Vec<I>,
}

impl<I: Counted> Aliases<I> {
    pub fn new(keeps_true_ids: bool) -> Self {
        Self { keeps_true_ids, given: Vec::new(), met: Vec::new() }
    }

    /// Its alias, if it has been met.
    pub fn get(&self, id: I) -> Option<I> {
        *self.given.get(id.count())?
    }

    pub fn meet(&mut self, id: I) -> I {
        self.given.resize(self.given.len().max(id.count() + 1), None);
        *self.given[id.count()].get_or_insert_with(|| {
            self.met.push(id);
            if self.keeps_true_ids { id } else { I::nth(self.met.len() - 1) }
        })
    }

    /// Each true id with its alias, in the order in which they were met.
    pub fn met(&self) -> impl ExactSizeIterator<Item = (I, I)> {
        self.met.iter().enumerate().map(|(count, &id)| (id, if self.keeps_true_ids { id } else { I::nth(count) }))
    }
}
