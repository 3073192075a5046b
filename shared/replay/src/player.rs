//! Watching: the picture track at any tick, forwards or backwards.

use std::collections::VecDeque;
use std::io::{Read, Seek};

use skulk_shared::{Change, Event, Known, Tick, Ticks, View};

use crate::{Error, Moment, Reader, Summary};

/// A move forwards by more than this is a jump, which skips the events on its way.
const LONGEST_STEP: Ticks = Ticks::seconds(2);

trait ReadSeek: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> ReadSeek for T {}

pub struct Player {
    reader: Reader<Box<dyn ReadSeek>>,
    summary: Summary,
    tick: Tick,
    known: Known,
    view: View,
    /// The moments after `tick`, up to the next view.
    ahead: VecDeque<Moment>,
    changes: Option<Vec<Change>>,
}

impl Player {
    /// Reads the replay through once, and stands at tick 0.
    pub fn new(input: impl Read + Seek + Send + Sync + 'static) -> Result<Self, Error> {
        let mut reader = Reader::new(Box::new(input) as Box<dyn ReadSeek>)?.without_plays().without_views();
        let summary = Summary::read(&mut reader);
        let known = Known { npcs: summary.npcs.clone(), ..Known::new(summary.header.plan.clone()) };
        let mut player = Self {
            reader: reader.with_views(),
            summary,
            tick: Tick::default(),
            known,
            view: View::default(),
            ahead: VecDeque::new(),
            changes: None,
        };
        player.start_at(0);
        player.play_to(Tick::START, drop);
        Ok(player)
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn known(&self) -> &Known {
        &self.known
    }

    /// The last view at or before the tick, and the next one. At the end they are the same.
    pub fn views(&self) -> (&View, &View) {
        (&self.view, self.ahead.back().and_then(|moment| moment.view.as_ref()).unwrap_or(&self.view))
    }

    /// What has changed in [`Self::known`] since this was last called; none after a jump, when anything may have.
    pub fn take_changes(&mut self) -> Option<Vec<Change>> {
        self.changes.replace(Vec::new())
    }

    /// Moves to a tick, or to the end. A short step forwards gives the events that it passed.
    pub fn seek(&mut self, tick: Tick) -> Vec<(Tick, Event)> {
        let tick = tick.min(self.summary.length);
        let mut passed = Vec::new();
        if tick >= self.tick && tick - self.tick <= LONGEST_STEP {
            self.play_to(tick, |event| passed.push(event));
        } else {
            let key = self.summary.keys.partition_point(|key| key.tick <= tick).saturating_sub(1);
            if tick < self.tick || self.summary.keys[key].tick > self.tick {
                self.start_at(key);
            }
            self.changes = None;
            self.play_to(tick, drop);
        }
        passed
    }

    /// If the file can no longer be read, the picture stays as it is.
    fn start_at(&mut self, key: usize) {
        if self.reader.go_to(self.summary.keys[key]).is_ok() {
            // A key holds all but the plan and the profiles.
            let npcs = std::mem::take(&mut self.known.npcs);
            self.known = Known { npcs, ..Known::new(self.summary.header.plan.clone()) };
            self.ahead.clear();
        }
    }

    fn play_to(&mut self, tick: Tick, mut on_event: impl FnMut((Tick, Event))) {
        self.tick = tick;
        self.reader.skip_views_before(tick);
        while let Some(moment) = self.ahead.pop_front().or_else(|| self.reader.next()) {
            if moment.tick > tick {
                self.ahead.push_front(moment);
                break;
            }
            moment.changes.iter().for_each(|change| self.known.apply(change));
            if let Some(changes) = &mut self.changes {
                changes.extend(moment.changes);
            }
            moment.events.into_iter().for_each(|event| on_event((moment.tick, event)));
            if let Some(view) = moment.view {
                self.view = view;
            }
        }
        while self.ahead.len() < LONGEST_STEP.0 as usize
            && self.ahead.back().is_some_and(|moment| moment.view.is_none())
            && let Some(moment) = self.reader.next()
        {
            self.ahead.push_back(moment);
        }
    }
}
