//! What a test can do at any client: look at it, wait for it, and press things.

use std::time::{Duration, Instant};

use skulk::Shown;

/// Generous, for a loaded machine with a software renderer.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub trait Player {
    /// Lets a little time pass, and gives what is on screen.
    fn look(&mut self) -> Shown;

    /// In pixels from the window's top left.
    fn click_at(&mut self, place: [f32; 2]);

    #[track_caller]
    fn wait_until(&mut self, what: &str, holds: impl Fn(&Shown) -> bool) -> Shown {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let shown = self.look();
            if holds(&shown) {
                return shown;
            }
            assert!(Instant::now() < deadline, "waited in vain until {what}; the window shows {shown:?}");
        }
    }

    #[track_caller]
    fn wait_for_screen(&mut self, screen: &str) -> Shown {
        self.wait_until(&format!("the screen is `{screen}`"), |shown| shown.screen == screen)
    }

    #[track_caller]
    fn wait_for_words(&mut self, words: &str) -> Shown {
        self.wait_until(&format!("it says `{words}`"), |shown| shown.says(words))
    }

    /// Gives where that thief is drawn.
    #[track_caller]
    fn wait_for_thief(&mut self, name: &str, holds: impl Fn([f32; 2]) -> bool) -> [f32; 2] {
        let there = |shown: &Shown| shown.thieves.get(name).is_some_and(|at| holds(*at));
        self.wait_until(&format!("{name} is in the expected place"), there).thieves[name]
    }

    /// In the corridor, while heading east. A starved server may miss moves or a press, so it presses until it has won.
    #[track_caller]
    fn take_the_loot(&mut self, press_use: impl Fn(&mut Self)) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let shown = self.look();
            if shown.screen == "results" {
                return;
            }
            if !shown.says("1 / 1") && shown.thieves.values().all(|[x, _]| *x > 6.5) {
                press_use(self);
            }
            assert!(Instant::now() < deadline, "the loot is still there: {shown:?}");
        }
    }

    #[track_caller]
    fn click(&mut self, control: &str) {
        let shown = self.wait_until(&format!("there is a `{control}`"), |shown| shown.controls.contains_key(control));
        self.click_at(shown.controls[control]);
    }
}
