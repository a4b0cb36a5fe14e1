// Subsurface scattering. Light enters by a matte lobe, walks through a homogeneous medium, and leaves by another such
// lobe wherever it meets the surface again. The medium is chosen so that, in all, the base colour comes back.
//
// Twin: src/cpu/medium/subsurface.rs
// Uses: geometry/surface, medium/contents, prelude/scene, prelude/types

// Times a surface's error bound. A ray starts that far under it, which must be small beside a step.
const LEAST_WALK_STEP: f32 = 64.0;

struct Walk {
    coefficients: Coefficients,
    // How many such surfaces it is under, so that bodies which overlap are one. Zero if the path is not on a walk.
    depth: u32,
}

fn has_subsurface(material: Material) -> bool {
    return HAS_SUBSURFACE && (material.flags & SUBSURFACE) != 0u;
}

// A thick layer that scatters the share 1 − s² at each step reflects (1 − s)(1 − 0.139 s) / (1 + 1.17 s) of diffuse
// light: van de Hulst, "Multiple Light Scattering" (1980). This solves that for s. The radius is the mean free path.
fn start_walk(material: Material, surface: Surface) -> Walk {
    let lost = 1.0 - saturate(material.color);
    let half = 1.139 + 1.17 * (1.0 - lost);
    let root = 2.0 * lost / (half + sqrt(half * half - 0.556 * lost));
    let absorbed = min(root * root, vec3f(1.0));
    let extinction = 1.0 / max(material.subsurface_radius, vec3f(LEAST_WALK_STEP * surface.error_bound));
    return Walk(Coefficients(extinction * absorbed, extinction * (1.0 - absorbed), 0.0), 1u);
}

// From the front, the base lets the share `subsurface` in untinted. From the back of an open surface it stays diffuse.
fn entrance_material(own: Material, is_front: bool) -> Material {
    var material = own;
    material.diffuse_transmission = select(0.0, own.subsurface, is_front);
    material.diffuse_transmission_color = vec3f(1.0);
    return material;
}

// It lets all light out. The layers above have taken their share on the way in.
fn exit_material(own: Material) -> Material {
    var material = Material();
    material.kind = PBR;
    material.flags = own.flags & (NORMAL_MAPPED | BUMP_MAPPED);
    material.normal = own.normal;
    material.slope = own.slope;
    material.diffuse_transmission = 1.0;
    material.diffuse_transmission_color = vec3f(1.0);
    return material;
}
