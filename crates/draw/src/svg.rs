//! A surface that becomes an SVG document.

use crate::surface::{Colour, INK, Pixel, Surface, WHITE};

/// The elements so far.
#[derive(Default)]
pub(crate) struct Svg(String);

impl Svg {
    /// The document, on a white ground. `title` is what a screen reader says.
    pub(crate) fn finish(self, (width, height): Pixel, title: &str) -> String {
        let ink = hex(INK);
        let title = escape(title);
        let mut document = Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" fill=\"{ink}\" font-size=\"15\" \
             font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n\
             <title>{title}</title>\n\
             <style>rect {{ shape-rendering: crispEdges }}</style>\n"
        ));
        document.rectangle((0, 0), (width, height), WHITE);
        document.0 + &self.0 + "</svg>\n"
    }

    pub(crate) fn polyline(&mut self, points: &[Pixel], colour: Colour) {
        self.0 += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\"/>\n",
            list(points),
            hex(colour)
        );
    }

    pub(crate) fn in_bold(&mut self, draw: impl FnOnce(&mut Self)) {
        self.0 += "<g font-weight=\"bold\">\n";
        draw(self);
        self.0 += "</g>\n";
    }

    fn shape(&mut self, element: String, colour: Colour) {
        self.0 += &format!("<{element} fill=\"{}\"/>\n", hex(colour));
    }
}

impl Surface for Svg {
    fn rectangle(&mut self, (x, y): Pixel, (width, height): Pixel, colour: Colour) {
        self.shape(format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}""#), colour);
    }

    fn disc(&mut self, (x, y): Pixel, radius: i32, colour: Colour) {
        self.shape(format!(r#"circle cx="{x}" cy="{y}" r="{radius}""#), colour);
    }

    fn triangle(&mut self, corners: [Pixel; 3], colour: Colour) {
        self.shape(format!(r#"polygon points="{}""#, list(&corners)), colour);
    }

    fn text(&mut self, (x, middle): Pixel, text: &str) {
        let baseline = middle + 5;
        self.0 += &format!("<text x=\"{x}\" y=\"{baseline}\">{}</text>\n", escape(text));
    }
}

fn list(points: &[Pixel]) -> String {
    points.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// XML has no way to write most control characters, so those become Rust's escapes.
fn escape(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '\u{fffe}' | '\u{ffff}' => character.escape_default().to_string(),
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    });
    escaped.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let mut svg = Svg::default();
        svg.text((0, 0), "<script>&\u{1b}é");
        let document = svg.finish((10, 10), "</title>");
        assert!(document.contains("<title>&lt;/title&gt;</title>"));
        assert!(document.contains(">&lt;script&gt;&amp;\\u{1b}é</text>"));
    }
}
