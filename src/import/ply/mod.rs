//! Stanford PLY meshes and point clouds, as text or in either byte order.

mod corners;
mod header;
mod points;
mod surface;
mod textures;
mod values;

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::input::resolver::AssetResolver;
use super::input::text;
use super::particles::{self, Cloud};
use super::{LoadOptions, Model, ParticleOptions, Sources};
use crate::{Error, Result};
use header::{Format, Header, LONGEST_HEADER};
use surface::Surface;
use values::{Binary, Text, Values, for_each_record};

/// A text file is held in memory whole. The most vertices and faces fit in this.
const LARGEST_TEXT_GIB: u64 = 256;

/// A mesh, or points if the file has no faces.
pub(super) fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Model> {
    read_as(path, options, sources, false)
}

/// The vertices as points, whether or not there are faces.
pub(super) fn read_points(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Model> {
    read_as(path, options, sources, true)
}

fn read_as(path: &Path, options: &LoadOptions, sources: &Sources, wants_points: bool) -> Result<Model> {
    let ((mut file, size), mut start) = (sources.open(path)?, Vec::new());
    let refuse = |message: String| Error::input(path, message);
    file.by_ref().take(LONGEST_HEADER).read_to_end(&mut start).map_err(|error| Error::input(path, error))?;
    let header = Header::read(&start, size).map_err(refuse)?;
    let is_cloud = wants_points || header.element("face").or(header.element("tristrips")).is_none();
    let mut body = if is_cloud { Body::Points(Box::default()) } else { Body::Mesh(Surface::new(&header).into()) };
    let outcome = if header.format == Format::Ascii {
        let text = text::decode(sources.read_up_to(path, LARGEST_TEXT_GIB)?);
        body.read(&header, &options.particles, &mut Text::new(&text, header.line_count))
    } else {
        let offset = start.len() - header.binary_body(&start).len();
        file.seek(SeekFrom::Start(offset as u64)).map_err(|error| Error::input(path, error))?;
        let (input, is_big_endian) = (BufReader::with_capacity(1 << 16, file), header.format == Format::BigEndian);
        body.read(&header, &options.particles, &mut Binary { input, is_big_endian })
    };
    let mut warnings = outcome.map_err(refuse)?;
    match body {
        Body::Points(mut cloud) => {
            cloud.warnings.append(&mut warnings);
            cloud.warnings.extend((!header.textures.is_empty()).then(|| "points take no texture".to_owned()));
            particles::draw(*cloud, path, &options.particles)
        }
        Body::Mesh(surface) => {
            let (mesh, numbers) = surface.finish(&mut warnings).map_err(refuse)?;
            let mut model = textures::assign_materials(
                mesh,
                &numbers,
                &header.textures,
                path,
                &AssetResolver::of(path, options, sources),
            )?;
            model.contents.warnings.append(&mut warnings);
            Ok(model)
        }
    }
}

enum Body {
    Points(Box<Cloud>),
    Mesh(Box<Surface>),
}

impl Body {
    /// Returns the warnings.
    fn read(
        &mut self,
        header: &Header,
        options: &ParticleOptions,
        values: &mut impl Values,
    ) -> Result<Vec<String>, String> {
        let mut warnings = Vec::new();
        for element in header.elements.iter().filter(|element| element.count > 0) {
            match (element.name.as_str(), &mut *self) {
                ("vertex", Self::Points(cloud)) => **cloud = points::read(element, options, values)?,
                ("vertex", Self::Mesh(surface)) => surface.read_vertices(element, values, &mut warnings)?,
                ("face", Self::Mesh(surface)) => surface.read_faces(element, values, &mut warnings)?,
                ("tristrips", Self::Mesh(surface)) => surface.read_strips(element, values)?,
                _ if element.properties.is_empty() => {}
                _ => for_each_record(element, values, |_, _| Ok(()))?,
            }
        }
        if values.has_more() {
            warnings.push("the file holds more than its header declares; the rest is ignored".to_owned());
        }
        Ok(warnings)
    }
}
