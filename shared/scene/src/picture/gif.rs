//! Animated GIFs. Each frame holds only the pixels that changed.

use std::io::{self, Write};
use std::time::Duration;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::Picture;

/// About this many of a frame's pixels are studied to choose its colours.
const SAMPLES: usize = 20_000;

pub struct Gif<W: Write> {
    /// Where it goes, until the first frame tells its size.
    sink: Option<W>,
    reel: Option<(Encoder<W>, Picture)>,
}

impl<W: Write> Gif<W> {
    pub fn new(sink: W) -> Self {
        Self { sink: Some(sink), reel: None }
    }

    /// Adds a frame, which stays up for `delay`. Every frame must have the size of the first.
    pub fn add(&mut self, picture: &Picture, delay: Duration) -> io::Result<()> {
        let side = |pixels: u32| {
            i16::try_from(pixels)
                .map(i16::cast_unsigned)
                .map_err(|_| io::Error::other("the picture is too large for a GIF"))
        };
        let (width, height) = (side(picture.width())?, side(picture.height())?);
        let mut frame = match &self.reel {
            None => quantize(width, picture.rgba().to_vec()),
            Some((_, last)) if (last.width(), last.height()) == (picture.width(), picture.height()) => {
                changes(last, picture)
            }
            Some(_) => return Err(io::Error::other("the frames of a GIF must all have one size")),
        };
        frame.delay = (delay.as_millis() / 10).try_into().unwrap_or(u16::MAX);
        frame.dispose = DisposalMethod::Keep;

        if let Some(sink) = self.sink.take() {
            let mut encoder = Encoder::new(sink, width, height, &[]).map_err(io::Error::other)?;
            encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
            self.reel = Some((encoder, picture.clone()));
        }
        let (encoder, last) = self.reel.as_mut().ok_or_else(|| io::Error::other("the GIF could not be started"))?;
        last.clone_from(picture);
        encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        let (encoder, _) = self.reel.ok_or_else(|| io::Error::other("a GIF needs at least one frame"))?;
        encoder.into_inner().map_err(io::Error::other)?.flush()
    }
}

/// A frame that is clear wherever the picture is as it was. Only the other pixels compete for its colours.
fn changes(last: &Picture, picture: &Picture) -> Frame<'static> {
    let pixels = || picture.rgba().chunks_exact(4).zip(last.rgba().chunks_exact(4));
    let mut fresh: Vec<u8> = pixels().filter(|(now, was)| now != was).flat_map(|(now, _)| now).copied().collect();

    // They are quantized as a picture of their own, in which clear padding claims an index.
    let row = picture.width() as usize * 4;
    fresh.resize((fresh.len() + fresh.len() / 16 + 1).next_multiple_of(row), 0);
    let packed = quantize(picture.width() as u16, fresh);

    let (mut indices, clear) = (packed.buffer.iter().copied(), packed.transparent.unwrap_or_default());
    let buffer = pixels().map(|(now, was)| if now == was { clear } else { indices.next().unwrap_or(clear) }).collect();
    Frame { height: picture.height() as u16, buffer, ..packed.clone() }
}

fn quantize(width: u16, mut rgba: Vec<u8>) -> Frame<'static> {
    let pixels = rgba.len() / 4;
    let stride = (pixels / SAMPLES).clamp(1, 30);
    Frame::from_rgba_speed(width, (pixels / usize::from(width)) as u16, &mut rgba, stride as i32)
}
