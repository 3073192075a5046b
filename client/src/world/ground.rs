//! The ground, in square patches that are painted as they come near the screen and dropped as they leave.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;
use skulk_scene::Ground;
use skulk_shared::{Area, Tile};

use super::layers::{Layers, texture};
use super::materials::GroundMaterial;
use super::{Scenery, Show, Stage, WorldCamera};

/// About how many pixels a patch has along a side.
const SIDE: u32 = 256;
/// Below this many pixels to a metre, a screenful is too many tiles to paint in full. The map must open at once, so
/// it is sketched up to twice this.
const FAR: u32 = 14;

/// A patch's place in the grid of patches.
#[derive(Component)]
#[require(Scenery)]
pub(super) struct Patch(Tile);

/// The grid of patches at one scale.
#[derive(Clone, Copy)]
struct Quilt {
    /// Tiles along a patch's side.
    side: i32,
}

impl Quilt {
    fn tiles(self, patch: Tile) -> Area {
        Area { min: patch * self.side, max: patch * self.side + Tile::new(self.side - 1, self.side - 1) }
    }

    /// The patches under some tiles, and `margin` more on every side.
    fn patches(self, tiles: Area, margin: i32) -> Area {
        let patch =
            |tile: Tile, by: i32| Tile::new(tile.x.div_euclid(self.side) + by, tile.y.div_euclid(self.side) + by);
        Area { min: patch(tiles.min, -margin), max: patch(tiles.max, margin) }
    }
}

pub(super) fn tile(
    mut commands: Commands,
    stage: Res<Stage>,
    show: Res<Show>,
    world_camera: Res<WorldCamera>,
    layers: Res<Layers>,
    mut patches: Query<(Entity, &Patch, &mut Transform)>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<GroundMaterial>>,
) {
    let scene = &show.scene;
    let scale = world_camera.viewport.scale;
    let on_screen = world_camera.viewport.tiles();
    let quilt = Quilt { side: (SIDE / scale).max(1) as i32 };
    let placed = |patch: Tile| {
        let corner = IVec2::from_array(quilt.tiles(patch).min.into()).as_vec2();
        Transform::from_translation(world_camera.anchor(corner + quilt.side as f32 / 2.0).extend(0.0))
    };

    let touched = scene.changed().iter().filter_map(|tile| Ground::touched_by(scene.map(), *tile));
    let stale: HashSet<Tile> = touched.flat_map(|tiles| quilt.patches(tiles, 0).tiles()).collect();
    let mut kept = HashSet::new();
    for (entity, &Patch(patch), mut transform) in &mut patches {
        if quilt.patches(on_screen, 2).contains(patch) && !stale.contains(&patch) {
            transform.set_if_neq(placed(patch));
            kept.insert(patch);
        } else {
            commands.entity(entity).despawn();
        }
    }

    // What shows now cannot wait. With none of that, one patch is painted ahead, so walking causes no stutter.
    let missing = |margin| quilt.patches(on_screen, margin).tiles().filter(|patch| !kept.contains(patch));
    let mut wanted: Vec<Tile> = missing(0).collect();
    if wanted.is_empty() {
        wanted.extend(missing(1).next());
    }
    let paint = if scale < FAR || stage.map && scale < 2 * FAR { Ground::sketch } else { Ground::paint };
    let sheets = ComputeTaskPool::get().scope(|scope| {
        for patch in wanted {
            scope.spawn(async move { (patch, paint(scene.ground(), scene.map(), quilt.tiles(patch), scale)) });
        }
    });
    for (patch, sheet) in sheets {
        let mesh = square(sheet.size.x as f32);
        let sheet = texture(sheet.size, sheet.pixels);
        let material = GroundMaterial {
            to_fog_mask: layers.to_fog_mask,
            fog_mask: layers.tints.clone(),
            sheet: images.add(sheet),
        };
        commands.spawn((
            Patch(patch),
            placed(patch),
            Mesh2d(meshes.add(mesh)),
            MeshMaterial2d(materials.add(material)),
        ));
    }
}

/// A square whose texture coordinates are in pixels.
fn square(side: f32) -> Mesh {
    let corners = vec![[side, 0.0], [0.0, 0.0], [0.0, side], [side, side]];
    Mesh::from(Rectangle::from_length(side)).with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners)
}
