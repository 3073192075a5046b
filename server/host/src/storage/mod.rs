//! The data folder: the server's secrets, its levels and its replays.

pub(crate) mod archive;
pub(crate) mod catalogue;
pub(crate) mod data;
pub mod replay_file;
