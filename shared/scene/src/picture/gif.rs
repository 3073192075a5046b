//! Animated GIFs. Each frame holds only the pixels that changed.

use std::io::{self, Write};
use std::time::Duration;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::Picture;

/// About this many of a frame's pixels are studied to choose its colours.
const SAMPLES: usize = 10_000;
/// The most pixels along a side.
const LARGEST: u32 = 1 << 15;

/// One frame, ready to be written. Making it is the slow part, and any thread can do it.
pub struct GifFrame(Frame<'static>);

impl GifFrame {
    /// A picture that follows `previous`, of the same size, and stays up for `delay`.
    pub fn new(previous: Option<&Picture>, picture: &Picture, delay: Duration) -> io::Result<Self> {
        let size = |picture: &Picture| [picture.width(), picture.height()];
        let mut frame = match previous {
            _ if picture.width().max(picture.height()) > LARGEST => {
                return Err(io::Error::other("the picture is too large for a GIF"));
            }
            Some(previous) if size(previous) != size(picture) => {
                return Err(io::Error::other("the frames of a GIF must all have one size"));
            }
            Some(previous) => changes(previous, picture),
            None => quantize(picture.width() as u16, picture.rgba().to_vec()),
        };
        frame.delay = (delay.as_millis() / 10).try_into().unwrap_or(u16::MAX);
        frame.dispose = DisposalMethod::Keep;
        frame.make_lzw_pre_encoded();
        Ok(Self(frame))
    }
}

/// A GIF that loops.
pub struct Gif<W: Write> {
    /// Where it goes, until the first frame tells its size.
    sink: Option<W>,
    encoder: Option<Encoder<W>>,
}

impl<W: Write> Gif<W> {
    pub fn new(sink: W) -> Self {
        Self { sink: Some(sink), encoder: None }
    }

    pub fn add(&mut self, GifFrame(frame): GifFrame) -> io::Result<()> {
        if let Some(sink) = self.sink.take() {
            let encoder = Encoder::new(sink, frame.width, frame.height, &[]).map_err(io::Error::other)?;
            self.encoder.insert(encoder).set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        }
        let encoder = self.encoder.as_mut().ok_or_else(|| io::Error::other("the GIF could not be started"))?;
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        let encoder = self.encoder.ok_or_else(|| io::Error::other("a GIF needs at least one frame"))?;
        encoder.into_inner().map_err(io::Error::other)?.flush()
    }
}

/// A frame that is clear wherever the picture is as it was. Only the other pixels compete for its colours.
fn changes(last: &Picture, picture: &Picture) -> Frame<'static> {
    let pixels = || picture.rgba().as_chunks::<4>().0.iter().zip(last.rgba().as_chunks::<4>().0);
    let mut fresh: Vec<u8> = pixels().filter(|(now, was)| now != was).flat_map(|(now, _)| now).copied().collect();

    // They are quantized as a picture of their own, in which clear padding claims an index.
    let row = picture.width() as usize * 4;
    fresh.resize((fresh.len() + fresh.len() / 16 + 1).next_multiple_of(row), 0);
    let packed = quantize(picture.width() as u16, fresh);

    let mut indices = packed.buffer.iter().copied();
    let clear = packed.transparent.unwrap_or_default();
    let buffer = pixels().map(|(now, was)| if now == was { clear } else { indices.next().unwrap_or(clear) }).collect();
    Frame { height: picture.height() as u16, buffer, ..packed.clone() }
}

fn quantize(width: u16, mut rgba: Vec<u8>) -> Frame<'static> {
    let pixels = rgba.len() / 4;
    let stride = (pixels / SAMPLES).clamp(1, 30);
    Frame::from_rgba_speed(width, (pixels / usize::from(width)) as u16, &mut rgba, stride as i32)
}
