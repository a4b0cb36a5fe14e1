//! Computes shading normals.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::triangle_mesh::Mesh;

/// A triangle lower than this share of its length has a normal that is mostly rounding error.
const THINNEST: f64 = 1e-6;
/// Faces folded further than this cosine lie back to back, and their normals would cancel.
const BACK_TO_BACK: f32 = -0.9999;
/// How many others a face is compared with along one edge. It bounds the time on heaps of duplicates.
const MOST_NEIGHBOURS: usize = 8;
const VERTICES_PER_TASK: usize = 1 << 14;

impl Mesh {
    /// Replaces the normals by the mean of the faces around each vertex, weighted by their angles there.
    ///
    /// Edges that bend by more than `crease_degrees` stay sharp, for which their vertices are duplicated;
    /// 180 smooths them all. Vertices at the same position count as one, and neighbours may be wound either way.
    /// A mesh that [`SceneBuilder::build`](crate::SceneBuilder::build) would refuse gets no normals.
    #[must_use]
    pub fn smoothed(mut self, crease_degrees: f64) -> Self {
        self.normals = Vec::new();
        let corner_count = 3 * self.triangles.len();
        if self.check().is_err() || u32::try_from(self.positions.len() + corner_count).is_err() {
            return self;
        }
        let patches = Surface::new(&self, crease_degrees).patches();
        self.normals = vec![Vec3::Y; self.positions.len()];
        self.positions.reserve_exact(patches.iter().map(|patch| patch.copies.len()).sum());
        for patch in patches {
            self.apply(patch);
        }
        self
    }

    fn apply(&mut self, patch: Patch) {
        for (vertex, normal) in patch.normals {
            self.normals[vertex as usize] = normal;
        }
        for (corner, copy) in patch.moved_corners {
            self.triangles.as_flattened_mut()[corner as usize] = self.positions.len() as u32 + copy;
        }
        for (vertex, normal) in patch.copies {
            let copy = self.duplicate(vertex as usize);
            self.normals[copy] = normal;
        }
    }
}

/// The changes to some of a mesh's vertices.
#[derive(Default)]
struct Patch {
    normals: Vec<(u32, Vec3)>,
    /// Vertices to duplicate, each with the duplicate's normal.
    copies: Vec<(u32, Vec3)>,
    /// Corners, each with the entry of `copies` that it moves to.
    moved_corners: Vec<(u32, u32)>,
}

/// A mesh with the corners that meet at each position. Corner 3t + i is corner i of triangle t.
struct Surface<'a> {
    mesh: &'a Mesh,
    /// For each vertex, the first one at the same position.
    welded: Vec<u32>,
    /// Where each welded vertex's run of `corners` begins.
    starts: Vec<u32>,
    corners: Vec<u32>,
    /// Zero for a triangle without area.
    face_normals: Vec<Vec3>,
    crease_cosine: f32,
}

/// A triangle's corner at the position in hand.
struct Wedge {
    corner: u32,
    vertex: u32,
    normal: Vec3,
    /// The welded far ends of the edge that leaves the position and of the one that arrives.
    ends: [u32; 2],
    cosine: f32,
}

/// Scratch space for one position, whose wedges fall into groups that smooth edges connect.
#[derive(Default)]
struct Fan {
    wedges: Vec<Wedge>,
    /// The far end of an edge, the wedge, and which of its two edges it is.
    spokes: Vec<(u32, u32, u8)>,
    groups: Groups,
    /// Pairs of wedges that meet smoothly, but are wound against each other.
    opposed: Vec<[u32; 2]>,
    sums: Vec<Vec3>,
    /// The vertex, group and corner of each wedge with area.
    uses: Vec<(u32, u32, u32)>,
}

impl<'a> Surface<'a> {
    fn new(mesh: &'a Mesh, crease_degrees: f64) -> Self {
        let welded = weld(&mesh.positions);
        let vertices = mesh.triangles.as_flattened();
        let mut starts = vec![0; welded.len() + 1];
        for &vertex in vertices {
            starts[welded[vertex as usize] as usize] += 1;
        }
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut corners = vec![0; vertices.len()];
        for (corner, &vertex) in vertices.iter().enumerate().rev() {
            let start = &mut starts[welded[vertex as usize] as usize];
            *start -= 1;
            corners[*start as usize] = corner as u32;
        }
        let face_normals = mesh.triangles.par_iter().map(|&triangle| face_normal(mesh.corners(triangle))).collect();
        // The slack keeps rounding from deciding about edges that bend by exactly the crease angle.
        let crease_cosine = (crease_degrees.clamp(0.0, 180.0).to_radians().cos() as f32 - 1e-6).max(BACK_TO_BACK);
        Self { mesh, welded, starts, corners, face_normals, crease_cosine }
    }

    fn patches(self) -> Vec<Patch> {
        let patch_from = |first: usize| {
            let (mut fan, mut patch) = (Fan::default(), Patch::default());
            for run in self.starts[first..].windows(2).take(VERTICES_PER_TASK) {
                let corners = &self.corners[run[0] as usize..run[1] as usize];
                fan.wedges.clear();
                fan.wedges.extend(corners.iter().map(|&corner| self.wedge(corner)));
                fan.group(self.crease_cosine);
                fan.add_to(&mut patch);
            }
            patch
        };
        (0..self.welded.len()).into_par_iter().step_by(VERTICES_PER_TASK).map(patch_from).collect()
    }

    fn wedge(&self, corner: u32) -> Wedge {
        let (face, first) = (corner as usize / 3, corner as usize % 3);
        let [vertex, next, previous] = [0, 1, 2].map(|step| self.mesh.triangles[face][(first + step) % 3]);
        let [here, ahead, behind] = self.mesh.corners([vertex, next, previous]);
        let (leaving, arriving) = (ahead - here, behind - here);
        Wedge {
            corner,
            vertex,
            normal: self.face_normals[face],
            ends: [self.welded[next as usize], self.welded[previous as usize]],
            cosine: (leaving.dot(arriving) / (leaving.length_squared() * arriving.length_squared()).sqrt()) as f32,
        }
    }
}

impl Fan {
    fn group(&mut self, crease_cosine: f32) {
        self.spokes.clear();
        for (index, wedge) in (0..).zip(&self.wedges).filter(|(_, wedge)| wedge.normal != Vec3::ZERO) {
            self.spokes.extend([(wedge.ends[0], index, 0), (wedge.ends[1], index, 1)]);
        }
        self.close_slivers();
        self.spokes.sort_unstable();
        self.groups.reset(self.wedges.len());
        self.opposed.clear();
        for edge in self.spokes.chunk_by(|a, b| a.0 == b.0) {
            for (index, &(_, wedge, side)) in edge.iter().enumerate() {
                for &(_, other, other_side) in edge[index + 1..].iter().take(MOST_NEIGHBOURS) {
                    let cosine = self.wedges[wedge as usize].normal.dot(self.wedges[other as usize].normal);
                    if side != other_side && cosine >= crease_cosine {
                        self.groups.join(wedge, other);
                    } else if side == other_side && edge.len() == 2 && -cosine >= crease_cosine {
                        self.opposed.push([wedge, other]);
                    }
                }
            }
        }
    }

    /// Makes one edge of the two that lie on each other in a sliver, so that the faces on either side of it meet.
    fn close_slivers(&mut self) {
        let slivers = || self.wedges.iter().filter(|wedge| wedge.normal == Vec3::ZERO && wedge.cosine > 0.0);
        let mut ends: Vec<u32> = slivers().flat_map(|wedge| wedge.ends).collect();
        if ends.is_empty() {
            return;
        }
        ends.sort_unstable();
        ends.dedup();
        self.groups.reset(ends.len());
        for sliver in slivers() {
            let [a, b] = sliver.ends.map(|end| ends.partition_point(|&other| other < end) as u32);
            self.groups.join(a, b);
        }
        for (end, ..) in &mut self.spokes {
            if let Ok(index) = ends.binary_search(end) {
                *end = ends[self.groups.root(index as u32) as usize];
            }
        }
    }

    /// Gives groups that are wound against each other one normal, each with the sign that suits its own faces.
    fn share_sums(&mut self) {
        // Group g has the front 2g and the back 2g + 1.
        let (mut sides, mut totals) = (Groups::default(), vec![Vec3::ZERO; 2 * self.sums.len()]);
        sides.reset(totals.len());
        for pair in &self.opposed {
            let [a, b] = pair.map(|wedge| 2 * self.groups.root(wedge));
            sides.join(a, b + 1);
            sides.join(a + 1, b);
        }
        for (group, &sum) in (0..).zip(&self.sums) {
            totals[sides.root(2 * group) as usize] += sum;
            totals[sides.root(2 * group + 1) as usize] -= sum;
        }
        for (group, sum) in (0..).zip(&mut self.sums) {
            *sum = totals[sides.root(2 * group) as usize];
        }
    }

    fn add_to(&mut self, patch: &mut Patch) {
        self.sums.clear();
        self.sums.resize(self.wedges.len(), Vec3::ZERO);
        self.uses.clear();
        for (index, wedge) in (0..).zip(&self.wedges).filter(|(_, wedge)| wedge.normal != Vec3::ZERO) {
            let group = self.groups.root(index);
            self.sums[group as usize] += wedge.normal * wedge.cosine.clamp(-1.0, 1.0).acos().max(THINNEST as f32);
            self.uses.push((wedge.vertex, group, wedge.corner));
        }
        if !self.opposed.is_empty() {
            self.share_sums();
        }
        self.uses.sort_unstable();
        for of_vertex in self.uses.chunk_by(|a, b| a.0 == b.0) {
            for (index, of_group) in of_vertex.chunk_by(|a, b| a.1 == b.1).enumerate() {
                let (vertex, group, _) = of_group[0];
                let normal = self.sums[group as usize].normalize_or(self.wedges[group as usize].normal);
                if index == 0 {
                    patch.normals.push((vertex, normal));
                } else {
                    let copy = patch.copies.len() as u32;
                    patch.copies.push((vertex, normal));
                    patch.moved_corners.extend(of_group.iter().map(|&(.., corner)| (corner, copy)));
                }
            }
        }
    }
}

/// Disjoint sets, as a forest with path halving.
#[derive(Default)]
struct Groups {
    parents: Vec<u32>,
}

impl Groups {
    fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            self.parents[member as usize] = self.parents[self.parents[member as usize] as usize];
            member = self.parents[member as usize];
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}

fn face_normal([a, b, c]: [DVec3; 3]) -> Vec3 {
    let across = (b - a).cross(c - a);
    let longest_squared = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    if across.length() > THINNEST * longest_squared { across.normalize().as_vec3() } else { Vec3::ZERO }
}

/// For each position, the index of the first equal one.
fn weld(positions: &[DVec3]) -> Vec<u32> {
    // Adding zero turns −0 into 0.
    let bits = |vertex: u32| (positions[vertex as usize] + 0.0).to_array().map(f64::to_bits);
    let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word ^ (word >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = |vertex| (bits(vertex).into_iter().fold(0, mix) >> 32) as u32;
    // Sorting by a hash first spares most comparisons a cache miss.
    let mut order: Vec<_> = (0..positions.len() as u32).into_par_iter().map(|vertex| (hash(vertex), vertex)).collect();
    order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| (bits(a.1), a.1).cmp(&(bits(b.1), b.1))));
    let mut welded = vec![0; positions.len()];
    for equal in order.chunk_by(|a, b| a.0 == b.0 && bits(a.1) == bits(b.1)) {
        for &(_, vertex) in equal {
            welded[vertex as usize] = equal[0].1;
        }
    }
    welded
}
