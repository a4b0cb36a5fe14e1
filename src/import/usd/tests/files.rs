use super::*;

fn texture_count(model: &Model) -> usize {
    model.contents.materials.iter().map(|material| material.textures().len()).sum()
}

#[test]
fn ordinary_variations_read_alike() {
    let text = String::from_utf8(layer("# café {\ndef Mesh 'A' {\n SQUARE }")).unwrap();
    let clean = read_files(&[("a.usda", text.clone().into())]);
    for file in [
        ("a.USDA", text.clone().into()),
        ("a [1].Usd", text.replace('\n', "\r\n").into()),
        ("a.usda", format!("\u{feff}{text}").into()),
        ("a.usda", text.chars().map(|letter| letter as u8).collect()),
        ("a.usda", text.replace("(1, 1, 0)", "(1., .1e1, -.0)").replace("# caf", "// caf").into()),
        ("a.usda", text.replace("int[]", "pathExpression p = '/A'\n int[]").into()),
        ("a.USDZ", package(&[("Layer.USDA", text.clone().into())])),
    ] {
        assert_eq!(mesh(&read_files(&[file]), 0), mesh(&clean, 0));
    }
}

#[test]
fn a_package_of_end_records_is_refused_without_trying_each() {
    let record = [&b"PK\x05\x06"[..], &[1; 16], &[0; 2]].concat();
    assert_refused(&[("a.usdz", record.repeat(1000))], "1000 end records");
}

#[test]
fn a_package_holds_layers_and_textures_and_can_be_referenced() {
    let packed = package(&[
        ("root.usda", layer("(subLayers = [@parts/b.usda@])")),
        ("parts/b.usda", textured(DIFFUSE_MAP, "../Maps/red.png", "")),
        ("maps/red.png", png([255, 0, 0, 255])),
    ]);
    assert_eq!(texture_count(&read_files(&[("a.usdz", packed.clone())])), 1);
    for name in ["p.usdz", "p.usdz[parts/b.usda]"] {
        let outer = layer(&format!("(subLayers = [@{name}@])"));
        assert_eq!(texture_count(&read_files(&[("a.usda", outer), ("p.usdz", packed.clone())])), 1);
    }
}

#[test]
fn layers_and_textures_outside_the_sandbox_need_a_search_path() {
    let folder = folder_with(&[
        ("home/a.usda", Vec::new()),
        ("other/b.usda", layer("def Cube 'B' {}")),
        ("other/b.usdz", package(&[("b.usda", layer("def Cube 'B' {}"))])),
        ("other/red.png", png([255, 0, 0, 255])),
    ]);
    let other = folder.path().join("other");
    for start in ["../other", other.to_str().unwrap()] {
        let arcs = format!(
            "def 'R' (references = @{start}/b.usda@</B>) {{}}\n def 'P' (payload = @{start}/b.usdz[b.usda]@</B>) {{}}"
        );
        let text = String::from_utf8(textured(DIFFUSE_MAP, &format!("{start}/red.png"), "")).unwrap() + &arcs;
        let text = text.replacen('\n', &format!("\n(subLayers = [@{start}/b.usda@])\n"), 1).into_bytes();
        for (name, bytes) in [("home/a.usda", text.clone()), ("home/a.usdz", package(&[("a.usda", text)]))] {
            let (path, sources) = (folder.path().join(name), Sources::default());
            std::fs::write(&path, bytes).unwrap();
            let model = Model::read(&path, &LoadOptions::default(), &sources).unwrap();
            assert_eq!((names(&model), texture_count(&model)), (vec!["A"], 0));
            assert_warns(&model, "b.usda is missing, or outside the folders");
            assert_warns(&model, "red.png is missing, or outside the folders");
            assert!(!sources.paths().iter().any(|path| path.starts_with(&other)));

            let options = LoadOptions { search_paths: vec![other.clone()], ..Default::default() };
            let model = Model::read(&path, &options, &sources).unwrap();
            assert_eq!((names(&model).len(), texture_count(&model)), (4, 1));
            assert!(sources.paths().iter().any(|path| path.ends_with("other/b.usda")));
        }
    }
}

#[test]
fn a_fault_is_named_with_its_layer_and_line() {
    let faulty = layer("def Cube 'A' {\n double size = ]\n }");
    assert_refused(&[("a.usda", faulty.clone())], "a.usda: line 3");
    assert_refused(
        &[("a.usda", layer("def Cube 'A' (references = @b.usda@</A>) {}")), ("b.usda", faulty)],
        "b.usda: line 3",
    );
    assert_refused(&[("a.usda", layer("(subLayers = [@b.usda@])"))], "the layer b.usda is missing");
    assert_refused(&[("a.usd", Vec::new())], "begins with `#usda`");
    assert_refused(&[("a.usdz", package(&[("a.txt", Vec::new())]))], "has no .usd");
    assert_refused(&[("a.usda", layer(&"def 'A' {\n".repeat(100_000)))], "nested past the limit");
}

#[test]
fn a_package_that_would_unpack_to_too_much_is_refused() {
    let mut packed = package(&[("a.usda", layer("def Cube 'A' {}"))]);
    let directory = packed.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    packed[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_refused(&[("a.usdz", packed)], "past the limit of 256 MiB");
}
