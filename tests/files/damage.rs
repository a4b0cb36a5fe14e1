//! Every format, damaged at random, gives a picture or bad input: never a panic or a hang.
//!
//! `RAYLUME_DAMAGE_CASES` sets how many times each file is damaged. The damage depends only on the case's number.

pub mod atoms;
mod mutation;
mod packed;
mod specimens;
mod usd;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{env, fs, thread};

use raylume::{Device, RenderOptions, Renderer, Scene};

pub use specimens::{Specimen, text_models};

const USUAL_CASES: u64 = 60;
/// Far above what any case needs, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

fn tiny(mut scene: Scene) -> raylume::Result<Scene> {
    let mut settings = scene.settings().clone();
    (settings.width, settings.height, settings.samples) = (4, 3, 1);
    scene.set_settings(settings).map(|()| scene)
}

/// Renders the file, and its second frame if it has one.
fn render(path: &Path) -> raylume::Result<()> {
    let (scene, timing) = (tiny(raylume::load(path)?)?, crate::timing(4.0));
    let mut renderer = Renderer::new(&scene, &Device::cpu())?;
    renderer.render()?;
    if scene.frame_count(&timing) > 1 {
        renderer.update(&scene.at_frame(2, &timing)?)?;
        renderer.render()?;
    }
    Ok(())
}

/// Damages the last of a specimen's files, and hands the first to `open`.
fn survives(specimens: Vec<Specimen>, open: fn(&Path) -> raylume::Result<()>) {
    let cases = env::var("RAYLUME_DAMAGE_CASES").map_or(USUAL_CASES, |cases| cases.parse().unwrap());
    let mut faults = Vec::new();
    for files in specimens {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let (first, (name, intact)) = (folder.path().join(&files[0].0), &files[files.len() - 1]);
        open(&first).unwrap_or_else(|error| panic!("the intact {name}: {error}"));
        for case in 0..cases {
            let damaged = mutation::damaged(intact, case);
            fs::write(folder.path().join(name), &damaged).unwrap();
            if let Some(fault) = fault_of(open, first.clone()) {
                let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{case}-{name}"));
                fs::write(&kept, damaged).unwrap();
                faults.push(format!("{}: {fault}", kept.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn fault_of(open: fn(&Path) -> raylume::Result<()>, path: PathBuf) -> Option<String> {
    let (sender, receiver) = channel();
    thread::spawn(move || sender.send(open(&path)));
    match receiver.recv_timeout(PATIENCE) {
        Ok(outcome) => outcome.err().filter(|error| !error.is_bad_input()).map(|error| error.to_string()),
        Err(RecvTimeoutError::Timeout) => Some("it hangs".to_owned()),
        Err(RecvTimeoutError::Disconnected) => Some("it panics".to_owned()),
    }
}

#[test]
fn text_files() {
    survives(text_models(), render);
}

#[test]
fn binary_meshes() {
    survives(specimens::binary_models(), render);
}

#[test]
fn gltf_files() {
    survives(specimens::gltf_models(), render);
}

#[test]
fn images() {
    survives(specimens::images(), render);
}

/// Renders to the file at `path`, or carries on from it.
fn resume(path: &Path) -> raylume::Result<()> {
    let scene = tiny(crate::load_text("a.toml", "render.passes = true\nobjects = [{ shape = 'sphere' }]")?)?;
    let mut options = RenderOptions::default();
    (options.checkpoint, options.part) = (Some(path.to_owned()), Some([1, 1]));
    Renderer::new(&scene, &Device::cpu())?.render_with(&options, |_| ControlFlow::Continue(())).map(drop)
}

#[test]
fn parts_and_checkpoints() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.exr");
    resume(&path).unwrap();
    let part = || vec![vec![("part.exr".to_owned(), fs::read(&path).unwrap())]];
    survives(part(), resume);
    survives(part(), |path| raylume::merge(&[path])?.save(path.with_extension("png")));
}

/// Streams from other encoders use more of each codec than ours do.
#[test]
#[ignore = "needs RAYLUME_ASSETS"]
fn public_models() {
    let assets = PathBuf::from(env::var_os("RAYLUME_ASSETS").unwrap()).join("gltf");
    let models: [&[&str]; 5] = [
        &["Box-Draco/Box.gltf", "Box-Draco/Box.bin"],
        &["MorphPrimitivesTest-Draco/MorphPrimitivesTest.gltf", "MorphPrimitivesTest-Draco/MorphPrimitivesTest.bin"],
        &["AnimatedMorphCube-Quantized/AnimatedMorphCube.bin", "AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf"],
        &["SimpleSkin.gltf"],
        &["SimpleSparseAccessor.gltf"],
    ];
    let file = |path: &&str| (path.rsplit('/').next().unwrap().to_owned(), fs::read(assets.join(path)).unwrap());
    let specimens = models.map(|paths| paths.iter().map(file).collect());
    survives(specimens.into(), |path| render(&path.with_extension("gltf")));
}
