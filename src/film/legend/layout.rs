//! A legend's card: dark text on white, which can be read over any picture and stays the same through a movie.

use glam::{Vec2, Vec3, Vec4, vec2};

use super::canvas::{Canvas, shortened, width_of};
use super::ticks::ticks;
use crate::color::linear_to_srgb;
use crate::scene::{Key, Legend};

const PAPER: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.92);
const INK: Vec3 = Vec3::splat(0.1);
const MOST_CATEGORIES: usize = 16;
/// In pixels. It bounds the card's memory, which a small region of a vast picture needs too.
const TALLEST_LINE: f32 = 256.0;

// Lengths are in lines of text.
/// The picture's height, unless it is narrow.
const LINES_IN_PICTURE: f32 = 32.0;
const PADDING: f32 = 0.6;
const ROW: f32 = 1.25;
const BAR: Vec2 = vec2(1.0, 13.0);
const TICK: f32 = 0.25;
const SWATCH: f32 = 0.85;
const GAP: f32 = 0.35;
const LONGEST_TEXT: f32 = 9.0;

pub(super) fn card(legend: &Legend, picture: Vec2) -> Canvas {
    let unit = (picture.min_element() / LINES_IN_PICTURE).min(TALLEST_LINE);
    let title = shortened(&legend.title, LONGEST_TEXT);
    let corner = vec2(PADDING, PADDING + if title.is_empty() { 0.0 } else { ROW + 0.15 });
    let blank = |contents: Vec2| {
        let size = corner + contents.max(vec2(width_of(&title), 0.0)) + PADDING;
        let mut canvas = Canvas::new(size, unit);
        canvas.fill(Vec2::ZERO, size, 0.4, |_| PAPER);
        canvas.write(&title, vec2(PADDING, PADDING + 0.5), INK);
        canvas
    };
    match &legend.key {
        Key::Ramp { colors, range } => {
            let (ticks, indent) = (ticks(*range), BAR.x + TICK + GAP);
            let mut canvas = blank(vec2(indent + widest(ticks.iter().map(|(_, text)| text)), BAR.y + 2.0 * GAP));
            let (top, line) = (corner + vec2(0.0, GAP), canvas.hairline());
            for (share, text) in ticks {
                let start = top + vec2(0.0, (BAR.y - line) * (1.0 - share));
                canvas.fill(start, vec2(BAR.x + TICK, line), 0.0, |_| INK.extend(1.0));
                canvas.write(&text, start + vec2(indent, line / 2.0), INK);
            }
            framed(&mut canvas, top, BAR, |share| along(colors, share));
            canvas
        }
        Key::Categories(all) => {
            // The line that tells of one more would take that one's place.
            let shown = if all.len() > MOST_CATEGORIES + 1 { &all[..MOST_CATEGORIES] } else { all };
            let more = (shown.len() < all.len()).then(|| format!("and {} more", all.len() - shown.len()));
            let names: Vec<_> = shown.iter().map(|(name, _)| shortened(name, LONGEST_TEXT)).collect();
            let width = (SWATCH + GAP + widest(&names)).max(widest(&more));
            let mut canvas = blank(vec2(width, ROW * (names.len() + more.iter().len()) as f32));
            let start = |row: usize| corner + vec2(0.0, ROW * (row as f32 + 0.5));
            for (row, (name, (_, color))) in names.iter().zip(shown).enumerate() {
                framed(&mut canvas, start(row) - vec2(0.0, SWATCH / 2.0), Vec2::splat(SWATCH), |_| *color);
                canvas.write(name, start(row) + vec2(SWATCH + GAP, 0.0), INK);
            }
            canvas.write(&more.unwrap_or_default(), start(names.len()), INK);
            canvas
        }
    }
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f32 {
    texts.into_iter().map(|text| width_of(text)).fold(0.0, f32::max)
}

/// A box of linear colours. Its outline shows the pale ones.
fn framed(canvas: &mut Canvas, corner: Vec2, size: Vec2, color: impl Fn(f32) -> Vec3) {
    let whole = |lengths: Vec2| (lengths * canvas.unit).round() / canvas.unit;
    let (corner, size, line) = (whole(corner), whole(size), canvas.hairline());
    canvas.fill(corner, size, 0.0, |_| INK.extend(1.0));
    canvas.fill(corner + line, size - 2.0 * line, 0.0, |share| color(share).map(linear_to_srgb).extend(1.0));
}

fn along(colors: &[Vec3], share: f32) -> Vec3 {
    let place = share * colors.len().saturating_sub(1) as f32;
    let at = |index: usize| colors.get(index).or(colors.last()).copied().unwrap_or(Vec3::ONE);
    at(place as usize).lerp(at(place as usize + 1), place.fract())
}
