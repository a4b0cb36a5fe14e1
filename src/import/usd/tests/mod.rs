mod composition;
mod files;
mod geometry;
mod looks;

use std::io::{Cursor, Write};

use glam::DVec3;
use tempfile::TempDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::import::{LoadOptions, Model, Sources};
use crate::scene::Shape;
use crate::{Mesh, Result};

/// The attributes of a unit square that faces +Z.
const SQUARE: &str = "point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    int[] faceVertexCounts = [4]\n int[] faceVertexIndices = [0, 1, 2, 3]\n";

/// `SQUARE` in the text stands for those.
fn layer(text: &str) -> Vec<u8> {
    format!("#usda 1.0\n{}\n", text.replace("SQUARE", SQUARE)).into_bytes()
}

fn folder_with(files: &[(&str, Vec<u8>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

/// Reads the first of the files.
fn read_with(files: &[(&str, Vec<u8>)], options: &LoadOptions) -> Result<Model> {
    Model::read(&folder_with(files).path().join(files[0].0), options, &Sources::default())
}

#[track_caller]
fn read_files(files: &[(&str, Vec<u8>)]) -> Model {
    read_with(files, &LoadOptions::default()).unwrap()
}

#[track_caller]
fn read(text: &str) -> Model {
    read_files(&[("a.usda", layer(text))])
}

#[track_caller]
fn assert_refused(files: &[(&str, Vec<u8>)], expected: &str) {
    let error = read_with(files, &LoadOptions::default()).map(drop).unwrap_err();
    assert!(error.is_bad_input() && error.to_string().contains(expected), "{error}");
}

#[track_caller]
fn assert_warns(model: &Model, expected: &str) {
    let warnings = &model.contents.warnings;
    assert!(warnings.iter().any(|warning| warning.contains(expected)), "{warnings:?}");
}

#[track_caller]
fn assert_near(found: DVec3, expected: [f64; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found} is not {expected:?}");
}

fn names(model: &Model) -> Vec<&str> {
    model.contents.objects.iter().map(|object| object.name.as_str()).collect()
}

fn mesh(model: &Model, object: usize) -> &Mesh {
    let Shape::Mesh(mesh) = &model.contents.objects[object].shape else { panic!("it is no mesh") };
    mesh
}

fn package(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn png(texel: [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(1, 1, texel.into()).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// A square whose surface has `inputs`, and a texture `/M/T` of `file` that has `settings`.
fn textured(inputs: &str, file: &str, settings: &str) -> Vec<u8> {
    layer(&format!(
        "def Mesh 'A' {{\n SQUARE rel material:binding = </M>
            texCoord2f[] primvars:map = [(0, 0), (1, 0), (1, 1), (0, 0.25)] (interpolation = 'vertex')\n }}
        def Material 'M' {{
            token outputs:surface.connect = </M/S.outputs:surface>
            string inputs:set = 'map'
            def Shader 'S' {{\n uniform token info:id = 'UsdPreviewSurface'\n {inputs}\n token outputs:surface\n }}
            def Shader 'T' {{\n uniform token info:id = 'UsdUVTexture'\n asset inputs:file = @{file}@
                float2 inputs:st.connect = </M/X.outputs:result>\n {settings}\n }}
            def Shader 'X' {{\n uniform token info:id = 'UsdTransform2d'\n float2 inputs:in.connect = </M/R.outputs:result>
                float inputs:rotation = 90\n float2 inputs:scale = (2, 3)\n float2 inputs:translation = (0.5, 0)\n }}
            def Shader 'R' {{\n uniform token info:id = 'UsdPrimvarReader_float2'
                string inputs:varname.connect = </M.inputs:set>\n }}
        }}"
    ))
}

const DIFFUSE_MAP: &str = "color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>";
