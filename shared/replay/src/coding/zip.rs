//! zstd, for the documents that stand alone: the head, checkpoints and the closing mark.

use std::io::Read;

use super::MOST_UNPACKED;

#[derive(Clone, Copy)]
pub(crate) enum Effort {
    /// For a large document that is written during play.
    Quick = 3,
    Thorough = 9,
}

pub(crate) fn zip(document: &[u8], effort: Effort) -> Vec<u8> {
    zstd::bulk::compress(document, effort as i32).expect("compressing into memory does not fail")
}

pub(crate) fn unzip(zipped: &[u8]) -> Option<Vec<u8>> {
    unzip_at_most(zipped, MOST_UNPACKED)
}

/// A document that is too large is cut off, and so does not parse.
pub(crate) fn unzip_at_most(zipped: &[u8], most_bytes: usize) -> Option<Vec<u8>> {
    let mut document = Vec::new();
    zstd::Decoder::with_buffer(zipped).ok()?.take(most_bytes as u64).read_to_end(&mut document).ok()?;
    Some(document)
}
