//! The wire format, from outside.

mod bad_bytes;
mod snapshots;
mod views;
