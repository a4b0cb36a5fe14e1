//! A small file of each format of atoms. `NAME` stands wherever a user chooses a name.

pub const CIF: &str = "data_entry\n# NAME\n_struct.title\n;NAME\nloop_ in a text\n;\n_cell.length_a 20\n_cell.length_b 20\n_cell.length_c 20\n\
    _pdbx_struct_assembly_gen.assembly_id 1\n_pdbx_struct_assembly_gen.oper_expression '(1)'\n\
    loop_\n_atom_site.group_PDB\n_atom_site.type_symbol\n_atom_site.label_atom_id\n_atom_site.label_comp_id\n\
    _atom_site.label_asym_id\n_atom_site.label_seq_id\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n\
    _atom_site.pdbx_PDB_model_num\nATOM N N ALA A 1 0 0 0 1\nHETATM O \"O5'\" LIG B . 2 0.5 0 1\n\
    ATOM N N ALA A 1 0 0 1 2\n#\n";
pub const CRYSTAL: &str = "data_salt\n_chemical_name_common 'NAME'\n_cell_length_a 5.64(2)\n_cell_length_b 5.64\n_cell_length_c 5.64\n\
    loop_\n_symmetry_equiv_pos_as_xyz\nx,y,z\n'x, 1/2+y, 1/2+z'\n1/2+x,y,1/2+z\n1/2+x,1/2+y,z\n\
    loop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\nNa1 0 0 0\nCl1 0.5 0.5 0.5\n";
pub const SDF: &str = "NAME\n  by hand\n\n  3  1  0  0  0  0  0  0  0  0999 V2000\n    0.0000    0.0000    0.0000 O   0  0\n\
    \x20   0.7600    0.6000    0.0000 H   0  0\n   -0.7600    0.6000    0.0000 H   0  0\n  1  2  1  0\nM  END\n> <note>\nwet\n\n$$$$\n\
    later\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS 2 1 0 0 0\nM  V30 BEGIN ATOM\n\
    M  V30 7 C 0 0 0 0\nM  V30 9 O 4 0.5 0 0\nM  V30 END ATOM\nM  V30 BEGIN BOND\nM  V30 1 2 9 7\nM  V30 END BOND\nM  V30 END CTAB\nM  END\n$$$$\n";
pub const GRO: &str = "NAME t= 0\n3\n    1SOL     OW    1   0.100   0.200   0.300  0.1000  0.0000  0.0000\n\
    \x20   1SOL    HW1    2   0.190   0.200   0.300  0.0000  0.3000  0.4000\n    2NA      NA    3   0.700   0.700   0.700  0.0000  0.0000  0.0000\n\
    \x20  1.00000   1.00000   1.00000\nlater\n1\n    1SOL     OW    1   0.100   0.200   0.400\n   1.00000   1.00000   1.00000\n";
pub const DUMP: &str = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS xy xz yz pp pp pp\n0 5 1\n0 4 0\n-2 2 0\n\
    ITEM: ATOMS id type xs ys zs c_heat\n3 1 0 0 0 1\n1 2 0.5 0.5 0.5 2\n2 1 0.25 1 0 3\n\
    ITEM: TIMESTEP\n10\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n0 4\n0 4\n0 4\nITEM: ATOMS id type x y z c_heat\n1 2 1 1 1 5\n";

/// A helix of alpha carbons, a ligand beside it and a water, with an assembly of two copies.
pub fn protein() -> String {
    let record = |kind: &str, serial: usize, name: &str, residue: usize, [x, y, z]: [f64; 3]| {
        format!("{kind:6}{serial:5} {name} A{residue:4}    {x:8.3}{y:8.3}{z:8.3}  1.00{:6.2}\n", serial as f64)
    };
    let mut text = "HEADER NAME\nREMARK 350 BIOMOLECULE: 1\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n".to_owned();
    for (copy, shift) in [(1, 0), (2, 40)] {
        for (row, numbers) in [format!("1 0 0 {shift}"), "0 1 0 0".into(), "0 0 1 0".into()].iter().enumerate() {
            text += &format!("REMARK 350   BIOMT{} {copy} {numbers}\n", row + 1);
        }
    }
    text += "HELIX    1   1 ALA A    2  ALA A   13  1\n";
    for residue in 1..=14 {
        let (sine, cosine) = (100.0 * residue as f64).to_radians().sin_cos();
        text += &record("ATOM", residue, " CA  ALA", residue, [2.3 * cosine, 2.3 * sine, 1.5 * residue as f64]);
    }
    text += &record("HETATM", 15, " C1  LIG", 20, [6.0, 0.0, 1.0]);
    text += &record("HETATM", 16, " O1  LIG", 20, [7.3, 0.0, 1.0]);
    text + &record("HETATM", 17, " O   HOH", 21, [9.0, 2.0, 1.0]) + "CONECT   15   16\nEND\n"
}
