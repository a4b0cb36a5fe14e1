//! Files with many frames. Their text is kept, and a frame is read when it is shown.

use std::path::Path;

use rayon::prelude::*;

use super::cloud::Cloud;
use super::coloring::range_of;
use super::drawing::Drawing;
use super::frames::Decoder;
use crate::import::input::text::Span;
use crate::import::{Model, ParticleOptions};
use crate::scene::{Clip, Length, Moves, Snapshot};
use crate::{Error, Result};

pub(super) struct Trajectory {
    pub text: Vec<u8>,
    /// At least one.
    pub frames: Vec<Span>,
    pub decode: Decoder,
    pub options: ParticleOptions,
}

impl Trajectory {
    /// The first frame, with a clip of them all if there are more.
    pub fn into_model(mut self, path: &Path) -> Result<Model> {
        let refuse = |message: String| Error::input(path, message);
        let (first, mut drawing) = (self.cloud(0).map_err(refuse)?, Drawing::new(path, &self.options));
        if first.centers.is_empty() && first.non_finite == 0 {
            return Err(Error::input(path, "its first frame has no atoms"));
        }
        if self.frames.len() == 1 {
            self.text = Vec::new();
            return drawing.first_frame(first).map_err(refuse);
        }
        let is_empty = |shown: Option<Vec<bool>>| shown.is_some_and(|shown| !shown.contains(&true));
        if is_empty(drawing.choose(&first).map_err(refuse)?.1) {
            let shown = |frame| drawing.clone().choose(&self.cloud(frame).ok()?).ok().map(|(_, shown)| shown);
            drawing.fills_later = !(1..self.frames.len()).into_par_iter().filter_map(shown).all(is_empty);
        }
        if !first.values.is_empty() && self.options.range.is_none() {
            drawing.palette.range = self.range(&drawing);
        }
        let model = drawing.first_frame(first).map_err(refuse)?;
        let (length, path) = (Length::Steps(self.frames.len().try_into().unwrap_or(u32::MAX)), path.to_owned());
        let pose = Box::new(move |step| {
            let objects = self.cloud(step as usize).and_then(|cloud| drawing.clone().objects(cloud));
            Ok(Snapshot { objects: objects.map_err(|message| Error::input(&path, message))?, ..Snapshot::default() })
        });
        let clip = Clip { length, moves: Moves { objects: true, ..Moves::default() }, pose };
        Ok(Model { clip: Some(clip.into()), ..model })
    }

    /// Of the values that are drawn in any frame. One that cannot be read says so when it is shown.
    fn range(&self, drawing: &Drawing) -> Option<[f64; 2]> {
        let of = |cloud: Cloud| Some(range_of(&cloud.values, drawing.clone().choose(&cloud).ok()?.1.as_deref()));
        let ranges = (0..self.frames.len()).into_par_iter().filter_map(|frame| of(self.cloud(frame).ok()?));
        ranges.reduce_with(|[least, most], [low, high]| [least.min(low), most.max(high)])
    }

    fn cloud(&self, frame: usize) -> Result<Cloud, String> {
        (self.decode)(self.frames[frame].of(&self.text), &self.options)
    }
}
