//! A player: a real session, with someone at its controls who presses keys at random.

use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use skulk_host::test_hooks::{Connection, Stream};
use skulk_protocol::frame::{self, FROM_SERVER, Frames};
use skulk_protocol::message::{Application, Hello, Message};
use skulk_protocol::{JoinCode, Name, PlayerKey, Request};
use skulk_session::Session;
use skulk_shared::{Angle, Buttons, Input, Metres, Rng, Seed};
use skulk_tests::LinkConditions;

use crate::network::{BINDING, Line, Packet};
use crate::run::PlantedFault;
use crate::violation::{Checked, Kind};

const REDIAL: Duration = Duration::from_millis(100);
const PRESSES: [Buttons; 6] =
    [Buttons::NONE, Buttons::USE, Buttons::SHOOT, Buttons::COIN, Buttons::SMOKE, Buttons::PING];

pub struct Player {
    pub name: Name,
    pub address: IpAddr,
    pub room: Name,
    pub spectates: bool,
    pub session: Session,
    pub line: Option<Line>,
    /// With none and no line, they have left or been turned away.
    pub dials_at: Option<Instant>,
    /// Each replay that has come whole: the length of its id, the id, and the file.
    pub downloads: Vec<Vec<u8>>,
    conditions: LinkConditions,
    window: usize,
    key: PlayerKey,
    messages: Frames<FROM_SERVER>,
    download: Vec<u8>,
    controls: Input,
    rng: Rng,
}

impl Player {
    pub fn new(now: Instant, number: u8, room: Name, mut rng: Rng) -> Self {
        Self {
            name: format!("player{number}").parse().unwrap(),
            address: Ipv4Addr::new(192, 0, 2, number).into(),
            room,
            spectates: number > 0 && rng.below(5) == 0,
            session: Session::new(now),
            line: None,
            dials_at: Some(now),
            downloads: Vec::new(),
            conditions: LinkConditions::new(rng.below(250).into(), rng.below(50).into(), rng.below(16), rng.below(6)),
            window: if rng.below(3) == 0 { 100 + rng.below(400) as usize } else { usize::MAX },
            key: PlayerKey::from_seed(&[number; 32]),
            messages: Frames::default(),
            download: Vec::new(),
            controls: Input::default(),
            rng,
        }
    }

    /// Gives the server's end.
    pub fn dial(&mut self, now: Instant, code: Option<JoinCode>) -> Box<dyn Connection> {
        let ticket = self.key.ticket(0, &BINDING);
        let application =
            Application { ticket, name: self.name.clone(), room: self.room.clone(), code, spectate: self.spectates };
        let rng = Rng::new(Seed(self.rng.below(u32::MAX).into()), "line", 0);
        let (mut line, connection) = Line::dial(now, self.address, &Hello::Join(application), rng);
        line.set_conditions(self.conditions, self.window);
        self.line = Some(line);
        self.dials_at = None;
        self.messages = Frames::default();
        self.download.clear();
        connection
    }

    pub fn mend_link(&mut self) {
        self.conditions = LinkConditions::FAIR;
        self.window = usize::MAX;
        if let Some(line) = &mut self.line {
            line.set_conditions(self.conditions, self.window);
        }
    }

    pub fn ask(&mut self, now: Instant, request: &Request) {
        if let Some(line) = &mut self.line {
            line.send(now, Packet::Data(Stream::Messages, frame::encode(request).into()));
        }
    }

    /// Gives the line back if it has ended.
    pub fn frame(&mut self, now: Instant, planted: Option<PlantedFault>) -> Checked<Option<Line>> {
        while let Some((arrived, packet)) = self.line.as_mut().and_then(|line| line.receive(now)) {
            match packet {
                Packet::Datagram(datagram) => self.session.receive_datagram(arrived, &datagram),
                Packet::Data(Stream::Messages, bytes) => self.take_messages(&bytes, planted)?,
                Packet::Finished if planted == Some(PlantedFault::CutsDownloads) => {
                    self.download.pop();
                    self.downloads.push(std::mem::take(&mut self.download));
                }
                Packet::Data(Stream::Replay, bytes) => self.download.extend(bytes),
                Packet::Finished => self.downloads.push(std::mem::take(&mut self.download)),
                Packet::Reset => self.download.clear(),
                Packet::Refused(why) if !why.passes() => return Ok(self.hang_up(None)),
                Packet::Refused(_) | Packet::Goodbye | Packet::TimedOut => return Ok(self.hang_up(Some(now + REDIAL))),
            }
        }
        self.press_keys();
        if let Some((datagram, line)) = self.session.update(now, self.controls).zip(self.line.as_mut()) {
            line.send(now, Packet::Datagram(datagram.into()));
        }
        self.session.take_notices();
        Ok(None)
    }

    pub fn hang_up(&mut self, dials_at: Option<Instant>) -> Option<Line> {
        self.session.disconnect();
        self.dials_at = dials_at;
        self.line.take()
    }

    fn take_messages(&mut self, bytes: &[u8], planted: Option<PlantedFault>) -> Checked {
        let garbled = |_| Kind::WrongPicture.because("a message could not be read");
        self.messages.push(bytes);
        while let Some(message) = self.messages.pop().map_err(garbled)? {
            match (&message, planted) {
                (Message::News(_), Some(PlantedFault::DropsNews)) => {}
                (Message::Lobby { .. }, Some(PlantedFault::DropsLobbies)) if self.session.lobby().is_some() => {}
                _ => self.session.receive(message).map_err(garbled)?,
            }
        }
        Ok(())
    }

    fn press_keys(&mut self) {
        self.controls.buttons = Buttons::NONE;
        if self.rng.below(12) == 0 {
            let direction = Angle(self.rng.below(1 << 16) as u16);
            self.controls.heading = (self.rng.below(4) > 0).then_some(direction);
            self.controls.aim = direction;
            self.controls.range = Metres::new(2.0);
            self.controls.buttons = *self.rng.pick(&PRESSES).unwrap();
        }
    }
}
