//! Composes a stage, and fills a model from it.

use std::cell::RefCell;

use anyhow::{Context, Error, Result, bail, ensure};
use glam::DAffine3;
use openusd::usd::Stage;
use openusd::{pcp, sdf};

use super::assets::Assets;
use super::hierarchy::{Content, Node};
use super::materials::Materials;
use super::prim::{Prim, text};
use super::textures::Textures;
use super::traversal::Traversal;
use super::{cameras, lights};
use crate::Object;
use crate::image_io::check_memory;
use crate::import::foreign::outlines::evened;
use crate::import::model::Z_UP;
use crate::import::{LoadOptions, Model, Sources};
use crate::scene::Shape;

/// With every instance counted.
const MOST_OBJECTS: u64 = 20_000_000;
const MOST_TRIANGLES: u64 = 4_000_000_000;
/// With its name and its box, and the room that a growing list leaves.
const BYTES_PER_OBJECT: u64 = 3 * size_of::<Object>() as u64;

pub fn read(assets: &Assets, options: &LoadOptions, sources: &Sources) -> Result<Model> {
    let root = assets.root()?;
    let open = |session: Option<String>| {
        let builder = Stage::builder().resolver(assets.clone());
        let builder = session.into_iter().fold(builder, |builder, text| builder.session_layer(assets.session(text)));
        builder
            .open(&root)
            .map_err(|error| assets.failure().or_else(|| assets.syntax_error()).map_or(error, Error::msg))
    };
    let (unheard, warnings) = (RefCell::default(), RefCell::default());
    let top = |stage: &Stage, warnings| Prim {
        usd: stage.prim(sdf::Path::abs_root()),
        time: stage.start_time_code(),
        warnings,
    };
    let traversal = || Traversal::new(Materials::new(Textures::new(assets, sources)), assets);
    let mut stage = open(None)?;
    if let Some(wanted) = &options.variant {
        let mut survey = traversal();
        survey.opens_instances = true;
        survey.stage(&top(&stage, &unheard))?;
        stage = open(Some(survey.variants.selecting(wanted)?))?;
    }
    let (top, mut traversal) = (top(&stage, &warnings), traversal());
    let node = traversal.stage(&top)?;
    let mut faults = faults(&stage, assets)?;
    if node.size[0] == 0 {
        ensure!(faults.is_empty(), "it has nothing to show: {}", faults[0]);
        faults.push("its stage has nothing to show".to_owned());
    }
    let is_z_up = text(stage.stage_metadata("upAxis")?) == "Z";
    let Traversal { mut materials, variants, .. } = traversal;
    let upright = if options.z_up || (is_z_up && !options.y_up) { Z_UP } else { DAffine3::IDENTITY };
    let cameras = expand(&node, &top, upright, &mut materials)?;
    let mut contents = materials.builder;
    contents.origins.variants = variants.names();
    contents.origins.cameras =
        cameras.iter().map(|(prim, _)| prim.path().name().unwrap_or_default().to_owned()).collect();
    if !options.wants_automatic_camera() {
        cameras::choose(&cameras, options.own_camera(), &mut contents)?;
    }
    contents.warnings = [faults, warnings.take().list].concat();
    Ok(Model { contents, is_flat: true, is_z_up, ..Model::default() })
}

/// What composing left out. A layer that is there but cannot be read is an error.
fn faults(stage: &Stage, assets: &Assets) -> Result<Vec<String>> {
    if let Some(failure) = assets.failure() {
        bail!(failure);
    }
    let mut faults = Vec::new();
    for error in stage.composition_errors() {
        faults.push(match &error {
            pcp::Error::UnresolvedLayer { asset_path, .. } | pcp::Error::UnresolvedSublayer { asset_path, .. } => {
                format!("the layer {}", assets.why_missing(asset_path))
            }
            pcp::Error::MalformedLayer { asset_path, reason, .. }
            | pcp::Error::MalformedSublayer { asset_path, reason, .. } => {
                if !reason.contains("no file format") {
                    bail!(assets.syntax_error().unwrap_or(error.to_string()));
                }
                format!("the layer {asset_path} is left out: only USD layers are read, and not MaterialX or Alembic")
            }
            _ => error.to_string(),
        });
    }
    faults.sort();
    faults.dedup();
    Ok(faults)
}

/// Adds the objects and the lights, and returns the cameras.
fn expand<'a>(
    node: &Node<'a>,
    top: &Prim,
    upright: DAffine3,
    materials: &mut Materials,
) -> Result<Vec<(Prim<'a>, DAffine3)>> {
    let [objects, triangles] = node.size;
    ensure!(objects <= MOST_OBJECTS, "its instances come to {objects} objects, and the limit is {MOST_OBJECTS}");
    ensure!(
        triangles <= MOST_TRIANGLES,
        "its instances come to {triangles} triangles, and the limit is {MOST_TRIANGLES}"
    );
    check_memory(objects * BYTES_PER_OBJECT).map_err(Error::msg)?;
    let mut cameras = Vec::new();
    node.expand(("", DAffine3::IDENTITY), &mut |path, world, content| {
        let object = match content {
            Content::Surface(object) => Some(object.clone().transform(world)),
            Content::Light(prim) => lights::add(prim, world, upright, materials).with_context(|| format!("/{path}"))?,
            Content::Camera(prim) => {
                cameras.push((prim.clone(), world));
                None
            }
        };
        match object {
            Some(object) if !(object.transform.is_finite() && object.transform.matrix3.determinant().is_normal()) => {
                top.warn("prims that are scaled to nothing, or whose transform is not finite, are left out");
            }
            Some(mut object) => {
                if !matches!(object.shape, Shape::Mesh(_)) {
                    object.transform = evened(object.transform);
                }
                materials.builder.add(object.name(path));
            }
            None => {}
        }
        anyhow::Ok(())
    })?;
    Ok(cameras)
}
