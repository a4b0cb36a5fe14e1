//! Grids from arrays and from files. OpenVDB itself wrote those in `tests/grids`; `make.cpp` there says what they hold.

use std::fs::{self, File};
use std::io::Read;

use glam::{DVec3, IVec3, UVec3};
use half::f16;

use super::folder_with;
use crate::import::Sources;
use crate::import::grid::{Placement, read_grid, read_vol};
use crate::math::Bounds;
use crate::{Error, Grid, Result, load_grid};

const KINDS: [&str; 4] = ["plain", "zip", "blosc", "stream"];

fn vdb(kind: &str) -> Vec<u8> {
    let file = File::open(format!("{}/tests/grids/{kind}.vdb.gz", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

fn vol(encoding: u32, size: [u32; 3], channels: u32, corners: [f32; 6], values: &[u8]) -> Vec<u8> {
    let words = [encoding].into_iter().chain(size).chain([channels]).chain(corners.map(f32::to_bits));
    b"VOL\x03".iter().copied().chain(words.flat_map(u32::to_le_bytes)).chain(values.iter().copied()).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn read(file: &str, bytes: &[u8], name: Option<&str>) -> Result<Grid> {
    read_grid(&folder_with(&[(file, bytes)]).path().join(file), name, &Sources::default())
}

fn named(bytes: &[u8], name: &str) -> Grid {
    read("a.vdb", bytes, Some(name)).unwrap()
}

fn find(bytes: &[u8], text: &str) -> usize {
    bytes.windows(text.len()).position(|window| window == text.as_bytes()).unwrap()
}

/// Of the voxel that holds `point`.
fn value_at(grid: &Grid, point: DVec3) -> f32 {
    let at = grid.transform.inverse().transform_point3(point).floor();
    if at.min_element() < 0.0 { 0.0 } else { grid.voxel(at.as_uvec3()) }
}

fn voxels(first: [i32; 3], last: [i32; 3]) -> impl Iterator<Item = IVec3> {
    let row = move |y, z| (first[0]..=last[0]).map(move |x| IVec3::new(x, y, z));
    (first[2]..=last[2]).flat_map(move |z| (first[1]..=last[1]).flat_map(move |y| row(y, z)))
}

fn bounds(min: [f64; 3], max: [f64; 3]) -> Bounds {
    Bounds { min: min.into(), max: max.into() }
}

#[track_caller]
fn assert_refused(result: Result<Grid>, expected: &[&str]) {
    let error = result.unwrap_err();
    assert!(error.is_bad_input() && expected.iter().all(|part| error.to_string().contains(part)), "{error}");
}

/// The grid that `puff` in `make.cpp` makes, with the centre of each voxel at its `place`.
#[track_caller]
fn assert_is_puff(grid: &Grid, factor: f32, place: impl Fn(DVec3) -> DVec3) {
    for at in voxels([-10, 6, 14], [4, 21, 26]) {
        let is_inside = (-8..3).contains(&at.x) && (8..17).contains(&at.y) && (16..25).contains(&at.z);
        let expected = if is_inside { factor * (at.x + 9 + 2 * at.y + 4 * at.z) as f32 } else { 0.0 };
        let found = value_at(grid, place(at.as_dvec3()));
        assert!((found - expected).abs() <= expected / 65535.0, "{at}: {found} for {expected}");
    }
    let first_centre = grid.transform.transform_point3(grid.first.as_dvec3() + 0.5);
    assert!(first_centre.distance(place(DVec3::new(-9.0, 7.0, 15.0))) < 1e-12, "{first_centre}");
    assert_eq!(grid.last - grid.first + 1, UVec3::new(13, 11, 11));
}

fn usual_place(at: DVec3) -> DVec3 {
    at * 0.5 + DVec3::new(1.0, 2.0, 3.0)
}

#[test]
fn an_array_keeps_its_values_and_its_place() {
    let value = |at: IVec3| if at.x < 9 || at.z > 10 { -0.01 } else { (1 + at.x + 3 * at.y + 7 * at.z) as f32 };
    let values: Vec<_> = voxels([0; 3], [18, 9, 16]).map(value).collect();
    let grid = Grid::from_values([19, 10, 17], &values, [1.0, 2.0, 3.0], [20.0, 22.0, 20.0]).unwrap();
    for at in voxels([0; 3], [18, 9, 16]) {
        assert!((grid.voxel(at.as_uvec3()) - value(at).max(0.0)).abs() < 1e-3, "{at}");
    }
    let sum: f64 = values.iter().map(|&value| f64::from(value.max(0.0))).sum();
    assert!((grid.sum() / sum - 1.0).abs() < 1e-6);
    assert_eq!((grid.bricks.len(), grid.bounds()), (8, bounds([9.0, 2.0, 3.0], [20.0, 22.0, 15.0])));
}

#[test]
fn constant_and_empty_arrays_are_exact_and_small() {
    let filled = |value| Grid::from_values([9, 8, 8], &[value; 576], [0.0; 3], [9.0; 3]).unwrap();
    let (full, empty) = (filled(0.3), filled(0.0));
    assert!(voxels([0; 3], [8, 7, 7]).all(|at| full.voxel(at.as_uvec3()) == 0.3));
    assert!(full.bricks[0].1.shares.is_none() && full.bounds() == bounds([0.0; 3], [9.0; 3]));
    assert!(empty.bricks.is_empty() && empty.first == empty.last && empty.sum() == 0.0);
    assert!(full.digest == filled(0.3).digest && full.digest != filled(0.4).digest);
}

#[test]
fn bad_arrays_are_refused() {
    let of = |size, values: &[f32], max| Grid::from_values(size, values, [0.0; 3], [max; 3]);
    assert_refused(of([2, 1, 1], &[0.0, f32::NAN], 1.0), &["voxel [1, 0, 0] is NaN"]);
    assert_refused(of([1, 1, 2], &[0.0, f32::NEG_INFINITY], 1.0), &["voxel [0, 0, 1] is -inf"]);
    assert_refused(of([2, 2, 2], &[1.0], 1.0), &["needs 8 values"]);
    assert_refused(of([0, 1, 1], &[], 1.0), &["no voxels"]);
    assert_refused(of([u32::MAX; 3], &[], 1.0), &["limit is 1048576"]);
    assert_refused(of([1; 3], &[1.0], 0.0), &["below its max"]);
    assert_refused(of([1; 3], &[1.0], f64::INFINITY), &["within"]);
    let sliced = |slices: &[&[f32]]| Grid::from_slices([1, 1, 2], slices, [0.0; 3], [1.0; 3]);
    assert_refused(sliced(&[&[1.0]]), &["1 of its 2 slices"]);
    assert_refused(sliced(&[&[1.0], &[1.0], &[1.0]]), &["more than its 2 slices"]);
    assert_refused(sliced(&[&[1.0], &[]]), &["slice 1"]);
}

#[test]
fn every_compression_and_precision_gives_the_same_grid() {
    let expected = named(&vdb("plain"), "density");
    assert_is_puff(&expected, 1.0, usual_place);
    for kind in KINDS {
        let bytes = vdb(kind);
        for name in [None, Some("saved as half"), Some("half"), Some("half saved as half"), Some("double")] {
            assert_eq!(read("a.VDB", &bytes, name).unwrap().digest, expected.digest, "{kind} {name:?}");
        }
    }
}

#[test]
fn instances_have_their_own_maps() {
    let bytes = vdb("blosc");
    let (scale, shift) = (DVec3::new(1.0, 2.0, 3.0), DVec3::new(4.0, 5.0, 6.0));
    assert_is_puff(&named(&bytes, "uniform"), 1.0, |at| at * 2.0);
    assert_is_puff(&named(&bytes, "scale"), 1.0, |at| at * scale);
    assert_is_puff(&named(&bytes, "translation"), 1.0, |at| at + shift);
    assert_is_puff(&named(&bytes, "both"), 1.0, |at| at * scale + shift);
    assert_is_puff(&named(&bytes, "unitary"), 1.0, |at| DVec3::new(-at.y, at.x, at.z));
    let sheared = |at: DVec3| DVec3::new(at.x, 2.0 * at.x + at.y + 3.0 * at.z, 2.0 * at.z) + shift;
    assert_is_puff(&named(&vdb("stream"), "affine"), 1.0, sheared);
    assert_refused(read("a.vdb", &bytes, Some("frustum")), &["a.vdb", "frustum transform"]);
}

#[test]
fn grids_are_chosen_by_name() {
    for mut bytes in [vdb("zip"), vdb("stream")] {
        assert_is_puff(&named(&bytes, "twin"), 3.0, usual_place);
        assert_is_puff(&named(&bytes, "twin[1]"), 4.0, usual_place);
        assert_refused(read("a.vdb", &bytes, Some("smoke")), &["no grid `smoke`", "`velocity`", "`mask`"]);
        assert_refused(read("a.vdb", &bytes, Some("velocity")), &["Tree_vec3s_5_4_3"]);
        // With no `density`, the first float grid is `heat`.
        let name = find(&bytes, "density");
        bytes[name] = b't';
        assert_is_puff(&read("a.vdb", &bytes, None).unwrap(), 2.0, usual_place);
        // The count of grids and the length of a name come before the first name.
        let count = find(&bytes, "velocity") - 8;
        bytes[count] = 3;
        assert_refused(read("a.vdb", &bytes, None), &["only `velocity`, `wind`, `flags`"]);
    }
}

#[test]
fn a_level_set_is_filled() {
    let is_inside = |at: IVec3| match (at.z, at.x / 8, at.y % 3) {
        (0 | 1, ..) => at.z == 0,
        (_, leaf, row) => matches!((leaf, row), (1 | 2, _) | (3..=6, 1) | (6, 2)),
    };
    for bytes in KINDS.map(vdb) {
        for grid in ["level set", "half level set"].map(|name| named(&bytes, name)) {
            let leaves = || voxels([0; 3], [55, 7, 7]);
            leaves().for_each(|at| assert_eq!(value_at(&grid, at.as_dvec3()), f32::from(is_inside(at)), "{at}"));
            let count = leaves().filter(|&at| is_inside(at)).count() + 8 * 8 * 8 + 128 * 128 * 128;
            assert!((grid.sum() - count as f64).abs() < 1e-6);
        }
    }
}

#[test]
fn active_tiles_become_bricks_within_the_limits() {
    for bytes in KINDS.map(vdb) {
        let grid = named(&bytes, "tiles");
        assert_eq!(grid.sum(), 2.0 * 512.0 + 0.5 * 128.0 * 128.0 * 128.0);
        assert_eq!(grid.bounds(), bounds([-9.5, -1.5, -1.5], [128.5, 256.5, 384.5]));
        assert_eq!([[-8.0, 7.0, 0.0], [127.0, 128.0, 383.0]].map(|at| value_at(&grid, at.into())), [2.0, 0.5]);
        assert!(grid.bricks.iter().all(|(_, brick)| brick.shares.is_none()));
        assert!(named(&bytes, "empty").bricks.is_empty());
        assert_refused(read("a.vdb", &bytes, Some("vast")), &["a.vdb", "`vast`", "limit of 2097152"]);
        assert_refused(read("a.vdb", &bytes, Some("wide")), &["a.vdb", "`wide`", "limit is 1048576"]);
    }
}

#[test]
fn a_vol_is_read_in_each_encoding() {
    let (size, corners, values) = ([2, 1, 2], [1.0, 2.0, 3.0, 5.0, 3.0, 4.0], [1.0, 0.0, 0.0, 1.0]);
    let expected = Grid::from_values(size, &values, [1.0, 2.0, 3.0], [5.0, 3.0, 4.0]).unwrap();
    let colors = floats(values.map(|value| [0.5 * value, 2.5 * value, 0.0]).as_flattened());
    let halves = values.map(|value| f16::from_f32(value).to_le_bytes()).concat();
    for (encoding, channels, bytes) in
        [(1, 1, floats(&values)), (1, 3, colors), (2, 1, halves), (3, 1, vec![255, 0, 0, 255])]
    {
        assert_eq!(
            read("a.vol", &vol(encoding, size, channels, corners, &bytes), None).unwrap().digest,
            expected.digest
        );
    }
    let (boxed, flat) = (vol(3, [1; 3], 1, corners, &[9]), vol(3, [1; 3], 1, [0.0; 6], &[9]));
    let folder = folder_with(&[("boxed", &boxed), ("flat", &flat)]);
    for (name, placement) in [("boxed", Placement::UnitCube), ("flat", Placement::OwnBox)] {
        let grid = read_vol(&folder.path().join(name), placement, &Sources::default()).unwrap();
        assert_eq!(grid.bounds(), bounds([0.0; 3], [1.0; 3]));
    }
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let of = |encoding, size, channels, value| {
        read("a.vol", &vol(encoding, size, channels, [0.0; 6], &floats(&[value])), None)
    };
    assert_refused(of(1, [u32::MAX; 3], 3, 1.0), &["a.vol", "byte 8", "4 follow"]);
    assert_refused(of(4, [1; 3], 1, 1.0), &["a.vol", "encoding is 4"]);
    assert_refused(of(1, [1; 3], 6, 1.0), &["a.vol", "has 6"]);
    assert_refused(of(1, [1; 3], 1, f32::NAN), &["a.vol", "voxel [0, 0, 0]"]);
    assert_refused(read("a.vol", b"VOL", None), &["a.vol", "header"]);
    assert_refused(read("a.vdb", b"VOL", None), &["a.vdb", "OpenVDB"]);
    assert_refused(read("a.vdb", b" BDV\0\0\0\0\xdd\0\0\0", None), &["a.vdb", "version 221"]);
    assert_refused(read("a.nvdb", b"", None), &["a.nvdb", ".vdb", ".vol"]);
}

/// Cuts `bytes` short, which must be refused, and changes them, which must not panic, at each of the `places`.
fn damage(file: &str, bytes: &[u8], places: impl Iterator<Item = usize>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file);
    let load = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        load_grid(&path).inspect_err(|error| assert!(matches!(error, Error::Input { .. }), "{error:?}"))
    };
    assert!(load(bytes).is_ok());
    for (case, place) in places.enumerate() {
        assert_refused(load(&bytes[..place]), &[file]);
        let mut changed = bytes.to_vec();
        changed[place..].iter_mut().take(1 + case % 4).for_each(|byte| *byte = [0xff, 0, 0x7f, 0x80, 1][case % 5]);
        assert!(load(&changed).ok().is_none_or(|grid| grid.sum().is_finite() && grid.bounds().size().is_finite()));
    }
}

#[test]
fn damaged_files_never_panic() {
    for kind in ["zip", "blosc", "stream"] {
        // The header and `density` alone.
        let all = vdb(kind);
        let [first, start, end] = ["velocity", "density", "frustum"].map(|name| find(&all, name) - 4);
        let bytes = [&all[..first - 4], &1u32.to_le_bytes(), &all[start..end]].concat();
        // Most of the rest is the zeros of masks.
        let places: Vec<_> = (0..bytes.len()).filter(|&place| bytes[place] != 0 || place % 64 == 0).collect();
        damage("a.vdb", &bytes, places.iter().copied().step_by(places.len() / 200));
    }
    let bytes = vol(1, [2, 2, 2], 1, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0], &floats(&[1.0; 8]));
    damage("a.vol", &bytes, 0..bytes.len());
}
