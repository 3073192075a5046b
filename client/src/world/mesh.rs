//! Shapes and cones as triangles. The shader smooths each edge by its distance from it, so a round shape is one quad.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use skulk_scene::{Colour, Cone, Form, Shape, Shown};

/// The width of a smoothed edge, in pixels.
const FEATHER: f32 = 1.4;
/// The half length of a band that has no ends.
const ENDLESS: f32 = 1e4;
/// How far a sharp corner may stick out, in widths.
const MITRE_LIMIT: f32 = 2.0;

/// What the shader gets. The meaning of `style` and `size` is told there.
#[derive(Clone, Copy, Default)]
struct Vertex {
    place: Vec2,
    /// From the middle of its shape, on the shape's own axes.
    offset: Vec2,
    style: [f32; 3],
    size: [f32; 4],
    colour: Colour,
}

pub(super) struct Triangles<P> {
    /// From metres to Bevy's space, which has `scale` pixels to each.
    project: P,
    scale: f32,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl<P: Fn(Vec2) -> Vec2> Triangles<P> {
    /// It starts with one triangle that has no area, since Bevy cannot upload an empty mesh.
    pub fn new(project: P, scale: u32) -> Self {
        Self { project, scale: scale as f32, vertices: vec![Vertex::default()], indices: vec![0; 3] }
    }

    pub fn cone(&mut self, cone: &Cone) {
        let [dark, lit] = cone.range;
        let like = Vertex { style: cone.side(), size: [dark, lit, cone.meter, 0.0], colour: cone.colour, ..default() };
        let first = self.vertices.len() as u32;
        for &place in std::iter::once(&cone.eye).chain(&cone.rim) {
            self.vertices.push(Vertex { place: (self.project)(place), offset: cone.offset(place), ..like });
        }
        self.indices.extend((first + 2..self.vertices.len() as u32).flat_map(|next| [first, next - 1, next]));
    }

    pub fn shape(&mut self, shape: &Shape) {
        let oval = matches!(shape.form, Form::Oval { .. });
        let style = [oval, shape.shown != Shown::Unseen, shape.shown != Shown::Seen].map(f32::from);
        let like = Vertex { style, colour: shape.colour, ..default() };
        match shape.form {
            Form::Slab { at, along, half, round } => self.quad(like, at, along, half, round, FEATHER),
            Form::Oval { at, along, half } => self.quad(like, at, along, half, 0.0, FEATHER),
            Form::Glow { at, radius } => {
                self.quad(like, at, Vec2::X, Vec2::splat(radius / 2.0), radius, radius * self.scale)
            }
            Form::Polygon { ref corners } => self.polygon(like, corners),
            Form::Line { ref points, width } => self.line(like, points, width),
        }
    }

    fn quad(&mut self, like: Vertex, at: Vec2, along: Vec2, half: Vec2, round: f32, feather: f32) {
        let (like, half) = at_least_a_pixel(like, half * self.scale);
        let size = [half.x, half.y, (round * self.scale).min(half.min_element()), feather];
        let middle = (self.project)(at);
        let along = Vec2::new(along.x, -along.y);
        let first = self.vertices.len() as u32;
        self.vertices.extend([[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|corner| {
            let offset = Vec2::from(corner) * (half + feather / 2.0);
            Vertex { place: middle + along.rotate(offset), offset, size, ..like }
        }));
        self.join(first);
    }

    fn line(&mut self, like: Vertex, points: &[Vec2], width: f32) {
        let (like, half) = at_least_a_pixel(like, Vec2::new(ENDLESS, width * self.scale / 2.0));
        let points: Vec<_> = points.iter().map(|point| (self.project)(*point)).collect();
        let reach = half.y + FEATHER / 2.0;
        let first = self.vertices.len() as u32;
        let last = points.len() - 1;
        for (index, &point) in points.iter().enumerate() {
            let normal = mitre(points[index.saturating_sub(1)], point, points[(index + 1).min(last)]);
            self.vertices.extend([-reach, reach].map(|side| Vertex {
                place: point + normal * side,
                offset: Vec2::Y * side,
                size: [half.x, half.y, 0.0, FEATHER],
                ..like
            }));
        }
        self.join(first);
    }

    /// A solid fan, with a band round it that fades outward.
    fn polygon(&mut self, like: Vertex, corners: &[Vec2]) {
        let corners: Vec<_> = corners.iter().map(|corner| (self.project)(*corner)).collect();
        let corner = |index: usize| corners[index % corners.len()];
        let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
        let area: f32 =
            (0..corners.len()).map(|index| (corner(index) - middle).perp_dot(corner(index + 1) - middle)).sum();

        let like = Vertex { size: [ENDLESS, FEATHER / 2.0, 0.0, FEATHER], ..like };
        let hub = self.vertices.len() as u32;
        self.vertices.push(Vertex { place: middle, ..like });
        for index in 1..=corners.len() + 1 {
            let out = mitre(corner(index - 1), corner(index), corner(index + 1)) * -area.signum() * FEATHER / 2.0;
            self.vertices.push(Vertex { place: corner(index) - out, ..like });
            self.vertices.push(Vertex { place: corner(index) + out, offset: Vec2::Y * FEATHER, ..like });
        }
        self.indices.extend((0..corners.len() as u32).flat_map(|side| [hub, hub + 1 + 2 * side, hub + 3 + 2 * side]));
        self.join(hub + 1);
    }

    /// Joins the vertices from `first` on into a strip.
    fn join(&mut self, first: u32) {
        self.indices.extend((first + 2..self.vertices.len() as u32).flat_map(|next| [next - 2, next - 1, next]));
    }

    /// The attributes borrow Bevy's standard slots, which its 2D pipeline lays out by itself.
    pub fn into_mesh(self) -> Mesh {
        fn column<T>(vertices: &[Vertex], field: impl Fn(&Vertex) -> T) -> Vec<T> {
            vertices.iter().map(field).collect()
        }
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                column(&self.vertices, |vertex| vertex.place.extend(1.0)),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, column(&self.vertices, |vertex| vertex.style))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, column(&self.vertices, |vertex| vertex.offset))
            .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, column(&self.vertices, |vertex| vertex.size))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, column(&self.vertices, |vertex| vertex.colour.to_array()))
            .with_inserted_indices(Indices::U32(self.indices))
    }
}

/// What is thinner than a pixel would shimmer, so it is drawn a pixel wide and fainter.
fn at_least_a_pixel(like: Vertex, half: Vec2) -> (Vertex, Vec2) {
    (Vertex { colour: like.colour.fade(half.min_element() * 2.0), ..like }, half.max(Vec2::splat(0.5)))
}

/// The step to the left at a corner that takes both of its sides one unit to the left.
fn mitre(before: Vec2, corner: Vec2, after: Vec2) -> Vec2 {
    let into = (corner - before).normalize_or_zero();
    let onward = (after - corner).normalize_or_zero();
    let along = (into + onward).normalize_or_zero();
    along.perp() / along.dot(into).max(along.dot(onward)).max(MITRE_LIMIT.recip())
}
