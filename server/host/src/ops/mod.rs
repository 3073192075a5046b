//! What a host uses to watch and steer a server.

pub mod admin;
pub mod log;
pub(crate) mod measurement;
pub mod signals;
pub(crate) mod status;
pub(crate) mod watchdog;
