//! The client's end of snapshots.

use std::collections::VecDeque;

use skulk_shared::View;

use super::{Frame, MEMORY};
use crate::Malformed;
use crate::inputs::{Ack, Receipt};

/// The frames of one epoch that the server may still take as a baseline.
pub struct Receiver {
    epoch: u8,
    newest: Frame,
    older: VecDeque<Frame>,
}

impl Receiver {
    /// From the snapshot that opens an epoch.
    pub fn new(epoch: u8, snapshot: &[u8]) -> Result<(Self, View), Malformed> {
        let newest = Frame::decode(snapshot, [])?;
        let view = newest.view();
        Ok((Self { epoch, newest, older: VecDeque::new() }, view))
    }

    /// Gives nothing for a datagram that is of another epoch, overtaken, or unreadable.
    pub fn receive(&mut self, datagram: &[u8]) -> Option<(View, Receipt)> {
        let (&[_, high, low], body) = datagram.split_first_chunk().filter(|(header, _)| header[0] == self.epoch)?;
        let frame = Frame::decode(body, self.older.iter().chain([&self.newest])).ok()?;
        if frame.tick <= self.newest.tick {
            return None;
        }
        self.older.push_back(std::mem::replace(&mut self.newest, frame));
        self.older.retain(|old| self.newest.tick - old.tick <= MEMORY);
        Some((self.newest.view(), Receipt::from_bytes([high, low])))
    }

    pub fn epoch(&self) -> u8 {
        self.epoch
    }

    pub fn ack(&self) -> Ack {
        Ack(self.newest.tick.0 % (1 << super::TICK_BITS))
    }
}
