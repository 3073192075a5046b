//! A UDP relay on loopback that delays, drops, repeats and counts packets, between real clients and a real server.

use std::collections::{BTreeMap, HashMap};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};

use skulk_protocol::Invite;
use skulk_shared::{Rng, Seed};
use tokio::net::UdpSocket;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep_until};

use crate::LinkConditions;

pub struct Relay {
    invite: Invite,
    state: Arc<Mutex<State>>,
    _runtime: Runtime,
}

/// UDP payload.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub bytes_up: usize,
    pub bytes_down: usize,
}

struct State {
    server: SocketAddr,
    conditions: LinkConditions,
    rng: Rng,
    traffic: Traffic,
    /// The socket that stands for each client, towards the server.
    backs: HashMap<SocketAddr, Arc<UdpSocket>>,
    post: UnboundedSender<Parcel>,
}

struct Parcel {
    due: Instant,
    packet: Vec<u8>,
    from: Arc<UdpSocket>,
    to: SocketAddr,
}

impl Relay {
    pub fn new(server: &Invite, conditions: LinkConditions) -> Self {
        let address: SocketAddr = server.address().parse().expect("the invite has an IP address");
        assert!(address.ip().is_loopback());
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a thread starts");
        let front = runtime.block_on(bind());
        let invite = Invite { port: front.local_addr().expect("it is bound").port(), ..server.clone() };
        let rng = Rng::new(Seed(0), "relay", 0);
        let traffic = Traffic::default();
        let backs = HashMap::new();
        let (post, posted) = unbounded_channel();
        let state = Arc::new(Mutex::new(State { server: address, conditions, rng, traffic, backs, post }));
        runtime.spawn(deliver(posted));
        runtime.spawn(carry_up(front, state.clone()));
        Self { invite, state, _runtime: runtime }
    }

    /// The server's invite, by way of the relay.
    pub fn invite(&self) -> Invite {
        self.invite.clone()
    }

    pub fn set_conditions(&self, conditions: LinkConditions) {
        lock(&self.state).conditions = conditions;
    }

    /// From now on the server sees every client at a new port, and what it sends to the old ones is lost.
    pub fn change_addresses(&self) {
        lock(&self.state).backs.clear();
    }

    /// Another server answers at the relay's address.
    pub fn redirect(&self, server: SocketAddr) {
        assert!(server.ip().is_loopback());
        lock(&self.state).server = server;
    }

    /// Since the last call.
    pub fn take_traffic(&self) -> Traffic {
        std::mem::take(&mut lock(&self.state).traffic)
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().expect("the relay does not panic")
}

async fn bind() -> Arc<UdpSocket> {
    UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("loopback has a free port").into()
}

impl State {
    fn forward(&mut self, packet: &[u8], from: &Arc<UdpSocket>, to: SocketAddr) {
        for delay in self.conditions.fate(&mut self.rng) {
            _ = self.post.send(Parcel { due: Instant::now() + delay, packet: packet.to_vec(), from: from.clone(), to });
        }
    }
}

/// Only the link conditions reorder packets. With a timer for each, those due in the same millisecond would swap.
async fn deliver(mut posted: UnboundedReceiver<Parcel>) {
    let mut waiting = BTreeMap::new();
    for number in 0_u64.. {
        let next = waiting.keys().next().map(|&(due, _)| due);
        tokio::select! {
            parcel = posted.recv() => {
                let Some(parcel) = parcel else { return };
                waiting.insert((parcel.due, number), parcel);
            }
            () = sleep_until(next.unwrap_or_else(Instant::now)), if next.is_some() => {}
        }
        let due: Vec<_> = waiting.extract_if(..(Instant::now(), u64::MAX), |_, _| true).collect();
        for (_, Parcel { packet, from, to, .. }) in due {
            _ = from.send_to(&packet, to).await;
        }
    }
}

async fn carry_up(front: Arc<UdpSocket>, state: Arc<Mutex<State>>) {
    let mut buffer = [0; 2048];
    loop {
        let Ok((length, client)) = front.recv_from(&mut buffer).await else { continue };
        let known = lock(&state).backs.get(&client).cloned();
        let back = match known {
            Some(back) => back,
            None => {
                let back = bind().await;
                lock(&state).backs.insert(client, back.clone());
                tokio::spawn(carry_down(back.clone(), front.clone(), client, state.clone()));
                back
            }
        };
        let mut state = lock(&state);
        state.traffic.bytes_up += length;
        let server = state.server;
        state.forward(&buffer[..length], &back, server);
    }
}

async fn carry_down(back: Arc<UdpSocket>, front: Arc<UdpSocket>, client: SocketAddr, state: Arc<Mutex<State>>) {
    let mut buffer = [0; 2048];
    loop {
        let Ok(length) = back.recv(&mut buffer).await else { continue };
        let mut state = lock(&state);
        if !state.backs.get(&client).is_some_and(|current| Arc::ptr_eq(current, &back)) {
            return;
        }
        state.traffic.bytes_down += length;
        state.forward(&buffer[..length], &front, client);
    }
}
