use glam::{Vec2, Vec3, Vec4};

use super::*;

/// Two squares that meet at a right angle.
const FOLD: &str = "point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (1, 0, -1), (1, 1, -1)]
    int[] faceVertexCounts = [4, 4]\n int[] faceVertexIndices = [0, 1, 2, 3, 1, 4, 5, 2]\n";

fn fold(more: &str) -> Model {
    read(&format!("def Mesh 'A' {{\n{FOLD}{more}\n}}"))
}

#[test]
fn holes_are_left_out_and_a_left_handed_mesh_is_turned_over() {
    for (orientation, z) in [("rightHanded", 1.0), ("leftHanded", -1.0)] {
        let model = fold(&format!("int[] holeIndices = [1]\n uniform token orientation = '{orientation}'"));
        let mesh = mesh(&model, 0);
        let [a, b, c] = mesh.corners(mesh.triangles[0]);
        assert_eq!((mesh.triangles.len(), (b - a).cross(c - a)), (2, DVec3::Z * z));
    }
}

#[test]
fn primvars_are_spread_in_every_interpolation() {
    let cases: [(_, &[u8], _); 5] = [
        ("constant", &[1], [1, 1, 1, 1, 1, 1, 1, 1]),
        ("uniform", &[1, 0], [1, 1, 1, 1, 0, 0, 0, 0]),
        ("vertex", &[0, 1, 0, 0, 1, 0], [0, 1, 0, 0, 1, 1, 0, 0]),
        ("varying", &[0, 1, 0, 0, 1, 0], [0, 1, 0, 0, 1, 1, 0, 0]),
        ("faceVarying", &[0, 1, 1, 0, 0, 0, 1, 0], [0, 1, 1, 0, 0, 0, 1, 0]),
    ];
    for (interpolation, indices, at_corners) in cases {
        let listed: Vec<_> = indices.iter().map(|&index| ["(1, 0, 0)", "(0, 1, 0)"][usize::from(index)]).collect();
        let model = fold(&format!(
            "normal3f[] normals = [{}] (interpolation = '{interpolation}')
            texCoord2f[] primvars:st = [(0, 0), (1, 1)] (interpolation = '{interpolation}')
            int[] primvars:st:indices = {indices:?}",
            listed.join(", ")
        ));
        let mesh = mesh(&model, 0);
        for (&vertex, corner) in mesh.triangles.as_flattened().iter().zip([0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]) {
            let expected = [(Vec3::X, Vec2::Y), (Vec3::Y, Vec2::X)][at_corners[corner]];
            assert_eq!((mesh.normals[vertex as usize], mesh.uvs[vertex as usize]), expected, "{interpolation}");
        }
    }
}

#[test]
fn a_subdivision_scheme_smooths_even_across_a_seam() {
    let seam = "float2[] primvars:st = [(0, 0), (1, 1)] (interpolation = 'uniform')";
    let model = fold(&format!("{seam}\n uniform token subdivisionScheme = 'catmullClark'"));
    let smooth = mesh(&model, 0);
    let at_fold = smooth.positions.iter().position(|&position| position == DVec3::X).unwrap();
    assert_near(smooth.normals[at_fold].as_dvec3(), [0.5_f64.sqrt(), 0.0, 0.5_f64.sqrt()]);
    assert!(mesh(&fold("uniform token subdivisionScheme = 'none'"), 0).normals.is_empty());
    assert!(mesh(&fold(""), 0).normals.iter().all(|normal| normal.max_element() > 0.999));
}

#[test]
fn display_colours_are_inherited_or_go_into_vertices() {
    let model = read("def 'G' {\n color3f[] primvars:displayColor = [(1, 0, 0)]\n def Mesh 'A' {\n SQUARE }\n }");
    assert_eq!(model.contents.materials[1], crate::Material::diffuse(Vec3::X).name("display colour"));
    let model = fold(
        "color3f[] primvars:displayColor = [(1, 0, 0), (0, 1, 0)] (interpolation = 'uniform')
        float[] primvars:displayOpacity = [0.5]",
    );
    assert_eq!([0, 7].map(|vertex| mesh(&model, 0).colors[vertex]), [Vec4::X, Vec4::Y].map(|color| color.with_w(0.5)));
    let pbr = model.contents.materials[1].as_pbr().unwrap();
    assert_eq!((pbr.base_color, pbr.alpha, pbr.alpha_mode), (Vec3::ONE, 1.0, crate::AlphaMode::Blend));
}

#[test]
fn simple_prims_have_their_sizes_and_axes() {
    for (kind, attributes, corner) in [
        ("Sphere", "double radius = 3", [3.0, 3.0, 3.0]),
        ("Cube", "", [1.0, 1.0, 1.0]),
        ("Cylinder", "double height = 6\n uniform token axis = 'X'", [3.0, 1.0, 1.0]),
        ("Cone", "double radius = 2\n uniform token axis = 'Y'", [2.0, 1.0, 2.0]),
        ("Capsule", "", [0.5, 0.5, 1.0]),
        ("Capsule_1", "double radiusTop = 1", [1.0, 1.0, 1.5]),
        ("Plane", "double width = 4\n uniform token axis = 'Y'", [2.0, 0.0, 1.0]),
        ("Plane", "double width = 4\n uniform token axis = 'X'", [0.0, 1.0, 2.0]),
    ] {
        let model = read(&format!("def {kind} 'A' {{\n{attributes}\n}}"));
        assert_near(model.contents.objects[0].bounds().unwrap().max, corner);
    }
}

#[test]
fn transform_operations_apply_from_the_last_to_the_first() {
    let place = |operations: &str| {
        let model = read(&format!(
            "(startTimeCode = 5)\n def Xform 'G' {{
                double3 xformOp:translate.timeSamples = {{ 0: (0, 0, 0), 10: (0, 0, 20) }}
                uniform token[] xformOpOrder = ['xformOp:translate']
                def Mesh 'A' {{\n SQUARE float3 xformOp:translate:pivot = (1, 0, 0)\n half3 xformOp:scale = (2, 3, 4)
                    float3 xformOp:rotateZYX = (90, 0, 90)\n float xformOp:rotateZ = 90
                    quatf xformOp:orient = (0.70710678, 0, 0, 0.70710678)
                    matrix4d xformOp:transform = ((0, 1, 0, 0), (-1, 0, 0, 0), (0, 0, 1, 0), (7, 0, 0, 1))
                    uniform token[] xformOpOrder = [{operations}]\n }}\n }}"
        ));
        model.contents.objects[0].transform.transform_point3(DVec3::new(1.0, 2.0, 3.0))
    };
    assert_near(place(""), [1.0, 2.0, 13.0]);
    assert_near(
        place("'xformOp:translate:pivot', 'xformOp:scale', '!invert!xformOp:translate:pivot'"),
        [1.0, 6.0, 22.0],
    );
    assert_near(place("'xformOp:rotateZYX'"), [-2.0, -3.0, 11.0]);
    assert_near(place("'xformOp:orient'"), [-2.0, 1.0, 13.0]);
    assert_near(place("'xformOp:transform'"), [5.0, 1.0, 13.0]);
    assert_near(place("'!resetXformStack!', 'xformOp:rotateZ'"), [-2.0, 1.0, 3.0]);
}

#[test]
fn only_what_is_there_to_be_rendered_is_read() {
    let model = read(
        "(upAxis = 'Z')\n def 'A' {\n token visibility = 'invisible'\n def Cube 'B' {}\n }
        def Cube 'C' {\n uniform token purpose = 'proxy'\n }\n def Cube 'D' {\n uniform token purpose = 'render'\n }
        def Cube 'E' (active = false) {}\n class Cube 'F' {}\n over 'G' {\n def Cube 'H' {}\n }\n def BasisCurves 'I' {}",
    );
    assert_eq!((names(&model), model.is_z_up), (vec!["D"], true));
    assert_warns(&model, "/I: prims of the type BasisCurves");
    assert_warns(&fold("int[] primvars:skel:jointIndices = [0]"), "skinning");
}

#[test]
fn a_faulty_mesh_is_refused_with_its_path() {
    let faulty = |from, to| [("a.usda", layer(&format!("def Mesh 'A' {{\n{}}}", SQUARE.replace(from, to))))];
    assert_refused(&faulty("2, 3]", "2, 4]"), "/A: `faceVertexIndices` has 4");
    assert_refused(&faulty("[4]", "[5]"), "/A: `faceVertexCounts` adds up to 5");
}

#[test]
fn subsets_have_their_own_materials_unless_a_stronger_one_is_above() {
    let material = |name| {
        format!(
            "def Material '{name}' {{\n token outputs:surface.connect = </{name}/S.outputs:surface>
            def Shader 'S' {{\n uniform token info:id = 'UsdPreviewSurface'\n }}\n }}\n"
        )
    };
    for (strength, expected) in [("weakerThanDescendants", ["M", "N"]), ("strongerThanDescendants", ["M", "M"])] {
        let model = read(&format!(
            "{}{}def 'G' {{\n rel material:binding = </M> (bindMaterialAs = '{strength}')\n def Mesh 'A' {{\n{FOLD}
            def GeomSubset 'S' {{\n int[] indices = [1]\n rel material:binding = </N>\n }}\n }}\n }}",
            material("M"),
            material("N")
        ));
        let name = |object: usize| &model.contents.materials[model.contents.objects[object].material.index()].name;
        assert_eq!([0, 1].map(name), expected);
        assert!(mesh(&model, 1).positions.iter().all(|position| position.x == 1.0));
    }
}
