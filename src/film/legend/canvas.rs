//! A small picture to draw boxes and text on, with smooth edges.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};
use glam::{IVec2, Vec2, Vec3, Vec4};

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the font is built in"));

/// The font is a light one. Each glyph is drawn again this far to the right and up, in line heights.
const EMBOLDENING: Vec2 = Vec2::new(0.025, -0.015);
/// In line heights.
const CAPITAL_HEIGHT: f32 = 0.62;
const MOST_CHARACTERS: usize = 80;

/// Lengths are in units, each the height of a line of text. Colours are in sRGB.
pub(super) struct Canvas {
    /// In pixels.
    pub size: IVec2,
    pub unit: f32,
    /// Premultiplied.
    colors: Vec<Vec4>,
}

fn glyphs(text: &str) -> impl Iterator<Item = (Glyph, f32)> {
    let (font, mut pen) = (FONT.as_scaled(1.0), 0.0);
    text.chars().map(move |character| {
        let mut glyph = font.scaled_glyph(if character.is_control() { ' ' } else { character });
        glyph.position.x = pen;
        pen += font.h_advance(glyph.id) + EMBOLDENING.x / 2.0;
        (glyph, pen)
    })
}

pub(super) fn width_of(text: &str) -> f32 {
    glyphs(text).last().map_or(0.0, |(_, end)| end)
}

/// `text`, or as much as fits in `width` with an ellipsis.
pub(super) fn shortened(text: &str, width: f32) -> String {
    let fitting = |width: f32| glyphs(text).take(MOST_CHARACTERS).take_while(|&(_, end)| end <= width).count();
    match text.chars().nth(fitting(width)) {
        None => text.to_owned(),
        Some(_) => text.chars().take(fitting(width - width_of("…"))).chain(['…']).collect(),
    }
}

impl Canvas {
    pub fn new(size: Vec2, unit: f32) -> Self {
        let size = (size * unit).ceil().as_ivec2();
        Self { size, unit, colors: vec![Vec4::ZERO; size.element_product() as usize] }
    }

    pub fn pixels(&self) -> impl Iterator<Item = (IVec2, Vec4)> {
        (0..).zip(&self.colors).map(|(index, &color)| (IVec2::new(index % self.size.x, index / self.size.x), color))
    }

    /// Fills a box with round corners. Its sides are moved to whole pixels, to be sharp. `color` is given the share of
    /// the way up, and gives straight alpha.
    pub fn fill(&mut self, corner: Vec2, size: Vec2, radius: f32, color: impl Fn(f32) -> Vec4) {
        let low = (corner * self.unit).round();
        let high = ((corner + size) * self.unit).round().max(low + 1.0);
        let (center, half, radius) = (low.midpoint(high), (high - low) / 2.0, radius * self.unit);
        for y in low.y as i32..high.y as i32 {
            let color = color((high.y - y as f32 - 0.5) / (high.y - low.y));
            for x in low.x as i32..high.x as i32 {
                let beyond = ((IVec2::new(x, y).as_vec2() + 0.5 - center).abs() - half + radius).max(Vec2::ZERO);
                let coverage = (radius.max(0.5) + 0.5 - beyond.length()).clamp(0.0, 1.0);
                self.blend(IVec2::new(x, y), color.truncate(), color.w * coverage);
            }
        }
    }

    /// The thickness of a fine line: a whole number of pixels.
    pub fn hairline(&self) -> f32 {
        (self.unit / 20.0).round().max(1.0) / self.unit
    }

    /// `start` is at the left, half way up the capitals.
    pub fn write(&mut self, text: &str, start: Vec2, color: Vec3) {
        let baseline = ((start.y + CAPITAL_HEIGHT / 2.0) * self.unit).round();
        for (glyph, _) in glyphs(text) {
            for shift in [Vec2::ZERO, EMBOLDENING] {
                let position =
                    point((start.x + glyph.position.x + shift.x) * self.unit, baseline + shift.y * self.unit);
                let Some(outline) = FONT.outline_glyph(glyph.id.with_scale_and_position(self.unit, position)) else {
                    continue;
                };
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    self.blend(
                        IVec2::new(corner.x as i32 + x as i32, corner.y as i32 + y as i32),
                        color,
                        coverage.min(1.0),
                    );
                });
            }
        }
    }

    fn blend(&mut self, place: IVec2, color: Vec3, alpha: f32) {
        if place.cmpge(IVec2::ZERO).all() && place.cmplt(self.size).all() {
            let pixel = &mut self.colors[(place.y * self.size.x + place.x) as usize];
            *pixel = pixel.lerp(color.extend(1.0), alpha);
        }
    }
}
