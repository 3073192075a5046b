//! The memory that a level takes to read is in step with its file. This is a program of its own, with one test, since
//! the measure is the peak of the whole process.

#![cfg(target_os = "linux")]

use std::fs;

const MOST_KIB: u64 = 250_000;

fn peak_kib() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[test]
fn no_file_takes_memory_out_of_step_with_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str, text: String| {
        fs::write(folder.path().join(name), text).unwrap();
        let outcome = skulk_levels::read(&folder.path().join(name));
        assert!(peak_kib() < MOST_KIB, "{name} took {} KiB", peak_kib());
        outcome
    };
    let refusal = |name, text| read(name, text).map(drop).unwrap_err().cause().to_owned();

    let route = "[0,0],".repeat(1_000_000);
    let guard = "map = 'P.'\n[[npc]]\nkind = 'guard'\nat = [1, 0]";
    assert_eq!(read("route.toml", format!("{guard}\n'route' = [{route}]")).unwrap().npcs[0].route.len(), 1_000_000);
    assert!(refusal("list.toml", format!("{guard}\nfacing = [{route}]")).contains("limit of 2000000"));
    assert!(refusal("errors.toml", "=\n".repeat(4 << 20)).contains("limit of 2000000"));
    let keys = (0..12_000).map(|number| format!("k{number}{} = 1\n", ".a".repeat(70)));
    assert!(refusal("tables.toml", keys.collect()).contains("limit of 100000"));

    let lore = format!("<properties><property name='lore' value='{}'/></properties>", "x".repeat(1 << 20));
    fs::write(folder.path().join("a.tx"), format!("<template><object type='guard'>{lore}</object></template>"))
        .unwrap();
    let map = format!(
        "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>
        <objectgroup><object type='spawn'/>{}</objectgroup></map>",
        "<object template='a.tx'/>".repeat(10_000)
    );
    assert_eq!(read("template.tmx", map).unwrap().npcs.len(), 10_000);

    let map = format!(
        "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'><objectgroup>
        <object type='spawn'/><object type='guard'><polyline points='{}'/></object></objectgroup></map>",
        "1,1 9,1 ".repeat(500_000)
    );
    assert_eq!(read("route.tmx", map).unwrap().npcs[0].route.len(), 1_000_000);
}
