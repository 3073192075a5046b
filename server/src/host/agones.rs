//! Under Agones: tells the REST sidecar when the server is ready, healthy, in use and done, and publishes the invite.

use std::sync::Arc;
use std::time::Duration;

use minreq::Method;
use serde_json::{Value, json};
use skulk_net::Invite;

use super::{Host, locked};

const PULSE: Duration = Duration::from_secs(1);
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

    /// Where Agones has put the server, once it has.
    async fn address(self) -> Result<Invite, String> {
        let status = &self.call(Method::Get, "/gameserver", None).await?["status"];
        let port = status["ports"][0]["port"].as_u64().and_then(|port| port.try_into().ok());
        let address = status["address"].as_str().zip(port).and_then(|(host, port)| Invite::at(host, port).ok());
        address.ok_or_else(|| "the game server has no address yet".to_owned())
    }
}

#[derive(Default)]
struct Told {
    ready: bool,
    allocated: bool,
    invite: Option<Invite>,
}

/// The sidecar may start after the server, so whatever fails is tried again with the next pulse.
pub async fn report(host: Arc<Host>, sidecar: Sidecar) {
    let (mut told, mut last_fault) = (Told::default(), None);
    loop {
        let fault = pulse(&host, sidecar, &mut told).await.err();
        if let Some(fault) = fault.as_ref().filter(|_| fault != last_fault) {
            tracing::warn!("Agones: {fault}");
        }
        last_fault = fault;
        tokio::time::sleep(PULSE).await;
    }
}

async fn pulse(host: &Host, sidecar: Sidecar, told: &mut Told) -> Result<(), String> {
    let status = host.status().await;
    if status.alive {
        sidecar.report("/health").await?;
    }
    if locked(&host.advertised).is_none() {
        let address = sidecar.address().await?;
        *locked(&host.advertised) = Some(address);
    }
    // Before the server is ready, so that whoever allocates it finds the invite.
    let invite = host.invite();
    if told.invite.as_ref() != Some(&invite) {
        let annotation = json!({ "key": ANNOTATION, "value": invite.to_string() });
        sidecar.call(Method::Put, "/metadata/annotation", Some(annotation)).await?;
        told.invite = Some(invite);
    }
    if !told.ready {
        sidecar.report("/ready").await?;
        told.ready = true;
    }
    if status.rooms > 0 && !told.allocated {
        sidecar.report("/allocate").await?;
        told.allocated = true;
    } else if status.rooms == 0 && told.allocated && status.alive {
        tracing::info!("the last room has closed, so the server stops and Agones replaces it");
        host.stop();
    }
    Ok(())
}
