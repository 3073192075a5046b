//! Each client's picture of the lobby and the world is the server's.

use skulk_protocol::{Lobby, Phase};
use skulk_room::{Person, Room, Summary};
use skulk_shared::{Change, View};
use skulk_tests::check_agreement;

use crate::player::Player;
use crate::violation::{Checked, Kind, ensure};

pub struct RoomTruth {
    pub lobby: Lobby,
    pub people: Vec<Person>,
    /// The team's view, and all that it knows.
    pub world: Option<(View, Vec<Change>)>,
}

impl RoomTruth {
    pub fn of(room: &Room) -> Self {
        let world = room.game().map(|(_, game)| (game.team().view().clone(), game.team().known().whole()));
        let Summary { lobby, people, .. } = room.summary();
        Self { lobby, people, world }
    }

    /// It is not waiting for a match to be loaded or resumed.
    pub fn is_settled(&self) -> bool {
        self.world.is_some() || self.lobby.phase == Phase::Lobby
    }
}

/// For a player who has had all that the server sent.
pub fn check_picture(player: &Player, rooms: &[RoomTruth]) -> Checked {
    let Player { name, session, .. } = player;
    let room = rooms.iter().find(|room| room.lobby.room.key() == player.room.key());
    let room = room.ok_or_else(|| Kind::WrongPicture.because(format_args!("{name} is in a room that is gone")))?;
    let lobby = session.lobby();
    ensure!(WrongPicture, lobby == Some(&room.lobby), "{name} has {lobby:?}, and the server {:?}", room.lobby);
    let person = room.people.iter().find(|person| person.address == Some(player.address));
    ensure!(
        WrongPicture,
        person.is_some_and(|person| session.me() == Some(&person.member)),
        "{name} is taken for someone else"
    );
    match (session.picture(), &room.world) {
        (Some(picture), Some((view, known))) => check_agreement(&picture, view, known)
            .map_err(|difference| Kind::WrongPicture.because(format_args!("for {name}, {difference}"))),
        (None, None) => Ok(()),
        _ => Err(Kind::WrongPicture.because(format_args!("only one of {name} and the server has a match"))),
    }
}
