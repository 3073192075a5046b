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

/// A document that is too large is cut off, and so does not parse.
pub(crate) fn unzip(zipped: &[u8]) -> Option<Vec<u8>> {
    let mut document = Vec::new();
    zstd::Decoder::with_buffer(zipped).ok()?.take(MOST_UNPACKED as u64).read_to_end(&mut document).ok()?;
    Some(document)
}
