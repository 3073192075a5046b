//! The window: opening it, full screen, and the cursor.

use std::panic::{self, AssertUnwindSafe};

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::{CursorIcon, CursorOptions, SystemCursorIcon, WindowMode, WindowResizeConstraints};

use crate::controls::Device;
use crate::screens::{Route, Screen};
use crate::settings::Settings;

const NO_DISPLAY: &str = "there is no display to open a window on. Start Skulk from a desktop (on Linux, DISPLAY or \
    WAYLAND_DISPLAY must name one), or run skulk-server, which needs none";
const NO_DRIVER: &str = "there is no Vulkan, Metal or DirectX 12 driver to draw with. Install your graphics card's \
    driver (on Debian and Ubuntu: mesa-vulkan-drivers and libvulkan1)";

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (full_screen, cursor));
}

/// An app with Bevy's plugins, or why this machine cannot show one.
pub fn open() -> Result<App, String> {
    let resize_constraints = WindowResizeConstraints { min_width: 640.0, min_height: 360.0, ..default() };
    let window = Window { title: "Skulk".into(), name: Some("skulk".into()), resize_constraints, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::WARN, filter: "wgpu=off,wgpu_hal=off,winit=error".into(), ..default() })
        // It would show every input a frame later.
        .disable::<PipelinedRenderingPlugin>();

    // Bevy reports a missing display, library or driver only by panicking.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let mut app = App::new();
    let built = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(usual_hook);

    built.map(|()| app).map_err(|cause| match cause.downcast_ref::<String>().map_or("", String::as_str) {
        cause if cause.contains("event loop") && !cause.contains("Library") => NO_DISPLAY.to_owned(),
        cause if cause.contains("GPU") => NO_DRIVER.to_owned(),
        cause => format!("cannot open a window: {cause}"),
    })
}

fn full_screen(mut window: Single<&mut Window>, keys: Res<ButtonInput<KeyCode>>, mut settings: ResMut<Settings>) {
    if keys.just_pressed(KeyCode::F11) {
        settings.full_screen ^= true;
    }
    let borderless = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    let mode = if settings.full_screen { borderless } else { WindowMode::Windowed };
    if window.mode != mode {
        window.mode = mode;
    }
}

fn cursor(
    window: Single<(Entity, Option<&CursorIcon>, &mut CursorOptions)>,
    route: Res<Route>,
    device: Res<Device>,
    mut commands: Commands,
) {
    let (window, icon, options) = window.into_inner();
    let wanted = if route.shows(Screen::Play) { SystemCursorIcon::Crosshair } else { SystemCursorIcon::Default };
    if icon != Some(&wanted.into()) {
        commands.entity(window).insert(CursorIcon::from(wanted));
    }
    options.map_unchanged(|options| &mut options.visible).set_if_neq(*device == Device::Keyboard);
}
