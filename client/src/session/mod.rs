//! The player's stay in one room, on a remote server or on one inside this process.

mod news;
mod peek;
mod play;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use bevy::prelude::*;
pub use news::{Finish, open_replay};
use skulk_net::{Client, Join, JoinError, Link};
use skulk_protocol::{ChatLine, Crew, Invite, Lobby, Member, Name, Request, Role};
use skulk_shared::Input;

use self::peek::Peek;
use crate::common::{Feed, Frame, Game, Screen, on};
use crate::controls::Steering;
use crate::platform::OwnServer;
use crate::settings::Settings;
use crate::world::Focus;

/// What a player with no name is called.
pub const NAMELESS: &str = "Thief";

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (play::steer, play::switch, news::take, news::finish).chain().in_set(Frame::Advance))
        .add_systems(Update, play::stage.in_set(Frame::Stage).run_if(not(on(Screen::Viewer))));
}

/// Dropping it leaves the room, and stops the server if it is the player's own.
#[derive(Resource)]
pub struct Session {
    pub client: Client,
    place: Place,
    /// With no name, the server speaks.
    pub chat: Feed<(Option<Name>, ChatLine), 6>,
    pub muted: BTreeSet<Name>,
    /// There is one while the room shows its results.
    pub finish: Option<Finish>,
    pub steering: Steering,
    /// The world must be drawn afresh.
    began: bool,
    paused: bool,
    debug: bool,
    peek: Peek,
    /// Whom a spectator follows.
    focus: Focus,
}

/// Where the room is.
enum Place {
    /// With how it was entered.
    Remote(Box<Join>),
    Own(OwnServer),
}

fn player_name(game: &Game, settings: &Settings) -> Name {
    let saved = || settings.name.parse().or(NAMELESS.parse()).expect("the name of the nameless is a name");
    game.name.clone().unwrap_or_else(saved)
}

impl Session {
    pub fn join(invite: Invite, spectate: bool, game: &Game, settings: &Settings) -> Self {
        Self::open(Join { invite, name: player_name(game, settings), spectate, data: Some(game.data.clone()) })
    }

    pub fn on(server: OwnServer, game: &Game, settings: &Settings) -> Self {
        Self::new(server.join(player_name(game, settings), &game.data), Place::Own(server))
    }

    pub fn open(join: Join) -> Self {
        Self::new(Client::join(join.clone()), Place::Remote(join.into()))
    }

    fn new(client: Client, place: Place) -> Self {
        Self {
            client,
            place,
            chat: default(),
            muted: default(),
            finish: None,
            steering: default(),
            began: false,
            paused: false,
            debug: false,
            peek: default(),
            focus: default(),
        }
    }

    /// Blocks until the server has answered, or has been silent for too long.
    pub fn wait_to_be_let_in(&mut self) -> Result<(), JoinError> {
        loop {
            self.client.update(Instant::now(), Input::default());
            match self.client.link() {
                Link::Failed(error) => return Err(error.clone()),
                Link::Connecting => std::thread::sleep(Duration::from_millis(2)),
                Link::Online | Link::Reconnecting => return Ok(()),
            }
        }
    }

    pub fn ask(&self, request: Request) {
        self.client.ask(request);
    }

    /// Muting someone also takes their lines off the screen.
    pub fn mute(&mut self, name: &Name, muted: bool) {
        if muted {
            self.muted.insert(name.clone());
            self.chat.retain(|(from, _)| from.as_ref() != Some(name));
        } else {
            self.muted.remove(name);
        }
    }

    pub fn lobby(&self) -> Option<&Lobby> {
        self.client.lobby()
    }

    pub fn members(&self) -> &[Member] {
        self.lobby().map_or(&[], |lobby| &lobby.members)
    }

    /// Who would play, if a match began now.
    pub fn crew(&self) -> Crew {
        let count = |role| self.members().iter().filter(|member| member.role == role).count() as u16;
        Crew { people: count(Role::Player), bots: count(Role::Bot) }
    }

    pub fn is_solo(&self) -> bool {
        self.lobby().is_some_and(|lobby| lobby.solo)
    }

    pub fn leads(&self) -> bool {
        self.lobby().zip(self.client.me()).is_some_and(|(lobby, me)| lobby.leader == Some(me.id))
    }

    /// What to give a friend. A solo game has none.
    pub fn invite(&self) -> Option<Invite> {
        match &self.place {
            Place::Remote(join) => Some(join.invite.clone()),
            Place::Own(server) => server.invite(),
        }
    }

    /// How the room was entered, unless it is in this process.
    pub fn remote(&self) -> Option<&Join> {
        match &self.place {
            Place::Remote(join) => Some(join),
            Place::Own(_) => None,
        }
    }
}
