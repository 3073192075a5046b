//! A room's match: its clock, the inputs that go into the game, and the news and snapshots that come out.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bytes::Bytes;
use skulk_bot::{Bots, Style};
use skulk_net::frame::{self, Packed};
use skulk_net::inputs::{InputQueue, Upload};
use skulk_net::message::{Epoch, Message, News, World};
use skulk_net::snapshot::{Broadcast, Subscriber};
use skulk_net::{MemberId, Phase};
use skulk_shared::{Event, Order, TICKS_PER_SECOND, ThiefId, Tick, VIEW_PERIOD};
use skulk_sim::Fog;

use super::members::{Members, Presence};
use super::{MatchId, Outbox, Output, Post, Record};
use crate::game::Game;

/// Inputs come and views go at this pace, so the ticks between two views run together.
pub const BEAT: Duration = Duration::from_nanos(1_000_000_000 * VIEW_PERIOD.0 as u64 / TICKS_PER_SECOND as u64);
/// A match that is further behind the clock than this lets the time go, rather than race through it.
const MOST_BEHIND: Duration = Duration::from_millis(250);
const COUNTDOWN_SECONDS: u8 = 3;

pub fn until_beat(since_origin: Duration) -> Duration {
    BEAT - Duration::from_nanos((since_origin.as_nanos() % BEAT.as_nanos()) as u64)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Running {
        next: Instant,
    },
    /// By a solo player.
    Paused,
    /// For a player to come back after a restart.
    Waiting {
        until: Instant,
    },
    Countdown {
        seconds: u8,
        next: Instant,
    },
    Over(Phase),
}

impl Clock {
    pub fn running(now: Instant, origin: Instant) -> Self {
        Self::Running { next: now + until_beat(now - origin) }
    }

    fn runs(self) -> bool {
        matches!(self, Self::Running { .. })
    }
}

/// One client's datagrams, both ways, for one epoch.
pub struct Feed {
    epoch: u8,
    inputs: InputQueue,
    snapshots: Subscriber,
}

impl Feed {
    pub fn receive(&mut self, datagram: &[u8]) {
        if let Some(upload) = Upload::decode(datagram).ok().filter(|upload| upload.epoch == self.epoch) {
            self.snapshots.acknowledge(upload.ack);
            self.inputs.receive(&upload);
        }
    }
}

pub struct Play {
    pub id: MatchId,
    pub game: Game,
    clock: Clock,
    /// What a solo player is shown in place of the team's fog.
    lifted: Option<Fog>,
    broadcast: Broadcast,
    /// Whose each thief on the map is; nobody's, if their seat was lost in a crash.
    crew: BTreeMap<ThiefId, Option<MemberId>>,
    bots: Bots,
    orders: Vec<Order>,
}

impl Play {
    pub fn new(id: MatchId, game: Game, clock: Clock, lift_fog: bool, members: &mut Members) -> Self {
        let owner = |thief| members.iter().find(|member| member.thief == Some(thief)).map(|member| member.id);
        let crew = game.crew().keys().map(|thief| (*thief, owner(*thief))).collect();
        let bots = Bots::new(Style::Careful, game.sim().seed());
        let broadcast = Broadcast::new(game.team().view());
        let mut play = Self { id, game, clock, lifted: None, broadcast, crew, bots, orders: Vec::new() };
        play.set_fog(lift_fog, members);
        play
    }

    pub fn is_over(&self) -> bool {
        matches!(self.clock, Clock::Over(_))
    }

    /// Those who have a thief on the map.
    pub fn players(&self) -> impl Iterator<Item = MemberId> {
        self.crew.values().flatten().copied()
    }

    pub fn runs_before(&self, tick: Tick) -> bool {
        self.clock.runs() && self.game.sim().tick() < tick
    }

    pub fn phase(&self) -> Phase {
        match self.clock {
            Clock::Running { .. } => Phase::Playing,
            Clock::Paused | Clock::Waiting { .. } => Phase::Paused { countdown: None },
            Clock::Countdown { seconds, .. } => Phase::Paused { countdown: Some(seconds) },
            Clock::Over(results) => results,
        }
    }

    pub fn wake_at(&self) -> Option<Instant> {
        match self.clock {
            Clock::Running { next } | Clock::Countdown { next, .. } | Clock::Waiting { until: next } => Some(next),
            Clock::Paused | Clock::Over(_) => None,
        }
    }

    /// Does what is due, and gives whether the phase changed.
    pub fn advance(&mut self, now: Instant, origin: Instant, members: &mut Members, outbox: &mut Outbox) -> bool {
        let before = self.phase();
        let countdown = |seconds| Clock::Countdown { seconds, next: now + Duration::from_secs(1) };
        match self.clock {
            Clock::Waiting { .. } if members.leader().is_some() => self.clock = countdown(COUNTDOWN_SECONDS),
            _ if self.wake_at().is_none_or(|due| now < due) => {}
            Clock::Waiting { .. } => _ = self.stop(members, outbox),
            Clock::Countdown { seconds: 1, .. } => self.set_clock(Clock::running(now, origin), members, outbox),
            Clock::Countdown { seconds, .. } => self.clock = countdown(seconds - 1),
            Clock::Running { next } => {
                let on_time = Clock::Running { next: next + BEAT };
                self.clock = if now - next < MOST_BEHIND { on_time } else { Clock::running(now, origin) };
                self.beat(members, outbox);
            }
            Clock::Paused | Clock::Over(_) => {}
        }
        self.phase() != before
    }

    /// Starting or stopping the clock starts a new epoch.
    pub fn set_clock(&mut self, clock: Clock, members: &mut Members, outbox: &mut Outbox) {
        if !self.is_over() && (clock.runs() != self.clock.runs() || matches!(clock, Clock::Over(_))) {
            self.clock = clock;
            members.links().for_each(|link| link.feed = None);
            self.game.flush();
            self.save(outbox);
        }
    }

    pub fn set_fog(&mut self, lift: bool, members: &mut Members) {
        self.lifted = lift.then(|| Fog::lifted(self.game.sim(), VIEW_PERIOD));
        self.broadcast = Broadcast::new(self.shown().view());
        members.links().for_each(|link| (link.has_world, link.feed) = (false, None));
    }

    /// Ends the match as `time_up`, and gives whether it had not ended.
    pub fn stop(&mut self, members: &mut Members, outbox: &mut Outbox) -> bool {
        let was_on = !self.is_over();
        if was_on {
            self.orders.push(Order::Stop);
            self.beat(members, outbox);
        }
        was_on
    }

    /// Ends the match with no word to anyone.
    pub fn abandon(&mut self, outbox: &mut Outbox) {
        self.stop(&mut Members::default(), outbox);
    }

    /// Closes the replay, and leaves the seating beside it for the next start.
    pub fn suspend(&mut self, outbox: &mut Outbox) {
        self.game.close();
        self.save(outbox);
    }

    /// Opens an epoch for each client that needs one.
    pub fn catch_up(&mut self, members: &mut Members, outbox: &mut Outbox) {
        let mut world = None;
        for member in members.iter_mut() {
            let thief = member.thief;
            let Some(link) = member.link().filter(|link| link.feed.is_none()) else { continue };
            if !std::mem::replace(&mut link.has_world, true) {
                outbox.post(link.peer, Post::Frames(world.get_or_insert_with(|| self.world()).clone()));
            }
            link.epoch = link.epoch.wrapping_add(1);
            let (snapshots, snapshot) = Subscriber::new(thief, &mut self.broadcast);
            outbox.tell(
                link.peer,
                &Message::Epoch(Epoch { number: link.epoch, thief, running: self.clock.runs(), snapshot }),
            );
            let facing = thief.and_then(|thief| self.game.team().view().thief(thief)).map(|view| view.facing);
            link.feed =
                Some(Feed { epoch: link.epoch, inputs: InputQueue::facing(facing.unwrap_or_default()), snapshots });
        }
    }

    fn shown(&self) -> &Fog {
        self.lifted.as_ref().unwrap_or(self.game.team())
    }

    fn world(&self) -> Bytes {
        let known = self.shown().known();
        frame::encode(&Message::World(Packed::new(&World { plan: known.map.plan().clone(), known: known.whole() })))
            .into()
    }

    /// Runs the ticks up to the next view, and sends what came of them.
    fn beat(&mut self, members: &mut Members, outbox: &mut Outbox) {
        let mut news = Vec::new();
        if !self.orders.contains(&Order::Stop) {
            self.muster(members);
        }
        loop {
            self.tick(members, &mut news);
            if self.game.sim().tick().every(VIEW_PERIOD) || self.game.sim().outcome().is_some() {
                break;
            }
        }
        self.save(outbox);
        self.broadcast.publish(self.lifted.as_ref().unwrap_or(self.game.team()).view());

        let news = Bytes::from(news);
        for link in members.links().filter(|link| link.has_world) {
            if !news.is_empty() {
                outbox.post(link.peer, Post::Frames(news.clone()));
            }
            if let Some(Feed { epoch, inputs, snapshots }) = &mut link.feed {
                let datagram = snapshots.datagram(&mut self.broadcast, *epoch, inputs.receipt());
                outbox.post(link.peer, Post::Datagram(datagram.into()));
            }
        }
        if let Some(&Event::MatchEnded { outcome, score, results, .. }) =
            self.game.sim().events().iter().rfind(|event| matches!(event, Event::MatchEnded { .. }))
        {
            tracing::info!(r#match = %self.id, %outcome, score, "match ended");
            self.set_clock(Clock::Over(Phase::Results { outcome, score, results }), members, outbox);
            outbox.record(&self.id, Record::Finish);
            outbox.0.push(Output::Ended(outcome));
        }
    }

    /// Makes the thieves on the map those of the room's members.
    fn muster(&mut self, members: &Members) {
        let gone = self.crew.extract_if(.., |_, owner| members.iter().all(|member| Some(member.id) != *owner));
        self.orders.extend(gone.map(|(thief, _)| Order::Leave { thief }));
        for member in members.iter() {
            if let Some(thief) = member.thief
                && self.crew.insert(thief, Some(member.id)).is_none()
            {
                self.orders.push(Order::Join { thief, name: member.name.to_string() });
            }
        }
    }

    fn tick(&mut self, members: &mut Members, frames: &mut Vec<u8>) {
        self.orders.extend(members.iter_mut().filter_map(|member| {
            let thief = member.thief?;
            let input = match &mut member.presence {
                Presence::Here(link) => link.feed.as_mut()?.inputs.pop(),
                Presence::Away { .. } | Presence::Bot => return None,
            };
            Some(Order::Play { thief, input })
        }));
        let team = self.game.team();
        let bots = members.iter().filter(|member| matches!(member.presence, Presence::Bot)).filter_map(|bot| bot.thief);
        self.orders.extend(self.bots.orders(bots, team.known(), team.view(), &team.news().events));
        self.game.step(&self.orders);
        self.orders.clear();
        if let Some(lifted) = &mut self.lifted {
            lifted.update(self.game.sim());
        }

        let skulk_sim::News { changes, events } = self.shown().news().clone();
        if !changes.is_empty() || !events.is_empty() {
            frames.extend(frame::encode(&Message::News(News { tick: self.game.sim().tick(), changes, events })));
        }
    }

    fn save(&mut self, outbox: &mut Outbox) {
        let bytes = self.game.take_replay();
        if !bytes.is_empty() {
            outbox.record(&self.id, Record::Append(bytes));
        }
    }
}
