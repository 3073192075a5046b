//! QUIC, as `quinn-proto` driven directly.
//!
//! One thread runs the [`Endpoint`], which reads the socket and sorts its packets into a mailbox for each connection.
//! They are opened and answered by whoever holds that connection's [`Driver`]. A room does so just before and after
//! each network tick, so a connection's state is fetched from memory once in that time, and the work of QUIC spreads
//! over the cores with the rooms.

mod driver;
mod endpoint;
mod native;
pub mod rest;
mod socket;

use std::sync::Arc;

use skulk_net::quic::ALPN;
use tokio::time::timeout_at;

use self::driver::Driver;
pub use self::endpoint::Endpoint;
use self::native::NativeConnection;
use super::handshakes::Place;
use super::{Connection, acceptor};
use crate::Host;

/// The handshake's cryptography is done here, on the socket's thread, and holds up no tick.
async fn shake_hands(host: Arc<Host>, mut driver: Driver, mut place: Place) {
    let deadline = place.deadline;
    let protocol = tokio::select! {
        protocol = timeout_at(deadline, driver.handshake()) => protocol.ok().flatten(),
        () = place.lost() => None,
    };
    // Each application protocol lays out its streams in its own way.
    let connection: Box<dyn Connection> = match protocol.as_deref() {
        Some(ALPN) => Box::new(NativeConnection::new(driver)),
        _ => return,
    };
    acceptor::attend(host, connection, place).await;
}
