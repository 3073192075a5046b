//! The window: opening it, and the cursor.

mod full_screen;
mod monitor;

use std::panic::{self, AssertUnwindSafe};

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::{CursorIcon, CursorOptions, SystemCursorIcon, WindowResizeConstraints};

use crate::common::{Route, Screen};
use crate::controls::Device;

const NO_DISPLAY: &str = "there is no display to open a window on. Start Skulk from a desktop (on Linux, DISPLAY or \
    WAYLAND_DISPLAY must name one), or run skulk-server, which needs none";
const NO_DRIVER: &str = "there is no Vulkan, Metal or DirectX 12 driver to draw with. Install your graphics card's \
    driver (on Debian and Ubuntu: mesa-vulkan-drivers and libvulkan1)";

pub fn plugin(app: &mut App) {
    app.add_plugins((full_screen::plugin, monitor::plugin)).add_systems(Update, cursor);
}

/// An app with Bevy's plugins, or why this machine cannot show one.
pub fn open() -> Result<App, String> {
    let resize_constraints = WindowResizeConstraints { min_width: 640.0, min_height: 360.0, ..default() };
    // It is shown once it has been fitted to the monitor.
    let window =
        Window { title: "Skulk".into(), name: Some("skulk".into()), resize_constraints, visible: false, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        // The log and the signals are set up before there is a window.
        .disable::<LogPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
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
