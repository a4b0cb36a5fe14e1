//! Text files as people really save them give the same picture as clean ones.

use raylume::{Device, Film};

use crate::damage::{Specimen, text_models};

/// Takes a file's extension and its text.
type Edit = fn(&str, &str) -> String;

fn picture(files: &Specimen, name: &str, edit: Edit, rename: fn(&str) -> String) -> raylume::Result<Film> {
    let folder = tempfile::tempdir().unwrap();
    let path_of = |file: &str| {
        let file = if file == files[0].0 { rename(file) } else { file.to_owned() };
        folder.path().join(file.replace("NAME", name))
    };
    for (file, bytes) in files {
        let extension = file.rsplit('.').next().unwrap();
        let edited = str::from_utf8(bytes).map(|text| edit(extension, text).replace("NAME", name));
        std::fs::write(path_of(file), edited.as_ref().map_or(&bytes[..], String::as_bytes)).unwrap();
    }
    let mut scene = raylume::load(path_of(&files[0].0))?;
    let mut settings = scene.settings().clone();
    (settings.width, settings.height, settings.samples) = (16, 12, 2);
    scene.set_settings(settings)?;
    assert!(scene.object_count() > 0 && scene.warnings().is_empty(), "{:?}", scene.warnings());
    raylume::render(&scene, &Device::cpu())
}

#[test]
fn marks_line_ends_blanks_exponents_accents_and_capitals_change_nothing() {
    let unchanged: Edit = |_, text| text.to_owned();
    let edits: [(&str, Edit); 6] = [
        ("a byte order mark", |_, text| format!("\u{feff}{text}")),
        ("CRLF", |_, text| text.replace('\n', "\r\n")),
        ("no last line end", |_, text| text.trim_end().to_owned()),
        // PDB and GRO files have fixed columns.
        ("tabs", |extension, text| text.replace(' ', if matches!(extension, "pdb" | "gro") { " " } else { "\t" })),
        // The second line of a chemical XYZ file is its comment, even if blank.
        ("blank lines", |extension, text| match extension {
            "xyz" | "extxyz" => text.replace("0\n", "0\n\n") + "\n \n",
            _ => text.replace('\n', " \n\n"),
        }),
        ("exponents", |extension, text| match extension {
            "pdb" => text.replace("  52.248", "5.2248e1"),
            _ => text.replace("0.5", "5.0E-1"),
        }),
    ];
    for files in text_models() {
        let about = &files[files.len() - 1].0;
        let clean = picture(&files, "plain", unchanged, str::to_owned).unwrap();
        assert!(clean.mean() > 0.0, "{about}");
        let assert_same = |what: &str, outcome: raylume::Result<Film>| {
            assert!(
                outcome.unwrap_or_else(|error| panic!("{about} with {what}: {error}")) == clean,
                "{about} with {what}"
            );
        };
        edits.iter().for_each(|&(what, edit)| assert_same(what, picture(&files, "plain", edit, str::to_owned)));
        assert_same("accents", picture(&files, "crème à l’Å", unchanged, str::to_owned));
        assert_same("capitals", picture(&files, "plain", unchanged, str::to_uppercase));
    }
}
