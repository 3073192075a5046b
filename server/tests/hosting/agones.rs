//! Against a stand-in for the Agones sidecar, written from its REST reference.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use skulk_protocol::{Invite, Request};
use skulk_tests::party::{Party, stranger};

use crate::served::{Served, eventually, succeeds};

/// Each request that was accepted, with its body.
type Calls = Arc<Mutex<Vec<(String, Value)>>>;

/// It fails its first request, as one that is still starting would.
fn sidecar() -> (String, Calls) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let calls = Calls::default();
    let port = listener.local_addr().unwrap().port();
    let kept = calls.clone();
    std::thread::spawn(move || listener.incoming().skip(1).flatten().for_each(|stream| _ = answer(&stream, &kept)));
    (port.to_string(), calls)
}

fn answer(mut stream: &TcpStream, calls: &Calls) -> std::io::Result<()> {
    let mut request = BufReader::new(stream);
    let head: Vec<_> = request.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let body: Value = serde_json::from_reader(request.take(length.unwrap_or(0))).unwrap_or_default();
    let call = head.first().map_or("", |line| line.trim_end_matches(" HTTP/1.1"));
    let reply = match call {
        "POST /ready" | "POST /health" | "POST /allocate" | "POST /shutdown" if body == json!({}) => json!({}),
        "PUT /metadata/annotation" if body["key"].is_string() && body["value"].is_string() => json!({}),
        "GET /gameserver" => json!({
            "object_meta": { "name": "skulk-abcde", "namespace": "default" },
            "status": { "state": "Scheduled", "address": "192.0.2.7", "ports": [{ "name": "default", "port": 7654 }] },
        }),
        _ => return stream.write_all(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n"),
    };
    calls.lock().unwrap().push((call.to_owned(), body));
    write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{reply}", reply.to_string().len())
}

#[test]
fn a_server_reports_its_whole_life() {
    let (port, calls) = sidecar();
    let mut served = Served::start(&[("AGONES_SDK_HTTP_PORT", &port)]);
    let mut party = Party::default();
    let last =
        |wanted: &str| calls.lock().unwrap().iter().rfind(|(call, _)| call == wanted).map(|(_, body)| body.clone());
    let published = || last("PUT /metadata/annotation")?["value"].as_str()?.parse::<Invite>().ok();
    eventually(|| last("POST /ready"));
    assert_eq!(published(), Some(Invite { host: "192.0.2.7".into(), port: 7654, ..served.invite.clone() }));
    assert_eq!(last("POST /allocate"), None);

    let new: Invite = succeeds(served.run(&["admin", "invite", "--new"])).parse().unwrap();
    eventually(|| published().filter(|invite| *invite == new));

    let local = Invite { code: new.code, ..served.invite.clone() };
    let ada = party.join(stranger(&local, "Ada"));
    party.until_playing(&[ada]);
    party.until(|_| last("POST /allocate").is_some());
    party[ada].ask(Request::ToLobby);
    party.until(|party| party[ada].picture().is_none());
    drop(party);

    assert!(served.process.exit().success());
    let calls = calls.lock().unwrap();
    let count = |wanted: &str| calls.iter().filter(|(call, _)| call == wanted).count();
    assert_eq!(["POST /ready", "POST /allocate", "POST /shutdown"].map(count), [1; 3]);
    assert!(count("POST /health") > 1 && calls.last().unwrap().0 == "POST /shutdown");
}
