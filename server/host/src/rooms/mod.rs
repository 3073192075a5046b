//! The server's rooms: opening them, reaching them, and making their matches.

pub mod metronome;
mod resume;
mod task;

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use skulk_protocol::{Name, NameKey, Refusal};
use skulk_room::{Prepared, Room, Summary};
use tokio::sync::{mpsc, oneshot};

use self::task::Command;
use super::{Host, locked};
use crate::environment::now;
use crate::transport::handover::Handover;

/// A room that takes longer than this to answer is hung.
const ANSWER_TIME: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct RoomHandle(pub mpsc::UnboundedSender<Command>);

impl RoomHandle {
    /// Runs on the room's task. If the room is gone, it does not.
    pub fn run(&self, errand: impl FnOnce(&mut Room, Instant) + Send + 'static) {
        _ = self.0.send(Command::Run(Box::new(errand)));
    }

    /// The question is put at once. The answer is none if the room is gone or hung.
    pub fn ask<T, F>(&self, question: F) -> impl Future<Output = Option<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut Room) -> T + Send + 'static,
    {
        let (answer, answered) = oneshot::channel();
        self.run(move |room, _| _ = answer.send(question(room)));
        let answered = tokio::time::timeout(ANSWER_TIME, answered);
        async { answered.await.ok()?.ok() }
    }
}

/// Names that pass for each other name one room.
#[derive(Default)]
pub struct Rooms(Mutex<BTreeMap<NameKey, RoomHandle>>);

impl Rooms {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<NameKey, RoomHandle>> {
        locked(&self.0)
    }

    pub fn get(&self, name: &Name) -> Option<RoomHandle> {
        self.lock().get(&name.key()).cloned()
    }

    /// Nobody can enter the room between the question and the removal.
    pub fn remove_if(&self, name: &Name, question: impl FnOnce() -> bool) -> bool {
        let mut rooms = self.lock();
        question() && rooms.remove(&name.key()).is_some()
    }

    pub fn all(&self) -> Vec<RoomHandle> {
        self.lock().values().cloned().collect()
    }

    /// Of each room that answers, by name; and whether every room did.
    pub async fn summaries(&self) -> (Vec<Summary>, bool) {
        let asked: Vec<_> = self.all().into_iter().map(|handle| (handle.ask(|room| room.summary()), handle)).collect();
        let (mut summaries, mut all_answered) = (Vec::new(), true);
        for (answer, handle) in asked {
            match answer.await {
                Some(summary) => summaries.push(summary),
                None => all_answered &= handle.0.is_closed(),
            }
        }
        (summaries, all_answered)
    }

    pub async fn close_all(&self) {
        let close = |handle: RoomHandle| {
            let (done, closed) = oneshot::channel();
            _ = handle.0.send(Command::Close(done));
            closed
        };
        for closed in self.all().into_iter().map(close).collect::<Vec<_>>() {
            _ = closed.await;
        }
    }
}

impl Host {
    /// Opens the room if it is not there.
    pub fn enter(self: &Arc<Self>, name: Name, handover: Handover) -> Result<RoomHandle, Refusal> {
        let key = name.key();
        let name = if key == Name::main_room().key() { Name::main_room() } else { name };
        let mut rooms = self.rooms.lock();
        // A room that opened now would miss being closed.
        if self.is_stopping() {
            return Err(self.farewell());
        }
        let may_open =
            |open: usize| open < self.settings.max_rooms && self.quotas.open_room(now(), handover.guest.address);
        if !rooms.contains_key(&key) && !may_open(rooms.len()) {
            return Err(Refusal::ServerFull);
        }
        let handle =
            rooms.entry(key).or_insert_with(|| task::start(self, name.clone(), Room::new(name.clone(), self.config())));
        _ = handle.0.send(Command::Enter(handover));
        Ok(handle.clone())
    }

    /// Gives none if the name is taken.
    pub fn open_room(self: &Arc<Self>, name: Name, room: Room) -> Option<RoomHandle> {
        match self.rooms.lock().entry(name.key()) {
            Entry::Vacant(place) => Some(place.insert(task::start(self, name, room)).clone()),
            Entry::Occupied(_) => None,
        }
    }

    /// Makes a match on a thread that may block, and hands it to its room.
    pub fn prepare(self: &Arc<Self>, handle: RoomHandle, level: String) {
        let host = self.clone();
        self.ticks.spawn(async move {
            let _turn = host.making_turns.acquire().await;
            let made = host.try_off_thread(move |host| host.catalogue.new_match(&level, &*host.environment)).await;
            let made = made.unwrap_or_else(|| Err("The server failed to set up the match.".to_owned()));
            host.begin(&handle, made);
        });
    }

    /// Gives a room the match that it waits for, or says why there is none.
    fn begin(&self, handle: &RoomHandle, made: Result<Prepared, String>) {
        let made = made.map(|made| Prepared { game: made.game.with_checkpoint_period(self.checkpoint_period), ..made });
        handle.run(|room, now| room.begin(now, made));
    }
}
