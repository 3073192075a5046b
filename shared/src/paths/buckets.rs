//! A priority queue for keys that never fall below the one last taken, as in Dijkstra's search and A*.

/// Keys are filed in buckets, and within one the newest entry comes out first. Both ends take constant time.
#[derive(Clone, Default)]
pub(super) struct Buckets<T> {
    /// For each bucket, its newest entry.
    newest: Vec<Option<u32>>,
    /// Each with the next older one of its bucket.
    entries: Vec<(T, Option<u32>)>,
    current: usize,
}

impl<T: Copy> Buckets<T> {
    pub fn clear(&mut self) {
        self.newest.clear();
        self.entries.clear();
        self.current = 0;
    }

    #[inline]
    pub fn push(&mut self, bucket: usize, item: T) {
        if bucket >= self.newest.len() {
            self.newest.resize(bucket + 64, None);
        }
        let older = self.newest[bucket].replace(self.entries.len() as u32);
        self.entries.push((item, older));
    }

    /// An entry of the lowest bucket, and that bucket.
    #[inline]
    pub fn pop(&mut self) -> Option<(usize, T)> {
        loop {
            let newest = self.newest.get_mut(self.current)?;
            if let Some(entry) = *newest {
                let (item, older) = self.entries[entry as usize];
                *newest = older;
                return Some((self.current, item));
            }
            self.current += 1;
        }
    }

    /// How many entries have been pushed since it was cleared.
    pub fn pushed(&self) -> usize {
        self.entries.len()
    }
}
