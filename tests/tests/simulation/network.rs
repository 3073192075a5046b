//! Simulated connections. They promise what QUIC does, over links that lose, delay, repeat and block packets.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use bytes::Bytes;
use skulk_host::test_hooks::{Closure, Connection, Stream, StreamEnded};
use skulk_protocol::message::{Hello, PROTOCOL};
use skulk_protocol::{Refusal, frame};
use skulk_shared::Rng;
use skulk_tests::LinkConditions;
use skulk_tests::wire::{self, Wire};

/// After this much silence both ends give a connection up.
pub const SILENCE: Duration = Duration::from_secs(2);
const FOR_EVER: Duration = Duration::from_secs(1 << 20);
pub const BINDING: [u8; 32] = [7; 32];

#[derive(Clone)]
pub enum Packet {
    Datagram(Bytes),
    Data(Stream, Bytes),
    Finished,
    Reset,
    Refused(Refusal),
    Goodbye,
    /// Each end finds this out for itself.
    TimedOut,
}

impl wire::Packet for Packet {
    fn is_datagram(&self) -> bool {
        matches!(self, Self::Datagram(_))
    }
}

/// One connection, as its client holds it.
pub struct Line {
    conditions: LinkConditions,
    /// How many bytes of its streams the server may write in each frame.
    window: usize,
    server_end: ServerEnd,
    up: Wire<Packet>,
    down: Wire<Packet>,
    blocked_until: Instant,
    /// When the last of what was sent under earlier conditions arrives.
    settled_at: Instant,
    server_times_out_at: Option<Instant>,
    client_times_out_at: Option<Instant>,
    rng: Rng,
}

#[derive(Clone)]
struct ServerEnd {
    address: IpAddr,
    buffers: Arc<Mutex<Buffers>>,
}

/// Packets pass through every stage that they do in a real connection, so a call that the server leaves out shows.
#[derive(Default)]
struct Buffers {
    mailbox: Vec<Packet>,
    datagrams: VecDeque<Bytes>,
    messages: VecDeque<Bytes>,
    written: Vec<Packet>,
    transmitted: Vec<Packet>,
    window: usize,
    is_blocked: bool,
    has_news: bool,
    waker: Option<Waker>,
    closure: Option<Closure>,
    has_answered: bool,
    is_dropped: bool,
}

impl Line {
    /// Gives the server's end too. The greeting is on its way.
    pub fn dial(now: Instant, address: IpAddr, hello: &Hello, rng: Rng) -> (Self, Box<dyn Connection>) {
        let server_end = ServerEnd { address, buffers: Arc::default() };
        let mut line = Self {
            conditions: LinkConditions::FAIR,
            window: usize::MAX,
            server_end: server_end.clone(),
            up: Wire::default(),
            down: Wire::default(),
            blocked_until: now,
            settled_at: now,
            server_times_out_at: None,
            client_times_out_at: None,
            rng,
        };
        line.send(
            now,
            Packet::Data(Stream::Messages, [frame::encode(&PROTOCOL), frame::encode(hello)].concat().into()),
        );
        (line, Box::new(server_end))
    }

    pub fn set_conditions(&mut self, conditions: LinkConditions, window: usize) {
        self.conditions = conditions;
        self.window = window;
        self.settled_at = self.down.last_arrival().unwrap_or(self.settled_at);
    }

    pub fn send(&mut self, now: Instant, packet: Packet) {
        self.up.send(now, packet, &self.conditions, self.blocked_until, &mut self.rng);
    }

    pub fn receive(&mut self, now: Instant) -> Option<(Instant, Packet)> {
        let timed_out = self.client_times_out_at.take_if(|then| *then <= now);
        timed_out.map(|then| (then, Packet::TimedOut)).or_else(|| self.down.receive(now))
    }

    /// Takes what the server has sent, and gives it what has arrived.
    pub fn carry(&mut self, now: Instant) {
        let mut buffers = self.server_end.buffers();
        for packet in buffers.transmitted.drain(..) {
            self.down.send(now, packet, &self.conditions, self.blocked_until, &mut self.rng);
        }
        buffers.mailbox.extend(std::iter::from_fn(|| Some(self.up.receive(now)?.1)));
        buffers.mailbox.extend(self.server_times_out_at.take_if(|then| *then <= now).map(|_| Packet::TimedOut));
        buffers.window = self.window;
        buffers.has_news |= !buffers.mailbox.is_empty() || std::mem::take(&mut buffers.is_blocked);
        if buffers.has_news
            && let Some(waker) = buffers.waker.take()
        {
            waker.wake();
        }
    }

    pub fn block(&mut self, now: Instant, time: Duration) {
        if time < SILENCE {
            self.blocked_until = self.blocked_until.max(now + time);
        } else if !self.is_cut(now) {
            self.blocked_until = now + FOR_EVER;
            self.server_times_out_at = Some(now + SILENCE);
            self.client_times_out_at = Some(now + SILENCE);
        }
    }

    /// Whatever the server had yet to put on the wire is lost. A new process may tell the client so before it times out.
    pub fn lose_server(&mut self, now: Instant) {
        self.block(now, FOR_EVER);
        self.client_times_out_at = Some(now + SILENCE * self.rng.below(100) / 100);
    }

    /// Nothing has been held up since then.
    pub fn is_clear(&self, since: Instant) -> bool {
        self.blocked_until.max(self.settled_at) <= since
    }

    fn is_cut(&self, now: Instant) -> bool {
        self.blocked_until > now + SILENCE
    }

    /// The server has yet to let go of it.
    pub fn is_held(&self) -> bool {
        !self.server_end.buffers().is_dropped
    }

    /// The server has begun to answer, and has not let go of it.
    pub fn is_served(&self) -> bool {
        self.is_held() && self.server_end.buffers().has_answered
    }

    /// Some of what the server sent has yet to reach the client.
    pub fn is_delivering(&self, now: Instant) -> bool {
        self.down.last_arrival().is_some() && !self.is_cut(now)
    }
}

impl ServerEnd {
    fn buffers(&self) -> MutexGuard<'_, Buffers> {
        self.buffers.lock().unwrap()
    }
}

impl Drop for ServerEnd {
    fn drop(&mut self) {
        self.buffers().is_dropped = true;
    }
}

impl Connection for ServerEnd {
    fn address(&self) -> IpAddr {
        self.address
    }

    fn binding(&self) -> [u8; 32] {
        BINDING
    }

    fn receive(&mut self, _: Instant) {
        let buffers = &mut *self.buffers();
        buffers.has_news = false;
        for packet in buffers.mailbox.drain(..) {
            match packet {
                Packet::Datagram(datagram) => buffers.datagrams.push_back(datagram),
                Packet::Data(_, bytes) => buffers.messages.push_back(bytes),
                Packet::Goodbye => buffers.closure = Some(Closure::Goodbye),
                _ => buffers.closure = Some(Closure::Lost),
            }
        }
    }

    fn transmit(&mut self, _: Instant) {
        let buffers = &mut *self.buffers();
        buffers.transmitted.append(&mut buffers.written);
    }

    fn poll_ready(&mut self, context: &mut Context) -> Poll<()> {
        let mut buffers = self.buffers();
        if buffers.has_news {
            return Poll::Ready(());
        }
        buffers.waker = Some(context.waker().clone());
        Poll::Pending
    }

    fn read_datagram(&mut self) -> Option<Bytes> {
        self.buffers().datagrams.pop_front()
    }

    fn send_datagram(&mut self, datagram: Bytes) {
        self.buffers().written.push(Packet::Datagram(datagram));
    }

    fn read(&mut self) -> Result<Option<Bytes>, StreamEnded> {
        Ok(self.buffers().messages.pop_front())
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<usize, StreamEnded> {
        let mut buffers = self.buffers();
        let count = bytes.len().min(buffers.window);
        buffers.window -= count;
        buffers.is_blocked |= count < bytes.len();
        buffers.has_answered = true;
        if count > 0 {
            buffers.written.push(Packet::Data(stream, Bytes::copy_from_slice(&bytes[..count])));
        }
        Ok(count)
    }

    fn finish(&mut self, _: Stream) {
        self.buffers().written.push(Packet::Finished);
    }

    fn reset(&mut self, _: Stream) {
        self.buffers().written.push(Packet::Reset);
    }

    fn closure(&self) -> Option<Closure> {
        self.buffers().closure
    }

    fn close(self: Box<Self>, _: Instant, why: Refusal) {
        self.buffers().transmitted.push(Packet::Refused(why));
    }
}
