//! The figures of a match, and those of a kind of NPC. One that a file lacks has today's default.

use skulk_shared::{FigureError, Fraction, Hp, Metres, Speed, Ticks, Traits, Tuning};

use super::{Load, Parser, Serializer, Store};

pub(crate) trait Figures {
    /// Moves each figure that is outside today's range to the nearest legal value.
    ///
    /// The sim and the scene are safe only within those ranges, and a file must open whatever the ranges have become.
    fn clamp_to_ranges(&mut self);
}

macro_rules! figures {
    ($($table:ident { $($name:literal => $field:ident: $unit:ty,)* })*) => {$(
        impl Store for $table {
            fn store(&self, to: &mut Serializer) {
                let Self { $($field),* } = self;
                to.record(&[$(($name, $field)),*]);
            }
        }

        impl Load for $table {
            fn load(from: &mut Parser) -> Option<Self> {
                $(let mut $field: Option<$unit> = None;)*
                from.record(&mut [$(($name, &mut $field)),*])?;
                let default = Self::default();
                Some(Self { $($field: $field.unwrap_or(default.$field)),* })
            }
        }

        impl Figures for $table {
            fn clamp_to_ranges(&mut self) {
                while let Err(FigureError::OutOfRange { name, value, range }) = self.check() {
                    self.set(name, value.clamp(*range.start(), *range.end())).expect("a range's ends are legal");
                }
            }
        }
    )*};
}

figures! {
    Tuning {
        "ambient_light" => ambient_light: Fraction,
        "lamp_reach" => lamp_reach: Metres,
        "dark_range" => dark_range: Fraction,
        "foliage_range" => foliage_range: Metres,
        "team_sight" => team_sight: Metres,
        "team_hearing" => team_hearing: Metres,
        "health" => health: u8,
        "sneak_speed" => sneak_speed: Speed,
        "walk_speed" => walk_speed: Speed,
        "run_speed" => run_speed: Speed,
        "breath" => breath: Ticks,
        "use_reach" => use_reach: Metres,
        "pick_time" => pick_time: Ticks,
        "revive_time" => revive_time: Ticks,
        "sweep_time" => sweep_time: Ticks,
        "coins" => coins: u8,
        "smoke_bombs" => smoke_bombs: u8,
        "throw_range" => throw_range: Metres,
        "throw_speed" => throw_speed: Speed,
        "smoke_time" => smoke_time: Ticks,
        "smoke_radius" => smoke_radius: Metres,
        "bolts" => bolts: u8,
        "bolt_damage" => bolt_damage: Hp,
        "bolt_interval" => bolt_interval: Ticks,
        "bolt_speed" => bolt_speed: Speed,
        "bolt_range" => bolt_range: Metres,
        "splash_x" => splash_x: Metres,
        "splash_y" => splash_y: Metres,
        "brick_hp" => brick_hp: Hp,
        "glass_hp" => glass_hp: Hp,
        "cell_hp" => cell_hp: Hp,
        "construct_bolt_speed" => construct_bolt_speed: Speed,
        "construct_reload" => construct_reload: Ticks,
        "walk_noise" => walk_noise: Metres,
        "run_noise" => run_noise: Metres,
        "coin_noise" => coin_noise: Metres,
        "shot_noise" => shot_noise: Metres,
        "brick_noise" => brick_noise: Metres,
        "glass_noise" => glass_noise: Metres,
        "door_muffle" => door_muffle: Metres,
        "howl_time" => howl_time: Ticks,
        "alert_time" => alert_time: Ticks,
        "look_time" => look_time: Ticks,
        "drain_time" => drain_time: Ticks,
        "long_look" => long_look: Fraction,
        "lost_after" => lost_after: Ticks,
        "wind_up" => wind_up: Ticks,
        "recovery" => recovery: Ticks,
        "safe_after" => safe_after: Ticks,
        "wait_time" => wait_time: Ticks,
        "idle_time" => idle_time: Ticks,
        "post_interval" => post_interval: Ticks,
        "search_radius" => search_radius: Metres,
        "earshot" => earshot: Metres,
        "head_start" => head_start: Ticks,
        "inspection" => inspection: Ticks,
        "inspector_delay" => inspector_delay: Ticks,
        "inspector_walk_min" => inspector_walk_min: Ticks,
        "inspector_walk_max" => inspector_walk_max: Ticks,
        "inspector_look" => inspector_look: Ticks,
        "inspector_turn" => inspector_turn: u16,
        "target_score" => target_score: u16,
        "score_gap" => score_gap: u8,
        "retries" => retries: u8,
    }
    Traits {
        "view" => view: Metres,
        "fov" => fov: u16,
        "confirm" => confirm: Ticks,
        "howl" => howl: Metres,
        "strength" => strength: u8,
        "walk" => walk: Speed,
        "run" => run: Speed,
        "reach" => reach: Metres,
        "search" => search: Ticks,
        "smell" => smell: Metres,
        "escape" => escape: Metres,
        "rest_chance" => rest_chance: Fraction,
        "interact_chance" => interact_chance: Fraction,
        "inspect_chance" => inspect_chance: Fraction,
        "vary" => vary: Fraction,
        "social" => social: bool,
        "deaf" => deaf: bool,
        "confined" => confined: bool,
        "touch" => touch: bool,
    }
}
