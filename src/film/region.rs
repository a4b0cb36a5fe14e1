//! Rectangles of pixels.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A rectangle of a picture's pixels. It displays as `left,top,width,height`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    /// The first column.
    pub left: u32,
    /// The first row.
    pub top: u32,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl Region {
    pub(crate) fn whole(width: u32, height: u32) -> Self {
        Self { left: 0, top: 0, width, height }
    }

    pub(crate) fn area(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The indices of each of its rows in a picture `stride` pixels wide.
    pub(crate) fn rows(self, stride: u32) -> impl Iterator<Item = Range<usize>> {
        let starts =
            (self.top..self.top + self.height).map(move |row| row as usize * stride as usize + self.left as usize);
        starts.map(move |start| start..start + self.width as usize)
    }

    /// Cuts it into tiles of at most `most_pixels`. Their corners lie on a grid of `step`, if that leaves room.
    pub(crate) fn tiles(self, most_pixels: usize, step: u32) -> Vec<Self> {
        if self.area() <= most_pixels {
            return vec![self];
        }
        let step = if most_pixels >= (step * step) as usize { step as usize } else { 1 };
        let side = |whole: u32, most: usize| {
            let pieces = (whole as usize).div_ceil(most / step * step);
            (whole as usize).div_ceil(pieces).next_multiple_of(step)
        };
        let width = side(self.width, most_pixels / step);
        let height = side(self.height, most_pixels / width);
        let (right, bottom) = (self.left + self.width, self.top + self.height);
        let band = |top: u32| {
            let height = (height as u32).min(bottom - top);
            let tile = move |left| Self { left, top, width: (width as u32).min(right - left), height };
            (self.left..right).step_by(width).map(tile)
        };
        (self.top..bottom).step_by(height).flat_map(band).collect()
    }
}

impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{},{},{},{}", self.left, self.top, self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_fit_cover_the_picture_and_keep_to_the_grid() {
        let whole = Region::whole(1921, 1083);
        for most_pixels in [64, 700, 1920, 500_000, 1 << 25] {
            let tiles = whole.tiles(most_pixels, 8);
            assert!(tiles.iter().all(|tile| tile.area() <= most_pixels && tile.left % 8 == 0 && tile.top % 8 == 0));
            assert_eq!(tiles.iter().map(Region::area).sum::<usize>(), whole.area());
        }
    }
}
