use super::*;

#[test]
fn sublayers_references_and_payloads_are_composed() {
    let model = read_files(&[
        (
            "a.usda",
            layer(
                "(subLayers = [@sub/b.usda@])\n over 'B' {\n double radius = 5\n }
                def 'P' (payload = @./sub/c.usd@</C>) {}",
            ),
        ),
        ("sub/b.usda", layer("def 'B' (references = @c.usd@) {}")),
        ("sub/c.usd", layer("(defaultPrim = 'C')\n def Sphere 'C' {\n double radius = 2\n }")),
    ]);
    let radii: Vec<_> = model.contents.objects.iter().map(|object| object.bounds().unwrap().max.x).collect();
    assert_eq!((names(&model), radii), (vec!["B", "P"], vec![5.0, 2.0]));
}

#[test]
fn instances_share_their_meshes() {
    let model = read(
        "class 'P' {\n def Mesh 'M' {\n SQUARE }\n }\n def 'A' (instanceable = true\n references = </P>) {}
        def 'B' (instanceable = true\n references = </P>) {\n color3f[] primvars:displayColor = [(1, 0, 0)]
            float3 xformOp:translate = (0, 0, 4)\n uniform token[] xformOpOrder = ['xformOp:translate']\n }",
    );
    let objects = &model.contents.objects;
    assert_eq!(names(&model), ["A/M", "B/M"]);
    assert!(std::ptr::eq(mesh(&model, 0), mesh(&model, 1)) && objects[0].material != objects[1].material);
    assert_near(objects[1].transform.translation, [0.0, 0.0, 4.0]);
}

#[test]
fn a_point_instancer_places_its_visible_copies() {
    let model = read(
        "def PointInstancer 'I' (append inactiveIds = [13]) {\n rel prototypes = [</I/M>, </I/C>]\n int[] protoIndices = [0, 1, 0, 0]
            point3f[] positions = [(0, 0, 0), (0, 0, 0), (5, 0, 0), (0, 0, 0)]
            float3[] scales = [(1, 1, 1), (1, 1, 1), (2, 2, 2), (1, 1, 1)]
            quath[] orientations = [(1, 0, 0, 0), (1, 0, 0, 0), (0, 0, 0, 1), (1, 0, 0, 0)]
            int64[] ids = [10, 11, 12, 13]\n int64[] invisibleIds = [11]
            def Mesh 'M' {\n SQUARE }\n def Cube 'C' {}\n }",
    );
    assert_eq!(names(&model), ["I/M", "I/M"]);
    assert!(std::ptr::eq(mesh(&model, 0), mesh(&model, 1)));
    assert_near(model.contents.objects[1].transform.transform_point3(DVec3::X), [3.0, 0.0, 0.0]);
}

#[test]
fn a_variant_is_selected_even_inside_an_instance() {
    let text = layer(
        "class 'P' {\n def 'V' (variants = { string shape = 'round' }\n prepend variantSets = 'shape') {
            variantSet 'shape' = {\n 'round' {\n def Sphere 'S' {}\n }\n 'square' {\n def Cube 'C' {}\n }\n }\n }\n }
        def 'A' (instanceable = true\n references = </P>) {}\n def 'B' (instanceable = true\n references = </P>) {}",
    );
    let with = |variant: Option<&str>| {
        read_with(
            &[("a.usda", text.clone())],
            &LoadOptions { variant: variant.map(str::to_owned), ..Default::default() },
        )
    };
    let model = with(None).unwrap();
    assert_eq!(names(&model), ["A/V/S", "B/V/S"]);
    assert_eq!(model.contents.origins.variants, ["shape=round", "shape=square"]);
    for wanted in ["square", "shape=square"] {
        assert_eq!(names(&with(Some(wanted)).unwrap()), ["A/V/C", "B/V/C"]);
    }
    assert!(with(Some("flat")).unwrap_err().to_string().contains("shape=round, shape=square"));
}

#[test]
fn loops_end() {
    let model = read_files(&[
        ("a.usda", layer("(subLayers = [@b.usda@])\n def Cube 'A' (references = @b.usda@</B>) {}")),
        ("b.usda", layer("(subLayers = [@a.usda@])\n def 'B' (references = @a.usda@</A>) {}")),
    ]);
    assert_warns(&model, "cycle");
    let own_prototype = layer("def PointInstancer 'I' {\n rel prototypes = </I>\n }");
    assert_refused(&[("a.usda", own_prototype)], "contain themselves");
}

#[test]
fn too_many_instances_are_refused_before_they_are_made() {
    let mut text = "class 'L0' {\n def Cube 'C' {}\n }\n def 'Top' (references = </L12>) {}\n".to_owned();
    for level in 1..=12 {
        let copy = |copy| format!("def 'C{copy}' (instanceable = true\n references = </L{}>) {{}}\n", level - 1);
        text += &format!("class 'L{level}' {{\n{}}}\n", (0..10).map(copy).collect::<String>());
    }
    assert_refused(&[("a.usda", layer(&text))], "1000000000000 objects, and the limit");
    assert_refused(
        &[("a.usda", layer(&text.replace("instanceable = true\n", "").replace("</L12>", "</L5>")))],
        "prims; inst",
    );
}
