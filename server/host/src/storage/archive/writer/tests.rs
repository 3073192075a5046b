use std::fs;

use super::*;
use crate::storage::archive::health::MOST_HELD;

struct Rig {
    writer: Writer,
    id: MatchId,
    data: tempfile::TempDir,
}

impl Rig {
    fn new() -> Self {
        let data = tempfile::tempdir().unwrap();
        let settings = Settings { disk_reserve: 0, ..Settings::dedicated(data.path()) };
        let writer =
            Writer::new(Store::open(skulk_disk::Disk::native(), data.path()).unwrap(), Arc::default(), &settings);
        Self { writer, id: MatchId::new(jiff::Timestamp::UNIX_EPOCH, 1), data }
    }

    fn record(&mut self, record: Record) {
        self.writer.take(Job::of(self.id.clone(), record, &self.writer.health));
        self.writer.write_changed();
    }

    fn append(&mut self, text: &str) {
        self.record(Record::Append(text.into()));
    }

    fn set_low(&mut self, is_low: bool) {
        self.writer.reserve = if is_low { u64::MAX } else { 0 };
        self.writer.sweep();
    }

    /// The file, the obstacle and the bytes that are held.
    #[track_caller]
    fn assert(&self, file: &str, obstacle: Option<Obstacle>, held: usize) {
        let health = &self.writer.health;
        assert_eq!(fs::read_to_string(self.writer.store.replay(&self.id)).unwrap_or_default(), file);
        assert_eq!((health.obstacle(crate::environment::now()), health.held_bytes()), (obstacle, held));
    }
}

#[test]
fn a_dip_in_free_space_costs_nothing_though_the_match_ends_in_it() {
    let mut rig = Rig::new();
    rig.append("head");
    rig.set_low(true);
    rig.append(" more");
    rig.record(Record::Finish);
    rig.assert("head", Some(Obstacle::LowDisk), 5);
    rig.set_low(false);
    rig.assert("head more", None, 0);
    assert!(rig.writer.entries.is_empty());
}

#[test]
fn a_stop_on_a_low_disk_uses_the_reserve() {
    let mut rig = Rig::new();
    rig.set_low(true);
    rig.append("head");
    rig.assert("", Some(Obstacle::LowDisk), 4);
    rig.writer.finish();
    rig.assert("head", Some(Obstacle::LowDisk), 0);
}

#[test]
fn past_the_bound_a_replay_is_lost_and_that_is_said_until_its_match_ends() {
    let mut rig = Rig::new();
    rig.append("head");
    rig.set_low(true);
    rig.record(Record::Append(vec![0; MOST_HELD]));
    rig.append(" too much");
    rig.set_low(false);
    rig.append(" after a hole");
    rig.assert("head", Some(Obstacle::LostReplay), 0);
    rig.record(Record::Finish);
    rig.writer.sweep();
    rig.assert("head", None, 0);
    assert_eq!(rig.writer.health.lost_replays(), 1);
}

#[test]
#[cfg(unix)]
fn a_deleted_folder_is_made_again_with_its_live_replays() {
    let mut rig = Rig::new();
    rig.append("head");
    fs::remove_dir_all(rig.data.path().join("replays")).unwrap();
    rig.append(" more");
    rig.assert("head more", None, 0);
}

#[test]
#[cfg(unix)]
fn a_folder_that_cannot_be_written_is_named_and_caught_up_with() {
    let mut rig = Rig::new();
    rig.append("head");
    let folder = rig.data.path().join("replays");
    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "a file in its place").unwrap();
    rig.append(" more");
    rig.assert("", Some(Obstacle::Unwritable), 0);
    fs::remove_file(&folder).unwrap();
    rig.writer.sweep();
    rig.assert("head more", None, 0);
}

#[test]
fn a_match_past_its_quota_is_a_loss_and_an_obstacle_until_it_ends() {
    let mut rig = Rig::new();
    rig.append("head");
    rig.record(Record::Finish);
    rig.record(Record::OverQuota);
    rig.assert("head", Some(Obstacle::OverQuota), 0);
    rig.record(Record::Finish);
    rig.assert("head", None, 0);
    assert_eq!(rig.writer.health.lost_replays(), 1);
}
