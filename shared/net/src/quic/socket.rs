//! The UDP socket under an endpoint, which no report about one packet may end.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, Runtime, TokioRuntime, UdpPoller};

/// What a read on Windows gives after an ICMP "time to live exceeded". No other system has an error of this number.
const WSAENETRESET: i32 = 10052;

/// Call it inside a tokio runtime.
pub fn wrap_socket(socket: UdpSocket) -> io::Result<Arc<dyn AsyncUdpSocket>> {
    Ok(Arc::new(Tolerant(TokioRuntime.wrap_udp_socket(socket)?)))
}

/// `quinn` skips a `ConnectionReset`, and ends its endpoint at any other error of a read.
fn skippable(error: io::Error) -> io::Error {
    use io::ErrorKind::{ConnectionRefused, ConnectionReset, HostUnreachable, NetworkUnreachable};
    let is_about_one_packet = error.raw_os_error() == Some(WSAENETRESET)
        || matches!(error.kind(), ConnectionRefused | HostUnreachable | NetworkUnreachable);
    if is_about_one_packet { ConnectionReset.into() } else { error }
}

#[derive(Debug)]
struct Tolerant(Arc<dyn AsyncUdpSocket>);

impl AsyncUdpSocket for Tolerant {
    fn poll_recv(&self, cx: &mut Context, bufs: &mut [IoSliceMut], meta: &mut [RecvMeta]) -> Poll<io::Result<usize>> {
        self.0.poll_recv(cx, bufs, meta).map_err(skippable)
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        self.0.clone().create_io_poller()
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        self.0.try_send(transmit)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    fn max_transmit_segments(&self) -> usize {
        self.0.max_transmit_segments()
    }

    fn max_receive_segments(&self) -> usize {
        self.0.max_receive_segments()
    }

    fn may_fragment(&self) -> bool {
        self.0.may_fragment()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_about_one_packet_is_skipped_and_a_broken_socket_is_not() {
        assert_eq!(skippable(io::Error::from_raw_os_error(WSAENETRESET)).kind(), io::ErrorKind::ConnectionReset);
        assert_eq!(skippable(io::ErrorKind::InvalidInput.into()).kind(), io::ErrorKind::InvalidInput);
    }
}
