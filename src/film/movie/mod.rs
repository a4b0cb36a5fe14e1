//! Frames in one file: a GIF, or a video through the user's `ffmpeg`.

mod ffmpeg;
mod gif;

use std::io;
use std::path::{Path, PathBuf};

use super::Film;
use crate::image_io::{Inputs, check_writable, extension, is_movie, unusable_output, write_atomically};
use crate::{Error, Result};
use ffmpeg::Video;
use gif::Gif;

/// A `.gif`, `.mp4` or `.webm` file in the making. Nothing is written to its path until it is [saved](Self::save).
///
/// ```
/// use raylume::{Device, Movie, Object, SceneBuilder, Timing};
///
/// let mut builder = SceneBuilder::new();
/// builder.add(Object::cuboid([0.0; 3], [1.0; 3])).settings().resize(Some(16), None);
/// let (scene, mut timing) = (builder.build()?, Timing::default());
/// timing.turntable = Some(3);
/// let path = std::env::temp_dir().join("raylume-turn.gif");
/// let mut movie = Movie::new(&path, timing.fps)?;
/// for frame in 1..=3 {
///     movie.add(&raylume::render(&scene.at_frame(frame, &timing)?, &Device::cpu())?)?;
/// }
/// movie.save(&path)?;
/// # Ok::<(), raylume::Error>(())
/// ```
pub struct Movie {
    path: PathBuf,
    fps: f64,
    /// Begun with the first frame, which sets the size.
    encoder: Option<([u32; 2], Encoder)>,
}

enum Encoder {
    Gif(Gif),
    Video(Video),
}

impl Movie {
    /// Whether the extension of `path` is a movie's.
    pub fn is_named(path: impl AsRef<Path>) -> bool {
        is_movie(path.as_ref())
    }

    /// Fails at once if `path` cannot be written, or if `ffmpeg` is needed and cannot make such a video.
    pub fn new(path: impl AsRef<Path>, fps: f64) -> Result<Self> {
        let path = path.as_ref();
        if !(is_movie(path) && fps > 0.0 && fps.is_finite()) {
            let cause = "a movie needs a name that ends in .gif, .mp4 or .webm, and a rate above 0";
            return Err(unusable_output(path, cause));
        }
        check_writable(path)?;
        if extension(path) != "gif" {
            Video::rehearse(&extension(path), fps).map_err(|error| unusable_output(path, error))?;
        }
        Ok(Self { path: path.to_owned(), fps, encoder: None })
    }

    /// Appends a frame, as a PNG would show it. All must have the same size.
    pub fn add(&mut self, film: &Film) -> Result<()> {
        if self.encoder.is_none() && self.path.exists() {
            Inputs::new(&film.inputs.0).check(&self.path)?;
        }
        self.encode(film).map_err(|error| Error::output(&self.path, error))
    }

    fn encode(&mut self, film: &Film) -> io::Result<()> {
        let (size, encoder) = match &mut self.encoder {
            Some(begun) => begun,
            none => none.insert((
                [film.width, film.height],
                match extension(&self.path).as_str() {
                    "gif" => Encoder::Gif(Gif::new(film, self.fps)?),
                    format => Encoder::Video(Video::new(format, film, self.fps)?),
                },
            )),
        };
        match encoder {
            _ if *size != [film.width, film.height] => Err(io::Error::other("its frames differ in size")),
            Encoder::Gif(gif) => gif.add(film),
            Encoder::Video(video) => video.add(film),
        }
    }

    /// Writes the frames so far to `path`, in the format that it was begun with. The file appears whole or not at all.
    pub fn save(self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), |output| match self.encoder {
            Some((_, Encoder::Gif(gif))) => gif.finish(output),
            Some((_, Encoder::Video(video))) => video.finish(output),
            None => Err(io::Error::other("it has no frames")),
        })
    }
}
