//! Under Agones: tells the REST sidecar when the server is ready, healthy, in use and done, and publishes the invite.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use minreq::Method;
use serde_json::{Value, json};
use skulk_host::Server;
use skulk_protocol::Invite;

const PULSE: Duration = Duration::from_secs(1);
/// How long a server that was allocated from outside waits for its first player.
const UNCLAIMED: Duration = Duration::from_secs(10 * 60);
/// Agones puts `agones.dev/sdk-` before it.
const ANNOTATION: &str = "invite";

/// The sidecar, by its port on this machine.
#[derive(Clone, Copy)]
pub struct Sidecar(pub u16);

impl Sidecar {
    async fn call(self, method: Method, path: &str, body: Option<Value>) -> Result<Value, String> {
        let mut request = minreq::Request::new(method, format!("http://127.0.0.1:{}{path}", self.0)).with_timeout(1);
        if let Some(body) = body {
            request = request.with_header("Content-Type", "application/json").with_body(body.to_string());
        }
        let sent = tokio::task::spawn_blocking(|| request.send()).await.map_err(|error| error.to_string())?;
        match sent.map_err(|error| format!("{path}: {error}"))? {
            response if response.status_code == 200 => {
                Ok(serde_json::from_slice(response.as_bytes()).unwrap_or_default())
            }
            response => Err(format!("{path}: status {}", response.status_code)),
        }
    }

    async fn report(self, path: &str) -> Result<(), String> {
        self.call(Method::Post, path, Some(json!({}))).await.map(drop)
    }

    pub async fn shut_down(self) {
        _ = self.report("/shutdown").await;
    }
}

/// Where Agones has put the server, once it has.
fn address_in(status: &Value) -> Result<Invite, String> {
    let port = status["ports"][0]["port"].as_u64().and_then(|port| port.try_into().ok());
    let address = status["address"].as_str().zip(port).and_then(|(host, port)| Invite::at(host, port).ok());
    address.ok_or_else(|| "the game server has no address yet".to_owned())
}

#[derive(Default)]
struct Life {
    published: Option<Invite>,
    ready: bool,
    allocated: Option<Instant>,
    had_players: bool,
}

impl Life {
    /// For a server with no rooms. Agones never takes back one that is allocated, so it must end by itself.
    fn is_over(&self, now: Instant) -> bool {
        self.had_players || self.allocated.is_some_and(|then| now - then > UNCLAIMED)
    }
}

/// Ends when the server should stop, for Agones to replace it.
///
/// The sidecar may start after the server, so whatever fails is tried again with the next pulse.
pub async fn report(server: &Server, sidecar: Sidecar) {
    let mut life = Life::default();
    let mut last_fault = None;
    loop {
        let fault = match pulse(server, sidecar, &mut life).await {
            Ok(ControlFlow::Break(())) => return,
            pulsed => pulsed.err(),
        };
        if let Some(fault) = fault.as_ref().filter(|_| fault != last_fault) {
            tracing::warn!(cause = fault, "Agones cannot be told how the server is");
        }
        last_fault = fault;
        tokio::time::sleep(PULSE).await;
    }
}

async fn pulse(server: &Server, sidecar: Sidecar, life: &mut Life) -> Result<ControlFlow<()>, String> {
    let status = server.status().await;
    if !status.alive {
        return Err("the tick loop is hung, so no health is reported".to_owned());
    }
    sidecar.report("/health").await?;
    let in_cluster = sidecar.call(Method::Get, "/gameserver", None).await?["status"].take();
    if !server.is_advertised() {
        server.advertise(address_in(&in_cluster)?);
    }
    // Before the server is ready, so that whoever allocates it finds the invite.
    let invite = server.invite();
    if life.published.as_ref() != Some(&invite) {
        let annotation = json!({ "key": ANNOTATION, "value": invite.to_string() });
        sidecar.call(Method::Put, "/metadata/annotation", Some(annotation)).await?;
        life.published = Some(invite);
    }
    if !life.ready {
        sidecar.report("/ready").await?;
        life.ready = true;
    }
    life.had_players |= status.rooms > 0;
    if life.allocated.is_none() && in_cluster["state"] == "Allocated" {
        life.allocated = Some(Instant::now());
    } else if life.allocated.is_none() && life.had_players {
        sidecar.report("/allocate").await?;
        life.allocated = Some(Instant::now());
    }
    if status.rooms == 0 && life.is_over(Instant::now()) {
        tracing::info!("nobody is playing, so the server stops and Agones replaces it");
        return Ok(ControlFlow::Break(()));
    }
    Ok(ControlFlow::Continue(()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_is_allocated_and_never_joined_ends() {
        let now = Instant::now();
        let allocated = Life { allocated: Some(now), ..Life::default() };
        assert!(!allocated.is_over(now + UNCLAIMED / 2) && allocated.is_over(now + UNCLAIMED * 2));
        assert!(!Life::default().is_over(now + UNCLAIMED * 2));
    }
}
