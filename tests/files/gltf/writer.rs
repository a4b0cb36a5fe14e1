//! Writes small glTF files. The tests that render use it too.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use raylume::{LoadOptions, Scene};
use serde_json::{Value, json};

pub const BYTE: u32 = 5120;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const FLOAT: u32 = 5126;

/// From (-1, -1) to (1, 1), counter-clockwise from +Z.
pub const SQUARE: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
/// An upright image on it.
pub const UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node with the square. Accessors 0 and 1, and their views, are its positions and indices.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}, "indices": 1}]}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.attribute("POSITION", &SQUARE);
        file.accessor(&[[0_u16], [1], [2], [0], [2], [3]], UNSIGNED_SHORT, false);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Appends to a list of the root, and returns the index.
    pub fn push(&mut self, key: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(key).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod, const N: usize>(
        &mut self,
        data: &[[T; N]],
        code: u32,
        normalized: bool,
    ) -> usize {
        let view = self.view(bytemuck::cast_slice(data.as_flattened()));
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"][(N - 1).min(4)];
        let accessor = json!({
            "bufferView": view, "componentType": code, "normalized": normalized, "count": data.len(), "type": kind,
        });
        self.push("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, data: &[[f32; N]]) -> usize {
        self.accessor(data, FLOAT, false)
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, data: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.floats(data).into();
    }

    pub fn material(&mut self, material: Value) {
        self.primitive()["material"] = self.push("materials", material).into();
    }

    /// Adds an image file to the buffer, and returns a reference to a texture of it.
    pub fn texture(&mut self, image: &[u8]) -> Value {
        let view = self.view(image);
        let source = self.push("images", json!({"bufferView": view}));
        json!({"index": self.push("textures", json!({"source": source}))})
    }

    /// The JSON, with the buffer at `uri`.
    pub fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        uri.inspect(|&uri| json["buffers"][0]["uri"] = uri.into());
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (text_size, binary_size) = (text.len(), self.binary.len());
        let header = [*b"glTF", word(2), word(28 + text_size + binary_size), word(text_size), *b"JSON"];
        [header.as_flattened(), &text, &word(binary_size), b"BIN\0", &self.binary].concat()
    }

    pub fn load_with(&self, options: &LoadOptions) -> raylume::Result<Scene> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.gltf");
        std::fs::write(&path, self.text(Some(&data_uri(&self.binary)))).unwrap();
        raylume::load_with(path, options)
    }

    #[track_caller]
    pub fn load(&self) -> Scene {
        self.load_with(&LoadOptions::default()).unwrap()
    }
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// An image file with one row of texels.
pub fn encode(row: &[[u8; 4]], format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(row.len() as u32, 1, row.concat()).unwrap();
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(row: &[[u8; 4]]) -> Vec<u8> {
    encode(row, image::ImageFormat::Png)
}
