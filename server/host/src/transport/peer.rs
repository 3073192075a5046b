//! One member's connection: it hears their requests, and tells their room when they go.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use governor::{Quota, RateLimiter};
use quinn::{Connection, ConnectionError};
use skulk_net::quic::{GOODBYE, Inbox};
use skulk_protocol::frame::FROM_CLIENT;
use skulk_protocol::{Name, Refusal};
use skulk_room::{Guest, PeerId};

use super::connections::SendHalf;
use crate::Host;
use crate::rooms::RoomHandle;

const REQUESTS: Quota = Quota::per_second(NonZeroU32::new(20).unwrap()).allow_burst(NonZeroU32::new(100).unwrap());
/// Ten times what a game sends.
const DATAGRAMS_IN_A_CHECK: u64 = 600;
const CHECK: Duration = Duration::from_secs(2);
/// A silent connection times out long before this. One that does not has a room that is hung, and no longer runs it.
const HUNG: Duration = Duration::from_secs(5);

pub async fn serve(
    host: &Arc<Host>,
    room: Name,
    guest: Guest,
    send_half: SendHalf,
    inbox: Inbox<FROM_CLIENT>,
) -> Result<(), Refusal> {
    let Guest { peer, address, player, name, .. } = guest.clone();
    let connection = send_half.connection.clone();
    let handle = host.enter(room.clone(), guest, send_half)?;
    tracing::info!(%room, player = %name, key = %player.id, %address, "came in");

    let refusal = tokio::select! {
        refusal = relay_requests(&handle, peer, inbox) => refusal,
        refusal = watch_traffic(&connection) => refusal,
    };
    let reason = connection.close_reason();
    let on_purpose = matches!(&reason, Some(ConnectionError::ApplicationClosed(close)) if close.error_code == GOODBYE);
    handle.run(move |room, now| room.depart(now, peer, on_purpose));
    match reason {
        None => return Err(refusal),
        Some(ConnectionError::LocallyClosed) => {}
        Some(_) => {
            tracing::info!(%room, player = %name, "{}", if on_purpose { "left" } else { "lost their connection" })
        }
    }
    Ok(())
}

async fn relay_requests(handle: &RoomHandle, peer: PeerId, mut inbox: Inbox<FROM_CLIENT>) -> Refusal {
    let allowance = RateLimiter::direct(REQUESTS);
    while let Ok(Some(request)) = inbox.next().await {
        if allowance.check().is_err() {
            return Refusal::Flooding;
        }
        handle.run(move |room, now| room.request(now, peer, request));
    }
    Refusal::Malformed
}

async fn watch_traffic(connection: &Connection) -> Refusal {
    let mut heard = Instant::now();
    loop {
        let before = connection.stats();
        tokio::time::sleep(CHECK).await;
        let after = connection.stats();
        if after.frame_rx.datagram - before.frame_rx.datagram > DATAGRAMS_IN_A_CHECK {
            return Refusal::Flooding;
        }
        if after.udp_rx.datagrams > before.udp_rx.datagrams {
            heard = Instant::now();
        } else if heard.elapsed() > HUNG {
            return Refusal::Restarting;
        }
    }
}
