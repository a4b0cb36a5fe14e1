//! What the readers put inside a scene, which the public API does not show.

mod grids;
mod obj;
mod particles;
mod ply;
mod sandbox;
mod scene_file;
mod stl;
mod tables;
mod text;

use std::sync::Arc;

use tempfile::TempDir;

use crate::scene::Shape;
use crate::{Mesh, Scene};

/// Two triangles that meet at a right angle.
const FOLD: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
    element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 1 2\n3 1 0 3\n";

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    folder
}

/// Loads the first of the files.
fn load(files: &[(&str, &[u8])]) -> Scene {
    crate::load(folder_with(files).path().join(files[0].0)).unwrap_or_else(|error| panic!("{error}"))
}

fn mesh_of(scene: &Scene, object: usize) -> &Arc<Mesh> {
    match &scene.objects[object].shape {
        Shape::Mesh(mesh) => mesh,
        other => panic!("{other:?} is no mesh"),
    }
}

/// A PNG file of one row.
fn png(width: u32, texels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(width, 1, texels.concat()).unwrap();
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}
