//! Measures the colours of a flat model.

use raylume::Device;
use raylume::glam::Vec3;

/// The quarters of the square from (-1, -1) to (1, 1) under an even white sky, row by row from the top left.
pub fn quarters(name: &str, model: &[u8]) -> Vec<Vec3> {
    let folder = tempfile::tempdir().unwrap();
    let scene = format!(
        "render = {{ width = 2, height = 2, samples = 512, filter = 'box' }}
        camera = {{ position = [0, 0, 5], look_at = [0, 0, 0], orthographic_height = 2 }}
        environment.color = 1
        objects = [{{ shape = 'mesh', file = '{name}' }}]"
    );
    std::fs::write(folder.path().join(name), model).unwrap();
    std::fs::write(folder.path().join("a.toml"), scene).unwrap();
    let scene = raylume::load(folder.path().join("a.toml")).unwrap();
    assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
    raylume::render(&scene, &Device::cpu()).unwrap().pixels().iter().map(|pixel| pixel.truncate()).collect()
}

#[track_caller]
pub fn assert_near(got: &[Vec3], expected: [[f32; 3]; 4]) {
    let is_near = got.iter().zip(expected).all(|(got, expected)| got.abs_diff_eq(expected.into(), 0.03));
    assert!(is_near, "{got:?} is not {expected:?}");
}
