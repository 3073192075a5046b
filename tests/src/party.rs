//! Real clients with bots at their controls, played in real time.

use std::time::{Duration, Instant};

use skulk_bot::Style;
use skulk_net::{Client, Join};
use skulk_protocol::Invite;
use skulk_session::Notice;
use skulk_shared::{Seed, TICKS_PER_SECOND};
use skulk_tools::bot_client::BotClient;

/// How long anything may take on a machine that is heavily loaded.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Guest {
    pub client: Client,
    /// All but events and changes.
    pub notices: Vec<Notice>,
    stand_in: BotClient,
    unseen: Vec<Notice>,
}

#[derive(Default)]
pub struct Party {
    pub guests: Vec<Guest>,
}

/// A new player, who keeps nothing.
pub fn stranger(invite: &Invite, name: &str) -> Join {
    Join { invite: invite.clone(), name: name.parse().expect("the name is legal"), spectate: false, data: None }
}

impl Party {
    /// Gives the guest's place in the party.
    pub fn add(&mut self, client: Client, style: Style) -> usize {
        let stand_in = BotClient::new(style, Seed(self.guests.len() as u64));
        self.guests.push(Guest { client, notices: Vec::new(), stand_in, unseen: Vec::new() });
        self.guests.len() - 1
    }

    /// Waits until the new guest, who stands still, is in or has been turned away.
    #[track_caller]
    pub fn join(&mut self, join: Join) -> usize {
        let place = self.add(Client::join(join), Style::Idle);
        self.until(|party| party[place].lobby().is_some() || party.failure(place).is_some());
        place
    }

    pub fn failure(&self, place: usize) -> Option<&skulk_net::JoinError> {
        match self[place].link() {
            skulk_net::Link::Failed(error) => Some(error),
            _ => None,
        }
    }

    pub fn play(&mut self, time: Duration) {
        let end = Instant::now() + time;
        self.play_while(|_| Instant::now() < end);
    }

    #[track_caller]
    pub fn until(&mut self, mut done: impl FnMut(&Self) -> bool) {
        let end = Instant::now() + PATIENCE;
        let mut happened = false;
        self.play_while(|party| {
            happened = done(party);
            !happened && Instant::now() < end
        });
        assert!(
            happened,
            "it did not happen: {:?}",
            self.guests.iter().map(|guest| guest.client.link()).collect::<Vec<_>>()
        );
    }

    /// Until each of these guests has had a second's more snapshots.
    #[track_caller]
    pub fn until_playing(&mut self, places: &[usize]) {
        let before: Vec<_> = places.iter().map(|place| (*place, self[*place].tally().snapshots)).collect();
        self.until(|party| before.iter().all(|(place, then)| party[*place].tally().snapshots >= then + 30));
    }

    /// `go_on` is asked before each frame.
    pub fn play_while(&mut self, mut go_on: impl FnMut(&mut Self) -> bool) {
        let mut next_frame = Instant::now();
        while go_on(self) {
            self.guests.iter_mut().for_each(Guest::frame);
            next_frame = (next_frame + Duration::from_secs(1) / TICKS_PER_SECOND).max(Instant::now());
            std::thread::sleep(next_frame - Instant::now());
        }
    }
}

impl std::ops::Index<usize> for Party {
    type Output = Client;

    fn index(&self, place: usize) -> &Client {
        &self.guests[place].client
    }
}

impl Guest {
    fn frame(&mut self) {
        let (controls, request) = self.stand_in.frame(&self.client, &self.unseen);
        request.into_iter().for_each(|request| self.client.ask(request));
        self.client.update(Instant::now(), controls);
        self.unseen = self.client.take_notices();
        let lasting = self.unseen.iter().filter(|notice| !matches!(notice, Notice::Event(..) | Notice::Change(_)));
        self.notices.extend(lasting.cloned());
    }
}
