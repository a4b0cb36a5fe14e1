//! Decodes the images that materials use, and lays them out as textures.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::Cursor;
use std::sync::Arc;

use glam::Affine2;
use rayon::prelude::*;

use super::json::material::TextureUse;
use super::json::{Root, Whole};
use super::messages::{Outcome, at};
use super::storage::{Location, Storage};
use crate::image_io::{is_past_limit, ktx2};
use crate::{Image, Texture, Wrap};

const NEAREST: Whole = Whole(9728);

/// Where an image's file is. Entries with the same one share their texels.
#[derive(PartialEq, Eq, Hash)]
enum Origin<'a> {
    Uri(Location<'a>),
    View(Whole),
}

/// The images that could be read, by their index.
pub struct Images(HashMap<Whole, Arc<Image>>);

impl TextureUse {
    /// The number of its `TEXCOORD` set.
    pub fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord).0
    }

    pub fn image(&self, root: &Root) -> Outcome<Option<Whole>> {
        let texture = self.index.of("textures", &root.textures)?;
        let [webp, basisu] = [&texture.extensions.webp, &texture.extensions.basisu].map(|other| other.as_ref()?.source);
        // A plain image beside a KTX2 one has lost less to compression.
        Ok(webp.or(texture.source).or(basisu))
    }
}

impl Images {
    pub fn decode(storage: &Storage, wanted: BTreeSet<Whole>, warnings: &mut Vec<String>) -> Outcome<Self> {
        let mut users: HashMap<Origin, Vec<Whole>> = HashMap::new();
        for index in wanted {
            let json = index.of("images", &storage.root.images)?;
            let origin = match (&json.uri, json.buffer_view) {
                (_, Some(view)) => Origin::View(view),
                (Some(uri), _) => Origin::Uri(Location::of(uri, &storage.resolver)),
                _ => return Err(format!("images[{index}] has neither a URI nor a buffer view")),
            };
            users.entry(origin).or_default().push(index);
        }
        let mut users: Vec<_> = users.into_iter().collect();
        users.sort_by_key(|(_, indices)| indices[0]);
        let decoded: Vec<_> = users.par_iter().with_max_len(1).map(|(origin, _)| origin.decode(storage)).collect();
        let mut images = HashMap::new();
        for ((_, indices), image) in users.iter().zip(decoded) {
            match image.map_err(at("images", indices[0]))? {
                Found::Image(image) => images.extend(indices.iter().map(|&index| (index, Arc::clone(&image)))),
                Found::Nothing(why) => warnings.push(format!("the texture images[{}] is left out: {why}", indices[0])),
            }
        }
        Ok(Self(images))
    }

    /// The texture, unless its image was left out.
    pub fn texture(&self, root: &Root, json: &TextureUse) -> Outcome<Option<Texture>> {
        let Some(image) = json.image(root)?.and_then(|index| self.0.get(&index)) else { return Ok(None) };
        let mut texture = Texture::new(Arc::clone(image));
        if let Some(index) = json.index.of("textures", &root.textures)?.sampler {
            let sampler = index.of("samplers", &root.samplers)?;
            let wrap = |code: Option<Whole>| match code {
                None | Some(Whole(10497)) => Ok(Wrap::Repeat),
                Some(Whole(33071)) => Ok(Wrap::Clamp),
                Some(Whole(33648)) => Ok(Wrap::Mirror),
                Some(other) => Err(format!("samplers[{index}]: {other} is not a wrap mode")),
            };
            texture.wrap = [wrap(sampler.wrap_s)?, wrap(sampler.wrap_t)?];
            texture.nearest = sampler.mag_filter == Some(NEAREST);
        }
        let placing = &json.extensions.transform;
        let scale = placing.scale.unwrap_or([1.0; 2]).into();
        // The angle is counter-clockwise as seen on the image, where v runs down.
        texture.transform = Affine2::from_scale_angle_translation(scale, -placing.rotation, placing.offset.into());
        Ok(Some(texture))
    }
}

enum Found {
    Image(Arc<Image>),
    Nothing(String),
}

impl Origin<'_> {
    fn decode(&self, storage: &Storage) -> Outcome<Found> {
        let bytes = match self {
            Self::View(view) => Cow::Borrowed(storage.view(*view)?),
            Self::Uri(location) => match storage.fetch(location) {
                Ok(bytes) => bytes.into(),
                Err(why) => return Ok(Found::Nothing(why)),
            },
        };
        let named = |why: String| match self {
            Self::Uri(Location::File(path)) => format!("{}: {why}", path.file_name().unwrap_or_default().display()),
            _ => why,
        };
        spend_on_texels(storage, &bytes).map_err(named)?;
        match Image::decode(&bytes, &storage.resolver.sources.expansion) {
            Ok(image) => Ok(Found::Image(Arc::new(image))),
            Err(error) if is_past_limit(&error) => Err(named(error.to_string())),
            Err(error) => Ok(Found::Nothing(named(error.to_string()))),
        }
    }
}

/// Pays by the header, before anything is decoded. A header that cannot be read is for the decoder to report.
fn spend_on_texels(storage: &Storage, bytes: &[u8]) -> Outcome<()> {
    use image::{ImageDecoder, ImageReader};

    storage.budget.spend(bytes.len(), 1)?;
    if let Some(header) = ktx2::Header::parse(bytes) {
        return storage.budget.spend((header.width as usize).saturating_mul(header.height as usize), 4);
    }
    let reader = image::guess_format(bytes).map(|format| ImageReader::with_format(Cursor::new(bytes), format));
    let Ok(header) = reader.and_then(ImageReader::into_decoder) else { return Ok(()) };
    let ((width, height), color) = (header.dimensions(), header.color_type());
    let texel = 4 * color.bytes_per_pixel() / color.channel_count();
    storage.budget.spend((width as usize).saturating_mul(height as usize), texel.into())
}
