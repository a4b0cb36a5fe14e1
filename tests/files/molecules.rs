//! Molecules and simulations: what is drawn by default, selections, assemblies, and mistakes.

use std::io::Write;

use raylume::glam::DVec3;
use raylume::{AtomStyle, CutAway, LoadOptions, ParticleOptions, Scene};

use crate::damage::atoms::{CIF, CRYSTAL, DUMP, GRO, SDF, protein};
use crate::{assert_refused, load_text, timing};

fn load(name: &str, text: &str, choose: impl FnOnce(&mut ParticleOptions)) -> raylume::Result<Scene> {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), LoadOptions::default());
    choose(&mut options.particles);
    std::fs::write(folder.path().join(name), text).unwrap();
    raylume::load_with(folder.path().join(name), &options)
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn each_format_has_its_atoms_in_their_places_and_its_frames_plain_or_gzipped() {
    let cases = [
        ("a.cif", CIF, [2, 1], [[0.0, 0.0, 0.0], [2.0, 0.5, 0.0]]),
        ("a.sdf", SDF, [3, 2], [[-0.76, 0.0, 0.0], [0.76, 0.6, 0.0]]),
        ("a.gro", GRO, [3, 1], [[1.0, 2.0, 3.0], [7.0, 7.0, 7.0]]),
        // The cell's edges are (4, 0, 0), (1, 4, 0) and (0, 0, 4).
        ("a.lammpstrj", DUMP, [3, 1], [[0.0, 0.0, -2.0], [2.5, 4.0, 0.0]]),
    ];
    for (name, text, counts, corners) in cases {
        let specks = load(name, text, |options| (options.radius, options.cell) = (Some(1e-9), Some(false))).unwrap();
        let (bounds, [min, max]) = (specks.bounds().unwrap(), corners.map(DVec3::from));
        assert!(bounds.min.abs_diff_eq(min, 1e-6) && bounds.max.abs_diff_eq(max, 1e-6), "{name}: {bounds:?}");
        for scene in [load_text(name, text), load_text(&format!("{name}.GZ"), gzipped(text.as_bytes()))] {
            let scene = scene.unwrap();
            assert_eq!(scene.frame_count(&timing(24.0)), 2, "{name}");
            assert_eq!(
                [1, 2].map(|frame| scene.at_frame(frame, &timing(24.0)).unwrap().sphere_count()),
                counts,
                "{name}"
            );
        }
    }
}

#[test]
fn a_lattice_fills_its_outlined_cell() {
    // Rock salt, with the atoms on the cell's faces.
    let salt = load_text("a.cif", CRYSTAL).unwrap();
    assert_eq!((salt.sphere_count(), salt.object_count()), (27, 1 + 12));
    assert_eq!(load("a.cif", CRYSTAL, |options| options.cell = Some(false)).unwrap().object_count(), 1);
}

#[test]
fn a_lattice_says_so_if_its_symmetry_is_only_named() {
    let warnings = |group: &str, tag: &str| {
        let text = CRYSTAL.replace("symmetry_equiv_pos_as_xyz", tag) + "_symmetry_space_group_name_H-M " + group;
        load_text("a.cif", text).unwrap().warnings().concat()
    };
    assert!(warnings("'F m -3 m'", "other").contains("no operators for its space group \"F m -3 m\""));
    assert_eq!([warnings("'P 1'", "other"), warnings("'F m -3 m'", "symmetry_equiv_pos_as_xyz")], ["", ""]);
}

#[test]
fn an_assembly_may_list_its_chains_and_operators_in_fields_of_text() {
    let parts = [1, 2, 3].map(|row| {
        let matrix = [1, 2, 3].map(|column| format!("_pdbx_struct_oper_list.matrix[{row}][{column}]\n"));
        format!("{}_pdbx_struct_oper_list.vector[{row}]\n", matrix.concat())
    });
    let operators = "1 1 0 0 0 0 1 0 0 0 0 1 0\n2 1 0 0 9 0 1 0 0 0 0 1 0\n3 1 0 0 18 0 1 0 0 0 0 1 0\n";
    let text = CIF.replace(" '(1)'", "\n;(1,2,\n3)\n;\n_pdbx_struct_assembly_gen.asym_id_list\n;C,\nB\n;")
        + &format!("loop_\n_pdbx_struct_oper_list.id\n{}{operators}", parts.concat());
    for text in [text.replace('\n', "\r\n"), text] {
        assert_eq!(load("a.cif", &text, |options| options.assembly = Some(1)).unwrap().sphere_count(), 3);
    }
}

#[test]
fn a_protein_is_a_cartoon_with_its_ligand_and_no_water() {
    let figure = load_text("a.pdb", protein()).unwrap();
    assert!(figure.triangle_count() > 0 && figure.sphere_count() == 2);
    assert!(figure.notes().concat().contains("`--assembly 1` has 2 copies"), "{:?}", figure.notes());
    let atoms = load("a.pdb", &protein(), |options| options.style = AtomStyle::SpaceFilling).unwrap();
    assert_eq!((atoms.triangle_count(), atoms.sphere_count()), (0, 17));

    let both = load("a.pdb", &protein(), |options| options.assembly = Some(1)).unwrap();
    assert_eq!((both.triangle_count(), both.sphere_count()), (2 * figure.triangle_count(), 4));
    assert!((both.bounds().unwrap().max.x - figure.bounds().unwrap().max.x - 40.0).abs() < 1e-3);
    assert!(both.notes().is_empty());
    let half = load("a.pdb", &protein(), |options| (options.assembly, options.cut_away) = (Some(1), Some(CutAway::X)));
    assert_eq!(half.unwrap().triangle_count(), figure.triangle_count());
}

#[test]
fn selections_choose_their_atoms() {
    let cases = [
        ("protein", 14),
        ("ligand or water", 3),
        ("not protein and not water", 2),
        ("chain a and resname LIG HOH", 3),
        ("residue 2-4, 9", 4),
        ("element O", 2),
        ("bfactor >= 16 or z 1.4 to 3.1", 4),
        ("within 3 of water", 2),
        ("residues within 3 of water", 3),
        ("water or ligand and element C", 2),
        ("(water or ligand) and element C", 1),
    ];
    for (text, count) in cases {
        let choose = |options: &mut ParticleOptions| {
            (options.style, options.select) = (AtomStyle::SpaceFilling, Some(text.into()))
        };
        assert_eq!(load("a.pdb", &protein(), choose).unwrap().sphere_count(), count, "{text}");
    }
    let dump = |choose: fn(&mut ParticleOptions)| load("a.dump", DUMP, choose).unwrap().sphere_count();
    assert_eq!(dump(|options| options.select = Some("type 1 and c_heat < 3".into())), 1);
    assert_eq!(dump(|options| options.cut_away = Some(CutAway::Z)), 2);
    let later = load("a.dump", DUMP, |options| options.select = Some("c_heat > 4".into())).unwrap();
    assert_eq!([1, 2].map(|frame| later.at_frame(frame, &timing(24.0)).unwrap().sphere_count()), [0, 1]);
}

#[test]
fn a_mistake_in_a_selection_is_shown_in_place() {
    let cases = [
        ("chain A and protien", "did you mean `protein`?\n    chain A and protien\n                ^^^^^^^"),
        ("within 4 ligand", "`of` is wanted here\n    within 4 ligand\n             ^^^^^^"),
        ("(water", "`)` is wanted here"),
        ("charge > 0", "it has x, y, z, occupancy, bfactor, residue, chain\n    charge > 0\n    ^^^^^^"),
        ("chain Q", "nothing is left to draw; its chains are A; its hetero groups are HOH, LIG"),
        (&"not ".repeat(1000), "the limit is 256"),
    ];
    for (text, expected) in cases {
        let message = load("a.pdb", &protein(), |options| options.select = Some(text.into())).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn selections_of_one_file_take_their_own_styles() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "objects = [{ shape = 'particles', file = 'a.pdb', select = 'protein', assembly = 'none' },
        { shape = 'particles', file = 'a.pdb', select = 'not protein', style = 'space-filling', assembly = 1 }]";
    std::fs::write(folder.path().join("a.pdb"), protein()).unwrap();
    std::fs::write(folder.path().join("a.toml"), scene).unwrap();
    let scene = raylume::load(folder.path().join("a.toml")).unwrap();
    assert!(scene.triangle_count() > 0 && scene.sphere_count() == 6);
}

#[test]
fn broken_files_are_refused_with_the_place() {
    assert_refused("a.cif", CIF.replace("2 0.5 0", "2 half 0"), &["line 24", "three numbers"]);
    assert_refused("a.cif", "data_empty\n", &["no atoms"]);
    assert_refused("a.sdf", SDF.replace("  1  2  1  0", "  1  4  1  0"), &["line 8", "\"4\""]);
    assert_refused("a.gro", GRO.replacen("\n3\n", "\n9999999999\n", 1), &["line 2", "9999999999 atoms"]);
    assert_refused("a.dump", DUMP.replace("\n3\n", "\n4\n"), &["line 9", "4 atoms, but 3"]);
    assert_refused("a.gro.gz", GRO, &["gzip"]);
    assert_refused("a.gro.gz", gzipped(&vec![b' '; 1 << 20]).repeat(200), &["the limit"]);
    let missing = load("a.pdb", &protein(), |options| options.assembly = Some(2)).unwrap_err().to_string();
    assert!(missing.contains("no assembly 2, only 1"), "{missing}");
}
