//! The manual's commands run, its scenes load, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::harness::Suite;
use crate::support::program::{Folder, Printed};
use crate::support::scenes::project_path;

/// The window has tests of its own. Here it only has to get as far as looking for a display, which Linux can withhold.
const VIEW_RUNS: bool = cfg!(all(feature = "viewer", target_os = "linux"));

pub fn register(suite: &mut Suite) {
    for page in pages() {
        let (name, lines) = (page.file_stem().unwrap().display(), commands(&page));
        if !lines.is_empty() {
            let can_run = lines.iter().any(|line| VIEW_RUNS || !line.starts_with("view "));
            let case = suite.given(can_run, "needs Linux and the window").case(format!("the_commands_of_{name}_run"));
            case.gpu(move |_| run_commands(&lines));
        }
    }
    suite.plain(no_command_is_overlooked);
    suite.plain(every_scene_loads);
    suite.plain(every_link_leads_somewhere);
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir(project_path("docs")).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([project_path("README.md")])
        .collect()
}

fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// The arguments of each call of the program in the page's shell blocks.
fn commands(page: &Path) -> Vec<String> {
    let blocks = blocks(page, "sh");
    blocks
        .iter()
        .flat_map(|block| block.lines())
        .filter_map(|line| line.strip_prefix("raylume "))
        .map(From::from)
        .collect()
}

/// A page without commands gets no test, so a command in a block of another language would go unnoticed.
fn no_command_is_overlooked() {
    for page in pages() {
        let written = fs::read_to_string(&page)
            .unwrap()
            .lines()
            .filter(|line| line.starts_with("raylume "))
            .filter(|line| !line.starts_with("raylume ="))
            .count();
        assert_eq!(commands(&page).len(), written, "{} has a command outside an `sh` block", page.display());
    }
    assert!(!commands(&project_path("README.md")).is_empty());
}

/// A small file in the place of one that the manual leaves to the reader.
fn stand_in(name: &str) -> Option<String> {
    Some(match name.rsplit_once('.')?.1 {
        "glb" | "gltf" => include_str!("stand_in.gltf").to_owned(),
        "obj" => {
            "mtllib any.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl legs\nf 1 2 3\no cushion\nusemtl fabric\nf 3 2 1\n".to_owned()
        }
        "xyz" => "2\n\nC 0 0 0\nO 1.1 0 0\n2\n\nC 0 0 0\nO 1.2 0 0\n".to_owned(),
        "pdb" => "ATOM      1  CA  GLY A   1       1.000   2.000   3.000  1.00 20.00           C\n\
            HETATM    2  C1  LIG A   2       4.000   2.000   3.000\nHETATM    3  O1  LIG A   2       5.300   2.000   3.000\n"
            .to_owned(),
        "cif" => "data_a loop_ _atom_site.type_symbol _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z\nC 0 0 0\n".to_owned(),
        "lammpstrj" => "ITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS x y z vx\n0 0 0 1\n".to_owned(),
        "usda" => "#usda 1.0\ndef Sphere \"a\" (prepend variantSets = \"wheels\") {\nvariantSet \"wheels\" = {\n\"wide\" {\n}\n}\n}\n".to_owned(),
        // Five ones, a box from 0 to 2, and one voxel of 2.
        "vol" => format!("VOL\x03{}{}{}", "\x01\0\0\0".repeat(5), "\0".repeat(12), "\0\0\0@".repeat(4)),
        "ply" => "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n1 1 1\n".to_owned(),
        "toml" => "objects = [{ shape = 'sphere' }]".to_owned(),
        "xml" => r#"<scene version="3.0.0"><shape type="sphere"/><emitter type="constant"/></scene>"#.to_owned(),
        _ => return None,
    })
}

/// Each runs as written, but small.
fn run_commands(lines: &[String]) {
    let folder = Folder::new();
    fs::create_dir(folder.path("scenes")).unwrap();
    for scene in fs::read_dir(project_path("scenes")).unwrap().map(Result::unwrap) {
        fs::copy(scene.path(), folder.path("scenes").join(scene.file_name())).unwrap();
    }
    for line in lines {
        let mut words = shlex::split(line).unwrap();
        let command = words[0].clone();
        if let Some(input) = words.get(1).filter(|input| command != "new" && !folder.path(input).exists()) {
            fs::create_dir_all(folder.path(input).parent().unwrap()).unwrap();
            stand_in(input).into_iter().for_each(|contents| folder.write(input, contents));
        }
        if matches!(command.as_str(), "render" | "compare") {
            for (flag, small) in [("--width", "8"), ("--height", "8"), ("--samples", "2")] {
                match words.iter().position(|word| word == flag) {
                    Some(at) => words[at + 1] = small.to_owned(),
                    None => words.extend([flag.to_owned(), small.to_owned()]),
                }
            }
        }
        if command == "view" && !VIEW_RUNS {
            continue;
        }
        let output =
            folder.command("").args(&words).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        let printed = Printed::expecting(i32::from(command == "view"), output);
        assert!(command != "view" || printed.stderr.contains("cannot open a window"), "{line}: {}", printed.stderr);
    }
}

fn every_scene_loads() {
    let folder = Folder::new();
    folder.write("any.mtl", "newmtl legs\nnewmtl fabric\n");
    let scenes =
        pages().into_iter().filter(|page| !page.ends_with("library.md")).flat_map(|page| blocks(&page, "toml"));
    for scene in scenes {
        for name in scene.split('"') {
            stand_in(name).into_iter().for_each(|contents| folder.write(name, contents));
        }
        folder.write("snippet.toml", &scene);
        raylume::load(folder.path("snippet.toml")).unwrap_or_else(|error| panic!("{error}"));
    }
}

fn every_link_leads_somewhere() {
    let anchor_of = |heading: &str| {
        heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace(['`', '[', ']', '.', ','], "")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor_of(line) == anchor)
            };
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{}: {link}", page.display());
        }
    }
}
