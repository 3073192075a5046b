//! The window and its monitor: fitting on it, and outliving it.

use bevy::prelude::*;
use bevy::window::{Monitor, OnMonitor, PrimaryMonitor};

use crate::ui::{DESIGN_SIZE, SCALE_STEP};

/// The share of a monitor's width and height that the first window may take. The rest is for title and task bars.
const ROOM: f32 = 0.82;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, fit_and_show).add_observer(detach);
}

fn fit_and_show(mut window: Single<&mut Window>, monitors: Query<(&Monitor, Has<PrimaryMonitor>)>) {
    window.visible = true;
    let Some((monitor, _)) = monitors.iter().max_by_key(|(_, is_primary)| *is_primary) else { return };
    let size = first_size(monitor.physical_size().as_vec2() / monitor.scale_factor as f32);
    if size != DESIGN_SIZE {
        window.resolution.set(size.x, size.y);
        window.position.center(MonitorSelection::Current);
    }
}

/// Both sizes are in logical pixels. It is one at which the interface fills the window exactly.
fn first_size(monitor: Vec2) -> Vec2 {
    let fit = (monitor * ROOM / DESIGN_SIZE).min_element();
    DESIGN_SIZE * ((fit / SCALE_STEP).floor() * SCALE_STEP).clamp(0.5, 1.0)
}

/// Bevy despawns a window with the monitor that it is on. Unplugging one would end the game, and a host's room.
fn detach(attached: On<Insert<OnMonitor>>, mut commands: Commands) {
    commands.entity(attached.entity).remove::<OnMonitor>();
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The window and the monitor, after the first frame.
    fn open_on([physical_width, physical_height]: [u32; 2], scale_factor: f64) -> (App, Entity, Entity) {
        let mut app = App::new();
        app.add_plugins(plugin);
        let monitor = Monitor {
            name: None,
            physical_width,
            physical_height,
            physical_position: IVec2::ZERO,
            refresh_rate_millihertz: None,
            scale_factor,
            video_modes: Vec::new(),
        };
        let monitor = app.world_mut().spawn(monitor).id();
        let window = app.world_mut().spawn((Window::default(), OnMonitor(monitor))).id();
        app.update();
        (app, window, monitor)
    }

    #[test]
    fn the_first_window_leaves_room_on_its_monitor() {
        for (pixels, scale, size) in [
            ([1920, 1080], 1.0, [1280.0, 720.0]),
            ([1920, 1080], 1.25, [1120.0, 630.0]),
            ([1920, 1080], 1.5, [960.0, 540.0]),
            ([1366, 768], 1.0, [960.0, 540.0]),
            ([1080, 1920], 1.0, [800.0, 450.0]),
            ([3840, 2160], 2.0, [1280.0, 720.0]),
        ] {
            let (app, window, _) = open_on(pixels, scale);
            assert_eq!(app.world().get::<Window>(window).unwrap().size().to_array(), size, "{pixels:?} at {scale}");
        }
    }

    #[test]
    fn the_window_outlives_its_monitor() {
        let (mut app, window, monitor) = open_on([1920, 1080], 1.0);
        app.world_mut().despawn(monitor);
        assert!(app.world().get::<Window>(window).is_some());
    }
}
