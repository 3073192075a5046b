//! A bot at a client's controls. It sees what a player would, as late as a player would, and is always ready for more.

use skulk_bot::{Bot, Style};
use skulk_protocol::{Phase, Request};
use skulk_session::{Notice, Session};
use skulk_shared::{Event, Input, Seed, TICKS_PER_SECOND, View};

/// How many frames it looks at the results for, and waits before it asks again.
const PAUSE: u32 = TICKS_PER_SECOND;

pub struct BotClient {
    style: Style,
    seed: Seed,
    bot: Option<Bot>,
    view: View,
    events: Vec<Event>,
    frames_to_wait: u32,
}

impl BotClient {
    pub fn new(style: Style, seed: Seed) -> Self {
        Self { style, seed, bot: None, view: View::default(), events: Vec::new(), frames_to_wait: 0 }
    }

    /// Call it 60 times a second, with the notices since the last call.
    pub fn frame(&mut self, session: &Session, notices: &[Notice]) -> (Input, Option<Request>) {
        self.events.clear();
        for notice in notices {
            match notice {
                Notice::MatchBegan => (self.bot, self.seed) = (None, Seed(self.seed.0.wrapping_add(1))),
                Notice::Event(_, event) => self.events.push(event.clone()),
                _ => {}
            }
        }
        match session.lobby().map(|lobby| lobby.phase) {
            Some(Phase::Playing) => {
                self.frames_to_wait = PAUSE;
                (self.controls(session).unwrap_or_default(), None)
            }
            Some(Phase::Lobby | Phase::Results { .. }) if session.me().is_some_and(|me| !me.ready) => {
                let due = self.frames_to_wait == 0;
                self.frames_to_wait = self.frames_to_wait.checked_sub(1).unwrap_or(PAUSE);
                (Input::default(), due.then_some(Request::Ready(true)))
            }
            _ => (Input::default(), None),
        }
    }

    fn controls(&mut self, session: &Session) -> Option<Input> {
        let picture = session.picture()?;
        let own = picture.own?;
        if self.view.tick != picture.to.tick || self.bot.is_none() {
            self.view.clone_from(picture.to);
        }
        self.view.thieves.iter_mut().find(|thief| thief.id == own.thief)?.motion = own.motion;
        let bot = self.bot.get_or_insert_with(|| Bot::new(self.style, own.thief, self.seed));
        Some(bot.input(picture.known, &self.view, &self.events))
    }
}
