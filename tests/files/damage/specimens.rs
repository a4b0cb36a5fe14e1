//! A small valid file of every format.

use super::atoms;
use std::io::Cursor;

use exr::prelude::{Blocks, Compression, Encoding, LineOrder, SpecificChannels, Vec2, WritableImage, f16};
use image::{DynamicImage, ImageFormat};
use serde_json::json;

use crate::gltf::geometry::{draco_square, meshopt_square};
use crate::gltf::nodes::skinned;
use crate::gltf::writer::{Gltf, SQUARE, UVS, data_uri, png};
use crate::media::small_grid;

/// Names and contents. The first file is the one to open, and the last the one that the specimen is about.
pub type Specimen = Vec<(String, Vec<u8>)>;

const SCENE: &str = "version = 1
[render]
max_bounces = 4
exposure = 0.5
floor = true
[camera]
position = [0, 2, 6]
look_at = [0, 0.5, 0]
aperture = 0.25
keys = [{ time = 0, fov = 40 }, { time = 1, position = [1, 2, 5] }]
[environment]
gradient = { bottom = 0.5, top = [0.5, 1, 2] }
rotation = 30
[materials]
tiles = { type = 'pbr', metallic = 0, clearcoat = 1, base_color_texture = { checker = [0.8, 0.2], squares = 4, scale = 2 } }
gold = { type = 'metal', color = [1, 0.8, 0.3], roughness = 0.5 }
ice = { type = 'glass', ior = 1.5, roughness = 0.25, abbe = 30, priority = 1 }
lamp = { type = 'diffuse', emission = 4 }
wax = { type = 'pbr', metallic = 0, subsurface = 1, subsurface_radius = 0.5, iridescence = 1 }
[media]
smoke = { density = [1, 2, 4], color = 0.5, anisotropy = 0.25 }
[[objects]]
shape = 'plane'
normal = [0, 1, 0]
material = 'tiles'
[[objects]]
shape = 'sphere'
name = 'NAME'
radius = 1.5
material = 'ice'
medium = 'smoke'
[[objects]]
shape = 'box'
size = [1, 2, 3]
scale = [1, 2, 1]
rotate = [0, 30, 0]
translate = [2, 0, 0]
material = 'gold'
[[objects]]
shape = 'capsule'
start = [-2, 0, 0]
end = [-2, 1, 0]
radius = 0.5
material = 'lamp'
[[objects]]
shape = 'quad'
corner = [-1, 3, -1]
u = [2, 0, 0]
v = [0, 0, 2]
material = 'lamp'
[[objects]]
shape = 'disk'
center = [0, 1, -2]
radius = 2
material = 'wax'
[[lights]]
type = 'sun'
direction = [-1, -2, -1]
irradiance = 1
angle = 5
[[lights]]
type = 'spot'
position = [2, 3, 2]
direction = [-2, -3, -2]
angle = 50
blend = 0.5
range = 20
intensity = 5
";
const MITSUBA: &str = r#"<?xml version="1.0"?>
<scene version="3.0.0">
<default name="depth" value="4"/>
<integrator type="path"><integer name="max_depth" value="$depth"/></integrator>
<sensor type="thinlens"><float name="fov" value="40"/><float name="aperture_radius" value="0.5"/>
<float name="focus_distance" value="6"/>
<transform name="to_world"><lookat origin="0, 2, 6" target="0, 0.5, 0" up="0, 1, 0"/></transform>
<film type="hdrfilm"><integer name="width" value="8"/><integer name="height" value="6"/><rfilter type="tent"/></film>
</sensor>
<bsdf type="twosided" id="NAME"><bsdf type="roughplastic"><float name="alpha" value="0.5"/>
<texture type="checkerboard" name="diffuse_reflectance"><spectrum name="color0" value="400:0.3, 700:0.5"/>
<transform name="to_uv"><scale x="4" y="2"/></transform></texture></bsdf></bsdf>
<shape type="shapegroup" id="group"><shape type="cube"><ref id="NAME"/></shape>
<shape type="cylinder"><float name="radius" value="0.5"/><point name="p1" value="0, 2, 0"/>
<bsdf type="conductor"><string name="material" value="Au"/></bsdf></shape></shape>
<shape type="instance"><ref id="group"/>
<transform name="to_world"><rotate y="1" angle="30"/><matrix value="1 0 0 2 0 1 0 0 0 0 1 0 0 0 0 1"/></transform></shape>
<shape type="sphere"><bsdf type="roughdielectric"><float name="int_ior" value="1.5"/></bsdf>
<medium type="homogeneous" name="interior"><float name="sigma_t" value="2"/><phase type="hg"/></medium></shape>
<shape type="rectangle"><transform name="to_world"><translate z="-2"/></transform>
<emitter type="area"><rgb name="radiance" value="4, 2, 0.5"/></emitter></shape>
<emitter type="constant"><spectrum name="radiance" value="0.5"/></emitter>
</scene>
"#;
const PBRT: &str = r#"# NAME
LookAt 0 2 6 0 0.5 0 0 1 0
Camera "perspective" "float fov" [40] "float lensradius" 0.5 "float focaldistance" 6
Film "rgb" "integer xresolution" 8 "integer yresolution" 6
Integrator "path" "integer maxdepth" 4
WorldBegin
LightSource "infinite" "blackbody L" 5000 "float scale" 0.5
LightSource "spot" "point3 from" [2 3 2] "rgb I" [5 4 3] "float coneangle" 25 "float conedeltaangle" 0
Texture "tiles" "spectrum" "checkerboard" "float uscale" 4 "spectrum tex1" [400 0.3 700 0.5]
MakeNamedMaterial "NAME" "string type" "diffuse" "texture reflectance" "tiles"
ObjectBegin "group"
NamedMaterial "NAME"
Shape "trianglemesh" "point3 P" [0 0 0 2 0 0 0 2 0] "integer indices" [0 1 2] "point2 uv" [0 0 1 0 0 1]
Material "conductor" "spectrum eta" "metal-Au-eta" "spectrum k" "metal-Au-k" "float roughness" 0.5
Shape "cylinder" "float radius" 0.5 "float zmax" 2
ObjectEnd
AttributeBegin
Rotate 30 0 1 0
ConcatTransform [1 0 0 0 0 1 0 0 0 0 1 0 2 0 0 1]
ObjectInstance "group"
AreaLightSource "diffuse" "rgb L" [4 2 0.5] "bool twosided" true
Shape "disk" "float height" -2
AttributeEnd
MakeNamedMedium "smoke" "string type" "uniformgrid" "integer nx" 2 "float density" [0.5 4] "float g" 0.25
MediumInterface "smoke" ""
Material "dielectric" "float eta" 1.5
Shape "sphere"
"#;
const OBJ: &str = "mtllib NAME.mtl\no NAME\nv 0 0 0 1 0.5 0\nv 2 0 0\nv 0.5 0.5 0\nv 0 2 0\nv 0 0 1\nvt 0 0\nvt 1 0.5\n\
    vn 0 0 1\nusemtl NAME\ns 1\nf 2/1/1 3/2/1 4/1/1 1/2/1\nusemtl lamp\ns off\nf -1 2 1\n";
const MTL: &str = "newmtl NAME\nKd 1 0.5 0\nKs 0.5 0.5 0.5\nNs 30\nNi 1.5\nd 0.5\nPc 1\naniso 0.5\nillum 2\n\
    map_Kd -s 2 2 -o 0.5 NAME.png\nbump -bm 2 NAME.png\nnewmtl lamp\nKe 4 4 4\nTf 1 0.5 1\nillum 7\n";
const STL: &str = "solid NAME\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0.5 0\nendloop\n\
    endfacet\nendsolid NAME\n";
const PLY_VERTICES: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const PLY_FACES: &str = "element face 1\nproperty list uchar int vertex_indices\n\
    element tristrips 1\nproperty list int int vertex_indices\n";
const PDB: &str = "HEADER NAME\nMODEL 1\n\
    ATOM      1  N   ALA A   1       7.862  52.248  51.540  1.00 42.96           N\n\
    HETATM    2  CA BALA A   1       8.862  52.248  51.540  1.00 12.00           C\nENDMDL\nMODEL 2\n\
    ATOM      1  N   ALA A   1       7.962  52.248  51.540  1.00 42.96           N\nENDMDL\nEND\n";
const STICKS: &str = "environment.color = 1
objects = [{ shape = 'particles', file = 'NAME.xyz', style = 'ball-and-stick', color_by = 'x' }]";
const ASSEMBLY: &str = "environment.color = 1
objects = [{ shape = 'particles', file = 'NAME.pdb', assembly = 1, select = 'protein or within 3 of ligand' }]";

fn specimen(files: &[(&str, &[u8])]) -> Specimen {
    files.iter().map(|&(name, bytes)| (name.to_owned(), bytes.to_vec())).collect()
}

/// `NAME` stands wherever a user chooses a name.
pub fn text_models() -> Vec<Specimen> {
    let ply = |rest: &str| format!("ply\nformat ascii 1.0\ncomment NAME\n{PLY_VERTICES}{rest}");
    let colored = "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float radius\nend_header\n";
    let alone = [
        ("NAME.toml", SCENE.to_owned()),
        ("NAME.xml", MITSUBA.to_owned()),
        ("NAME.pbrt", PBRT.to_owned()),
        ("NAME.gltf", text_of(&furnished())),
        ("NAME.stl", STL.to_owned()),
        ("NAME.ply", ply(&format!("{PLY_FACES}end_header\n0 0 0\n2 0 0\n2 1 0\n0 1 0.5\n4 0 1 2 3\n4 0 1 3 -1\n"))),
        ("NAME.ply", ply(&format!("{colored}0 0 0 9 9 9 1\n2 0 0 0 255 0 1\n2 1 0 0 0 0 2\n0 1 0 1 2 3 0.5\n"))),
        ("NAME.xyz", "# NAME\nx;y;z;r;g;b\n0;0;0;255;0;0\n1;0.5;0;0;9;0\n3;0;1;0;0;9\n".to_owned()),
        ("NAME.xyz", "0 0 0 7\n1 0.5 0 8\n3 0 1 9\n".to_owned()),
        ("NAME.extxyz", "2\nProperties=species:S:1:pos:R:3:radius:R:1 t=NAME\nO 0 0 0 1\nH 1 0 0 0.5\n".to_owned()),
        ("NAME.pdb", PDB.to_owned()),
        ("NAME.pdb", atoms::protein()),
        ("NAME.cif", atoms::CIF.to_owned()),
        ("NAME.cif", atoms::CRYSTAL.to_owned()),
        ("NAME.sdf", atoms::SDF.to_owned()),
        ("NAME.gro", atoms::GRO.to_owned()),
        ("NAME.dump", atoms::DUMP.to_owned()),
    ];
    let image = png(&[[9, 99, 199, 255], [200, 100, 0, 128]]);
    let (model, library, image) =
        (("NAME.obj", OBJ.as_bytes()), ("NAME.mtl", MTL.as_bytes()), ("NAME.png", &image[..]));
    let water = "3\nNAME\nO 0 0 0\nH 0.76 0.5 0\nH -0.76 0.5 0\n2\nlater\nO 0 0 1\nH 1 0 1\n";
    let with_companions = [
        specimen(&[model, library, image, model]),
        specimen(&[model, image, library]),
        specimen(&[("NAME.toml", STICKS.as_bytes()), ("NAME.xyz", water.as_bytes())]),
        specimen(&[("NAME.toml", ASSEMBLY.as_bytes()), ("NAME.pdb", atoms::protein().as_bytes())]),
    ];
    alone.iter().map(|(name, text)| specimen(&[(name, text.as_bytes())])).chain(with_companions).collect()
}

pub fn binary_models() -> Vec<Specimen> {
    let ply = |order: &str, faces: &str, word: fn(u32) -> [u8; 4]| {
        let header = format!("ply\nformat binary_{order}_endian 1.0\n{PLY_VERTICES}{faces}end_header\n");
        let vertices: Vec<_> = SQUARE.as_flattened().iter().flat_map(|number| word(number.to_bits())).collect();
        let lists = [&[4], [0, 1, 2, 3, 4, 0, 1, 3, u32::MAX].map(word).as_flattened()].concat();
        specimen(&[("a.ply", &[header.as_bytes(), &vertices, if faces.is_empty() { &[] } else { &lists }].concat())])
    };
    let facet: Vec<_> = SQUARE.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
    let serialized = br#"<scene version="3.0.0"><shape type="serialized"><string name="filename" value="a.serialized"/>
        <integer name="shape_index" value="1"/></shape></scene>"#;
    vec![
        specimen(&[
            ("a.xml", serialized),
            ("a.serialized", include_bytes!("../../peers/mitsuba/parts/dome.serialized")),
        ]),
        specimen(&[("a.vol", &small_grid())]),
        ply("little", PLY_FACES, u32::to_le_bytes),
        ply("big", PLY_FACES, u32::to_be_bytes),
        ply("little", "", u32::to_le_bytes),
        specimen(&[("a.stl", &[&[b' '; 80][..], &1_u32.to_le_bytes(), &facet, &[0; 2]].concat())]),
    ]
}

fn text_of(file: &Gltf) -> String {
    file.text(Some(&data_uri(&file.binary)))
}

/// A skinned and morphed square with a material, instances, a camera, a light and an animation.
fn furnished() -> Gltf {
    let mut file = skinned();
    file.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    file.attribute("TEXCOORD_0", &UVS);
    let mut texture = file.texture(&png(&[[128, 100, 255, 255], [9; 4]]));
    texture["extensions"] = json!({"KHR_texture_transform": {"scale": [2, 1], "rotation": 0.5}});
    file.material(json!({
        "pbrMetallicRoughness": {"baseColorTexture": texture, "metallicFactor": 0.5, "roughnessFactor": 0.5},
        "normalTexture": texture, "emissiveFactor": [1, 0, 0], "alphaMode": "MASK", "alphaCutoff": 0.25,
        "extensions": {
            "KHR_materials_ior": {"ior": 1.5},
            "KHR_materials_transmission": {"transmissionFactor": 0.5},
            "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2},
            "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1},
        },
    }));
    file.json["cameras"] = json!([{"perspective": {"yfov": 0.5}}]);
    let light = json!({"type": "spot", "intensity": 900, "range": 30, "spot": {"outerConeAngle": 1}});
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let lit = json!({"KHR_lights_punctual": {"light": 0}});
    let nodes = [
        file.push("nodes", json!({"mesh": 0, "name": "NAME", "rotation": [0, 0, 0, 1], "extensions": instancing})),
        file.push("nodes", json!({"camera": 0, "translation": [0, 0, 9], "extensions": lit})),
    ];
    file.json["scenes"][0]["nodes"] = json!([0, nodes[0], nodes[1]]);
    let (input, shifts) = (file.floats(&[[0.0], [1.0]]), file.floats(&[[0.0, 1.0, 0.5]; 6]));
    let (turns, weights) = (file.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.6, 0.0, 0.8]]), file.floats(&[[0.5]; 4]));
    let curves =
        [(1, "translation", shifts, "CUBICSPLINE"), (2, "rotation", turns, "LINEAR"), (0, "weights", weights, "STEP")];
    for (node, path, output, interpolation) in curves {
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        file.push("animations", json!({"samplers": [sampler], "channels": [channel]}));
    }
    file
}

/// Each as a whole, and with its JSON or its buffer apart, since most damage to JSON only breaks the syntax.
pub fn gltf_models() -> Vec<Specimen> {
    let forms = |file: Gltf| {
        let text = file.text(Some("a.bin"));
        let (model, buffer) = (("a.gltf", text.as_bytes()), ("a.bin", &file.binary[..]));
        [specimen(&[("a.glb", &file.glb())]), specimen(&[model, buffer]), specimen(&[model, buffer, model])]
    };
    [furnished(), draco_square(), meshopt_square()].into_iter().flat_map(forms).collect()
}

/// As textures, and those that hold radiance as environments too.
pub fn images() -> Vec<Specimen> {
    let in_use = |name: &str, bytes: &[u8], keys: &str| {
        let scene =
            format!("objects = [{{ shape = 'sphere', material = 'm' }}]\nmaterials.m.type = 'pbr'\n{keys} = '{name}'");
        specimen(&[("a.toml", scene.as_bytes()), (name, bytes)])
    };
    let (texture, sky) = ("environment.color = 1\nmaterials.m.base_color_texture", "environment.image");
    let ramp = image::RgbImage::from_fn(9, 8, |x, y| image::Rgb([x * 28, y * 30, 99].map(|value| value as u8)));
    let mut specimens = Vec::new();
    for name in ["a.png", "a.jpg", "a.webp", "a.bmp", "a.tga", "a.hdr"] {
        let (format, mut bytes) = (ImageFormat::from_path(name).unwrap(), Cursor::new(Vec::new()));
        let ramp = DynamicImage::from(ramp.clone());
        if format == ImageFormat::Hdr {
            ramp.into_rgb32f().write_to(&mut bytes, format).unwrap();
            specimens.push(in_use(name, bytes.get_ref(), sky));
        } else {
            ramp.write_to(&mut bytes, format).unwrap();
        }
        specimens.push(in_use(name, bytes.get_ref(), texture));
    }
    let tiles = Blocks::Tiles(Vec2(16, 8));
    specimens.push(in_use("tiled.exr", &exr(Compression::RLE, tiles), texture));
    let compressions = [
        ("plain.exr", Compression::Uncompressed),
        ("zip.exr", Compression::ZIP16),
        ("piz.exr", Compression::PIZ),
        ("pxr24.exr", Compression::PXR24),
        ("b44.exr", Compression::B44A),
        ("dwa.exr", Compression::DWAA(None)),
    ];
    specimens.extend(compressions.map(|(name, compression)| in_use(name, &exr(compression, Blocks::ScanLines), sky)));
    specimens
}

/// Large and plain enough that every method compresses it.
fn exr(compression: Compression, blocks: Blocks) -> Vec<u8> {
    let texel = |at: Vec2<usize>| (f16::from_f32((at.x() / 8) as f32), f16::from_f32((at.y() / 8) as f32), 0.5_f32);
    let encoding = Encoding { compression, blocks, line_order: LineOrder::Increasing };
    let mut bytes = Cursor::new(Vec::new());
    let size = if compression == Compression::Uncompressed { (4, 2) } else { (32, 16) };
    let image = exr::prelude::Image::from_encoded_channels(size, encoding, SpecificChannels::rgb(texel));
    image.write().non_parallel().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}
