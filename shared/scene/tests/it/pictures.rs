//! Sheets of ground, and picture files.

use std::sync::Arc;
use std::time::Duration;

use skulk_scene::Ground;
use skulk_scene::picture::{self, Film, Gif, GifFrame, Routes};
use skulk_shared::{Area, Event, FloorPlan, Grid, Hp, Map, NpcId, Terrain, ThiefId, Ticks, Tile, TileState};

use crate::{Set, guard, thief};

const HOUSE: [&str; 8] = [
    "################",
    "#H.q.r.#~~~~..X#",
    "#......+.~~,,..#",
    "#.*.##.%...##..#",
    "#......=...##*.#",
    "#......L.#.....#",
    "#......:.......#",
    "################",
];

/// The tiles in which two sheets of one area plainly differ.
fn differing(a: &[u8], b: &[u8], area: Area, scale: i32) -> Vec<Tile> {
    let differs = |(_, (a, b)): &(i32, (&u8, &u8))| a.abs_diff(**b) > 80;
    let tile = |pixel: i32| {
        area.min + Tile::new(pixel % (area.width() * scale) / scale, pixel / (area.width() * scale) / scale)
    };
    let mut tiles: Vec<_> = (0..).zip(a.iter().zip(b)).filter(differs).map(|(byte, _)| tile(byte / 4)).collect();
    tiles.sort();
    tiles.dedup();
    tiles
}

#[test]
fn sheets_join_without_a_seam() {
    let map = Map::new(FloorPlan::sketch(&HOUSE).into());
    let ground = Ground::new(map.plan());
    let area = map.plan().terrain.area();
    for paint in [Ground::paint, Ground::sketch] {
        let row = |y| paint(&ground, &map, Area { min: Tile::new(0, y), max: Tile::new(area.max.x, y) }, 20).pixels;
        let joined: Vec<u8> = (0..area.height()).flat_map(row).collect();
        assert_eq!(differing(&joined, &paint(&ground, &map, area, 20).pixels, area, 20), []);
    }
}

#[test]
fn each_hit_on_a_brick_shows_within_the_tiles_that_it_touches() {
    let mut map = Map::new(FloorPlan::sketch(&HOUSE).into());
    let ground = Ground::new(map.plan());
    let area = map.plan().terrain.area();
    let brick = Tile::new(7, 3);
    for state in [TileState::Cracked(Hp(20)), TileState::Cracked(Hp(10)), TileState::Broken] {
        let before = ground.paint(&map, area, 20).pixels;
        map.set(brick, state);
        let changed = differing(&before, &ground.paint(&map, area, 20).pixels, area, 20);
        let touched = Ground::touched_by(&map, brick).unwrap();
        assert!(
            changed.contains(&brick) && changed.iter().all(|tile| touched.contains(*tile)),
            "{state:?}: {changed:?}"
        );
    }
}

#[test]
fn a_picture_keeps_within_its_size_and_to_the_shape_of_the_level() {
    let size = |tiles: [i32; 2], most| {
        let picture = picture::plan(&Arc::new(FloorPlan::new(Grid::filled(tiles[0], tiles[1], Terrain::Floor))), most);
        [picture.width(), picture.height()]
    };
    assert_eq!(size([16, 8], [330, 330]), [320, 160]);
    assert_eq!(size([1, 1], [330, 330]), [48, 48]);
    assert_eq!(size([512, 256], [128, 128]), [128, 64]);
    assert_eq!(size([1024, 1], [64, 64]), [64, 1]);
}

#[test]
fn a_gif_plays_back_its_frames() {
    let mut set = Set::new(&HOUSE, 0.3);
    let mut film = Film::new(&set.known, [320, 320]);
    let mut shoot = |step: u8| {
        set.view.tick += Ticks(6);
        set.view.npcs = vec![guard(2.5 + f32::from(step) * 0.3, 5.5)];
        set.known.map.set(Tile::new(2, 3), if step > 1 { TileState::Off } else { TileState::Intact });
        film.still(&set.known, &set.view).composite()
    };
    let pictures = [0, 1, 2, 2, 2].map(&mut shoot);
    let mut file = Vec::new();
    let mut gif = Gif::new(&mut file);
    for (index, picture) in pictures.iter().enumerate() {
        gif.add(GifFrame::new(pictures[..index].last(), picture, Duration::from_millis(100)).unwrap()).unwrap();
    }
    gif.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&file[..]).unwrap();
    let mut screen = vec![0; pictures[0].rgba().len()];
    for picture in &pictures {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        assert_eq!(frame.delay, 10);
        let drawn = screen.chunks_mut(4).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        drawn.for_each(|(old, new)| old.copy_from_slice(new));
        let error: usize = screen.iter().zip(picture.rgba()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(error < 3 * screen.len(), "{error} over {} bytes", screen.len());
    }
    assert!(pictures[1] != pictures[2]);
}

#[test]
fn routes_show_a_trail_and_an_incident() {
    let mut set = Set::hall();
    let mut routes = Routes::default();
    let mut still = Routes::default();
    for x in 2..=10_u8 {
        set.view.thieves = vec![thief(x.into(), 4.0)];
        routes.sample(&set.view);
    }
    still.sample(&set.view);
    let draw = |routes: &Routes| routes.picture(&set.known, set.viewport.size.into());
    let trail = draw(&routes);
    let on_the_way = glam::Vec2::new(5.0, 4.0);
    assert_ne!(set.pixel(&trail, on_the_way), set.pixel(&draw(&still), on_the_way));
    routes.happen(&Event::Caught { thief: ThiefId(0), npc: NpcId(0) });
    assert!(draw(&routes) != trail);
}
