//! CBOR inside zstd. One zstd frame runs from a key to the next, so each chunk borrows from those before it.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::stream::raw::{CParameter, DParameter, Decoder, Operation};
use zstd::stream::write::Encoder;

const IN_MEMORY: &str = "packing into memory does not fail";
/// The head of the largest legal level is smaller.
const MOST_UNPACKED: usize = 256 << 20;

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

/// A frame of its own, for the head and the closing mark.
pub(crate) fn alone(value: &impl Serialize) -> Vec<u8> {
    zstd::bulk::compress(&to_cbor(value), 3).expect(IN_MEMORY)
}

pub(crate) struct Packer(Encoder<'static, Vec<u8>>);

impl Packer {
    pub fn new() -> Self {
        let mut encoder = Encoder::new(Vec::new(), 6).expect(IN_MEMORY);
        // Every room holds one of these, so its window and tables are small.
        for small in [CParameter::WindowLog(15), CParameter::HashLog(12), CParameter::ChainLog(12)] {
            encoder.set_parameter(small).expect(IN_MEMORY);
        }
        Self(encoder)
    }

    pub fn pack(&mut self, value: &impl Serialize) -> Vec<u8> {
        self.0.write_all(&to_cbor(value)).and_then(|()| self.0.flush()).expect(IN_MEMORY);
        std::mem::take(self.0.get_mut())
    }
}

pub(crate) struct Unpacker(Decoder<'static>);

impl Unpacker {
    pub fn new() -> io::Result<Self> {
        let mut decoder = Decoder::new()?;
        decoder.set_parameter(DParameter::WindowLogMax(23))?;
        Ok(Self(decoder))
    }

    /// Expects a new frame.
    pub fn restart(&mut self) -> io::Result<()> {
        self.0.reinit()
    }

    pub fn unpack(&mut self, mut payload: &[u8]) -> io::Result<Vec<u8>> {
        let (mut cbor, mut piece) = (Vec::new(), [0; 8192]);
        while cbor.len() <= MOST_UNPACKED {
            let status = self.0.run_on_buffers(payload, &mut piece)?;
            payload = &payload[status.bytes_read..];
            cbor.extend(&piece[..status.bytes_written]);
            if payload.is_empty() && status.bytes_written < piece.len() {
                return Ok(cbor);
            }
        }
        Err(io::Error::other("a chunk is too large"))
    }
}
