//! The radii, colours and bonds of points and atoms.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{FOLD, folder_with, load};
use crate::import::mesh::colors::from_bytes;
use crate::scene::Shape;
use crate::{AtomStyle, ColorMap, LoadOptions, ParticleOptions, Particles, Scene};

const WATER: &str = "3\nwater\nO 0 0 0\nH 0.76 0.59 0\nH -0.76 0.59 0\n";
const EXTENDED: &str = "2\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=fixed:L:1:Z:I:1:pos:R:3:force:R:3:radius:R:1 t=1\n\
    T 8 1 2 3 0 -5 0 0.5\nF 1 4 5 6 1 0 0 0.25\n";

fn particles_of(scene: &Scene, object: usize) -> &Arc<Particles> {
    match &scene.objects[object].shape {
        Shape::Particles(particles) => particles,
        other => panic!("{other:?} is no particles"),
    }
}

pub(super) fn read_with(name: &str, text: &str, particles: ParticleOptions) -> Particles {
    let (folder, options) = (folder_with(&[(name, text.as_bytes())]), LoadOptions { particles, ..Default::default() });
    let scene = crate::load_with(folder.path().join(name), &options).unwrap_or_else(|error| panic!("{error}: {text}"));
    Particles::clone(particles_of(&scene, 0))
}

pub(super) fn read(name: &str, text: &str) -> Particles {
    read_with(name, text, ParticleOptions::default())
}

pub(super) fn in_gray(property: &str) -> ParticleOptions {
    ParticleOptions { color_by: Some(property.to_owned()), colormap: ColorMap::Gray, ..Default::default() }
}

fn sticks() -> ParticleOptions {
    ParticleOptions { style: AtomStyle::BallAndStick, ..Default::default() }
}

/// A record of a PDB file. `name` fills columns 13 to 20.
fn atom(record: &str, name: &str, x: f64, symbol: &str) -> String {
    format!("{record:6}    1 {name:8} A   1    {x:8.3}-100.000-200.000  1.00{x:6.2}          {symbol:>2}\n")
}

#[test]
fn atoms_have_the_colour_and_size_of_their_element() {
    let water = read("water.xyz", WATER);
    assert_eq!(water.radii, [1.52, 1.2, 1.2]);
    assert_eq!(water.colors, [from_bytes([255, 13, 13]), Vec3::ONE, Vec3::ONE]);
    let others = [
        "\u{feff} 3\r\n\r\no\t0 0 0\r\n\r\nh 7.6D-1 0.59 0\r\nh -.76 0.59 0",
        "3\r1 2 3 4\r8 0 0 0\r1 0.76 0.59 0\r1 -0.76 0.59 0\r",
        "OW 0 0 0\nH1 0.76 0.59 0\nD -0.76 0.59 0\n",
        "x,y,z,Element\n0,0,0,O\n0.76,0.59,0,H\n-0.76,0.59,0,H\n",
        &format!("{WATER}1\nlater\nC 9 9 9\n"),
    ];
    others.iter().for_each(|text| assert_eq!(read("water.XYZ", text), water, "{text}"));
}

#[test]
fn extended_properties_say_what_the_columns_are() {
    let pair = read("pair.extxyz", EXTENDED);
    assert_eq!(pair.centers, [DVec3::new(1.0, 2.0, 3.0), DVec3::new(4.0, 5.0, 6.0)]);
    assert_eq!((pair.radii, pair.colors[1]), (vec![0.5, 0.25], Vec3::ONE));
    for (property, brightest) in [("Force", 0), ("force_y", 1), ("z", 1), ("atomic_number", 0)] {
        let colors = read_with("pair.xyz", EXTENDED, in_gray(property)).colors;
        assert_eq!([colors[brightest], colors[1 - brightest]], [Vec3::ONE, Vec3::ZERO], "{property}");
    }
    assert_eq!(read_with("pair.xyz", EXTENDED, ParticleOptions { radius: Some(3.0), ..sticks() }).radii, [3.0]);
}

#[test]
fn columns_are_read_however_they_are_written() {
    let plain = read("a.xyz", "1.5 2 3 255 0 0\n4 5 6.5 0 255 0\n");
    assert_eq!(plain.centers, [DVec3::new(1.5, 2.0, 3.0), DVec3::new(4.0, 5.0, 6.5)]);
    assert_eq!(plain.colors, [Vec3::X, Vec3::Y]);
    let others = [
        "//X,Y,Z,R,G,B\n1.5, 2, 3, 255, 0, 0\n4,5,6.5,0,255,0,\n,,,,,\n".to_owned(),
        "Survey of the yard\n\n\"x (m)\";y (m);z (m);red;green;blue\r\n1,5;2;3;1;0;0\r\n4;5;6,5;0;1;0\r\n".to_owned(),
        "point id\tr\tg\tb\tz\ty\tx\n7\t65535\t0\t0\t3\t2\t1,5\n# note\n8\t0\t65535\t0\t6,5\t5\t4\n".to_owned(),
        "# 2 points, 6 columns, 1 scan\n1.5 2 3 255 0 0\nnan nan nan 0 0 0\n4 5 6.5 0 255 0".to_owned(),
    ];
    others.iter().for_each(|text| assert_eq!(read("a.xyz", text), plain, "{text}"));
    assert!(read("normals.xyz", "0 0 0 0 0 1\n1 0 0 0 0 1\n").colors.is_empty());
    let by_value = read_with("a.xyz", "0,0,0,7\n1,0,0,\n2,0,0,-1\n", in_gray("column4"));
    assert_eq!(by_value.colors, [Vec3::ONE, Vec3::splat(0.2), Vec3::ZERO]);
}

#[test]
fn points_are_sized_by_their_spacing_whatever_the_outliers_and_repeats() {
    let grid: String =
        (0..900).map(|index| format!("{} {} 5e6\n", 5_000_000 + index % 30 * 2, index / 30 * 2)).collect();
    assert_eq!(read("grid.xyz", &format!("0 0 0\n{grid}{grid}")).radii, [1.5]);
    assert_eq!(read("one.xyz", "1 2 3").radii, [1.0]);
}

#[test]
fn a_ply_without_faces_is_points() {
    let text = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n\
        property float radius\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nproperty int heat\n\
        element face 0\nproperty list uchar int vertex_indices\nend_header\n0 0 0 2 1 1 1 9\n1 0 0 3 0 0 0 4\n";
    let points = read("points.ply", text);
    assert_eq!((points.radii, points.colors), (vec![2.0, 3.0], vec![from_bytes([1; 3]), Vec3::ZERO]));
    assert_eq!(read_with("points.ply", text, in_gray("heat")).colors, [Vec3::ONE, Vec3::ZERO]);
}

#[test]
fn a_pdb_gives_the_elements_of_its_first_model() {
    let cases = [
        ("ATOM", " CA  ALA", "", 1.7),
        ("ATOM", "CA   ALA", "", 1.7),
        ("HETATM", "CA    CA", "", 2.31),
        ("ATOM", " NA   NA", "", 2.27),
        ("ATOM", " SOD SOD", "", 2.27),
        ("ATOM", " POT POT", "P", 2.75),
        ("ATOM", " CLA CLA", "", 1.75),
        ("ATOM", " ZN  ZN2", "", 1.39),
        ("ATOM", " CAL ION", "", 2.31),
        ("HETATM", " CAL LIG", "", 1.7),
        ("HETATM", "CL1  LIG", "", 1.75),
        ("HETATM", "HG11 LIG", "", 1.2),
        ("ATOM", "1HB  ALA", "12", 1.2),
        ("HETATM", " X1  LIG", "S", 1.8),
    ];
    let model: String = cases.iter().zip(0..).map(|(case, x)| atom(case.0, case.1, x.into(), case.2)).collect();
    let text = format!("MODEL 1\n{model}ENDMDL\nMODEL 2\n{model}ENDMDL\nEND\n");
    let atoms = read("a.pdb", &text);
    assert_eq!(atoms.radii, cases.map(|case| case.3));
    assert_eq!(atoms.centers[2], DVec3::new(2.0, -100.0, -200.0));
    let colors = read_with("a.pdb", &text, in_gray("bfactor")).colors;
    assert_eq!([colors[0], colors[cases.len() - 1]], [Vec3::ZERO, Vec3::ONE]);
}

#[test]
fn virtual_sites_are_no_atoms() {
    let names = [" OW  SOL", " MW  SOL", " EPW WAT", " LP1 SOL", " OM  TP4", " M   HOH", " OM  LIG", " HW1 SOL"];
    assert_eq!(read("a.pdb", &names.map(|name| atom("ATOM", name, 1.0, "")).concat()).radii, [1.52, 1.52, 1.2]);
}

#[test]
fn numbers_that_outgrow_their_columns_move_no_atom() {
    let fronts = [("1", "9999"), ("2", "10000"), ("100000", "A000"), ("100001", "100000")];
    let record = |(serial, residue): (&str, &str)| {
        format!("ATOM  {serial:>5}  X1  LIG A{residue}     -14.125-158.650 112.875  1.00  0.00          CL\n")
    };
    let text = fronts.map(record).concat();
    let atoms = read("a.pdb", &text);
    assert_eq!((atoms.centers, atoms.radii), (vec![DVec3::new(-14.125, -158.65, 112.875); 4], vec![1.75; 4]));
    let by_residue = read_with("a.pdb", &fronts.map(record)[..3].concat(), in_gray("residue"));
    assert_eq!(by_residue.colors, [Vec3::ZERO, Vec3::ONE, Vec3::ONE]);
    let far = read("a.pdb", &atom("ATOM", " CA  ALA", -1234.567, ""));
    assert_eq!(far.centers, [DVec3::new(-1234.567, -100.0, -200.0)]);
}

#[test]
fn bonds_are_the_pairs_that_brute_force_finds() {
    let place =
        |index: u32| (DVec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * f64::from(index)).fract() * 16.0 - 8.0;
    let text: String = (0..600).map(place).map(|at| format!("C {} {} {}\n", at.x, at.y, at.z)).collect();
    let mut bonds = read_with("soot.xyz", &text, sticks()).bonds;
    bonds.sort_unstable();
    let pairs = (0..600).flat_map(|a| (a + 1..600).map(move |b| [a, b]));
    let expected: Vec<_> = pairs.filter(|&[a, b]| (0.4..=1.97).contains(&place(a).distance(place(b)))).collect();
    assert!(expected.len() > 300, "{}", expected.len());
    assert_eq!(bonds, expected);
}

#[test]
fn alternative_positions_are_not_bonded_to_each_other() {
    let text = [(" CA  SER", 0.0), (" CB ASER", 1.0), (" CB BSER", 1.6)].map(|(name, x)| atom("ATOM", name, x, "C"));
    assert_eq!(read_with("a.pdb", &text.concat(), sticks()).bonds, [[0, 1], [0, 2]]);
}

#[test]
fn a_material_replaces_the_colours_unless_they_are_asked_for() {
    let uses = ["", "scale = 2", "material = 'm'", "material = 'm'\ncolors = true", "material = 'm'\ncolor_by = 'x'"];
    let objects = uses.map(|keys| format!("[[objects]]\nshape = 'particles'\nfile = 'water.xyz'\n{keys}\n")).concat();
    let vertices = "[[objects]]\nshape = 'particles'\nfile = 'fold.ply'\nradius = 0.1\n";
    let text = format!("[materials.m]\ntype = 'metal'\n{objects}{vertices}");
    let scene = load(&[("a.toml", text.as_bytes()), ("water.xyz", WATER.as_bytes()), ("fold.ply", FOLD.as_bytes())]);
    assert_eq!([0, 1, 2, 3, 4].map(|object| particles_of(&scene, object).colors.len()), [3, 3, 0, 3, 3]);
    assert_eq!([0, 2, 3].map(|object| &scene.material_of(&scene.objects[object]).name), ["atoms", "m", "m"]);
    assert!(Arc::ptr_eq(particles_of(&scene, 0), particles_of(&scene, 1)));
    assert_eq!((particles_of(&scene, 5).centers.len(), &particles_of(&scene, 5).radii), (4, &vec![0.1]));
}

#[test]
fn the_outline_follows_the_spheres_and_not_their_box() {
    let diagonal: String = (0..100).map(|step| format!("{step} {step} {step}\n")).collect();
    let scene = load(&[("line.xyz", diagonal.as_bytes())]);
    assert!(scene.outline.iter().all(|point| point.max_element() - point.min_element() < 12.0));
    assert_eq!(crate::math::Bounds::around(scene.outline.iter().copied()), scene.bounds);
}

#[test]
fn a_value_has_one_colour_in_all_frames_of_a_trajectory() {
    let file = b"objects = [{ shape = 'particles', file = 'a.xyz', color_by = 'x', colormap = 'gray' }]";
    let scene = super::load(&[("a.toml", file), ("a.xyz", b"2\n\n0 0 0\n1 0 0\n2\n\n1 0 0\n2 0 0\n")]);
    let [first, second] =
        [1, 2].map(|frame| match &scene.at_frame(frame, &Default::default()).unwrap().objects[0].shape {
            crate::scene::Shape::Particles(particles) => [0, 1].map(|index| particles.colors[index].x),
            other => panic!("{other:?} are no particles"),
        });
    assert!(first[0] < first[1] && first[1] == second[0] && second[0] < second[1], "{first:?}, {second:?}");
}

#[test]
fn the_bonds_that_a_file_states_are_used() {
    // By distance, the first two are bonded and the third is alone.
    let atoms = [("1", 0.0), ("2", 1.4), ("3", 9.0)];
    let molfile = atoms.map(|(_, x)| format!("{x} 0 0 C\n")).concat();
    let molfile = format!("\n\n\n  3  1  0  0  0  0  0  0  0  0999 V2000\n{molfile}  3  1  1  0\nM  END\n");
    assert_eq!(read_with("a.mol", &molfile, sticks()).bonds, [[0, 2]]);
    let records = atoms.map(|(serial, x)| atom("HETATM", " C   LIG", x, "C").replacen('1', serial, 1)).concat();
    assert_eq!(read_with("a.pdb", &records, sticks()).bonds, [[0, 1]]);
    assert_eq!(read_with("a.pdb", &format!("{records}CONECT    3    1\n"), sticks()).bonds, [[0, 1], [0, 2]]);
    assert_eq!(read_with("a.pdb", &format!("{records}CONECT    3    1    2\n"), sticks()).bonds, [[0, 2], [1, 2]]);
    let tags = ["group_PDB", "label_atom_id", "label_comp_id", "Cartn_x", "Cartn_y", "Cartn_z"]
        .map(|tag| format!("_atom_site.{tag}\n"));
    let rows = atoms.map(|(serial, x)| format!("HETATM C{serial} LIG {x} 0 0\n")).concat();
    let stated = "_chem_comp_bond.comp_id LIG\n_chem_comp_bond.atom_id_1 C3\n_chem_comp_bond.atom_id_2 C2\n";
    assert_eq!(
        read_with("a.cif", &format!("data_a\n{stated}loop_\n{}{rows}", tags.concat()), sticks()).bonds,
        [[0, 1], [1, 2]]
    );
}

#[test]
fn a_link_tells_residues_apart_by_their_insertion_codes() {
    let link = "ptnr1_label_seq_id 2|ptnr1_label_atom_id NA|ptnr2_label_seq_id 1|ptnr2_label_atom_id O|\
        pdbx_ptnr2_PDB_ins_code A|conn_type_id metalc";
    let link: String = link.split('|').map(|item| format!("_struct_conn.{item}\n")).collect();
    let tags = ["label_atom_id", "label_seq_id", "pdbx_PDB_ins_code", "Cartn_x", "Cartn_y", "Cartn_z"]
        .map(|tag| format!("_atom_site.{tag}\n"));
    let text = format!("data_a\n{link}loop_\n{}O 1 ? 0 0 0\nO 1 A 9 0 0\nNA 2 ? 12 0 0\n", tags.concat());
    assert_eq!(read_with("a.cif", &text, sticks()).bonds, [[1, 2]]);
}

#[test]
fn a_ligand_is_held_together_by_a_stretched_bond() {
    let bonds = |atoms: &[(f64, &str)], select: Option<&str>| {
        let text: String = atoms.iter().map(|&(x, symbol)| atom("HETATM", " X   LIG", x, symbol)).collect();
        let mut bonds = read_with("a.pdb", &text, ParticleOptions { select: select.map(Into::into), ..sticks() }).bonds;
        bonds.sort_unstable();
        bonds
    };
    assert_eq!(bonds(&[(0.0, "C"), (1.5, "C"), (3.8, "C"), (9.0, "C")], None), [[0, 1], [1, 2]]);
    assert_eq!(bonds(&[(0.0, "O"), (2.1, "O"), (3.3, "C")], None), [[1, 2]]);
    // What lies between two atoms joins them, even where it is not drawn.
    assert!(bonds(&[(0.0, "C"), (1.2, "N"), (2.4, "C")], Some("element C")).is_empty());
}

#[test]
fn the_iron_of_a_haem_is_no_fluorine() {
    let line = |name: &str| format!("    1HEME {name:>5}    1   0.000   0.000   0.000\n");
    let text = format!("haem\n4\n{}", ["FE", "NA", "SE", "F1"].map(line).concat());
    assert_eq!(read("a.gro", &text).radii, [2.44, 1.55, 1.9, 1.47]);
}

#[test]
fn a_range_is_fixed_and_types_are_categories() {
    let rows = "x y z heat type\n0 0 0 -5 1\n1 0 0 10 2\n2 0 0 50 1\n";
    let colors = read_with("a.xyz", rows, ParticleOptions { range: Some([0.0, 10.0]), ..in_gray("heat") }).colors;
    assert_eq!(colors, [Vec3::ZERO, Vec3::ONE, Vec3::ONE]);
    let colors =
        read_with("a.xyz", rows, ParticleOptions { color_by: Some("type".into()), ..Default::default() }).colors;
    assert_eq!(colors, [[78, 121, 167], [242, 142, 44], [78, 121, 167]].map(from_bytes));
}
