//! The image, its users, its health check and its admin.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use skulk_containers::{Image, Server, docker, eventually};
use tempfile::TempDir;

use crate::{BOTS, start_match};

const STRANGER: &str = "user: '12345'";

fn folder_with_mode(mode: u32) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(mode)).unwrap();
    folder
}

fn stranger_in(folder: &TempDir) -> String {
    format!("{STRANGER}, volumes: ['{}:/data']", folder.path().display())
}

fn hosts_and_records_as_a_stranger(image: &Image, server: &Server) {
    assert_eq!([server.inspect(".Config.User"), server.inspect(".HostConfig.ReadonlyRootfs")], ["12345", "true"]);
    let (_bots, room) = start_match(image, server);
    server.compose(&["stop"]);
    image.replay("verify", &server.copy_replay(&room));
}

#[test]
fn the_image_is_small_and_not_run_as_root() {
    let Some(image) = Image::under_test() else { return };
    let number = |field| docker(&["image", "inspect", "--format", field, image.name()]);
    let bytes: u64 = number("{{.Size}}").parse().unwrap();
    assert!(bytes < 15_000_000, "{bytes} bytes");
    assert_eq!(number("{{.Config.User}}"), "65532:65532");
}

#[test]
fn any_user_can_host_on_a_fresh_volume() {
    let Some(image) = Image::under_test() else { return };
    hosts_and_records_as_a_stranger(&image, &Server::start(&image, STRANGER));
}

#[test]
fn any_user_can_host_on_a_bind_mount() {
    let Some(image) = Image::under_test() else { return };
    let folder = folder_with_mode(0o777);
    hosts_and_records_as_a_stranger(&image, &Server::start(&image, &stranger_in(&folder)));
    let token = fs::metadata(folder.path().join("admin-token")).unwrap();
    assert_eq!((token.uid(), token.mode() & 0o777), (12345, 0o600));
}

#[test]
fn a_bind_mount_of_another_user_is_refused_with_the_cause() {
    let Some(image) = Image::under_test() else { return };
    let folder = folder_with_mode(0o755);
    let server = Server::start(&image, &format!("{}, restart: 'no'", stranger_in(&folder)));
    assert_eq!(docker(&["wait", &server.container()]), "2");
    let log = server.log();
    assert!(log.contains("cannot write to /data") && !log.contains("panicked"), "{log}");
}

#[test]
fn the_health_check_follows_the_port_and_notices_a_hang() {
    let Some(image) = Image::under_test() else { return };
    let server = Server::start(&image, "healthcheck: {interval: 1s, retries: 1}");
    assert!(server.invite().starts_with(&format!("skulk://127.0.0.1:{}/", server.port())));
    let becomes = |health| eventually(health, || (server.inspect(".State.Health.Status") == health).then_some(()));
    becomes("healthy");
    docker(&["kill", "--signal=STOP", &server.container()]);
    becomes("unhealthy");
    docker(&["kill", "--signal=CONT", &server.container()]);
    becomes("healthy");
}

#[test]
fn admin_needs_no_flags() {
    let Some(image) = Image::under_test() else { return };
    let server = Server::up(&image);
    assert_eq!(server.admin(&["invite"]), server.invite());
    let (_bots, _) = start_match(&image, &server);
    assert!(server.admin(&["rooms"]).starts_with("main: playing, level aquarium"));

    server.admin(&["ban", "bot-1"]);
    // Behind the published port all the bots have one address, and the others must stay.
    server.room_when("one bot is out", |room| room["players"] == BOTS - 1);
    server.compose(&["restart"]);
    server.room_when("the others are back", |room| room["players"] == BOTS - 1);
    assert!(server.admin(&["bans"]).contains("bot-1"));
}

#[test]
fn every_setting_is_passed_on_by_compose_and_is_in_the_guide() {
    let Some(image) = Image::under_test() else { return };
    let read = |file| fs::read_to_string(format!("{}/../../{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let compose = read("docker/compose.yaml");
    let guide = read("docs/hosting.md");
    let help = docker(&["run", "--pull=never", "--rm", "--network=none", image.name(), "serve", "--help"]);
    let words = help.split(|letter: char| !letter.is_ascii_uppercase() && letter != '_');
    let variables: Vec<_> = words.filter(|word| word.starts_with("SKULK_")).collect();
    assert!(variables.contains(&"SKULK_ADVERTISE"), "{help}");
    for variable in variables {
        assert!(guide.contains(&format!("| `{variable}` |")), "docs/hosting.md lacks {variable}");
        assert!(variable == "SKULK_DATA" || compose.contains(&format!("- {variable}")), "compose lacks {variable}");
    }
}
