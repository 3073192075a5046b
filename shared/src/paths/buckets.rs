//! A priority queue for keys that never fall below the one last taken, as in Dijkstra's search and A*.

const NONE: u32 = u32::MAX;

/// It holds the numbers of entries, counted in the order that they were pushed.
///
/// Keys are filed in buckets, and within one the newest entry comes out first. Both ends take constant time.
#[derive(Clone, Default)]
pub(super) struct Buckets {
    /// For each bucket, its newest entry.
    newest: Vec<u32>,
    /// For each entry, the next older one of its bucket.
    older: Vec<u32>,
    current: usize,
}

impl Buckets {
    pub fn clear(&mut self) {
        self.newest.clear();
        self.older.clear();
        self.current = 0;
    }

    #[inline]
    pub fn push(&mut self, bucket: usize) {
        if bucket >= self.newest.len() {
            self.newest.resize(bucket + 64, NONE);
        }
        let entry = self.older.len() as u32;
        self.older.push(std::mem::replace(&mut self.newest[bucket], entry));
    }

    /// The lowest bucket, and an entry of it.
    #[inline]
    pub fn pop(&mut self) -> Option<(usize, u32)> {
        loop {
            let newest = self.newest.get_mut(self.current)?;
            if let Some(older) = self.older.get(*newest as usize) {
                return Some((self.current, std::mem::replace(newest, *older)));
            }
            self.current += 1;
        }
    }

    /// How many entries have been pushed since it was cleared.
    pub fn pushed(&self) -> usize {
        self.older.len()
    }
}
