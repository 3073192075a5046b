//! A connection that speaks in whole messages.

use std::convert::Infallible;
use std::future::poll_fn;

use serde::de::DeserializeOwned;
use skulk_protocol::Refusal;
use skulk_protocol::frame::{FROM_CLIENT, Frames};

use super::{Connection, Stream};
use crate::environment::now;
use crate::{Host, Measurement};

pub struct Peer {
    pub connection: Box<dyn Connection>,
    frames: Frames<FROM_CLIENT>,
}

impl Peer {
    pub fn new(connection: Box<dyn Connection>) -> Self {
        Self { connection, frames: Frames::default() }
    }

    /// The next message, if the whole of it has come.
    pub fn try_message<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Refusal> {
        loop {
            if let Some(message) = self.frames.pop().map_err(|_| Refusal::Malformed)? {
                return Ok(Some(message));
            }
            match self.connection.read().map_err(|_| Refusal::Malformed)? {
                Some(bytes) => self.frames.push(&bytes),
                None => return Ok(None),
            }
        }
    }

    /// Drives the connection until a message comes.
    pub async fn message<T: DeserializeOwned>(&mut self) -> Result<T, Refusal> {
        self.drive_until(|peer| peer.try_message().transpose()).await.unwrap_or(Err(Refusal::Malformed))
    }

    /// Sends the bytes as the whole of the stream, and waits until the client hangs up.
    pub async fn reply(&mut self, mut bytes: &[u8]) {
        self.drive_until(|peer| {
            match peer.connection.write(Stream::Messages, bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(_) => return Some(()),
            }
            bytes.is_empty().then_some(())
        })
        .await;
        self.connection.finish(Stream::Messages);
        self.drive_to_end().await;
    }

    /// Keeps the connection alive during the work, which is finished even if the connection ends.
    pub async fn drive_during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        tokio::select! {
            biased;
            done = &mut work => done,
            () = self.drive_to_end() => work.await,
        }
    }

    async fn drive_to_end(&mut self) {
        self.drive_until(|_| None::<Infallible>).await;
    }

    /// Gives none if the connection ends first.
    async fn drive_until<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        loop {
            self.connection.receive(now());
            let result = attempt(self);
            self.connection.transmit(now());
            if result.is_some() || self.connection.closure().is_some() {
                return result;
            }
            poll_fn(|context| self.connection.poll_ready(context)).await;
        }
    }

    /// Closes the connection, with no word in the log.
    pub fn close(self, why: Refusal) {
        self.connection.close(now(), why);
    }
}

impl Host {
    /// Closes the connection. The log and the metrics hear of it, unless the client had gone already.
    pub(super) fn turn_away(&self, peer: Peer, refusal: Refusal) {
        if peer.connection.closure().is_none() {
            let address = peer.connection.address();
            let reason = <&str>::from(refusal);
            tracing::info!(%address, reason, "turned away");
            self.meter.record(Measurement::Refused(refusal));
        }
        peer.close(refusal);
    }
}
