//! Passing a player's connection to their room, which may be hung and never take it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use skulk_room::Guest;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::Closure;
use super::acceptor::Admission;
use super::peer::Peer;
use crate::{Host, locked};

/// How often a member's room is asked whether it still runs.
const CHECK_PERIOD: Duration = Duration::from_secs(5);

/// A player in a room's queue. Their connection can be taken back until the room takes it.
pub struct Handover {
    pub guest: Guest,
    pub(super) peer: Arc<Mutex<Option<Peer>>>,
    /// It is dropped if the server ends the connection itself.
    pub(super) ended: oneshot::Sender<Closure>,
}

/// It ends when the connection does, or the room is hung. Until then the player counts against their address.
pub(super) async fn hand_over(host: &Arc<Host>, admission: Admission, peer: Peer) {
    let Admission { room, guest, pass: _pass } = admission;
    let Guest { address, player, name, .. } = guest.clone();
    let peer = Arc::new(Mutex::new(Some(peer)));
    let turn_away_if_untaken = |why| {
        if let Some(peer) = locked(&peer).take() {
            host.turn_away(peer, why);
        }
    };
    let (ended, mut end) = oneshot::channel();
    let handle = match host.enter(room.clone(), Handover { guest, peer: peer.clone(), ended }) {
        Ok(handle) => handle,
        Err(refusal) => return turn_away_if_untaken(refusal),
    };
    tracing::info!(%room, player = %name, key = %player.id, %address, "came in");

    let closure = loop {
        match timeout(CHECK_PERIOD, &mut end).await {
            Ok(closure) => break closure.ok(),
            Err(_) if handle.ask(|_| ()).await.is_none() => break None,
            Err(_) => {}
        }
    };
    match closure {
        Some(Closure::Goodbye) => tracing::info!(%room, player = %name, "left"),
        Some(Closure::Lost) => tracing::info!(%room, player = %name, "lost their connection"),
        None => turn_away_if_untaken(host.farewell()),
    }
}
