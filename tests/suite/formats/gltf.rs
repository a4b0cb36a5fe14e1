//! How glTF files render.

#[path = "../../files/gltf/writer.rs"]
#[expect(dead_code, reason = "the tests of reading use the rest")]
mod writer;

use std::f64::consts::{FRAC_PI_2, PI};

use raylume::glam::{DVec3, Vec2, Vec3};
use raylume::internals::Bench;
use raylume::{AlphaMode, Camera, Device, Environment, Film, Image, LoadOptions, Material, Mesh, Object, Pbr};
use raylume::{Scene, Slot, Texture};
use serde_json::{Value, json};

use crate::support::harness::Suite;
use crate::support::scenes::{add, assert_close, assert_same_picture, color_at, colors, mean_color, studio};
use writer::{Gltf, SQUARE, UNSIGNED_BYTE, UVS, encode, png};

pub fn register(suite: &mut Suite) {
    suite.both(a_texel_of_128_is_srgb_as_colour_and_plain_as_data);
    suite.both(bumps_face_the_same_way_under_mirrored_coordinates);
    suite.plain(every_extension_sets_its_parameters_and_textures);
    suite.plain(specular_glossiness_keeps_its_reflectance_and_roughness);
    suite.plain(textures_follow_their_coordinates_transform_and_sampler);
    suite.plain(strips_fans_and_mirrored_nodes_show_their_front_only);
    suite.plain(vertex_colours_and_variants_colour_a_mesh);
    suite.plain(candela_and_lux_are_divided_by_683);
    suite.plain(emission_is_in_the_unit_of_the_lights_beside_it);
    suite.plain(points_take_their_linear_colours);
    suite.plain(meshes_and_images_are_stored_once);
}

/// A parallel view of the square from +Z, four pixels a side.
fn view(mut scene: Scene, environment: Environment, max_bounces: u32, device: &Device) -> Film {
    let mut camera = Camera::new([0.0, 0.0, 9.0], DVec3::ZERO);
    camera.orthographic_height = Some(2.0);
    scene.set_camera(camera).unwrap();
    let mut settings = studio(4, 64).settings().clone();
    settings.max_bounces = max_bounces;
    scene.set_settings(settings).unwrap();
    scene.set_environment(environment).unwrap();
    raylume::render(&scene, device).unwrap()
}

/// Direct light alone: a tilted shading normal also sends light back onto its own surface.
fn in_the_dark(file: &Gltf, device: &Device) -> Film {
    view(file.load(), Environment::color([0.0; 3]), 1, device)
}

/// Adds a light at (0, 0, 2), turned from -Z by `angle` about Y.
fn light(file: &mut Gltf, light: Value, angle: f64) {
    file.json["extensions"]["KHR_lights_punctual"] = json!({"lights": [light]});
    let (sin, cos) = (angle / 2.0).sin_cos();
    file.json["nodes"] = json!([
        {"mesh": 0, "children": [1]},
        {"translation": [0, 0, 2], "rotation": [0, sin, 0, cos], "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
}

/// The square with coordinates, and a dark light of its own so that it is given no other.
fn square() -> Gltf {
    let mut file = Gltf::square();
    file.attribute("TEXCOORD_0", &UVS);
    light(&mut file, json!({"type": "point", "intensity": 0}), 0.0);
    file
}

fn unlit(base: Value) -> Value {
    json!({"pbrMetallicRoughness": base, "extensions": {"KHR_materials_unlit": {}}})
}

fn matte() -> Value {
    json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}})
}

/// Under a sky with a gradient, the file looks like the square with `material`.
#[track_caller]
fn assert_looks_like(file: &Gltf, material: Material, device: &Device) {
    let mut mesh = Mesh::new(SQUARE.map(|p| Vec3::from(p).as_dvec3()).to_vec(), vec![[0, 1, 2], [0, 2, 3]]);
    mesh.uvs = UVS.map(Vec2::from).to_vec();
    let mut twin = studio(4, 64);
    add(twin.light(raylume::Light::point([0.0, 0.0, 2.0], [0.0; 3])), Object::mesh(mesh), material);
    let [got, expected] = [file.load(), twin.build().unwrap()]
        .map(|scene| view(scene, Environment::gradient([0.0, 0.1, 1.0], [2.0, 1.0, 0.0]), 8, device));
    assert_same_picture(&file.json["materials"], &got, &expected, 1e-4);
}

fn one_texel(texel: [u8; 4]) -> Texture {
    Texture::new(Image::from_rgba8(1, 1, vec![texel]))
}

fn a_texel_of_128_is_srgb_as_colour_and_plain_as_data(device: &Device) {
    // A gAMA chunk that declares the image linear.
    let mut tagged = png(&[[128; 4]]);
    tagged.splice(33..33, *b"\0\0\0\x04gAMA\0\x01\x86\xa0\x31\xe8\x96\x5f");
    for image in [tagged, encode(&[[128; 4]], image::ImageFormat::WebP)] {
        let mut file = square();
        let texture = file.texture(&image);
        if image.starts_with(b"RIFF") {
            file.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
        }
        file.material(unlit(json!({"baseColorTexture": texture})));
        assert_close("as colour", mean_color(&in_the_dark(&file, device)), 0.21586, 1e-3);

        file.material(json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": texture}}));
        let mut plain = Pbr::default();
        (plain.metallic, plain.roughness) = (128.0 / 255.0, 128.0 / 255.0);
        assert_looks_like(&file, Material::pbr(plain), device);
    }
}

fn bumps_face_the_same_way_under_mirrored_coordinates(device: &Device) {
    // Two halves share their middle vertices, and u runs outwards from there. The map leans along +u and up.
    let lean = DVec3::new(166.0, 153.0, 246.0) / 127.5 - 1.0;
    for (has_normals, has_tangents) in [(false, false), (true, false), (true, true)] {
        let mut file = square();
        let columns = if has_tangents { vec![-1.0_f32, -1e-9, 1e-9, 1.0] } else { vec![-1.0, 0.0, 1.0] };
        let positions: Vec<_> = columns.iter().flat_map(|&x| [[x, 1.0, 0.0], [x, -1.0, 0.0]]).collect();
        let each = |of: fn(f32, f32) -> [f32; 4]| positions.iter().map(move |&[x, y, _]| of(x, y));
        *file.primitive() = json!({"mode": 5});
        file.attribute("POSITION", &positions);
        file.attribute("TEXCOORD_0", &Vec::from_iter(positions.iter().map(|&[x, y, _]| [x.abs(), 0.5 - y / 2.0])));
        if has_normals {
            file.attribute("NORMAL", &vec![[0.0, 0.0, 1.0]; positions.len()]);
        }
        if has_tangents {
            file.attribute("TANGENT", &Vec::from_iter(each(|x, _| [x.signum(), 0.0, 0.0, x.signum()])));
        }
        let mut material = matte();
        material["normalTexture"] = file.texture(&png(&[[166, 153, 246, 255]]));
        file.material(material);
        light(&mut file, json!({"type": "directional", "intensity": 683.0 * PI}), 0.0);
        let to_sun = DVec3::new(0.3, 0.4, 0.75_f64.sqrt());
        file.json["nodes"][1]["rotation"] = raylume::glam::DQuat::from_rotation_arc(DVec3::Z, to_sun).to_array().into();
        let film = in_the_dark(&file, device);
        for (x, side) in [(0, -1.0), (1, -1.0), (2, 1.0), (3, 1.0)] {
            let expected = (lean * DVec3::new(side, 1.0, 1.0)).normalize().dot(to_sun);
            assert_close(format!("{has_normals}, {has_tangents}, column {x}"), color_at(&film, x, 1), expected, 1e-3);
        }
    }
}

fn every_extension_sets_its_parameters_and_textures() {
    let (mut file, mut pbr) = (square(), Pbr::default());
    let mut count = 0;
    let mut map = |slots: &[Slot]| {
        count += 1;
        let texel = [150 + 6 * count, 90 + 5 * count, 250 - 6 * count, 230 - 9 * count];
        slots.iter().for_each(|&slot| pbr.set_texture(slot, one_texel(texel)));
        file.texture(&png(&[texel]))
    };
    let mut material = json!({
        "alphaMode": "BLEND", "doubleSided": true,
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.9, 0.8, 0.7, 0.95], "baseColorTexture": map(&[Slot::BaseColor]),
            "metallicFactor": 0.3, "roughnessFactor": 0.6,
            "metallicRoughnessTexture": map(&[Slot::Metallic, Slot::Roughness]),
        },
        "normalTexture": map(&[Slot::Normal]),
        "emissiveFactor": [0.1, 0.2, 0.3], "emissiveTexture": map(&[Slot::Emission]),
    });
    let extensions = json!({
        "emissive_strength": {"emissiveStrength": 0.5},
        "ior": {"ior": 1.8},
        "specular": {
            "specularFactor": 0.8, "specularTexture": map(&[Slot::Specular]),
            "specularColorFactor": [2.0, 1.0, 0.5], "specularColorTexture": map(&[Slot::SpecularColor]),
        },
        "transmission": {"transmissionFactor": 0.4, "transmissionTexture": map(&[Slot::Transmission])},
        "diffuse_transmission": {
            "diffuseTransmissionFactor": 0.45, "diffuseTransmissionTexture": map(&[Slot::DiffuseTransmission]),
            "diffuseTransmissionColorFactor": [0.3, 0.9, 0.6],
            "diffuseTransmissionColorTexture": map(&[Slot::DiffuseTransmissionColor]),
        },
        "iridescence": {
            "iridescenceFactor": 0.75, "iridescenceTexture": map(&[Slot::Iridescence]), "iridescenceIor": 2.1,
            "iridescenceThicknessMinimum": 50, "iridescenceThicknessMaximum": 300,
            "iridescenceThicknessTexture": map(&[Slot::IridescenceThickness]),
        },
        "clearcoat": {
            "clearcoatFactor": 0.7, "clearcoatTexture": map(&[Slot::Clearcoat]),
            "clearcoatRoughnessFactor": 0.35, "clearcoatRoughnessTexture": map(&[Slot::ClearcoatRoughness]),
            "clearcoatNormalTexture": map(&[Slot::ClearcoatNormal]),
        },
        "sheen": {
            "sheenColorFactor": [0.6, 0.5, 0.9], "sheenColorTexture": map(&[Slot::SheenColor]),
            "sheenRoughnessFactor": 0.85, "sheenRoughnessTexture": map(&[Slot::SheenRoughness]),
        },
        "anisotropy": {
            "anisotropyStrength": 0.9, "anisotropyRotation": FRAC_PI_2, "anisotropyTexture": map(&[Slot::Anisotropy]),
        },
    });
    for (name, extension) in extensions.as_object().unwrap() {
        material["extensions"][format!("KHR_materials_{name}")] = extension.clone();
    }
    material["normalTexture"]["scale"] = 0.5.into();
    material["extensions"]["KHR_materials_clearcoat"]["clearcoatNormalTexture"]["scale"] = 0.25.into();
    (pbr.alpha_mode, pbr.double_sided, pbr.alpha) = (AlphaMode::Blend, true, 0.95);
    (pbr.base_color, pbr.metallic, pbr.roughness, pbr.normal_scale) = (Vec3::new(0.9, 0.8, 0.7), 0.3, 0.6, 0.5);
    (pbr.ior, pbr.specular, pbr.specular_color, pbr.transmission) = (1.8, 0.8, Vec3::new(2.0, 1.0, 0.5), 0.4);
    (pbr.clearcoat, pbr.clearcoat_roughness, pbr.clearcoat_normal_scale) = (0.7, 0.35, 0.25);
    (pbr.sheen_color, pbr.sheen_roughness) = (Vec3::new(0.6, 0.5, 0.9), 0.85);
    (pbr.anisotropy_strength, pbr.anisotropy_rotation) = (0.9, 90.0);
    (pbr.diffuse_transmission, pbr.diffuse_transmission_color) = (0.45, Vec3::new(0.3, 0.9, 0.6));
    (pbr.iridescence, pbr.iridescence_ior) = (0.75, 2.1);
    (pbr.iridescence_thickness_minimum, pbr.iridescence_thickness_maximum) = (50.0, 300.0);
    file.material(material);
    assert_looks_like(&file, Material::pbr(pbr).emission([0.05, 0.1, 0.15]), &Device::cpu());

    // A lamp half a unit deep in a volume that does not refract.
    let mut file = square();
    let volume = json!({"thicknessFactor": 1, "attenuationDistance": 0.25, "attenuationColor": [0.5, 0.8, 1]});
    file.material(json!({
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
        "extensions": {
            "KHR_materials_transmission": {"transmissionFactor": 1},
            "KHR_materials_ior": {"ior": 1},
            "KHR_materials_volume": volume,
        },
    }));
    let lamp = file.push("materials", unlit(json!({})));
    file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": lamp}]}));
    file.json["nodes"][1]["mesh"] = 1.into();
    file.json["nodes"][1]["translation"] = json!([0, 0, -0.5]);
    assert_close("absorbed", color_at(&in_the_dark(&file, &Device::cpu()), 1, 1), DVec3::new(0.25, 0.64, 1.0), 1e-3);
}

fn specular_glossiness_keeps_its_reflectance_and_roughness() {
    let older = |parameters: Value| json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": parameters}});
    let mut file = square();
    file.material(older(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.9, 0.5, 0.04]})));
    let mirror = mean_color(&view(file.load(), Environment::color([1.0; 3]), 8, &Device::cpu()));
    assert_close("head-on", mirror, DVec3::new(0.9, 0.5, 0.04), 0.01);

    let texel = [200, 100, 50, 204];
    let texture = file.texture(&png(&[texel]));
    file.material(older(
        json!({"glossinessFactor": 0.5, "specularGlossinessTexture": texture, "diffuseTexture": texture}),
    ));
    let mut pbr = Pbr::default();
    (pbr.metallic, pbr.ior, pbr.roughness) = (0.0, 0.0, 1.0 - 0.5 * 0.8);
    [Slot::BaseColor, Slot::SpecularColor].into_iter().for_each(|slot| pbr.set_texture(slot, one_texel(texel)));
    assert_looks_like(&file, Material::pbr(pbr), &Device::cpu());
}

fn textures_follow_their_coordinates_transform_and_sampler() {
    let transform = |parameters: Value| json!({"index": 0, "extensions": {"KHR_texture_transform": parameters}});
    let cases = [
        (json!({"index": 0}), 10497, ["..##"; 2]),
        (json!({"index": 0, "texCoord": 3}), 10497, ["##.."; 2]),
        (transform(json!({"texCoord": 3})), 10497, ["##.."; 2]),
        (transform(json!({"scale": [2, 1]})), 10497, [".#.#"; 2]),
        (transform(json!({"scale": [2, 1]})), 33648, [".##."; 2]),
        (transform(json!({"scale": [2, 1], "offset": [-0.5, 0]})), 33071, ["..##"; 2]),
        (transform(json!({"rotation": FRAC_PI_2})), 33071, ["....", "####"]),
    ];
    for (texture, wrap, expected) in cases {
        let mut file = square();
        file.attribute("TEXCOORD_3", &UVS.map(|[u, v]| [1.0 - u, v]));
        let first_set = file.texture(&png(&[[0, 0, 0, 100], [255; 4]]));
        file.json["textures"][0]["sampler"] = file.push("samplers", json!({"magFilter": 9728, "wrapS": wrap})).into();
        // The mask cuts holes. A second texture keeps set 0 in use beside the other.
        file.material(json!({
            "alphaMode": "MASK", "alphaCutoff": 0.4, "emissiveFactor": [0.5, 0, 0], "emissiveTexture": first_set,
            "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "baseColorTexture": texture},
        }));
        let film = view(file.load(), Environment::color([0.0, 1.0, 0.0]), 8, &Device::cpu());
        let row = |y| String::from_iter((0..4).map(|x| if color_at(&film, x, y).y < 0.1 { '#' } else { '.' }));
        assert_eq!([row(0), row(3)], expected, "{texture} with wrap {wrap}");
    }
}

fn strips_fans_and_mirrored_nodes_show_their_front_only() {
    for (mode, order) in [(4, &[0, 1, 2, 0, 2, 3][..]), (5, &[3, 0, 2, 1]), (6, &[0, 1, 2, 3])] {
        let sides =
            [([1, 1, 1], false, 1.0), ([-1, 1, 1], false, 1.0), ([1, 1, -1], false, 0.0), ([1, 1, -1], true, 1.0)];
        for (scale, is_double_sided, expected) in sides {
            let mut file = square();
            *file.primitive() = json!({"mode": mode});
            file.attribute("POSITION", &Vec::from_iter(order.iter().map(|&corner| SQUARE[corner])));
            file.material(unlit(json!({})));
            file.json["materials"][0]["doubleSided"] = is_double_sided.into();
            file.json["nodes"][0]["scale"] = json!(scale);
            for color in colors(&in_the_dark(&file, &Device::cpu())) {
                assert_close(format!("mode {mode}, scale {scale:?}"), color, expected, 1e-3);
            }
        }
    }
}

fn vertex_colours_and_variants_colour_a_mesh() {
    let mut file = square();
    file.primitive()["attributes"]["COLOR_0"] = file.accessor(&[[255_u8, 51, 102]; 4], UNSIGNED_BYTE, true).into();
    file.material(unlit(json!({})));
    let dim = file.push("materials", unlit(json!({"baseColorFactor": [0.5, 0.5, 0.5, 1]})));
    file.primitive()["extensions"]["KHR_materials_variants"] =
        json!({"mappings": [{"material": dim, "variants": [1]}]});
    file.json["extensions"]["KHR_materials_variants"] = json!({"variants": [{"name": "Day"}, {"name": "Dusk"}]});
    let load = |variant: &str| {
        let mut options = LoadOptions::default();
        options.variant = Some(variant.to_owned());
        file.load_with(&options)
    };
    for (variant, share) in [("Day", 1.0), ("Dusk", 0.5), ("1", 0.5)] {
        let film = view(load(variant).unwrap(), Environment::color([0.0; 3]), 8, &Device::cpu());
        assert_close(variant, mean_color(&film), DVec3::new(1.0, 0.2, 0.4) * share, 1e-3);
    }
    assert!(load("Night").unwrap_err().to_string().contains(r#"0 ("Day"), 1 ("Dusk")"#));
}

fn candela_and_lux_are_divided_by_683() {
    let cone = json!({"innerConeAngle": 0.2, "outerConeAngle": 0.6});
    let fade = ((0.4_f64.cos() - 0.6_f64.cos()) / (0.2_f64.cos() - 0.6_f64.cos())).powi(2);
    let cases = [
        (json!({"type": "directional"}), 1.0, 1.0_f64.cos()),
        (json!({"type": "point"}), 0.0, 0.25),
        (json!({"type": "point", "range": 4}), 0.0, 0.25 * (1.0 - 0.5_f64.powi(4))),
        (json!({"type": "spot", "spot": cone}), 0.4, 0.25 * fade),
        (json!({"type": "spot", "spot": cone}), 0.7, 0.0),
    ];
    for (mut json, angle, irradiance) in cases {
        let mut file = square();
        (json["intensity"], json["color"]) = (683.into(), json!([1, 0.5, 0.25]));
        light(&mut file, json.clone(), angle);
        file.material(matte());
        let mut scene = file.load();
        scene.set_camera(crate::support::scenes::meter([0.0, 0.0, 1.0], DVec3::ZERO)).unwrap();
        scene.set_settings(studio(2, 16).settings().clone()).unwrap();
        scene.set_environment(Environment::color([0.0; 3])).unwrap();
        let got = mean_color(&raylume::render(&scene, &Device::cpu()).unwrap());
        assert_close(json, got, DVec3::new(1.0, 0.5, 0.25) * irradiance / PI, 5e-3);
    }
}

fn emission_is_in_the_unit_of_the_lights_beside_it() {
    let blender = |version: &str| format!("Khronos glTF Blender I/O v{version}");
    let cases = [
        (String::new(), "directional", PI, 1.0 / 683.0),
        (String::new(), "point", 0.0, 1.0),
        (blender("4.2.57"), "directional", 683.0 * PI, 1.0),
        (blender("4.2.57"), "directional", PI, 1.0 / 683.0),
        (blender("3.3.27"), "directional", PI, 1.0 / 683.0),
        (blender("1.7.33"), "point", 1000.0, 4.0 * PI / 683.0),
    ];
    let mut glowing = matte();
    glowing["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 0, 1]);
    glowing["emissiveFactor"] = json!([0.5, 0.5, 0.5]);
    let folder = tempfile::tempdir().unwrap();
    for (generator, kind, intensity, nit) in cases {
        for material in [glowing.clone(), unlit(json!({"baseColorFactor": [0.5, 0.5, 0.5, 1]}))] {
            let mut file = square();
            file.json["asset"]["generator"] = generator.clone().into();
            light(&mut file, json!({"type": kind, "intensity": intensity}), 0.0);
            file.material(material);
            let shown = |scene| mean_color(&view(scene, Environment::color([0.0; 3]), 0, &Device::cpu()));
            assert_close(&generator, shown(file.load()), 0.5 * nit, 1e-5);

            std::fs::write(folder.path().join("a.glb"), file.glb()).unwrap();
            for (lights, expected) in [(true, 0.5 * nit), (false, 0.5)] {
                let path = folder.path().join("scene.toml");
                std::fs::write(&path, format!("objects = [{{ shape = 'mesh', file = 'a.glb', lights = {lights} }}]"))
                    .unwrap();
                assert_close(lights, shown(raylume::load(path).unwrap()), expected, 1e-5);
            }
        }
    }
}

fn points_take_their_linear_colours() {
    let mut file = square();
    file.primitive()["mode"] = 0.into();
    file.attribute("COLOR_0", &[[1.0, 0.2, 0.4]; 4]);
    file.material(unlit(json!({})));
    assert_close("points", mean_color(&in_the_dark(&file, &Device::cpu())), DVec3::new(1.0, 0.2, 0.4), 1e-5);
}

fn meshes_and_images_are_stored_once() {
    // Each use has a mesh, a material, a texture and an image of its own in the JSON, over the same bytes.
    let bytes = |uses: usize| {
        let mut file = Gltf::square();
        let strip: Vec<_> = (0..4000).map(|step| [(step / 2) as f32, (step % 2) as f32, 0.0]).collect();
        let (positions, view) = (file.floats(&strip), file.view(&png(&[[9; 4]; 16_000])));
        for key in ["nodes", "meshes", "scenes"] {
            file.json[key] = json!([]);
        }
        for index in 0..uses {
            file.push("images", json!({"bufferView": view}));
            file.push("textures", json!({"source": index}));
            file.push("materials", unlit(json!({"baseColorTexture": {"index": index}})));
            let primitive = json!({"attributes": {"POSITION": positions}, "mode": 5, "material": index});
            file.push("meshes", json!({"primitives": [primitive]}));
            file.push("nodes", json!({"mesh": index, "translation": [0, 0, index]}));
        }
        Bench::new(&file.load()).unwrap().bytes()
    };
    let growth = bytes(60) - bytes(50);
    assert!(growth < 16_000, "ten more uses take {growth} bytes");
}
