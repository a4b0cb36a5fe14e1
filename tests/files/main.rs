//! Reading and writing files, through the public API. What is rendered here is tiny, and on the CPU.

#[path = "../suite/support/clock.rs"]
mod clock;
mod damage;
mod foreign;
mod gltf;
mod grids;
mod images;
mod ktx2;
mod media;
mod molecules;
mod motion;
mod normals;
mod openexr;
#[cfg(target_os = "linux")]
mod oversized;
mod particles;
mod ply;
mod scene_file;
mod swatch;
mod threemf;
mod variations;

use raylume::{Error, Scene, Timing};

fn timing(fps: f64) -> Timing {
    let mut timing = Timing::default();
    timing.fps = fps;
    timing
}

fn load_text(name: &str, contents: impl AsRef<[u8]>) -> raylume::Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    raylume::load(path)
}

/// The file is refused as bad input, with a message that has its name and each of `expected`.
#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, expected: &[&str]) {
    let error = load_text(name, contents).map(drop).expect_err("the file should be refused");
    assert!(matches!(error, Error::Input { .. }), "{error:?}");
    let message = error.to_string();
    for part in expected.iter().chain([&name]) {
        assert!(message.contains(part), "{part:?} is not in:\n{message}");
    }
}

#[test]
fn an_unknown_extension_lists_the_known_ones() {
    assert_refused("scene.blend", "", &[".toml", ".ply"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_folder_is_refused_without_being_read() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["pipe.toml", "pipe.ply"] {
        let path = folder.path().join(name);
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        assert!(raylume::load(path).unwrap_err().to_string().contains("not a regular file"));
    }
    assert!(raylume::load(folder.path()).unwrap_err().to_string().contains("is a folder"));
}
