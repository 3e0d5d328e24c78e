//! The few shapes that pictures are made of, so that one layout serves both SVG and PNG.

/// Pixels to the right of and below the top left corner.
pub(crate) type Pixel = (i32, i32);

/// Red, green and blue.
pub(crate) type Colour = [u8; 3];

pub(crate) const WHITE: Colour = [0xff; 3];
pub(crate) const INK: Colour = [0x1a; 3];

/// Text is set in a fixed-width font, and each character takes this much room.
pub(crate) const CHARACTER: Pixel = (9, 15);

pub(crate) fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * CHARACTER.0
}

/// Something to paint on. It starts white, and later shapes cover earlier ones.
pub(crate) trait Surface {
    fn rectangle(&mut self, corner: Pixel, extent: Pixel, colour: Colour);

    fn disc(&mut self, centre: Pixel, radius: i32, colour: Colour);

    fn triangle(&mut self, corners: [Pixel; 3], colour: Colour);

    /// Writes in ink. `left` is the middle of the first character's left edge.
    fn text(&mut self, left: Pixel, text: &str);
}
