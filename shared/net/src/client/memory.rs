//! A client's link to a room in the same process, with no socket between them.

use std::time::Instant;

use bytes::Bytes;
use skulk_protocol::frame::{FROM_SERVER, Frames};
use skulk_protocol::{Refusal, Request};
use skulk_session::Notice;
use tokio::sync::{Semaphore, mpsc};

use super::connection_task::Arrival;
use super::{BACKLOG, Client, Uplink};
use crate::JoinError;

/// What a client sends to its room.
pub enum Upstream {
    Request(Request),
    Datagram(Vec<u8>),
}

/// The room's end of the link. It never waits for the client, and dropping it closes the room.
pub struct Downlink {
    arrivals: mpsc::Sender<Arrival>,
    frames: Frames<FROM_SERVER>,
}

impl Client {
    pub fn in_memory(send: impl Fn(Upstream) + Send + Sync + 'static) -> (Self, Downlink) {
        let (arrivals, arrived) = mpsc::channel(Semaphore::MAX_PERMITS);
        let downlink = Downlink { arrivals, frames: Frames::default() };
        downlink.send(Arrival::Admitted(None));
        (Self::new(arrived, Uplink::Memory(Box::new(send))), downlink)
    }
}

impl Downlink {
    pub fn send_frames(&mut self, bytes: &[u8]) {
        self.frames.push(bytes);
        loop {
            match self.frames.pop() {
                Ok(Some(message)) => self.send(Arrival::Message(message)),
                Ok(None) => return,
                Err(malformed) => return self.send(Arrival::Failed(malformed.into())),
            }
        }
    }

    /// It is dropped if the client is far behind, as a hidden window may be.
    pub fn send_datagram(&self, datagram: Bytes) {
        if self.arrivals.max_capacity() - self.arrivals.capacity() < BACKLOG {
            self.send(Arrival::Datagram(Instant::now(), datagram));
        }
    }

    pub fn notify(&self, notice: Notice) {
        self.send(Arrival::Notice(notice));
    }

    pub fn refuse(&self, why: Refusal) {
        self.send(Arrival::Failed(JoinError::Refused(why)));
    }

    fn send(&self, arrival: Arrival) {
        // The client may have gone.
        _ = self.arrivals.try_send(arrival);
    }
}

impl Drop for Downlink {
    fn drop(&mut self) {
        self.refuse(Refusal::Closed);
    }
}
