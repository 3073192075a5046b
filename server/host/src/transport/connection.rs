//! What the server needs of a connection, whichever protocol carries it.

use std::net::IpAddr;
use std::task::{Context, Poll};
use std::time::Instant;

use bytes::Bytes;
use skulk_protocol::Refusal;

/// Nothing happens to it unless its holder calls it, and no call waits. A turn is [`Self::receive`], any reads and
/// writes, and then [`Self::transmit`].
pub trait Connection: Send {
    fn address(&self) -> IpAddr;

    /// A secret that only the two ends have. The client's ticket is signed over it.
    fn binding(&self) -> [u8; 32];

    /// Takes in the packets that have come, and acts on the timers that are due.
    fn receive(&mut self, now: Instant);

    /// Sends what may be sent now, up to a burst of packets.
    fn transmit(&mut self, now: Instant);

    /// Ready when a turn has work to do. A holder that will soon take a turn in any case need not ask, and is not woken.
    fn poll_ready(&mut self, context: &mut Context) -> Poll<()>;

    fn read_datagram(&mut self) -> Option<Bytes>;

    /// It may be lost.
    fn send_datagram(&mut self, datagram: Bytes);

    /// The next bytes of the client's messages, if any have come.
    fn read(&mut self) -> Result<Option<Bytes>, StreamEnded>;

    /// Gives how many of the bytes it took, which is none while the client has no room for more.
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<usize, StreamEnded>;

    /// The client is told that it has had the whole stream.
    fn finish(&mut self, stream: Stream);

    /// The client is told that the stream is cut short.
    fn reset(&mut self, stream: Stream);

    /// How it ended, once it has.
    fn closure(&self) -> Option<Closure>;

    /// Tells the client why, unless it has ended already.
    fn close(self: Box<Self>, now: Instant, why: Refusal);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// The one that the client opened.
    Messages,
    /// One for each replay, opened by its first write. Messages go ahead of it.
    Replay,
}

/// The client has ended or stopped the stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreamEnded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    /// The client left on purpose.
    Goodbye,
    Lost,
}
