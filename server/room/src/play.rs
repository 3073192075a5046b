//! A room's match: its clock, the inputs that go into the game, and the news and snapshots that come out.

use std::time::Duration;

use bytes::Bytes;
use skulk_bot::{Bots, Style};
use skulk_protocol::frame::{self, Packed};
use skulk_protocol::message::{Epoch, Message, News, World};
use skulk_protocol::snapshot::{Broadcast, Subscriber};
use skulk_protocol::{Crew, Phase};
use skulk_shared::{EndReason, Event, Order, Tick, Ticks, VIEW_PERIOD};
use skulk_sim::Fog;
use web_time::Instant;

use super::clock::{COUNTDOWN_SECONDS, Clock, MOST_BEHIND, NETWORK_TICK};
use super::feed::Feed;
use super::members::{Members, Presence};
use super::recording::Recording;
use super::roster::Roster;
use super::{MatchId, Outbox, Outgoing, Output};
use crate::game::Game;

/// A match is abandoned when no person has touched their controls for this long. They are warned a minute before.
const IDLE: Ticks = Ticks::seconds(10 * 60);
const IDLE_WARNING: Ticks = Ticks::seconds(9 * 60);

/// How a room is to run a match.
pub struct Terms {
    pub clock: Clock,
    pub recording: Recording,
    pub time_limit: Option<Ticks>,
    /// Those who took part before a restart.
    pub crew: Crew,
    pub ends_when_idle: bool,
}

pub struct Play {
    pub id: MatchId,
    pub game: Game,
    pub roster: Roster,
    pub recording: Recording,
    pub time_limit: Option<Ticks>,
    /// What the room has yet to be told.
    pub announcements: Vec<&'static str>,
    clock: Clock,
    /// When a person's input last changed, if the match ends when idle.
    last_active: Option<Tick>,
    /// What a solo player is shown in place of the team's fog.
    omniscient: Option<Fog>,
    broadcast: Broadcast,
    bots: Bots,
    orders: Vec<Order>,
}

impl Play {
    pub fn new(id: MatchId, game: Game, terms: Terms, lift_fog: bool, members: &mut Members) -> Self {
        let mut play = Self {
            id,
            roster: Roster::new(&game, members, terms.crew),
            recording: terms.recording,
            time_limit: terms.time_limit,
            announcements: Vec::new(),
            clock: terms.clock,
            last_active: terms.ends_when_idle.then(|| game.sim().tick()),
            omniscient: None,
            broadcast: Broadcast::new(game.team().view()),
            bots: Bots::new(Style::Careful, game.sim().seed()),
            orders: Vec::new(),
            game,
        };
        play.set_fog(lift_fog, members);
        play
    }

    pub fn is_over(&self) -> bool {
        matches!(self.clock, Clock::Over(_))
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

    /// Does what is due, and gives whether the phase or the crew changed.
    pub fn advance(&mut self, now: Instant, origin: Instant, members: &mut Members, outbox: &mut Outbox) -> bool {
        let before = (self.phase(), self.roster.crew);
        self.recording.update(now, self.game.sim().tick(), members);
        let countdown = |seconds| Clock::Countdown { seconds, next: now + Duration::from_secs(1) };
        match self.clock {
            Clock::Waiting { .. } if members.leader().is_some() => self.clock = countdown(COUNTDOWN_SECONDS),
            _ if self.wake_at().is_none_or(|due| now < due) => {}
            Clock::Waiting { .. } => _ = self.end(Order::Abandon, members, outbox),
            Clock::Countdown { seconds: 1, .. } => self.set_clock(Clock::running(now, origin), members),
            Clock::Countdown { seconds, .. } => self.clock = countdown(seconds - 1),
            Clock::Running { next } => {
                let on_time = Clock::Running { next: next + NETWORK_TICK };
                self.clock = if now - next < MOST_BEHIND { on_time } else { Clock::running(now, origin) };
                self.network_tick(members, outbox);
            }
            Clock::Paused | Clock::Over(_) => {}
        }
        (self.phase(), self.roster.crew) != before
    }

    /// Starting or stopping the clock starts a new epoch.
    pub fn set_clock(&mut self, clock: Clock, members: &mut Members) {
        if !self.is_over() && (clock.runs() != self.clock.runs() || matches!(clock, Clock::Over(_))) {
            self.clock = clock;
            members.links().for_each(|link| link.feed = None);
            self.game.flush();
        }
    }

    pub fn set_fog(&mut self, lift: bool, members: &mut Members) {
        self.omniscient = lift.then(|| Fog::omniscient(self.game.sim(), VIEW_PERIOD));
        self.broadcast = Broadcast::new(self.shown().view());
        members.links().for_each(|link| (link.has_world, link.feed) = (false, None));
    }

    /// Gives an order that ends the match, and gives whether it had not ended.
    pub fn end(&mut self, order: Order, members: &mut Members, outbox: &mut Outbox) -> bool {
        let was_on = !self.is_over();
        if was_on {
            self.orders.push(order);
            self.network_tick(members, outbox);
        }
        was_on
    }

    /// Stops the match with no word to anyone.
    pub fn stop_quietly(&mut self, outbox: &mut Outbox) {
        self.end(Order::Stop, &mut Members::default(), outbox);
    }

    /// Hands over what is ready for the disk.
    pub fn save(&mut self, outbox: &mut Outbox) {
        self.recording.save(&mut self.game, outbox);
        if self.recording.take_ran_out() {
            self.announcements
                .push("Play goes on, but is not recorded: your address has used up its share of the disk for now.");
        }
    }

    /// Opens an epoch for each client that needs one.
    pub fn catch_up(&mut self, members: &mut Members, outbox: &mut Outbox) {
        if members.links().all(|link| link.feed.is_some()) {
            return;
        }
        let number = members.next_epoch();
        let mut world = None;
        for member in members.iter_mut() {
            let thief = member.thief;
            let Some(link) = member.link().filter(|link| link.feed.is_none()) else { continue };
            if !std::mem::replace(&mut link.has_world, true) {
                outbox.send(link.peer, Outgoing::Frames(world.get_or_insert_with(|| self.world()).clone()));
            }
            let (snapshots, snapshot) = Subscriber::new(thief, &mut self.broadcast);
            outbox.tell(link.peer, &Message::Epoch(Epoch { number, thief, running: self.clock.runs(), snapshot }));
            let facing = thief.and_then(|thief| self.game.team().view().thief(thief)).map(|view| view.facing);
            link.feed = Some(Feed::new(number, facing.unwrap_or_default(), snapshots));
            member.epoch = Some(number);
        }
    }

    fn shown(&self) -> &Fog {
        self.omniscient.as_ref().unwrap_or(self.game.team())
    }

    fn world(&self) -> Bytes {
        let known = self.shown().known();
        frame::encode(&Message::World(Packed::new(&World { plan: known.map.plan().clone(), known: known.whole() })))
            .into()
    }

    /// Runs the ticks up to the next view, and sends what came of them.
    fn network_tick(&mut self, members: &mut Members, outbox: &mut Outbox) {
        let mut news = Vec::new();
        if self.orders.iter().all(|order| order.end_reason().is_none()) {
            self.roster.muster(self.game.sim().tick(), members, &mut self.orders);
        }
        loop {
            self.tick(members, &mut news);
            if self.game.sim().tick().every(VIEW_PERIOD) || self.game.sim().outcome().is_some() {
                break;
            }
        }
        self.broadcast.publish(self.omniscient.as_ref().unwrap_or(self.game.team()).view());

        let news = Bytes::from(news);
        for link in members.links().filter(|link| link.has_world) {
            if !news.is_empty() {
                outbox.send(link.peer, Outgoing::Frames(news.clone()));
            }
            if let Some(feed) = &mut link.feed {
                outbox.send(link.peer, Outgoing::Datagram(feed.snapshot(&mut self.broadcast).into()));
            }
        }
        if let Some(&Event::MatchEnded { outcome, score, results, reason }) =
            self.game.sim().events().iter().rfind(|event| matches!(event, Event::MatchEnded { .. }))
        {
            let reason = reason.unwrap_or(EndReason::Decided);
            tracing::info!(r#match = %self.id, %outcome, %reason, score, "match ended");
            self.set_clock(Clock::Over(Phase::Results { outcome, reason, score, results }), members);
            self.recording.finish(reason, &mut self.game, outbox);
            outbox.0.push(Output::Ended(outcome, reason));
        }
    }

    /// Adds the next tick's order for each thief on the map.
    fn gather_inputs(&mut self, members: &mut Members) {
        for member in members.iter_mut() {
            let Some((thief, feed)) = member.thief.zip(member.feed()) else { continue };
            let (input, has_changed) = feed.next_input();
            if has_changed && let Some(last_active) = &mut self.last_active {
                *last_active = self.game.sim().tick();
            }
            if self.roster.is_on_map(thief) {
                self.orders.push(Order::Play { thief, input });
            }
        }
        let team = self.game.team();
        let bots = members.iter().filter(|member| matches!(member.presence, Presence::Bot)).filter_map(|bot| bot.thief);
        let bots = bots.filter(|thief| self.roster.is_on_map(*thief));
        self.orders.extend(self.bots.orders(bots, team.known(), team.view(), &team.news().events));
    }

    /// Adds the order that ends the match, if the next tick is its last.
    fn watch_limits(&mut self) {
        let next = self.game.sim().tick() + Ticks::ONE;
        if self.time_limit.is_some_and(|limit| next.elapsed() >= limit) {
            self.orders.push(Order::TimeOut);
        }
        match self.last_active.map(|then| next - then) {
            Some(IDLE_WARNING) => {
                self.announcements.push("Nobody is playing. The match ends in a minute unless someone moves.")
            }
            Some(IDLE) => self.orders.push(Order::Abandon),
            _ => {}
        }
    }

    fn tick(&mut self, members: &mut Members, frames: &mut Vec<u8>) {
        self.gather_inputs(members);
        self.watch_limits();
        self.game.step(&self.orders);
        self.orders.clear();
        if let Some(omniscient) = &mut self.omniscient {
            omniscient.update(self.game.sim());
        }

        let skulk_sim::News { changes, events } = self.shown().news().clone();
        if !changes.is_empty() || !events.is_empty() {
            frames.extend(frame::encode(&Message::News(News { tick: self.game.sim().tick(), changes, events })));
        }
    }
}
