//! Draws a dungeon in ASCII, levels side by side. Colour only repeats what the characters say.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use dungeon_core::{Dungeon, Move, Route, Size};

use super::scene::{self, End, Ground, Scene};
use super::window::{Selection, Window};

const GAP: &str = "   ";

const ROCK: Glyph = Glyph('#', Style::new().dimmed());
const OPEN: Glyph = Glyph('.', Style::new());
const NEAR_START: Glyph = Glyph('o', AnsiColor::Cyan.on_default());
const NEAR_EXIT: Glyph = Glyph('x', AnsiColor::Yellow.on_default());
const ROUTE_STYLE: Style = AnsiColor::Yellow.on_default().bold();
const STAIR_STYLE: Style = AnsiColor::Cyan.on_default().bold();
const END_STYLE: Style = Style::new().bold().invert();

/// How much room there is, and what to draw in it.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// Characters in a line.
    pub(crate) width: usize,
    /// The most lines that the levels may take. The legend adds one or two.
    pub(crate) height: usize,
    pub(crate) selection: Selection,
}

impl Default for Options {
    /// Everything, as wide as the terminal, and no longer than anyone would scroll.
    fn default() -> Self {
        let width = terminal_width().unwrap_or(80);
        Self { width, height: 2000, selection: Selection::default() }
    }
}

/// `COLUMNS` if it is set, or else the width of the terminal on standard output.
pub(crate) fn terminal_width() -> Option<usize> {
    let from_environment = std::env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let from_terminal = || Some(terminal_size::terminal_size_of(std::io::stdout())?.0.0.into());
    from_environment.filter(|&width| width > 0).or_else(from_terminal)
}

#[derive(Clone, Copy, PartialEq)]
struct Glyph(char, Style);

/// Draws `route`, or with `None` what each end can reach. The text has ANSI styles.
///
/// Fails if the selection does not fit, with a message that says how to narrow it.
pub(crate) fn render(
    dungeon: &Dungeon,
    route: Option<&Route>,
    options: &Options,
) -> Result<String> {
    let window = Window::new(options.selection, dungeon.size())?;
    let label_width = format!("level {}", dungeon.size().levels).len();
    let panel_width = |size: Size| size.columns.max(label_width);
    let abreast =
        |size| (options.width.saturating_add(GAP.len()) / (panel_width(size) + GAP.len())).max(1);
    window.must_fit("as text (a picture holds more)", |size| {
        let lines = size.levels.div_ceil(abreast(size)).saturating_mul(size.rows + 2);
        size.columns <= options.width && lines <= options.height
    })?;

    let mut scene = Scene::new(dungeon, route, window);
    if route.is_none() {
        scene.flood(End::Start);
        scene.flood(End::Exit);
    }
    let (size, glyphs) = (scene.size(), glyphs(&scene));
    let (width, abreast) = (panel_width(size), abreast(size));
    let padding = " ".repeat(width - size.columns) + GAP;

    let mut text = String::new();
    for first in (0..size.levels).step_by(abreast) {
        let band = first..size.levels.min(first + abreast);
        let labels: Vec<_> = band.clone().map(|at| format!("{:width$}", scene.label(at))).collect();
        writeln!(text, "{}", labels.join(GAP).trim_end())?;
        for row in 0..size.rows {
            let line = |level| &glyphs[(level * size.rows + row) * size.columns..][..size.columns];
            let panels: Vec<_> = band.clone().map(|level| spell(line(level))).collect();
            writeln!(text, "{}", panels.join(&padding))?;
        }
        text.push('\n');
    }
    Ok(text + &legend(route, options.width))
}

fn glyphs(scene: &Scene) -> Vec<Glyph> {
    let size = scene.size();
    let mut glyphs: Vec<_> = scene::positions(size)
        .map(|at| match scene.ground(at) {
            Ground::Rock => ROCK,
            Ground::Open => OPEN,
            Ground::Reached(End::Start, _) => NEAR_START,
            Ground::Reached(End::Exit, _) => NEAR_EXIT,
        })
        .collect();
    for (at, step) in scene.steps() {
        glyphs[scene::index(size, at)] = arrow(step);
    }
    for (at, end) in scene.ends() {
        glyphs[scene::index(size, at)] = letter(end);
    }
    glyphs
}

fn arrow(step: Move) -> Glyph {
    match step {
        Move::North => Glyph('^', ROUTE_STYLE),
        Move::South => Glyph('v', ROUTE_STYLE),
        Move::West => Glyph('<', ROUTE_STYLE),
        Move::East => Glyph('>', ROUTE_STYLE),
        Move::Up => Glyph('U', STAIR_STYLE),
        Move::Down => Glyph('D', STAIR_STYLE),
    }
}

fn letter(end: End) -> Glyph {
    Glyph(end.letter(), END_STYLE)
}

fn spell(glyphs: &[Glyph]) -> String {
    let runs = glyphs.chunk_by(|a, b| a.1 == b.1).map(|run| {
        let (characters, style) = (run.iter().map(|glyph| glyph.0).collect::<String>(), run[0].1);
        format!("{style}{characters}{style:#}")
    });
    runs.collect()
}

fn legend(route: Option<&Route>, width: usize) -> String {
    // The start's letter hides the first move, which cannot be guessed if it changes level.
    let start = match route.and_then(|route| route.moves().first()) {
        Some(Move::Up) => "start, then up",
        Some(Move::Down) => "start, then down",
        _ => "start",
    };
    let mut entries = vec![(vec![letter(End::Start)], start), (vec![letter(End::Exit)], "exit")];
    entries.push((vec![ROCK], "rock"));
    entries.extend(match route {
        Some(_) => [
            ([Move::North, Move::South, Move::West, Move::East].map(arrow).to_vec(), "route"),
            (vec![arrow(Move::Up)], "up a level"),
            (vec![arrow(Move::Down)], "down a level"),
        ],
        None => [
            (vec![NEAR_START], "reached from S"),
            (vec![NEAR_EXIT], "reached from E"),
            (vec![OPEN], "neither"),
        ],
    });

    let (mut text, mut column) = (String::new(), 0);
    for (glyphs, meaning) in entries {
        let length = glyphs.len() + 1 + meaning.len();
        if column + length > width && column > 0 {
            text.push('\n');
            column = 0;
        } else if column > 0 {
            text.push_str("  ");
        }
        text += &format!("{} {meaning}", spell(&glyphs));
        column += length + 2;
    }
    text + "\n"
}
