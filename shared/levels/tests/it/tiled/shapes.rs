//! A shape of terrain covers the tiles that it covers in Tiled.

use skulk_shared::{Rooms, Terrain};

use super::*;

/// The top four rows of a field with this object in a layer of walls.
#[track_caller]
fn walls(object: &str) -> String {
    let level = load(&field(&format!("<objectgroup name='Walls'>{object}</objectgroup>"))).unwrap();
    drawing(&level)[..35].to_owned()
}

#[test]
fn each_shape_takes_the_tiles_whose_centres_it_holds() {
    #[rustfmt::skip]
    let shapes = [
        ("x='10' y='10' width='30' height='20'>", "........ .###.... .###.... ........"),
        ("x='10' y='0' width='40' height='40'><ellipse/>", "..##.... .####... .####... ..##...."),
        ("x='0' y='0' width='80' height='30'><ellipse/>", ".######. ######## .######. ........"),
        ("x='0' y='0' width='80' height='30'><capsule/>", "######## ######## ######## ........"),
        ("x='0' y='0' width='80' height='40'><capsule/>", ".######. ######## ######## .######."),
        ("x='10' y='0'><polygon points='0,0 30,0 30,10 10,10 10,30 0,30'/>", ".###.... .#...... .#...... ........"),
        ("x='0' y='0'><polygon points='0,0 42,0 0,42'/>", "####.... ###..... ##...... #......."),
        ("x='5' y='5'><polyline points='0,0 30,0 30,20 50,20'/>", "####.... ...#.... ...###.. ........"),
        ("x='10' y='10'><polyline points='0,0 30,0'/>", "........ .###.... ........ ........"),
        ("x='25' y='15'><point/>", "........ ..#..... ........ ........"),
        ("x='21' y='11' width='2' height='2'><ellipse/>", "........ ..#..... ........ ........"),
        ("x='30' y='0' width='30' height='10' rotation='90'>", "..#..... ..#..... ..#..... ........"),
        ("x='14' y='-4' width='56' height='11' rotation='45'>", ".#...... ..#..... ...#.... ....#..."),
        ("x='40' y='30' rotation='180'><polygon points='0,0 30,0 30,10 0,10'/>", "........ ........ .###.... ........"),
        ("x='-50' y='-50' width='70' height='60'>", "##...... ........ ........ ........"),
        ("x='-1e12' y='10'><polygon points='0,0 1e13,0 1e13,10 0,10'/>", "........ ######## ........ ........"),
    ];
    for (object, tiles) in shapes {
        assert_eq!(walls(&format!("<object {object}</object>")), tiles, "{object}");
    }
}

#[test]
fn a_thin_wall_has_no_gap_at_any_angle() {
    let shapes = ["", "<capsule/>", "<polygon points='0,0 300,0 300,2 0,2'/>", "<polyline points='0,0 300,0'/>"];
    for shape in shapes {
        for degrees in (0..360).step_by(7) {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            let place = format!("x='{}' y='{}'", 38.0 - 150.0 * cosine, 27.0 - 150.0 * sine);
            let wall =
                format!("<object type='wall' {place} width='300' height='2' rotation='{degrees}'>{shape}</object>");
            let map = field(&format!("<objectgroup>{wall}</objectgroup>")).replace("'spawn'", "''");
            let level = convert_as_it_is(&map).unwrap().level;
            let drawing = drawing(&level);
            assert!(Rooms::of(&level.plan).all().len() >= 2, "{wall}: {drawing}");
            assert!(drawing.matches('#').count() <= 14, "{wall}: {drawing}");
        }
    }
}

#[test]
fn a_tile_object_covers_what_its_picture_covers() {
    let cover = |tileset: &str, object: &str| {
        let tileset = format!("<tileset firstgid='1' tilewidth='20' tileheight='10' {tileset}</tileset>");
        let map = field(&format!("{tileset}<objectgroup name='Walls'><object x='20' y='20' {object}/></objectgroup>"));
        drawing(&load(&map).unwrap())[..35].to_owned()
    };
    let plain = "........ ..##.... ........ ........";
    assert_eq!(cover(">", "gid='1'"), plain);
    assert_eq!(cover(">", "gid='3221225473' width='20' height='10'"), plain);
    assert_eq!(cover(">", "gid='1' rotation='90'"), "........ ........ ..#..... ..#.....");
    assert_eq!(cover("objectalignment='topright'>", "gid='1'"), "........ ........ ##...... ........");
    assert_eq!(
        cover("><tileoffset x='10' y='-10'/>", "gid='1' width='40' height='10'"),
        "....#### ........ ........ ........"
    );
    assert_eq!(
        cover("><tile id='0'><image width='10' height='20'/></tile>", "gid='1'"),
        "..#..... ..#..... ........ ........"
    );
}

#[test]
fn layers_and_groups_move_their_shapes() {
    let layer =
        "<objectgroup name='Walls' offsety='10'><object><polygon points='0,0 20,0 20,10 0,10'/></object></objectgroup>";
    let level = load(&field(&format!("<group offsetx='20'><group offsetx='10'>{layer}</group></group>"))).unwrap();
    assert_eq!(&drawing(&level)[..17], "........ ...##...");
}

#[test]
fn what_a_shape_covers_or_misses_is_noted() {
    let objects = "<object type='key' x='5' y='5'/><object id='2' type='foliage' width='20' height='20'/>
        <object id='3' type='wall' x='900'/>";
    let (_, notes) = read(&[("a.tmx", &field(&format!("<objectgroup>{objects}</objectgroup>")))]);
    assert_noted(&notes, "left out the `k` at [0, 0], which object 2 covers");
    assert_noted(&notes, "left out object 3, which is off the map");
}

#[test]
fn a_label_of_a_storey_erases_no_wall() {
    let wall = "<objectgroup name='Walls'><object width='30' height='10'/></objectgroup>";
    let label = "<objectgroup name='Notes'><object name='Floor 1' width='80' height='60'/></objectgroup>";
    let (level, notes) = read(&[("a.tmx", &field(&format!("{wall}{label}")))]);
    assert_eq!(&drawing(&level)[..8], "###.....");
    assert_noted(&notes, "Floor 1");
}

#[test]
fn a_numbered_class_of_tile_counts_on_a_layer_of_floor() {
    let tileset = "<tileset firstgid='1'><tile id='0' type='Wall 2'/></tileset>";
    let layer =
        format!("<layer name='Floor' width='8' height='6'><data encoding='csv'>1{}</data></layer>", ",0".repeat(47));
    assert_eq!(&drawing(&load(&field(&format!("{tileset}{layer}"))).unwrap())[..2], "#.");
}

/// Whether these objects wall the middle of a map of 24 x 24 tiles of 16 pixels off from its corner.
fn encloses_the_middle(objects: &str) -> bool {
    let level = load(&format!(
        "<map orientation='orthogonal' width='24' height='24' tilewidth='16' tileheight='16'>
        <objectgroup name='Walls'>{objects}<object type='spawn' x='8' y='8'/></objectgroup></map>"
    ));
    let mut terrain = level.unwrap().plan.terrain.clone();
    let mut reached = vec![Tile::new(0, 0)];
    while let Some(tile) = reached.pop() {
        if let Some(cell) = terrain.get_mut(tile).filter(|cell| !cell.is_solid()) {
            *cell = Terrain::Wall;
            reached.extend([(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| tile + Tile::new(x, y)));
        }
    }
    !terrain[Tile::new(12, 12)].is_solid()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Corners that are snapped to the grid put edges exactly through tiles' centres.
    #[test]
    fn a_room_of_thin_walls_never_leaks(
        sides in 3..49_u32,
        turn in 0.0..360.0_f64,
        radius in 80.0..140.0_f64,
        thickness in 1..13_u32,
        is_snapped: bool,
    ) {
        let corner = |index: u32| {
            let (sine, cosine) = (turn + f64::from(index % sides * 360) / f64::from(sides)).to_radians().sin_cos();
            let place = [200.0 + radius * cosine, 200.0 + radius * sine];
            place.map(|pixels| if is_snapped { (pixels / 16.0).round() * 16.0 } else { pixels })
        };
        let (mut rectangles, mut polygons) = (String::new(), String::new());
        for ([x, y], [to_x, to_y]) in (0..sides).map(|index| (corner(index), corner(index + 1))) {
            let (dx, dy) = (to_x - x, to_y - y);
            let length = dx.hypot(dy);
            let rotation = dy.atan2(dx).to_degrees();
            rectangles += &format!("<object x='{x}' y='{y}' width='{length}' height='{thickness}' rotation='{rotation}'/>");
            let points = format!("0,0 {dx},{dy} {dx},{} 0,{thickness}", dy + f64::from(thickness));
            polygons += &format!("<object x='{x}' y='{y}'><polygon points='{points}'/></object>");
        }
        prop_assert!(encloses_the_middle(&rectangles), "{}", rectangles);
        prop_assert!(encloses_the_middle(&polygons), "{}", polygons);
    }
}
