//! A small file cannot ask for much work: past a limit it is refused, and says which.

use super::*;

fn objects(object: &str, count: usize) -> String {
    field(&format!("<objectgroup>{}</objectgroup>", object.repeat(count)))
}

#[test]
fn each_limit_of_a_map_is_named() {
    let largest = |map: String| map.replace("width='8' height='6'", "width='1024' height='1024'");
    let chunk = |x: u32| format!("<chunk x='{x}' y='0' width='1' height='1'>1</chunk>");
    let chunks = |x| field(&format!("<layer><data encoding='csv'>{}{}</data></layer>", chunk(0), chunk(x)));
    let infinite = |map: String| map.replace("<map", "<map infinite='1'");
    let zigzag = format!("<object type='wall'><polygon points='{}'/></object>", "0,0 0,99999 ".repeat(2000));
    let route = format!("<object type='guard'><polyline points='{}'/></object>", "0,0 ".repeat(1_048_577));
    let files: String = (0..1001).map(|number| format!("<tileset source='{number}.tsx'/>")).collect();
    for (map, words) in [
        (field(&("<group>".repeat(10_000) + &"</group>".repeat(10_000))), "groups nest deeper than the limit of 48"),
        (field(&"<group/>".repeat(500_001)), "than the limit of 500000"),
        (field(&files), "more files than the limit of 1000"),
        (largest(field(&"<layer><data encoding='base64'>AAAA</data></layer>".repeat(65))), "more cells than the limit"),
        (largest(objects("<object type='wall' width='1e9' height='1e9'/>", 65)), "objects cover more than the limit"),
        (largest(objects(&zigzag, 1)), "outlines are longer than the limit"),
        (objects(&route, 1), "more points than the limit of 1048576"),
        (objects("<object type='guard'/>", 10_001), "more NPCs than the limit of 10000"),
        (objects("<object type='guard'/>", 100_000), "too many NPCs or hints"),
        (infinite(chunks(5000)), "5001 x 1: the limit is 1024 x 1024"),
        (infinite(chunks(2_000_000_000)), "too far out"),
        (format!("<!DOCTYPE map [<!ENTITY a 'b'>]>{}", field("")), "declares entities"),
    ] {
        let message = refusal(&[("a.tmx", &map)]);
        assert!(message.contains(words), "{words}: {message}");
    }
    assert!(refusal(&[("a.tmj", &"{\"a\":".repeat(100_000))]).contains("recursion limit"));
}

#[test]
fn a_template_that_is_used_often_is_held_to_the_size_of_a_level() {
    let template = format!("<template><object type='guard' name='{}'/></template>", "x".repeat(1 << 20));
    let message = refusal(&[("a.tmx", &objects("<object template='a.tx'/>", 10_000)), ("a.tx", &template)]);
    assert!(message.contains("larger than the limit of 8 MiB"), "{message}");
}

#[test]
fn a_map_may_use_hundreds_of_files() {
    let names: Vec<_> = (0..300).map(|number| format!("{number}.tx")).collect();
    let uses: String = names.iter().map(|name| format!("<object template='{name}'/>")).collect();
    let map = objects(&uses, 1);
    let templates = names.iter().map(|name| (name.as_str(), "<template><object type='guard'/></template>"));
    let files: Vec<_> = [("a.tmx", map.as_str())].into_iter().chain(templates).collect();
    assert_eq!(read(&files).0.npcs.len(), 300);
}

#[test]
fn notes_of_one_topic_are_few() {
    let properties: String = (0..5000).map(|number| format!("<property name='p{number}' value='1'/>")).collect();
    let (_, notes) = read(&[("a.tmx", &field(&format!("<properties>{properties}</properties>")))]);
    assert_eq!((notes.len(), notes[13].as_str()), (14, "left out more properties than these"));
}

#[cfg(unix)]
#[test]
fn only_a_plain_file_is_opened_for_a_map() {
    for device in ["/dev/zero", "."] {
        assert!(refusal(&[("a.tmx", &objects(&format!("<object template='{device}'/>"), 1))]).contains("not a file"));
    }
}
