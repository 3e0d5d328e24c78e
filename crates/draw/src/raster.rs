//! A surface of pixels that becomes a PNG file.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_9X15_BOLD};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle, StyledDrawable, Triangle};
use embedded_graphics::text::{Baseline, Text};

use crate::surface::{Colour, INK, Pixel, Surface, WHITE};

pub(crate) struct Raster {
    extent: Size,
    pixels: Vec<Colour>,
}

impl Raster {
    pub(crate) fn new(extent: Pixel) -> Self {
        let extent = to_size(extent);
        Self { extent, pixels: vec![WHITE; extent.width as usize * extent.height as usize] }
    }

    pub(crate) fn finish(self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.extent.width, self.extent.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }

    fn fill<S>(&mut self, shape: S, colour: Colour)
    where
        S: StyledDrawable<PrimitiveStyle<Rgb888>, Color = Rgb888>,
    {
        let Ok(_) = shape.draw_styled(&PrimitiveStyle::with_fill(to_rgb(colour)), self);
    }
}

impl Surface for Raster {
    fn rectangle(&mut self, corner: Pixel, extent: Pixel, colour: Colour) {
        let area =
            Rectangle::new(corner.into(), to_size(extent)).intersection(&self.bounding_box());
        for y in area.rows() {
            let first = y as usize * self.extent.width as usize + area.top_left.x as usize;
            self.pixels[first..][..area.size.width as usize].fill(colour);
        }
    }

    fn disc(&mut self, (x, y): Pixel, radius: i32, colour: Colour) {
        let corner = Point::new(x - radius, y - radius);
        self.fill(Circle::new(corner, 2 * radius.unsigned_abs()), colour);
    }

    fn triangle(&mut self, [a, b, c]: [Pixel; 3], colour: Colour) {
        self.fill(Triangle::new(a.into(), b.into(), c.into()), colour);
    }

    fn text(&mut self, left: Pixel, text: &str) {
        let style = MonoTextStyle::new(&FONT_9X15_BOLD, to_rgb(INK));
        let Ok(_) = Text::with_baseline(text, left.into(), style, Baseline::Middle).draw(self);
    }
}

impl OriginDimensions for Raster {
    fn size(&self) -> Size {
        self.extent
    }
}

impl DrawTarget for Raster {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = embedded_graphics::Pixel<Rgb888>>,
    {
        let bounds = self.bounding_box();
        for embedded_graphics::Pixel(at, colour) in pixels {
            if bounds.contains(at) {
                let index = at.y as usize * self.extent.width as usize + at.x as usize;
                self.pixels[index] = [colour.r(), colour.g(), colour.b()];
            }
        }
        Ok(())
    }
}

fn to_size((width, height): Pixel) -> Size {
    Size::new(width.unsigned_abs(), height.unsigned_abs())
}

fn to_rgb([red, green, blue]: Colour) -> Rgb888 {
    Rgb888::new(red, green, blue)
}
