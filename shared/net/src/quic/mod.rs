//! QUIC, set up for a game: small packets, small buffers, and quick to notice silence.

mod dial;
mod trust;

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

pub use dial::{JoinError, Line, PATIENCE, call};
use quinn::{AckFrequencyConfig, Connection, EndpointConfig, RecvStream, ServerConfig, TransportConfig, VarInt};
use quinn_proto::RandomConnectionIdGenerator;
use serde::de::DeserializeOwned;
use skulk_protocol::Malformed;
use skulk_protocol::frame::Frames;
use socket2::{Domain, Socket, Type};
pub use trust::{ALPN, BadCertificate, Certificate};

/// The error code of a client that leaves on purpose.
pub const GOODBYE: VarInt = VarInt::from_u32(0);
/// Both ends export their [`binding`] from TLS under this label.
pub const BINDING_LABEL: &[u8] = b"skulk ticket";

const SOCKET_BUFFER: usize = 4 << 20;

/// After this much silence a client dials again, which is quicker than waiting out QUIC's backed-off timers.
const SILENCE: Duration = Duration::from_secs(2);

fn transport() -> TransportConfig {
    // Acknowledgements ride on the datagrams that go both ways in any case.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(10_u8.into()).reordering_threshold(9_u8.into());
    acks.max_ack_delay(Some(Duration::from_millis(100)));

    let mut transport = TransportConfig::default();
    transport
        .max_idle_timeout(SILENCE.try_into().ok())
        .initial_rtt(Duration::from_millis(100))
        .ack_frequency_config(Some(acks))
        .mtu_discovery_config(None)
        .enable_segmentation_offload(false)
        .max_concurrent_bidi_streams(0_u8.into())
        .max_concurrent_uni_streams(0_u8.into())
        .datagram_receive_buffer_size(Some(16 << 10))
        // A stale datagram is worth less than none.
        .datagram_send_buffer_size(2 * 1200);
    transport
}

/// A server's socket. The unspecified IPv6 address takes IPv4 too.
pub fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // Every player's input may arrive in the same millisecond, and every snapshot leaves in one. The system grants
    // what it will.
    _ = socket.set_recv_buffer_size(SOCKET_BUFFER);
    _ = socket.set_send_buffer_size(SOCKET_BUFFER);
    socket.bind(&address.into())?;
    Ok(socket.into())
}

pub fn server_config(certificate: &Certificate) -> (EndpointConfig, ServerConfig) {
    let mut transport = transport();
    transport.max_concurrent_bidi_streams(1_u8.into()).send_window(256 << 10);
    transport.stream_receive_window((16_u32 << 10).into()).receive_window((16_u32 << 10).into());
    let mut server = certificate.server_config();
    server.transport_config(transport.into()).max_incoming(1024).incoming_buffer_size(16 << 10);

    // With the same reset key after a restart, the server can tell its old clients at once that it has forgotten them.
    let mut endpoint = EndpointConfig::new(Arc::new(certificate.reset_key()));
    endpoint
        .cid_generator(|| Box::new(RandomConnectionIdGenerator::new(4)))
        .min_reset_interval(Duration::from_millis(1));
    (endpoint, server)
}

/// The secret that a [`skulk_protocol::Ticket`] for this connection is signed over.
pub fn binding(connection: &Connection) -> [u8; 32] {
    let mut binding = [0; 32];
    connection.export_keying_material(&mut binding, BINDING_LABEL, &[]).expect("TLS exports 32 bytes");
    binding
}

/// The reading half of a stream of messages.
pub struct Inbox<const LIMIT: usize> {
    stream: RecvStream,
    frames: Frames<LIMIT>,
}

impl<const LIMIT: usize> Inbox<LIMIT> {
    pub fn new(stream: RecvStream) -> Self {
        Self { stream, frames: Frames::default() }
    }

    /// Gives none once the stream or its connection has ended. It loses nothing if it is cancelled.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Malformed> {
        loop {
            if let Some(message) = self.frames.pop()? {
                return Ok(Some(message));
            }
            let Ok(Some(chunk)) = self.stream.read_chunk(LIMIT, true).await else { return Ok(None) };
            self.frames.push(&chunk.bytes);
        }
    }
}
