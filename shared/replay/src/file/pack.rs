//! Documents as CBOR, and the zstd round the first chunk and the last.

use std::io::{self, Read};

use serde::Serialize;
use serde::de::DeserializeOwned;

const IN_MEMORY: &str = "packing into memory does not fail";
/// Nothing in a replay of the largest legal level is as large as this, once unpacked.
pub(crate) const MOST_UNPACKED: usize = 256 << 20;

pub(crate) fn to_cbor(value: &impl Serialize) -> Vec<u8> {
    let mut cbor = Vec::with_capacity(4096);
    ciborium::into_writer(value, &mut cbor).expect(IN_MEMORY);
    cbor
}

pub(crate) fn from_cbor<T: DeserializeOwned>(cbor: &[u8]) -> io::Result<T> {
    ciborium::from_reader(cbor).map_err(|error| match error {
        ciborium::de::Error::Semantic(_, cause) => io::Error::other(cause),
        _ => io::Error::other("it is not well-formed CBOR"),
    })
}

pub(crate) fn zip(cbor: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(cbor, 9).expect(IN_MEMORY)
}

pub(crate) fn unzip(payload: &[u8]) -> io::Result<Vec<u8>> {
    let mut cbor = Vec::new();
    zstd::Decoder::with_buffer(payload)?.take(MOST_UNPACKED as u64).read_to_end(&mut cbor)?;
    Ok(cbor)
}
