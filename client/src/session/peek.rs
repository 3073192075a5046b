//! Whether the debug view has shown the guards in this match. Such a match sets no record.

use skulk_shared::Tick;

/// From the first peek on, it holds the latest tick. An earlier tick means that another match has begun.
#[derive(Default)]
pub struct Peek(Option<Tick>);

impl Peek {
    /// Call it in each frame.
    pub fn follow(&mut self, tick: Tick, is_peeking: bool) {
        let peeked_earlier = self.0.is_some_and(|last| last <= tick);
        self.0 = (is_peeking || peeked_earlier).then_some(tick);
    }

    pub fn happened(&self) -> bool {
        self.0.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peek_counts_until_the_next_match() {
        let mut peek = Peek::default();
        let frames = [(0, false), (3, true), (900, false), (900, false), (6, false), (1200, false)];
        let happened = frames.map(|(tick, is_peeking)| {
            peek.follow(Tick(tick), is_peeking);
            peek.happened()
        });
        assert_eq!(happened, [false, true, true, true, false, false]);
    }
}
