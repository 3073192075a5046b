//! Takes a file apart into plain CBOR and puts it together again, for tests and the fuzzer to edit.

use crate::coding::predict::Predictor;
use crate::coding::zip::{Effort, unzip, zip};
use crate::file::checkpoint::{seal, unseal};
use crate::file::chunk::{CHECKPOINT, Chunk, KEY, PLAY, Sink, Source};

/// A chunk, unpacked.
#[derive(Clone, Debug)]
pub struct Document {
    pub kind: u8,
    pub ticks: u8,
    pub cbor: Vec<u8>,
}

/// The number of a file's format, and its documents. It panics unless the file is sound.
pub fn unpack(file: &[u8]) -> (u16, Vec<Document>) {
    let mut source = Source::new(file).expect("it is a replay");
    let mut predictor = Predictor::default();
    let mut documents = Vec::new();
    while let Ok(Chunk { kind, ticks }) = source.next() {
        if kind == KEY {
            predictor = Predictor::default();
        }
        let cbor = match kind {
            KEY | PLAY => predictor.unpack(source.payload()),
            CHECKPOINT => unseal(source.payload()),
            _ => unzip(source.payload()),
        };
        documents.push(Document { kind, ticks, cbor: cbor.expect("the chunk is sound") });
    }
    (source.format() as u16, documents)
}

/// A file with good checksums. The CBOR of keys and plays must be well formed, and not nested deeply.
pub fn pack(format: u16, documents: &[Document]) -> Vec<u8> {
    let mut sink = Sink::new(format);
    let mut predictor = Predictor::default();
    for Document { kind, ticks, cbor } in documents {
        if *kind == KEY {
            predictor = Predictor::default();
        }
        let payload = match *kind {
            KEY | PLAY => predictor.pack(cbor),
            CHECKPOINT => seal(cbor),
            _ => zip(cbor, Effort::Quick),
        };
        sink.put(*kind, *ticks, &payload);
    }
    sink.bytes
}
