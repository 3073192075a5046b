//! A host who gives one admin command over the network, and waits for its answer.

use std::net::Ipv4Addr;
use std::time::Instant;

use skulk_host::ops::admin::{Answer, Command};
use skulk_host::test_hooks::Connection;
use skulk_protocol::message::Hello;
use skulk_shared::Rng;

use crate::network::{Line, Packet};

pub struct Caller {
    pub command: Command,
    pub called_at: Instant,
    pub line: Line,
    text: Vec<u8>,
}

impl Caller {
    /// Gives the server's end too.
    pub fn call(now: Instant, token: String, command: Command, rng: Rng) -> (Self, Box<dyn Connection>) {
        let hello = Hello::Admin { token, command: serde_json::to_string(&command).unwrap() };
        let (line, connection) = Line::dial(now, Ipv4Addr::LOCALHOST.into(), &hello, rng);
        (Self { command, called_at: now, line, text: Vec::new() }, connection)
    }

    /// Gives the answer in the frame in which it is whole.
    pub fn frame(&mut self, now: Instant) -> Option<Answer> {
        while let Some((_, packet)) = self.line.receive(now) {
            match packet {
                Packet::Data(_, bytes) => self.text.extend(bytes),
                Packet::Finished => {
                    self.line.send(now, Packet::Goodbye);
                    return Some(serde_json::from_slice(&self.text).expect("an answer is JSON"));
                }
                _ => {}
            }
        }
        None
    }
}
