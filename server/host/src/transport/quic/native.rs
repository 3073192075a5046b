//! A native client's connection: messages on the one stream that it opens, and QUIC's own datagrams and error codes.

use std::net::IpAddr;
use std::task::{Context, Poll};
use std::time::Instant;

use bytes::Bytes;
use quinn_proto::{ConnectionError, Dir, ReadError, StreamId, WriteError};
use skulk_net::quic::{BINDING_LABEL, GOODBYE};
use skulk_protocol::Refusal;
use skulk_protocol::frame::FROM_CLIENT;

use super::driver::Driver;
use crate::transport::{Closure, Connection, Stream, StreamEnded};

pub struct NativeConnection {
    driver: Driver,
    messages: Option<StreamId>,
    replay: Option<StreamId>,
}

impl NativeConnection {
    pub fn new(driver: Driver) -> Self {
        Self { driver, messages: None, replay: None }
    }

    /// None until the client has opened it, or allows the server to.
    fn open(&mut self, stream: Stream) -> Option<StreamId> {
        let quic = &mut self.driver.quic;
        match stream {
            Stream::Messages if self.messages.is_none() => self.messages = quic.streams().accept(Dir::Bi),
            Stream::Replay if self.replay.is_none() => {
                self.replay = quic.streams().open(Dir::Uni);
                _ = quic.send_stream(self.replay?).set_priority(-1);
            }
            _ => {}
        }
        match stream {
            Stream::Messages => self.messages,
            Stream::Replay => self.replay,
        }
    }

    /// The next replay will have a new stream.
    fn end(&mut self, stream: Stream) -> Option<quinn_proto::SendStream<'_>> {
        let id = match stream {
            Stream::Messages => self.messages,
            Stream::Replay => self.replay.take(),
        };
        Some(self.driver.quic.send_stream(id?))
    }
}

impl Connection for NativeConnection {
    fn address(&self) -> IpAddr {
        self.driver.quic.remote_address().ip().to_canonical()
    }

    fn binding(&self) -> [u8; 32] {
        let mut binding = [0; 32];
        let tls = self.driver.quic.crypto_session();
        tls.export_keying_material(&mut binding, BINDING_LABEL, &[]).expect("TLS exports 32 bytes");
        binding
    }

    fn receive(&mut self, now: Instant) {
        self.driver.receive(now);
    }

    fn transmit(&mut self, now: Instant) {
        self.driver.transmit(now);
    }

    fn poll_ready(&mut self, context: &mut Context) -> Poll<()> {
        self.driver.poll_ready(context)
    }

    fn read_datagram(&mut self) -> Option<Bytes> {
        self.driver.quic.datagrams().recv()
    }

    fn send_datagram(&mut self, datagram: Bytes) {
        // Older ones make way for it.
        _ = self.driver.quic.datagrams().send(datagram, true);
    }

    fn read(&mut self) -> Result<Option<Bytes>, StreamEnded> {
        // Most turns bring only datagrams, and looking into a stream is not free.
        if !self.driver.has_stream_events {
            return Ok(None);
        }
        let Some(id) = self.open(Stream::Messages) else { return Ok(None) };
        let mut stream = self.driver.quic.recv_stream(id);
        let mut chunks = stream.read(true).map_err(|_| StreamEnded)?;
        let next = chunks.next(FROM_CLIENT);
        // Whoever reads goes on to transmit.
        _ = chunks.finalize();
        match next {
            Ok(Some(chunk)) => Ok(Some(chunk.bytes)),
            Err(ReadError::Blocked) => {
                self.driver.has_stream_events = false;
                Ok(None)
            }
            Ok(None) | Err(ReadError::Reset(_)) => Err(StreamEnded),
        }
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<usize, StreamEnded> {
        let Some(id) = self.open(stream) else { return Ok(0) };
        match self.driver.quic.send_stream(id).write(bytes) {
            Ok(written) => Ok(written),
            Err(WriteError::Blocked) => Ok(0),
            Err(WriteError::Stopped(_) | WriteError::ClosedStream) => Err(StreamEnded),
        }
    }

    fn finish(&mut self, stream: Stream) {
        if let Some(mut stream) = self.end(stream)
            && stream.finish().is_err()
        {
            // A stream that the client has stopped stays open until it is reset.
            _ = stream.reset(0_u8.into());
        }
    }

    fn reset(&mut self, stream: Stream) {
        if let Some(mut stream) = self.end(stream) {
            _ = stream.reset(0_u8.into());
        }
    }

    fn closure(&self) -> Option<Closure> {
        Some(match self.driver.lost.as_ref()? {
            ConnectionError::ApplicationClosed(close) if close.error_code == GOODBYE => Closure::Goodbye,
            _ => Closure::Lost,
        })
    }

    fn close(self: Box<Self>, now: Instant, why: Refusal) {
        self.driver.close(now, (why as u32).into(), <&str>::from(why).into());
    }
}
