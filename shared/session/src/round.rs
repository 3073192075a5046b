//! One match, as a client has it.

use std::collections::VecDeque;

use skulk_protocol::Malformed;
use skulk_protocol::inputs::Upload;
use skulk_protocol::message::{Epoch, News, World};
use skulk_protocol::snapshot::Receiver;
use skulk_shared::{Change, Input, Known, Map, ThiefId, Tick, VIEW_PERIOD, View};

use super::prediction::Prediction;
use super::timeline::Timeline;
use super::{Notice, Picture, Tally};

pub struct Round {
    /// As of the picture.
    known: Known,
    /// As of the newest news, for prediction.
    map: Map,
    /// Waits for the picture to reach it.
    news: VecDeque<News>,
    snapshots: Receiver,
    timeline: Timeline,
    thief: Option<ThiefId>,
    running: bool,
    /// From the first view that has the thief in it.
    prediction: Option<Prediction>,
    /// When the next datagram is due.
    due: f64,
}

impl Round {
    pub fn new(world: World, epoch: &Epoch) -> Result<Self, Malformed> {
        let mut known = Known::new(world.plan);
        world.known.iter().for_each(|change| known.apply(change));
        let (snapshots, view) = Receiver::new(epoch.number, &epoch.snapshot)?;
        let map = known.map.clone();
        let timeline = Timeline::new(view);
        let mut round = Self {
            known,
            map,
            news: VecDeque::new(),
            snapshots,
            timeline,
            thief: None,
            running: false,
            prediction: None,
            due: 0.0,
        };
        round.restart(epoch)?;
        Ok(round)
    }

    pub fn restart(&mut self, epoch: &Epoch) -> Result<(), Malformed> {
        let (snapshots, view) = Receiver::new(epoch.number, &epoch.snapshot)?;
        let own = epoch.thief.and_then(|thief| view.thief(thief));
        let earlier = std::mem::replace(&mut self.prediction, own.map(Prediction::new));
        if let Some((prediction, earlier)) = self.prediction.as_mut().zip(earlier) {
            prediction.glide_from(earlier.own());
        }
        self.timeline.restart(view, epoch.running);
        self.snapshots = snapshots;
        self.thief = epoch.thief;
        self.running = epoch.running;
        Ok(())
    }

    /// Until the next epoch.
    pub fn halt(&mut self) {
        self.running = false;
    }

    pub fn hear(&mut self, news: News) {
        for change in &news.changes {
            if let Change::Tile { tile, state } = change {
                self.map.set(*tile, *state);
            }
        }
        self.news.push_back(news);
    }

    pub fn receive(&mut self, arrived: f64, datagram: &[u8], tally: &mut Tally) {
        let Some((view, receipt)) = self.snapshots.receive(datagram) else { return };
        tally.snapshots += 1;
        if let Some(own) = self.thief.and_then(|thief| view.thief(thief)) {
            let prediction = self.prediction.get_or_insert_with(|| Prediction::new(own));
            tally.corrections += u64::from(prediction.reconcile(&self.map, own.motion, receipt));
        }
        self.timeline.push(arrived, view);
    }

    pub fn update(&mut self, now: f64, elapsed: f64, controls: Input, notices: &mut Vec<Notice>) -> Option<Vec<u8>> {
        self.timeline.advance(now, elapsed);
        self.play_news(self.timeline.tick(), notices);
        if let Some(prediction) = &mut self.prediction {
            if self.running {
                // The server will apply this input after those that it has not yet.
                let applied_at = self.timeline.newest().tick.0 + prediction.unapplied();
                let delay = Tick(applied_at) - self.timeline.tick();
                prediction.advance(&self.map, elapsed, Input { delay, ..controls });
            } else {
                prediction.settle(elapsed);
            }
        }
        if !self.running || now < self.due {
            return None;
        }
        let period = f64::from(VIEW_PERIOD.0);
        self.due = (self.due + period).max(now + period / 2.0);
        let (count, inputs) = self.prediction.as_ref().map(|own| (own.count(), own.unreceived())).unwrap_or_default();
        Some(Upload { epoch: self.snapshots.epoch(), ack: self.snapshots.ack(), count, inputs }.encode())
    }

    pub fn play_news(&mut self, until: Tick, notices: &mut Vec<Notice>) {
        while let Some(News { tick, changes, events }) = self.news.pop_front_if(|news| news.tick <= until) {
            changes.iter().for_each(|change| self.known.apply(change));
            notices.extend(changes.into_iter().map(Notice::Change));
            notices.extend(events.into_iter().map(|event| Notice::Event(tick, event)));
        }
    }

    pub fn picture(&self) -> Picture<'_> {
        let (from, to, share) = self.timeline.between();
        Picture { known: &self.known, from, to, share, own: self.prediction.as_ref().map(Prediction::own) }
    }

    pub fn latest_view(&self) -> &View {
        self.timeline.newest()
    }
}
