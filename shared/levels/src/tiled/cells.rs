//! A tile layer's cells. Compressed ones are unpacked a block at a time, and never beyond the block's size.

use std::borrow::Cow;
use std::io::{self, Read};

use skulk_shared::{Area, Tile, limits};

use super::model::{Gid, Place};
use crate::Error;

/// The cells of all layers together, or all that objects cover: 64 times a map of the largest size.
pub(super) const MOST_CELLS: u64 = 64 * (limits::MAP_SIDE as u64).pow(2);

/// A whole layer, or a chunk of an infinite one.
pub(super) struct Block {
    pub place: Place,
    pub area: Area,
    pub cells: Cells,
}

pub(super) enum Cells {
    Plain(Vec<u32>),
    Packed { bytes: Vec<u8>, compression: Compression },
}

#[derive(Clone, Copy)]
pub(super) enum Compression {
    None,
    Zlib,
    Gzip,
    Zstd,
}

impl Block {
    /// The cells that are not empty, in reading order.
    pub fn tiles(&self) -> Result<impl Iterator<Item = (Tile, Gid)>, Error> {
        let count = cells_in(self.area) as usize;
        let bits = match &self.cells {
            Cells::Plain(bits) => Cow::from(bits),
            Cells::Packed { bytes, compression } => unpack(bytes, *compression, count + 1)
                .map_err(|why| self.place.error(format_args!("this layer's data is damaged: {why}")))?
                .into(),
        };
        if bits.len() != count {
            return Err(self.place.error(format_args!("this layer's data is not of {count} tiles, as its size says")));
        }
        Ok(self.area.tiles().enumerate().filter_map(move |(index, tile)| Some((tile, Gid::from_bits(bits[index])?))))
    }
}

pub(super) fn cells_in(area: Area) -> u64 {
    area.width().max(0) as u64 * area.height().max(0) as u64
}

fn unpack(packed: &[u8], compression: Compression, most_cells: usize) -> io::Result<Vec<u32>> {
    let reader: Box<dyn Read> = match compression {
        Compression::None => Box::new(packed),
        Compression::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        Compression::Gzip => Box::new(flate2::bufread::GzDecoder::new(packed)),
        Compression::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
    };
    let mut bytes = Vec::new();
    reader.take(most_cells as u64 * 4).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
