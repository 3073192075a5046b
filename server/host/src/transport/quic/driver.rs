//! Drives one QUIC connection, whatever its application protocol: packets in, timers, and packets out.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

use bytes::Bytes;
use quinn_proto::crypto::rustls::HandshakeData;
use quinn_proto::{Connection, ConnectionError, ConnectionEvent, ConnectionHandle, EndpointEvent, Event, VarInt};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::Sleep;

use super::endpoint::Report;
use super::socket::Socket;
use crate::environment::now;

/// The most packets that one turn sends, so that a download does not make its room slow.
const BURST: usize = 20;

/// Dropping it forgets the connection, with no word to the client.
pub struct Driver {
    pub quic: Connection,
    /// Why the client or the network ended it.
    pub lost: Option<ConnectionError>,
    /// Something has happened to a stream since this was last cleared.
    pub has_stream_events: bool,
    handle: ConnectionHandle,
    mailbox: mpsc::Receiver<ConnectionEvent>,
    reports: mpsc::UnboundedSender<Report>,
    socket: Arc<Socket>,
    /// It is set only by [`Self::poll_ready`]. A room in a match reads the clock each network tick instead.
    timer: Pin<Box<Sleep>>,
    /// The endpoint's runtime.
    runtime: Handle,
    packet: Vec<u8>,
    /// The last turn sent a whole burst.
    has_more_to_send: bool,
    /// The endpoint has been told that the connection is over, and may give its handle to another.
    is_forgotten: bool,
}

impl Driver {
    pub fn new(
        quic: Connection,
        handle: ConnectionHandle,
        mailbox: mpsc::Receiver<ConnectionEvent>,
        reports: mpsc::UnboundedSender<Report>,
        socket: Arc<Socket>,
    ) -> Self {
        Self {
            quic,
            lost: None,
            has_stream_events: false,
            handle,
            mailbox,
            reports,
            socket,
            timer: Box::pin(tokio::time::sleep_until(now().into())),
            runtime: Handle::current(),
            packet: Vec::new(),
            has_more_to_send: false,
            is_forgotten: false,
        }
    }

    pub fn receive(&mut self, now: Instant) {
        // Packets that come meanwhile wait for the next turn, so that a flood cannot hold the thread.
        for _ in 0..self.mailbox.len() {
            let Ok(event) = self.mailbox.try_recv() else { break };
            self.quic.handle_event(event);
        }
        if self.quic.poll_timeout().is_some_and(|due| due <= now) {
            self.quic.handle_timeout(now);
        }
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Stream(_) => self.has_stream_events = true,
                Event::ConnectionLost { reason } => self.lost = Some(reason),
                _ => {}
            }
        }
    }

    pub fn transmit(&mut self, now: Instant) {
        let mut sent = 0;
        while sent < BURST
            && let Some(transmit) = self.quic.poll_transmit(now, 1, &mut self.packet)
        {
            self.socket.send(&transmit, &self.packet);
            self.packet.clear();
            sent += 1;
        }
        self.has_more_to_send = sent == BURST;
        while let Some(event) = self.quic.poll_endpoint_events() {
            self.report(event);
        }
    }

    /// Ready when a packet has come, a timer is due, or there is more to send.
    pub fn poll_ready(&mut self, context: &mut Context) -> Poll<()> {
        if self.has_more_to_send {
            return Poll::Ready(());
        }
        if let Poll::Ready(Some(event)) = self.mailbox.poll_recv(context) {
            self.quic.handle_event(event);
            return Poll::Ready(());
        }
        let Some(due) = self.quic.poll_timeout() else { return Poll::Pending };
        if self.timer.deadline() != due.into() {
            self.timer.as_mut().reset(due.into());
        }
        self.timer.as_mut().poll(context)
    }

    /// Gives the application protocol that was agreed, or none if the handshake fails.
    pub async fn handshake(&mut self) -> Option<Vec<u8>> {
        self.drive_while(Connection::is_handshaking).await;
        if self.quic.is_closed() {
            return None;
        }
        self.quic.crypto_session().handshake_data()?.downcast::<HandshakeData>().ok()?.protocol
    }

    /// The farewell leaves at once. The endpoint's thread then repeats it for a while, in case it is lost.
    pub fn close(mut self, now: Instant, code: VarInt, reason: Bytes) {
        self.quic.close(now, code, reason);
        self.transmit(now);
        self.runtime.clone().spawn(async move { self.drive_while(|quic| !quic.is_drained()).await });
    }

    async fn drive_while(&mut self, goes_on: fn(&Connection) -> bool) {
        loop {
            self.receive(now());
            self.transmit(now());
            if !goes_on(&self.quic) {
                return;
            }
            poll_fn(|context| self.poll_ready(context)).await;
        }
    }

    fn report(&mut self, event: EndpointEvent) {
        if !self.is_forgotten {
            self.is_forgotten = event.is_drained();
            // The endpoint is gone only if the server is.
            _ = self.reports.send((self.handle, event));
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.report(EndpointEvent::drained());
    }
}
