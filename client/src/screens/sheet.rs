//! The drafting sheet that menus are drawn on, and the shade that they cast over a match.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::common::{Route, Screen};
use crate::controls::Device;
use crate::ui::*;
use crate::world::palette::{AMBER, BLUEPRINT, CHALK, INK};

/// What every menu needs.
#[derive(SystemParam)]
pub struct Pages<'w> {
    pub ui: ResMut<'w, Ui>,
    pub route: ResMut<'w, Route>,
    pub art: Res<'w, Art>,
    pub device: Res<'w, Device>,
}

impl Pages<'_> {
    /// Whether this is the screen's first frame.
    pub fn is_opening(&self, screen: Screen) -> bool {
        self.ui.page_name() != <&str>::from(screen)
    }

    /// Squared paper with a border, and a title block that names the sheet.
    pub fn paper<T>(&mut self, screen: Screen, inside: impl FnOnce(&mut Ui, &mut Route) -> T) -> T {
        let Self { ui, route, art, device } = self;
        ui.page(screen.into(), column(), |ui| {
            // The title screen lets its scene show through.
            if screen != Screen::Title {
                ui.put(tiles(&art.paper).inset(0.0));
            }
            ui.put(row().inset(12.0).outline(CHALK.with_alpha(0.12)));
            ui.nest(column().inset(17.0).outline(CHALK.with_alpha(0.4)).clipped(), |ui| {
                let result = ui.nest(column().grow(), |ui| inside(ui, route));
                footer(ui, screen, **device);
                result
            })
        })
    }

    /// A sheet with a heading and a way back. Gives whether the player took it.
    pub fn sheet(
        &mut self,
        screen: Screen,
        heading: &str,
        back: &str,
        inside: impl FnOnce(&mut Ui, &mut Route),
    ) -> bool {
        self.paper(screen, |ui, route| {
            let page = column().grow().pad(36.0, 20.0).gap(16.0).no_wider_than(1180.0);
            ui.nest(page.with(|node| (node.width, node.align_self) = (percent(100), AlignSelf::Center)), |ui| {
                ui.nest(row().height(46.0).clipped(), |ui| ui.put(title(heading, 36.0).one_line()));
                ui.nest(row().grow().gap(20.0).align(AlignItems::Stretch), |ui| inside(ui, route));
                let corner = row().pinned(UiRect { right: px(36), top: px(28), ..UiRect::AUTO });
                ui.nest(corner, |ui| ui.button_as(back, &format!("◂ {back}"), 32.0)) || ui.back()
            })
        })
    }

    /// A sheet that goes back to the screen under it.
    pub fn menu(&mut self, screen: Screen, heading: &str, inside: impl FnOnce(&mut Ui, &mut Route)) {
        if self.sheet(screen, heading, "Back", inside) {
            self.route.back();
        }
    }

    /// Dims the match, and sets the content in the middle.
    pub fn shade<T>(&mut self, screen: Screen, inside: impl FnOnce(&mut Ui, &mut Route) -> T) -> T {
        let Self { ui, route, .. } = self;
        ui.page(screen.into(), column().centred().pad(20.0, 12.0).fill(INK.with_alpha(0.8)), |ui| inside(ui, route))
    }
}

/// A message in the middle of the sheet, and the buttons that answer it.
pub fn dialogue(ui: &mut Ui, heading: &str, words: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.nest(column().grow().centred(), |ui| {
        ui.nest(panel().width(620.0).pad(32.0, 26.0).gap(16.0).edged(UiRect::top(px(3)), AMBER), |ui| {
            ui.put(title(heading, 32.0).colour(AMBER));
            ui.put(body(words));
            ui.nest(row().gap(10.0).with(|node| node.margin.top = px(8)), buttons);
        });
    });
}

/// One of the boxes that share a sheet.
pub fn bay() -> Element {
    column().pad(20.0, 14.0).gap(6.0).fill(BLUEPRINT).outline(CHALK.with_alpha(0.25))
}

fn footer(ui: &mut Ui, screen: Screen, device: Device) {
    let line = CHALK.with_alpha(0.4);
    ui.nest(
        row().height(38.0).fill(INK.with_alpha(0.7)).edged(UiRect::top(px(1)), line).align(AlignItems::Stretch),
        |ui| {
            ui.nest(row().grow().pad(16.0, 0.0).gap(20.0), |ui| {
                ui.key_hint(device.pick("↑ ↓", "✚"), "Move");
                ui.key_hint(device.pick("Enter", "A"), "Choose");
                if screen != Screen::Title {
                    ui.key_hint(device.pick("Esc", "B"), "Back");
                }
            });
            for (name, value) in [("Job", "Skulk"), ("Sheet", screen.into()), ("Rev.", env!("CARGO_PKG_VERSION"))] {
                ui.nest(row().pad(14.0, 0.0).gap(8.0).edged(UiRect::left(px(1)), line), |ui| {
                    ui.put(label(name, 9.0).faded(0.6));
                    ui.put(label(value, 12.0));
                });
            }
        },
    );
}
