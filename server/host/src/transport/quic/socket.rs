//! The server's one UDP socket. One task reads it, and any thread sends on it.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};

use bytes::BytesMut;
use quinn_proto::{EcnCodepoint, Transmit};
use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use tokio::io::Interest;

pub struct Socket {
    socket: tokio::net::UdpSocket,
    state: UdpSocketState,
}

impl Socket {
    /// Call it inside the runtime that is to read it.
    pub fn new(socket: UdpSocket) -> io::Result<Self> {
        let state = UdpSocketState::new((&socket).into())?;
        Ok(Self { socket: tokio::net::UdpSocket::from_std(socket)?, state })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Room for one call of [`Self::receive`].
    pub fn buffer(&self, largest_packet: usize) -> Vec<u8> {
        vec![0; largest_packet * self.state.gro_segments() * BATCH_SIZE]
    }

    /// Waits for packets, and gives a batch of them.
    pub async fn receive(&self, buffer: &mut [u8], mut deliver: impl FnMut(&RecvMeta, BytesMut)) {
        let mut parts = buffer.chunks_mut(buffer.len() / BATCH_SIZE);
        let mut slices: [_; BATCH_SIZE] = std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
        let mut metas = [RecvMeta::default(); BATCH_SIZE];
        let read = || self.state.recv((&self.socket).into(), &mut slices, &mut metas);
        // An error is about one packet, as when Windows passes on an ICMP report, and anyone could cause it.
        let count = self.socket.async_io(Interest::READABLE, read).await.unwrap_or(0);
        for (meta, slice) in metas.iter().zip(&slices).take(count) {
            // The system may have joined packets from one sender.
            for packet in slice[..meta.len].chunks(meta.stride.max(1)) {
                deliver(meta, packet.into());
            }
        }
    }

    /// If the system has no room for the packet it is lost, as it might be on the way.
    pub fn send(&self, transmit: &Transmit, buffer: &[u8]) {
        let packet = quinn_udp::Transmit {
            destination: transmit.destination,
            ecn: transmit.ecn.and_then(|ecn| quinn_udp::EcnCodepoint::from_bits(ecn as u8)),
            contents: &buffer[..transmit.size],
            segment_size: transmit.segment_size,
            src_ip: transmit.src_ip,
        };
        _ = self.state.send((&self.socket).into(), &packet);
    }
}

/// The congestion mark on a packet that has come.
pub fn ecn_of(meta: &RecvMeta) -> Option<EcnCodepoint> {
    EcnCodepoint::from_bits(meta.ecn? as u8)
}
