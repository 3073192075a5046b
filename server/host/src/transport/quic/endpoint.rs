//! The task that reads the socket. It passes each packet to its connection, and accepts new ones.

use std::collections::HashMap;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;

use bytes::BytesMut;
use quinn_proto::{ConnectionEvent, ConnectionHandle, DatagramEvent, EndpointEvent, Incoming};
use quinn_udp::RecvMeta;
use skulk_net::quic::{self, Certificate};
use tokio::sync::mpsc;

use super::driver::Driver;
use super::shake_hands;
use super::socket::{Socket, ecn_of};
use crate::Host;
use crate::environment::now;
use crate::transport::handshakes::{Handshakes, MOST_HANDSHAKES};

/// A room's thieves and spectators.
const CONNECTIONS_FOR_EACH_ROOM: usize = 32;
/// For those who are still shaking hands, asking after the server's health, or being closed.
const SPARE_CONNECTIONS: usize = 16 * MOST_HANDSHAKES;
/// How many packets may wait for one connection. That is eight seconds of a game's, and any more are dropped.
const MAILBOX: usize = 256;

/// What a connection has to tell the endpoint, such as that it has ended.
pub type Report = (ConnectionHandle, EndpointEvent);

pub struct Endpoint {
    quic: quinn_proto::Endpoint,
    socket: Arc<Socket>,
    mailboxes: HashMap<ConnectionHandle, mpsc::Sender<ConnectionEvent>>,
    handshakes: Handshakes,
}

impl Endpoint {
    /// Call it inside the runtime that is to run it.
    pub fn new(socket: UdpSocket, certificate: &Certificate) -> io::Result<Self> {
        let (endpoint_config, server_config) = quic::server_config(certificate);
        Ok(Self {
            quic: quinn_proto::Endpoint::new(endpoint_config.into(), Some(server_config.into()), false, None),
            socket: Socket::new(socket)?.into(),
            mailboxes: HashMap::new(),
            handshakes: Handshakes::default(),
        })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.address()
    }

    /// It never ends.
    pub async fn run(mut self, host: Arc<Host>) {
        let socket = self.socket.clone();
        let mut buffer = socket.buffer(self.quic.config().get_max_udp_payload_size() as usize);
        let (reporter, mut reports) = mpsc::unbounded_channel();
        loop {
            let report = tokio::select! {
                biased;
                report = reports.recv() => report,
                () = socket.receive(&mut buffer, |meta, packet| self.take_packet(&host, &reporter, meta, packet)) => None,
            };
            if let Some(report) = report {
                self.take_report(report);
            }
            // A flood must not keep the thread from its other tasks.
            tokio::task::coop::consume_budget().await;
        }
    }

    fn take_packet(
        &mut self,
        host: &Arc<Host>,
        reporter: &mpsc::UnboundedSender<Report>,
        meta: &RecvMeta,
        packet: BytesMut,
    ) {
        let mut response = Vec::new();
        match self.quic.handle(now(), meta.addr, meta.dst_ip, ecn_of(meta), packet, &mut response) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => self.post(handle, event),
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(host, reporter, incoming),
            Some(DatagramEvent::Response(transmit)) => self.socket.send(&transmit, &response),
            None => {}
        }
    }

    fn take_report(&mut self, (handle, event): Report) {
        if event.is_drained() {
            self.mailboxes.remove(&handle);
        }
        if let Some(answer) = self.quic.handle_event(handle, event) {
            self.post(handle, answer);
        }
    }

    fn post(&self, handle: ConnectionHandle, event: ConnectionEvent) {
        if let Some(mailbox) = self.mailboxes.get(&handle) {
            _ = mailbox.try_send(event);
        }
    }

    fn accept(&mut self, host: &Arc<Host>, reporter: &mpsc::UnboundedSender<Report>, incoming: Incoming) {
        let most = host.settings.max_rooms.saturating_mul(CONNECTIONS_FOR_EACH_ROOM).saturating_add(SPARE_CONNECTIONS);
        let mut response = Vec::new();
        // A forged address must not use up its real owner's connections.
        let transmit = if !incoming.remote_address_validated() {
            let retried = self.quic.retry(incoming, &mut response);
            retried.map_err(|error| self.quic.ignore(error.into_incoming())).ok()
        } else if self.quic.open_connections() >= most {
            Some(self.quic.refuse(incoming, &mut response))
        } else {
            match self.quic.accept(incoming, now(), &mut response, None) {
                Ok((handle, connection)) => {
                    let place = self.handshakes.add(connection.remote_address().ip());
                    let (sender, mailbox) = mpsc::channel(MAILBOX);
                    self.mailboxes.insert(handle, sender);
                    let driver = Driver::new(connection, handle, mailbox, reporter.clone(), self.socket.clone());
                    tokio::spawn(shake_hands(host.clone(), driver, place));
                    None
                }
                Err(error) => error.response,
            }
        };
        if let Some(transmit) = transmit {
            self.socket.send(&transmit, &response);
        }
    }
}
