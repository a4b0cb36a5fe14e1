use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::*;
use crate::Mesh;

const ALPHA: [f64; 2] = [-57.0, -47.0];
const PARALLEL: [f64; 2] = [-119.0, 113.0];
const ANTIPARALLEL: [f64; 2] = [-139.0, 135.0];

/// The atom that follows three others, by its bond's length, angle and dihedral angle.
fn atom([a, b, c]: [DVec3; 3], length: f64, angle: f64, dihedral: f64) -> DVec3 {
    let along = (c - b).normalize();
    let across = DQuat::from_axis_angle(along, dihedral.to_radians()) * (a - b).reject_from(along).normalize();
    c + length * (across * angle.to_radians().sin() - along * angle.to_radians().cos())
}

fn peptide([phi, psi]: [f64; 2], count: usize, fold: Fold) -> Vec<Link> {
    let mut last = [DVec3::Y, DVec3::ZERO, DVec3::X];
    let link = |index| {
        let nitrogen = atom(last, 1.33, 116.2, psi);
        let trace = atom([last[1], last[2], nitrogen], 1.46, 121.7, 180.0);
        last = [nitrogen, trace, atom([last[2], nitrogen, trace], 1.52, 111.0, phi)];
        let [nitrogen, carbon, oxygen] = [nitrogen, last[2], atom(last, 1.23, 120.5, psi + 180.0)].map(Some);
        Link { trace, nitrogen, carbon, oxygen, fold, is_shown: true, starts_chain: index == 0, ..Link::default() }
    };
    (0..count).map(link).collect()
}

fn moved(links: &[Link], transform: DAffine3) -> Vec<Link> {
    let to = |point| transform.transform_point3(point);
    let moved = |link: &Link| {
        let [nitrogen, carbon, oxygen] = [link.nitrogen, link.carbon, link.oxygen].map(|atom| atom.map(to));
        Link { trace: to(link.trace), nitrogen, carbon, oxygen, ..*link }
    };
    links.iter().map(moved).collect()
}

/// Nine residues along X, with the middle one at the origin and its carbonyl towards Y.
fn strand(angles: [f64; 2], fold: Fold) -> Vec<Link> {
    let links = peptide(angles, 9, fold);
    let along = (links[8].trace - links[0].trace).normalize();
    let across = (links[4].carbonyl().unwrap() - links[3].carbonyl().unwrap()).reject_from(along).normalize();
    let center = links[4].trace.midpoint(links[3].trace.midpoint(links[5].trace));
    moved(&links, DAffine3::from_cols(along, across, along.cross(across), center).inverse())
}

fn sheets() -> [Vec<Link>; 2] {
    let beside = DAffine3::from_translation(4.8 * DVec3::Y);
    [(PARALLEL, beside), (ANTIPARALLEL, beside * DAffine3::from_rotation_z(180f64.to_radians()))].map(
        |(angles, transform)| {
            let first = strand(angles, Fold::Loop);
            [moved(&first, transform), first].concat()
        },
    )
}

fn traces_alone(links: &[Link]) -> Vec<Link> {
    links.iter().map(|link| Link { nitrogen: None, carbon: None, oxygen: None, ..*link }).collect()
}

fn assigned(mut links: Vec<Link>) -> String {
    assign_folds(&mut links);
    links.iter().map(|link| ['-', 'H', 'E', 'N'][link.fold as usize]).collect()
}

/// Every edge is used once in each direction, and the triangles face the way that their normals do.
fn assert_closed(mesh: &Mesh) {
    let mut edges = HashMap::<_, i32>::new();
    for &triangle in &mesh.triangles {
        let [a, b, c] = mesh.corners(triangle);
        let normal: Vec3 = triangle.iter().map(|&vertex| mesh.normals[vertex as usize]).sum();
        assert!((b - a).cross(c - a).dot(normal.as_dvec3()) > -1e-9, "{a}");
        for edge in [[a, b], [b, c], [c, a]] {
            let [from, to] = edge.map(|point| (point * 1e5).round().as_i64vec3());
            *edges.entry([from, to]).or_default() += 1;
            *edges.entry([to, from]).or_default() -= 1;
        }
    }
    assert!(!edges.is_empty() && edges.values().all(|&count| count == 0));
}

#[test]
fn helices_are_found_with_a_backbone_and_without() {
    let helix = peptide(ALPHA, 12, Fold::Loop);
    assert_eq!(assigned(traces_alone(&helix)), "-HHHHHHHHHH-");
    assert_eq!(assigned(helix), "-HHHHHHHHHH-");
    assert_eq!(assigned(peptide([-49.0, -26.0], 8, Fold::Loop)), "-HHHHHH-");
}

#[test]
fn no_helix_crosses_a_gap_or_takes_in_a_nucleotide() {
    let mut links = peptide(ALPHA, 17, Fold::Loop);
    (links[8].starts_chain, links[16].fold) = (true, Fold::Nucleotide);
    assert_eq!(assigned(links), "-HHHHHH--HHHHHH-N");
}

#[test]
fn a_strand_needs_a_partner_which_may_be_of_another_chain() {
    for sheet in sheets() {
        for links in [traces_alone(&sheet), sheet] {
            assert_eq!(assigned(links[..9].to_vec()), "---------");
            let folds = assigned(links);
            assert_eq!([&folds[2..7], &folds[11..16]], ["EEEEE"; 2], "{folds}");
        }
    }
}

#[test]
fn a_helix_s_ribbon_lies_on_a_cylinder() {
    let links = peptide(ALPHA, 20, Fold::Helix);
    let bend = |at: usize| (links[at - 1].trace + links[at + 1].trace - 2.0 * links[at].trace).normalize();
    let (axis, center) = (bend(9).cross(bend(10)).normalize(), links[9].trace + 2.27 * bend(9));
    let mesh = cartoon(&links);
    assert_closed(&mesh);
    assert!((240..260).contains(&(mesh.triangles.len() / links.len())));
    let inner = mesh.positions.iter().map(|&point| point - center).filter(|offset| offset.dot(axis).abs() < 10.0);
    for radius in inner.map(|offset| offset.reject_from(axis).length()) {
        assert!((1.95..2.6).contains(&radius), "{radius}");
    }
}

#[test]
fn a_strand_is_a_flat_arrow_with_a_backbone_and_without() {
    let whole = strand(ANTIPARALLEL, Fold::Strand);
    // Without carbonyls it lies square to the pleats, which lean a little from them.
    let lean = (whole[4].trace.y / whole[4].trace.z).atan();
    for links in [traces_alone(&moved(&whole, DAffine3::from_rotation_x(lean))), whole] {
        let mesh = cartoon(&links);
        assert_closed(&mesh);
        let slice = |from: f64, to: f64| {
            let within = mesh.positions.iter().filter(|point| (from..to).contains(&point.x));
            let (low, high) = within.fold((DVec3::MAX, DVec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
            (low.midpoint(high), high - low)
        };
        // The CA atoms zigzag along Z. The strand twists a little, so only its middle lies flat in X and Y.
        assert!(links.windows(2).all(|pair| (pair[0].trace.z - pair[1].trace.z).abs() > 1.2));
        for x in (-13..13).map(f64::from) {
            assert!(slice(x, x + 1.0).0.z.abs() < 0.15, "{x}");
        }
        let (shaft, head) = (slice(-2.0, 2.0).1, slice(11.0, 20.0).1);
        assert!(shaft.z < 0.8 && (2.0..2.3).contains(&shaft.y) && head.y > 3.2, "{shaft} {head}");
    }
}

#[test]
fn hidden_links_leave_closed_ends_and_the_same_curve() {
    let mut links = peptide(ALPHA, 12, Fold::Helix);
    let whole = cartoon(&links);
    links.iter_mut().for_each(|link| link.is_shown = false);
    assert_eq!(cartoon(&links), Mesh::default());
    (links[5].is_shown, links[5].color) = (true, Vec3::X);
    let piece = cartoon(&links);
    assert_closed(&piece);
    assert!(piece.colors.iter().all(|color| color.truncate() == Vec3::X));
    assert!(piece.positions.iter().filter(|point| whole.positions.contains(point)).count() >= 11 * 12);
}

#[test]
fn each_base_has_a_rung() {
    let link = |index: i32| {
        let at =
            |radius| DQuat::from_rotation_z(0.63 * f64::from(index)) * DVec3::new(radius, 0.0, 3.4 * f64::from(index));
        Link { trace: at(7.8), base: Some(at(1.0)), fold: Fold::Nucleotide, is_shown: true, ..Link::default() }
    };
    let links: Vec<_> = (0..6).map(link).collect();
    let mesh = cartoon(&links);
    assert_closed(&mesh);
    assert!(links.iter().all(|link| mesh.positions.iter().any(|point| point.distance(link.base.unwrap()) < 0.4)));
}

#[test]
fn any_coordinates_give_a_valid_mesh() {
    let places = [0.0, 0.0, 0.0, 3.8, 7.6, 3.8, 1e-300, 1e11, -1e300, f64::NAN, 1.0, f64::INFINITY, 2.0, 2.0];
    for fold in [Fold::Loop, Fold::Helix, Fold::Strand, Fold::Nucleotide] {
        let link = |x: f64| {
            let [nitrogen, carbon, oxygen, base] = [x, 0.0, -x, x].map(|x| Some(DVec3::X * x));
            Link { trace: DVec3::X * x, nitrogen, carbon, oxygen, base, fold, is_shown: true, ..Link::default() }
        };
        for window in (1..=6).flat_map(|count| places.windows(count)) {
            let mut links: Vec<_> = window.iter().copied().map(link).collect();
            let mesh = cartoon(&links);
            assert!(mesh.check().is_ok() && mesh.normals.iter().all(|normal| normal.is_normalized()), "{window:?}");
            assign_folds(&mut links);
        }
    }
    assert_eq!((assigned(Vec::new()), cartoon(&[])), (String::new(), Mesh::default()));
}

#[test]
fn a_great_pile_has_few_triangles_and_few_neighbours() {
    let links = peptide(ALPHA, 1, Fold::Loop).repeat(20_001);
    let links: Vec<_> = links.into_iter().map(|link| Link { starts_chain: false, ..link }).collect();
    assert!(cartoon(&links).triangles.len() < 100 * links.len());
    let pile = neighbours::Neighbours::new(links.iter().map(|link| Some(link.trace)), 5.0);
    assert_eq!(pile.around(links[0].trace).count(), 16);
}
