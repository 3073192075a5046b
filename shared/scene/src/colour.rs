//! Colours, in sRGB with straight alpha.

/// Each part is from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Colour {
    pub red: f32,
    pub green: f32,
    pub blue: f32,
    pub alpha: f32,
}

impl Colour {
    pub const CLEAR: Self = Self::hex(0).fade(0.0);

    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self { red: red as f32 / 255.0, green: green as f32 / 255.0, blue: blue as f32 / 255.0, alpha: 1.0 }
    }

    /// With this share of its opacity.
    pub const fn fade(self, share: f32) -> Self {
        Self { alpha: self.alpha * share.clamp(0.0, 1.0), ..self }
    }

    /// Darker below 1, and lighter above it.
    pub const fn shade(self, gain: f32) -> Self {
        let red = self.red * gain;
        let green = self.green * gain;
        let blue = self.blue * gain;
        Self { red: red.min(1.0), green: green.min(1.0), blue: blue.min(1.0), ..self }
    }

    /// This share of the way to `other`.
    pub const fn mix(self, other: Self, share: f32) -> Self {
        let rest = 1.0 - share;
        Self {
            red: self.red * rest + other.red * share,
            green: self.green * rest + other.green * share,
            blue: self.blue * rest + other.blue * share,
            alpha: self.alpha * rest + other.alpha * share,
        }
    }

    pub const fn to_array(self) -> [f32; 4] {
        [self.red, self.green, self.blue, self.alpha]
    }
}
