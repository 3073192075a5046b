//! A room's connections. It brings in their datagrams and requests, and sends what the room puts out.
//!
//! A network tick's news and snapshot leave in one packet, and no client is ever waited for.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytes::{Buf, Bytes};
use skulk_protocol::Refusal;
use skulk_room::allowance::{Rate, TokenBucket};
use skulk_room::{Outgoing, PeerId, Room};
use tokio::sync::oneshot;

use super::handover::Handover;
use super::peer::Peer;
use super::upload::Upload;
use super::{Closure, Stream};
use crate::rooms::RoomHandle;
use crate::{Host, Measurement, locked};

const REQUESTS: Rate = Rate::new(100, Duration::from_secs(5));
/// Ten times what a game sends.
const DATAGRAMS: Rate = Rate::new(600, Duration::from_secs(2));
/// How many messages may wait for a client.
const BACKLOG: usize = 512;
/// How long a client may take none of its stream.
const STALL: Duration = Duration::from_secs(5);
/// A longer message takes more than a network tick's packets, and is hurried for a while.
const BULK: usize = 4 << 10;
const HURRY: Duration = Duration::from_secs(2);

pub struct Peers {
    host: Arc<Host>,
    handle: RoomHandle,
    members: Vec<Member>,
}

struct Member {
    id: PeerId,
    peer: Peer,
    ended: oneshot::Sender<Closure>,
    requests: TokenBucket,
    datagrams: TokenBucket,
    send_queue: VecDeque<Bytes>,
    /// Since when the stream has taken nothing.
    stalled: Option<Instant>,
    hurried_until: Instant,
    upload: Option<Upload>,
}

impl Peers {
    pub fn new(host: Arc<Host>, handle: RoomHandle) -> Self {
        Self { host, handle, members: Vec::new() }
    }

    pub fn enter(&mut self, now: Instant, room: &mut Room, handover: Handover) {
        let Handover { guest, peer, ended } = handover;
        let Some(peer) = locked(&peer).take() else { return };
        self.members.push(Member {
            id: guest.peer,
            peer,
            ended,
            requests: TokenBucket::full(now),
            datagrams: TokenBucket::full(now),
            send_queue: VecDeque::new(),
            stalled: None,
            hurried_until: now + HURRY,
            upload: None,
        });
        room.enter(now, guest);
    }

    /// Gives the room all that has come.
    pub fn receive(&mut self, now: Instant, room: &mut Room) {
        self.drive_each(now, room, |member, room| member.receive(now, room));
    }

    /// It leaves with the next [`Self::transmit`].
    pub fn send(&mut self, now: Instant, id: PeerId, outgoing: Outgoing) {
        let Some(place) = self.members.iter().position(|member| member.id == id) else { return };
        let member = &mut self.members[place];
        match outgoing {
            Outgoing::Frames(frames) => {
                if frames.len() > BULK {
                    member.hurried_until = now + HURRY;
                }
                member.send_queue.push_back(frames);
            }
            Outgoing::Datagram(datagram) => {
                self.host.meter.record(Measurement::SnapshotSent { bytes: datagram.len() });
                member.peer.connection.send_datagram(datagram);
            }
            Outgoing::Refusal(why) => self.host.turn_away(self.members.remove(place).peer, why),
            Outgoing::Replay(_) if member.upload.is_some() => {}
            Outgoing::Replay(replay) => member.upload = Some(Upload::start(&self.host, &self.handle, id, replay)),
        }
    }

    /// Sends what can be sent now. Gives whether the room lost anyone by it, and so has more to say.
    pub fn transmit(&mut self, now: Instant, room: &mut Room) -> bool {
        let before = self.members.len();
        self.drive_each(now, room, |member, _| member.transmit(now));
        self.members.len() < before
    }

    /// Ready when any connection has work to do.
    pub fn poll_ready(&mut self, context: &mut Context) -> Poll<()> {
        let is_ready = self.members.iter_mut().any(|member| {
            member.peer.connection.poll_ready(context).is_ready()
                || member.upload.as_mut().is_some_and(|upload| upload.poll_ready(context).is_ready())
        });
        if is_ready { Poll::Ready(()) } else { Poll::Pending }
    }

    /// Someone has more to be sent than a few packets each network tick would carry.
    pub fn is_hurried(&self, now: Instant) -> bool {
        self.members
            .iter()
            .any(|member| now < member.hurried_until || !member.send_queue.is_empty() || member.upload.is_some())
    }

    /// When it will give up on a client that takes nothing.
    pub fn wake_at(&self) -> Option<Instant> {
        self.members.iter().filter_map(|member| Some(member.stalled? + STALL)).min()
    }

    /// For a server that stops.
    pub fn close_all(&mut self) {
        for member in self.members.drain(..) {
            member.peer.close(self.host.farewell());
        }
    }

    /// A member who is refused, or whose connection has ended, leaves the room.
    fn drive_each(
        &mut self,
        now: Instant,
        room: &mut Room,
        mut drive: impl FnMut(&mut Member, &mut Room) -> Result<(), Refusal>,
    ) {
        let mut place = 0;
        while let Some(member) = self.members.get_mut(place) {
            let refusal = drive(member, room).err();
            let closure = member.peer.connection.closure();
            if refusal.is_none() && closure.is_none() {
                place += 1;
                continue;
            }
            let Member { id, peer, ended, .. } = self.members.remove(place);
            room.depart(now, id, closure == Some(Closure::Goodbye));
            self.host.turn_away(peer, refusal.unwrap_or(Refusal::Closed));
            if let Some(closure) = closure {
                _ = ended.send(closure);
            }
        }
    }
}

/// Any client that is still there when its room fails dials again.
impl Drop for Peers {
    fn drop(&mut self) {
        for member in self.members.drain(..) {
            self.host.turn_away(member.peer, Refusal::Restarting);
        }
    }
}

impl Member {
    fn receive(&mut self, now: Instant, room: &mut Room) -> Result<(), Refusal> {
        self.peer.connection.receive(now);
        while let Some(datagram) = self.peer.connection.read_datagram() {
            if !self.datagrams.spend(now, DATAGRAMS, 1) {
                return Err(Refusal::Flooding);
            }
            room.receive_datagram(self.id, &datagram);
        }
        while let Some(request) = self.peer.try_message()? {
            if !self.requests.spend(now, REQUESTS, 1) {
                return Err(Refusal::Flooding);
            }
            room.request(now, self.id, request);
        }
        Ok(())
    }

    fn transmit(&mut self, now: Instant) -> Result<(), Refusal> {
        self.write_messages(now)?;
        self.upload.take_if(|upload| upload.write(&mut *self.peer.connection).is_break());
        self.peer.connection.transmit(now);
        Ok(())
    }

    /// As many as the stream will take now.
    fn write_messages(&mut self, now: Instant) -> Result<(), Refusal> {
        while let Some(frames) = self.send_queue.front_mut() {
            match self.peer.connection.write(Stream::Messages, frames) {
                Ok(0) if now < *self.stalled.get_or_insert(now) + STALL => break,
                Ok(0) | Err(_) => return Err(Refusal::TooSlow),
                Ok(written) => frames.advance(written),
            }
            self.stalled = None;
            self.send_queue.pop_front_if(|frames| frames.is_empty());
        }
        if self.send_queue.len() > BACKLOG { Err(Refusal::TooSlow) } else { Ok(()) }
    }
}
