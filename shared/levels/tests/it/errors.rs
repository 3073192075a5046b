//! An error names the file, the line and the cause.

use crate::{level, refusal, sample_with};

#[test]
fn an_error_shows_its_place() {
    let expected = "\
error: unknown glyph `?` at [2, 1]
 --> test.toml:4:5
  |
4 |   #P?#
  |     ^";
    let shown = refusal("map = '''\r\n\r\n  ####\r\n  #P?#\r\n'''").to_string();
    assert!(shown.starts_with(expected) && shown.contains("help: the glyphs are # %"), "{shown}");
}

#[test]
fn each_fault_is_named_at_its_line() {
    // The change to the sample, then what is said, and a part of the line that is pointed at.
    #[rustfmt::skip]
    let faults = [
        ("name = \"Back", "nmae = \"Back", "did you mean `name`?", "nmae"),
        ("format = 1", "format = 2", "newer format", "format = 2"),
        ("\"heist\"", "\"hiest\"", "did you mean `heist`?", "hiest"),
        ("seed = 7", "seed = -7", "`seed` must be a whole number", "-7"),
        ("seconds = 20", "seconds = 20000", "from 0 to 14400", "20000"),
        ("seconds = 20", "seconds = 20 s", "not valid TOML", "20 s"),
        ("\"heist\"", "“heist”", "a curly quote", "heist"),
        ("#P..", "#...", "no spawn", "map"),
        ("#X..", "#...", "a heist needs an exit", "goal"),
        ("##############\n#P", "$#############\n#P", "the loot at [0, 0] cannot be reached", "$##"),
        ("#~,H", "#\t,H", "a tab has no fixed width", ",H"),
        ("ambient_light = 0.4", "ambient_light = 4", "must be from 0 to 1, not 4", "= 4"),
        ("ambient_light = 0.4", "ambient_light = \"0,4\"", "must be a number", "0,4"),
        ("ambient_light", "ambient_lihgt", "did you mean `ambient_light`?", "lihgt"),
        ("ambient_light = 0.4", "seconds = 3", "goes above the first [table]", "seconds = 3"),
        ("[0.5, 0.25]", "0.5", "two lengths", "splash"),
        ("view = 7", "veiw = 7", "did you mean `view`?", "veiw"),
        ("like = \"guard\"", "", "needs `like`", "veteran"),
        ("like = \"guard\"", "like = \"veteran\"", "round in a circle", "veteran"),
        ("like = \"guard\"", "like = \"gaurd\"", "did you mean `guard`?", "gaurd"),
        ("[kinds.veteran]", "[kinds.Guard]", "given twice", "Guard"),
        ("\"coward\"", "\"cowherd\"", "unknown kind `cowherd`", "cowherd"),
        ("at = [7, 2]", "at = [0, 2]", "not open floor", "[0, 2]"),
        ("at = [7, 2]", "at = [70, 2]", "off the map", "[70, 2]"),
        ("at = [7, 2]", "at = [7.5, 2]", "two whole numbers", "7.5"),
        ("at = [7, 2]", "", "needs `at`", "[[npc]]"),
        (", [10, 2]]", ",\n[13, 2]]", "route point at [13, 2], which is in a wall", "[13, 2]]"),
        ("[[7, 2], [10, 2]]", "[7, 2]", "a list of tiles", "route"),
        ("partner = \"porter\"", "partner = \"potter\"", "did you mean `porter`?", "potter"),
        ("partner = \"porter\"", "partner = \"clerk\"", "not another NPC", "partner"),
        ("wWWw\n.WW.", "wwww", "no solid cell", "body"),
        (".WW.", ".W#.", "unknown glyph `#`", ".W#."),
        ("at = [2, 1]", "at = [4, 1]", "not in a room", "[4, 1]"),
        ("thief = 1", "thief = 16", "from 0 to 15", "16"),
        ("use = [4, 1]", "use = [4, 1]\nping = [4, 1]", "cannot both", "ping"),
        ("use = [4, 1]", "time = 1", "does nothing", "[[do]]"),
        ("state_changed", "state_change", "did you mean `state_changed`?", "state_change"),
        ("to = \"howl\"", "too = \"howl\"", "did you mean `to`?", "too"),
        ("to = \"howl\"", "to = \"yowl\"", "unknown variant `yowl`", "yowl"),
        ("before = 6", "before = 0.5", "no earlier than `after`", "before"),
        ("npc = \"clerk\"", "", "either `npc` or `thief`", "near"),
        ("seed = 7", "inputs = 'bug.skulk'", "cannot go with `inputs`", "map"),
    ];
    for (from, to, cause, place) in faults {
        let text = sample_with(from, to);
        let error = refusal(&text);
        assert!(error.to_string().contains(cause), "{to:?} gave {error}");
        assert!(text.lines().nth(error.line().unwrap() - 1).unwrap().contains(place), "{to:?} gave {error}");
    }
}

#[test]
fn a_map_under_a_table_is_told_where_to_go() {
    assert!(refusal("[rules]\nmap = 'P'").to_string().contains("above the first [table]"));
    assert_eq!(refusal("").cause(), "the level has no `map`");
    assert_eq!(refusal("map = '''\n \n'''").cause(), "the map is empty");
}

#[test]
fn loot_is_reached_through_locks_brick_and_glass_but_not_between_corners() {
    level("map = 'PXL%=$'");
    assert!(refusal("map = 'PX%$'\nrules.bolts = 0").cause().contains("cannot be reached"));
    assert!(refusal("map = '''\nPX#\n##$'''").cause().contains("loot at [2, 1]"));
    assert!(refusal("map = 'P$#X'").cause().contains("exit at [3, 0]"));
    level("map = 'P$#X'\n[[do]]\nuse = [1, 0]");
}

#[test]
fn what_is_odd_is_a_doubt() {
    let doubts = |text| skulk_levels::doubts(&level(text));
    assert_eq!(doubts("map = 'P'\ngoal = 'siege'"), ["this is a siege with no construct"]);
    assert_eq!(
        doubts("map = 'PX%%%$'"),
        [
            "a thief who plays alone cannot get to the loot at [5, 0]: the way through brick or glass takes 9 bolts, and `bolts` is 6"
        ]
    );
    assert!(doubts("map = 'PX%%=$'").len() == 1 && doubts("map = 'PX%%$'").is_empty());
}

#[test]
fn an_argument_that_is_no_level_says_what_would_be() {
    let message = |argument| skulk_levels::load(argument).map(drop).unwrap_err().to_string();
    assert_eq!(message("mannor"), "error: there is no level called `mannor`\nhelp: did you mean `manor`?");
    assert!(message("castle").contains("random:SEED"));
    assert!(message("missing.toml").contains("cannot read the file"));
    assert!(message("random:soon").contains("as in random:7"));
    assert!(skulk_levels::named("Cargo.toml").is_none());
}

#[test]
fn a_file_in_another_encoding_is_told_to_be_saved_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("latin.toml");
    std::fs::write(&path, b"map = 'P'\nname = 'Caf\xe9'").unwrap();
    let error = skulk_levels::read(&path).unwrap_err();
    assert_eq!((error.cause(), error.line()), ("the file is not UTF-8 text", Some(2)));
}

#[test]
fn a_file_that_is_nearly_right_is_told_what_to_change() {
    let folder = tempfile::tempdir().unwrap();
    let message = |file: &str, bytes: &[u8], argument: &str| {
        std::fs::write(folder.path().join(file), bytes).unwrap();
        skulk_levels::load(folder.path().join(argument).to_str().unwrap()).map(drop).unwrap_err().to_string()
    };
    assert!(message("mine.toml", b"map = 'P'", "mine").ends_with("mine.toml`?"));
    assert!(message("a.skulk", b"SKULK\xff", "a.skulk").contains("this is a replay"));
    let utf_16 = message("wide.toml", b"\xff\xfem\0a\0p\0", "wide.toml");
    assert!(utf_16.contains("encoding UTF-8") && !utf_16.contains('\u{fffd}'), "{utf_16}");

    assert!(refusal("```toml\nmap = 'P'\n```").to_string().contains("backticks"));
    assert!(refusal("map = 'P'\nseed = '7'").cause().ends_with("with no quotes"));
    assert!(refusal("map = 'P'\ngoal = 'ｈｅｉｓｔ'").to_string().contains("use one of: evade, heist"));
}

#[test]
fn no_control_character_reaches_the_terminal() {
    for text in ["map = 'P'\n\"\\u001b[2J\" = 1", "map = \"P\\u001b\"", "map = 'P'\nname = \"\\u001b\"", "\u{1b}[2J"] {
        assert!(!refusal(text).to_string().contains('\u{1b}'), "{text}");
    }
}

#[test]
fn outside_text_cannot_forge_a_line_of_an_error() {
    let forged = "\u{1b}[2J\u{9b}\u{2028}\nerror: forged";
    let in_toml = "\\u001b[2J\u{9b}\u{2028}\\nerror: forged";
    for (path, text) in [
        (forged, "map = '?'".to_owned()),
        ("a.toml", format!("map = 'P'\n\"{in_toml}\" = 1")),
        ("a.toml", format!("map = 'P'\ngoal = \"{in_toml}\"")),
        ("a.toml", format!("map = 'P'\ngoal = \"{}\"", in_toml.repeat(100_000))),
    ] {
        let message = skulk_levels::parse(path, &text).map(drop).unwrap_err().to_string();
        assert!(message.len() < 5000 && !message.lines().any(|line| line.trim().starts_with("error: forged")));
        assert!(!message.replace('\n', "").contains(skulk_shared::is_control), "{message:?}");
    }
}
