//! Every figure in the rules that is not a trait of one kind of NPC. A level changes them under `[rules]`.

use crate::figures::figures;
use crate::{Fraction, Hp, Metres, Speed, Ticks};

figures! {
    /// The figures of one match.
    Tuning {
        /// The light where no lamp reaches, from 0 (dark) to 1.
        ambient_light: Fraction = 1, 0..=1;
        /// How far a lamp lights.
        lamp_reach: Metres = 5, 1..=16;
        /// The share of an NPC's `view` that is left in full darkness.
        dark_range: Fraction = 0.4, 0..=1;
        /// Foliage hides a sneaking or still thief beyond this.
        foliage_range: Metres = 1.5, 0..=64;
        /// How far each thief sees.
        team_sight: Metres = 14, 2..=64;
        /// How far thieves hear an NPC's footsteps.
        team_hearing: Metres = 6, 0..=32;

        /// A thief's health.
        health: u8 = 3, 1..=100;
        /// A thief's speed when sneaking or carrying.
        sneak_speed: Speed = 1.8, 0.1..=12;
        /// A thief's speed when walking.
        walk_speed: Speed = 3.2, 0.1..=12;
        /// A thief's speed when running.
        run_speed: Speed = 5, 0.1..=12;
        /// How long a thief can run. It comes back in twice that time.
        breath: Ticks = 4, 0.1..=60;
        /// How far a thief reaches with the use key.
        use_reach: Metres = 1.5, 1..=3;
        /// How long a lock takes to pick.
        pick_time: Ticks = 3, 0..=60;
        /// How long a teammate takes to revive.
        revive_time: Ticks = 3, 0..=60;
        /// How long rubble takes to sweep.
        sweep_time: Ticks = 3, 0..=60;

        /// Each thief's coins.
        coins: u8 = 3, 0..=99;
        /// Each thief's smoke bombs.
        smoke_bombs: u8 = 1, 0..=99;
        /// How far a coin or a bomb can be thrown.
        throw_range: Metres = 10, 1..=32;
        /// The speed of a coin or a bomb.
        throw_speed: Speed = 14, 1..=60;
        /// How long smoke lasts.
        smoke_time: Ticks = 6, 0..=600;
        /// How far smoke spreads.
        smoke_radius: Metres = 2.5, 0.5..=8;

        /// Each thief's bolts. They are endless in a siege.
        bolts: u8 = 6, 0..=250;
        /// What a bolt takes from a cell.
        bolt_damage: Hp = 10, 1..=60_000;
        /// The time between two bolts.
        bolt_interval: Ticks = 0.2, 0.05..=10;
        /// The speed of a thief's bolt.
        bolt_speed: Speed = 24, 1..=600;
        /// How far a bolt flies.
        bolt_range: Metres = 30, 1..=64;
        /// How far to the left and right a hit spreads.
        splash_x: Metres = 0.25, 0..=4;
        /// How far up and down a hit spreads.
        splash_y: Metres = 0.25, 0..=4;
        /// The hit points of a brick.
        brick_hp: Hp = 30, 1..=60_000;
        /// The hit points of a pane of glass.
        glass_hp: Hp = 10, 1..=60_000;
        /// The hit points of a construct's solid cell.
        cell_hp: Hp = 10, 1..=60_000;
        /// The speed of a construct's bolt.
        construct_bolt_speed: Speed = 6, 1..=600;
        /// A construct's rest between two wind-ups.
        construct_reload: Ticks = 1.1, 0..=60;

        /// How far walking is heard. Loud floor doubles it.
        walk_noise: Metres = 2.5, 0..=32;
        /// How far running is heard. Loud floor doubles it.
        run_noise: Metres = 7, 0..=32;
        /// How far a landing coin is heard.
        coin_noise: Metres = 7, 0..=64;
        /// How far the bolt gun is heard.
        shot_noise: Metres = 12, 0..=64;
        /// How far a falling brick or construct's cell is heard.
        brick_noise: Metres = 10, 0..=64;
        /// How far breaking glass is heard.
        glass_noise: Metres = 16, 0..=64;
        /// What a shut door takes from a sound's range.
        door_muffle: Metres = 4, 0..=64;

        /// How long a howl takes.
        howl_time: Ticks = 0.5, 0..=10;
        /// How long an alerted NPC looks for a thief before it goes to search.
        alert_time: Ticks = 0.4, 0.3..=10;
        /// The least time that an NPC stays suspicious.
        look_time: Ticks = 1, 0.3..=60;
        /// How long a full meter takes to drain.
        drain_time: Ticks = 2, 0.1..=60;
        /// A meter that rose past this was a long look, and the NPC comes to search.
        long_look: Fraction = 0.5, 0..=1;
        /// A thief is lost after this long unsensed.
        lost_after: Ticks = 1, 0.2..=60;
        /// The warning before a blow or a construct's bolt.
        wind_up: Ticks = 0.4, 0.1..=10;
        /// An NPC's rest after a blow.
        recovery: Ticks = 0.6, 0.2..=10;
        /// A fleeing NPC feels safe after this long with nobody sensed.
        safe_after: Ticks = 2, 0.2..=60;
        /// How long an NPC waits after it has fled.
        wait_time: Ticks = 8, 0.2..=600;
        /// How long an NPC rests, talks or inspects.
        idle_time: Ticks = 5, 0.2..=600;
        /// How often an NPC at a post thinks of idling.
        post_interval: Ticks = 5, 0.2..=600;
        /// How far from the last known place searchers look.
        search_radius: Metres = 7, 1..=32;
        /// How far an NPC goes for a partner, a resting place or equipment.
        earshot: Metres = 8, 0..=32;

        /// In a cover-up, the time before the inspection starts.
        head_start: Ticks = 45, 0..=3600;
        /// How long an inspection lasts.
        inspection: Ticks = 120, 1..=14_400;
        /// How long an inspector takes to come when called.
        inspector_delay: Ticks = 20, 0..=3600;
        /// The least time that an inspector walks between two stops.
        inspector_walk_min: Ticks = 5, 0.5..=600;
        /// The most time that an inspector walks between two stops.
        inspector_walk_max: Ticks = 8, 0.5..=600;
        /// How long an inspector stops to look.
        inspector_look: Ticks = 2, 0.5..=60;
        /// How far an inspector turns its head to each side, in degrees.
        inspector_turn: u16 = 60, 0..=180;
        /// The score that wins `evade`; with 0, play is for a record.
        target_score: u16 = 0, 0..=60_000;
        /// In `evade`, how many others must score before the same NPC scores again.
        score_gap: u8 = 1, 0..=16;
        /// How often a team with nobody standing starts its newest room again, with fresh health and tools.
        retries: u8 = 0, 0..=99;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FigureError;

    #[test]
    fn defaults_are_legal_and_survive_a_trip_through_decimals() {
        let mut tuning = Tuning::default();
        for (name, _) in Tuning::FIGURES {
            tuning.set(name, tuning.get(name).unwrap()).unwrap();
        }
        assert_eq!(tuning, Tuning::default());
        assert_eq!(tuning.check(), Ok(()));
    }

    #[test]
    fn bad_figures_are_named() {
        let refusal = |name, value| Tuning::default().set(name, value).unwrap_err().to_string();
        assert_eq!(refusal("ambient_light", 2.0), "`ambient_light` must be from 0 to 1, not 2");
        assert_eq!(refusal("coins", 1.5), "`coins` must be a whole number, not 1.5");
        assert_eq!(refusal("colour", 1.0), "there is no figure called `colour`");
        assert!(refusal("breath", f64::NAN).contains("must be from"));
        let forged = Tuning { lamp_reach: Metres::whole(500), ..Tuning::default() };
        assert!(matches!(forged.check(), Err(FigureError::OutOfRange { name: "lamp_reach", .. })));
    }
}
