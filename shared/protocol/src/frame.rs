//! Messages as bytes: a length, then `bincode`. No other module calls that crate.

use std::marker::PhantomData;

use bincode::config::standard;
use bincode::error::DecodeError;
use bytes::{Buf, BytesMut};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Malformed;

/// The most bytes in one message from a client.
pub const FROM_CLIENT: usize = 4 << 10;
/// The most bytes in one message from a server, packed or not.
pub const FROM_SERVER: usize = 32 << 20;

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, standard()).expect("messages have no part that cannot be written")
}

fn from_bytes<T: DeserializeOwned, const LIMIT: usize>(bytes: &[u8]) -> Result<T, Malformed> {
    match bincode::serde::decode_from_slice(bytes, standard().with_limit::<LIMIT>()) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        _ => Err(Malformed),
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let body = to_bytes(message);
    [to_bytes(&body.len()), body].concat()
}

/// Cuts a stream into messages of at most `LIMIT` bytes.
#[derive(Default)]
pub struct Frames<const LIMIT: usize>(BytesMut);

impl<const LIMIT: usize> Frames<LIMIT> {
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// The next message, once the whole of it is here.
    pub fn pop<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Malformed> {
        let (length, prefix) = match bincode::decode_from_slice::<usize, _>(&self.0, standard()) {
            Ok((length, prefix)) if length <= LIMIT => (length, prefix),
            Err(DecodeError::UnexpectedEnd { .. }) => return Ok(None),
            _ => return Err(Malformed),
        };
        let Some(body) = self.0.get(prefix..prefix + length) else { return Ok(None) };
        let message = from_bytes::<T, LIMIT>(body)?;
        self.0.advance(prefix + length);
        Ok(Some(message))
    }
}

/// A large value, compressed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packed<T>(Vec<u8>, PhantomData<T>);

impl<T: Serialize + DeserializeOwned> Packed<T> {
    pub fn new(value: &T) -> Self {
        Self(zstd::bulk::compress(&to_bytes(value), 1).expect("any bytes can be compressed"), PhantomData)
    }

    pub fn unpack(&self) -> Result<T, Malformed> {
        let size = zstd::zstd_safe::get_frame_content_size(&self.0).ok().flatten();
        let size = size.filter(|size| *size <= FROM_SERVER as u64).ok_or(Malformed)?;
        from_bytes::<T, FROM_SERVER>(&zstd::bulk::decompress(&self.0, size as usize).map_err(|_| Malformed)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_come_whole_however_the_stream_is_cut() {
        let sent = ["a".to_owned(), "b".repeat(300)];
        let mut frames = Frames::<FROM_CLIENT>::default();
        let mut got = Vec::<String>::new();
        for byte in sent.iter().flat_map(encode) {
            frames.push(&[byte]);
            got.extend(frames.pop().unwrap());
        }
        assert_eq!(got, sent);
    }

    #[test]
    fn a_long_message_is_refused_by_its_length_alone() {
        let mut frames = Frames::<FROM_CLIENT>::default();
        frames.push(&encode(&"x".repeat(FROM_CLIENT))[..3]);
        assert_eq!(frames.pop::<String>(), Err(Malformed));
    }
}
