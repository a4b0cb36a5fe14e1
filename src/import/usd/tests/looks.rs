use glam::{Vec2, Vec3, Vec4};

use super::*;
use crate::scene::Sky;
use crate::{AlphaMode, Light, Pbr, Slot, Wrap};

fn with_texture(inputs: &str, settings: &str) -> Model {
    read_files(&[("a.usda", textured(inputs, "t.png", settings)), ("t.png", png([51, 102, 153, 204]))])
}

fn pbr(model: &Model) -> &Pbr {
    model.contents.materials[1].as_pbr().unwrap()
}

/// As bytes.
fn texel(model: &Model, slot: Slot) -> Vec4 {
    (pbr(model).texture(slot).unwrap().image.texel(0, 0) * 255.0).round()
}

#[test]
fn a_preview_surface_has_its_values_and_defaults() {
    let model = with_texture(
        "float inputs:metallic = 1\n color3f inputs:emissiveColor = (2, 0, 0)\n float inputs:opacity = 0.5",
        "",
    );
    let Pbr { base_color, roughness, metallic, alpha, alpha_mode, .. } = *pbr(&model);
    assert_eq!(
        (base_color, roughness, metallic, alpha, alpha_mode),
        (Vec3::splat(0.18), 0.5, 1.0, 0.5, AlphaMode::Blend)
    );
    assert_eq!(model.contents.materials[1].emission, 2.0 * Vec3::X);
    let model = with_texture("int inputs:useSpecularWorkflow = 1\n color3f inputs:specularColor = (0.08, 0.04, 0)", "");
    assert_eq!(pbr(&model).specular_color, Vec3::new(2.0, 1.0, 0.0));
}

#[test]
fn smooth_glass_keeps_its_reflection_unless_opacity_means_presence() {
    let glass =
        "float inputs:roughness = 0\n float inputs:opacity = 0.25\n color3f inputs:diffuseColor = (0.4, 0.4, 0.4)";
    let Pbr { base_color, transmission, thickness, alpha_mode, .. } = *pbr(&with_texture(glass, ""));
    let [passed, scattered] = [transmission, 1.0 - transmission].map(|share| (base_color * share).as_dvec3());
    assert_near(passed, [0.75; 3]);
    assert_near(scattered, [0.1; 3]);
    assert_eq!((thickness, alpha_mode), (0.0, AlphaMode::Opaque));
    let faded = with_texture(&format!("{glass}\n token inputs:opacityMode = 'presence'"), "");
    assert_eq!((pbr(&faded).alpha, pbr(&faded).transmission), (0.25, 0.0));
}

#[test]
fn a_texture_has_its_coordinates_transform_and_wrap() {
    let settings =
        "token inputs:wrapS = 'mirror'\n token inputs:wrapT = 'clamp'\n float4 inputs:scale = (0.5, 1, 1, 1)";
    let model = with_texture(DIFFUSE_MAP, settings);
    let texture = pbr(&model).texture(Slot::BaseColor).unwrap();
    assert_eq!((texture.wrap, pbr(&model).base_color), ([Wrap::Mirror, Wrap::Clamp], Vec3::new(0.5, 1.0, 1.0)));
    // (1, 1) is scaled to (2, 3), turned to (-3, 2), and moved to (-2.5, 2), which is 1 above the image's top.
    let at = |vertex: usize| texture.transform.transform_point2(mesh(&model, 0).uvs[vertex]);
    assert!(at(2).abs_diff_eq(Vec2::new(-2.5, -1.0), 1e-5) && at(3).abs_diff_eq(Vec2::new(-0.25, 1.0), 1e-5));
}

#[test]
fn channels_biases_and_colour_spaces_reach_the_slots() {
    let rough = "float inputs:roughness.connect = </M/T.outputs:r>";
    assert_eq!(texel(&with_texture(rough, ""), Slot::Roughness).y, 51.0);
    let inverted = "float4 inputs:scale = (-1, -1, -1, -1)\n float4 inputs:bias = (1, 1, 1, 1)";
    assert_eq!(texel(&with_texture(rough, inverted), Slot::Roughness).y, 204.0);
    // The sRGB value 0.2 is 0.0331, and the linear value 0.2 is 0.4845 in sRGB.
    assert_eq!(texel(&with_texture(rough, "token inputs:sourceColorSpace = 'sRGB'"), Slot::Roughness).y, 8.0);
    assert_eq!(texel(&with_texture(DIFFUSE_MAP, "token inputs:sourceColorSpace = 'raw'"), Slot::BaseColor).x, 124.0);

    let flipped = "float4 inputs:scale = (2, -2, 2, 1)\n float4 inputs:bias = (-1, 1, -1, 0)";
    let model = with_texture("normal3f inputs:normal.connect = </M/T.outputs:rgb>", flipped);
    assert_eq!(texel(&model, Slot::Normal).truncate(), Vec3::new(51.0, 153.0, 153.0));

    let cut = format!(
        "{DIFFUSE_MAP}\n float inputs:opacity.connect = </M/T.outputs:a>\n float inputs:opacityThreshold = 0.5"
    );
    let model = with_texture(&cut, "");
    assert_eq!(
        (texel(&model, Slot::BaseColor), texel(&model, Slot::Alpha).w),
        (Vec4::new(51.0, 102.0, 153.0, 255.0), 204.0)
    );
    assert_eq!(pbr(&model).alpha_mode, AlphaMode::Mask);
}

#[test]
fn a_missing_texture_gives_the_channel_of_its_fallback() {
    let inputs = format!(
        "{DIFFUSE_MAP}\n float inputs:opacity.connect = </M/T.outputs:a>\n float inputs:metallic.connect = </M/T.outputs:b>"
    );
    let model = read_files(&[("a.usda", textured(&inputs, "t.png", "float4 inputs:fallback = (0, 0.5, 0.25, 1)"))]);
    let Pbr { base_color, metallic, alpha, .. } = *pbr(&model);
    assert_eq!((base_color, metallic, alpha), (Vec3::new(0.0, 0.5, 0.25), 0.25, 1.0));
}

#[test]
fn a_primvar_that_no_vertex_holds_still_colours_its_prim() {
    let model = read(
        "def Xform 'W' {\n rel material:binding = </M>
            def Sphere 'Own' {\n color3f[] primvars:displayColor = [(1, 0, 0)]\n }
            def Xform 'G' {\n color3f[] primvars:displayColor = [(0, 1, 0)]
                def Mesh 'Heir' {\n SQUARE }
                def Mesh 'Painted' {\n SQUARE color3f[] primvars:displayColor = [(1, 1, 0)]\n }
            }
            def Mesh 'Bare' {\n SQUARE }
        }
        def Material 'M' {\n token outputs:surface.connect = </M/S.outputs:surface>
            def Shader 'S' {\n uniform token info:id = 'UsdPreviewSurface'
                color3f inputs:diffuseColor.connect = </M/R.outputs:result>\n }
            def Shader 'R' {\n uniform token info:id = 'UsdPrimvarReader_float3'
                string inputs:varname = 'displayColor'\n float3 inputs:fallback = (0, 0, 1)\n }
        }",
    );
    let materials = model.contents.objects.iter().map(|object| &model.contents.materials[object.material.index()]);
    let colors = Vec::from_iter(materials.map(|material| material.as_pbr().unwrap().base_color));
    assert_eq!(colors, [Vec3::X, Vec3::Y, Vec3::ONE, Vec3::Z]);
    assert_eq!(mesh(&model, 2).colors[0], Vec4::new(1.0, 1.0, 0.0, 1.0));
    assert_warns(&model, "/W/Bare: its material reads the primvar `displayColor`");
}

#[test]
fn other_materials_are_named() {
    let model = read_files(&[
        (
            "a.usda",
            layer("def Cube 'A' {\n rel material:binding = </M>\n }\n def Material 'M' (references = @m.mtlx@</M>) {}"),
        ),
        ("m.mtlx", b"<materialx/>".to_vec()),
    ]);
    assert_warns(&model, "/M: materials without a UsdPreviewSurface");
    assert_warns(&model, "m.mtlx is left out");
}

#[test]
fn cameras_are_chosen_by_name() {
    let text = layer(
        "def Cube 'A' {}\n def Camera 'Wide' {\n float focalLength = 10\n float verticalAperture = 20\n float horizontalAperture = 40
            float3 xformOp:translate = (0, 0, 5)\n uniform token[] xformOpOrder = ['xformOp:translate']\n }
        def Camera 'Plan' {\n token projection = 'orthographic'\n float verticalAperture = 30\n }",
    );
    let contents = read_files(&[("a.usda", text.clone())]).contents;
    let camera = contents.camera.unwrap();
    assert_eq!((camera.fov, camera.position, camera.look_at), (90.0, 5.0 * DVec3::Z, DVec3::ZERO));
    assert_eq!(
        (contents.settings.width, contents.origins.cameras.join(" ")),
        (2 * contents.settings.height, "Wide Plan".into())
    );
    let options = LoadOptions { camera: Some("Plan".into()), ..Default::default() };
    assert_eq!(
        read_with(&[("a.usda", text)], &options).unwrap().contents.camera.unwrap().orthographic_height,
        Some(3.0)
    );
}

#[test]
fn lights_have_their_brightness() {
    let light = |kind: &str, inputs: &str| {
        read(&format!("def {kind} 'L' {{\n float inputs:intensity = 8\n{inputs}\n}}")).contents
    };
    let sun = light("DistantLight", "bool inputs:normalize = 1\n float inputs:exposure = 1\n float inputs:angle = 2");
    assert_eq!(sun.lights, [Light::sun(DVec3::NEG_Z, 2.0, Vec3::splat(16.0))]);
    assert!((light("DistantLight", "float inputs:angle = 60").lights[0].color.x - std::f32::consts::TAU).abs() < 1e-5);
    let point = light("SphereLight", "bool inputs:normalize = 1\n bool treatAsPoint = 1");
    assert_eq!(point.lights, [Light::point(DVec3::ZERO, Vec3::splat(2.0))]);
    assert_eq!(light("SphereLight", "float inputs:shaping:cone:angle = 30").lights.len(), 1);
    let panel = light("RectLight", "bool inputs:normalize = 1\n float inputs:width = 4");
    assert_eq!((panel.materials[1].emission, panel.auto_exposure), (Vec3::splat(2.0), true));
    for kind in ["SphereLight", "DiskLight", "CylinderLight"] {
        assert_eq!(light(kind, "").materials[1].emission, Vec3::splat(8.0));
    }
    let warm = light("DiskLight", "bool inputs:enableColorTemperature = 1\n float inputs:colorTemperature = 3000");
    assert!(warm.materials[1].emission.x > 3.0 * warm.materials[1].emission.z);
    assert!(matches!(light("DomeLight", "").environment.sky, Sky::Color(color) if color == Vec3::splat(8.0)));
    let dome = layer("def DomeLight 'L' {\n asset inputs:texture:file = @t.png@\n }");
    let found = read_files(&[("a.usda", dome), ("t.png", png([255, 0, 0, 255]))]).contents.environment;
    assert!(matches!(&found.sky, Sky::Image(image) if image.texels == [Vec3::X]) && found.rotation == -90.0);
}

#[test]
fn a_flat_lamp_shines_along_its_negative_z() {
    for kind in ["RectLight", "DiskLight"] {
        let folder = folder_with(&[("a.usda", layer(&format!("def {kind} 'L' {{}}")))]);
        let scene = crate::load(folder.path().join("a.usda")).unwrap();
        assert!(crate::Sight::new(&scene).unwrap().cast([0.1, 0.2, -1.0], DVec3::Z).unwrap().is_front);
    }
}
