// Samples a bounce with the guide's help.
//
// The guide takes over a share of the samples that would have followed the cosine on the viewer's side, and leaves
// all other lobes alone. Weights use the density of that whole mixture, so the picture is unbiased however poor the
// guide is.
//
// Twin: src/cpu/guiding/bounce.rs
// Uses: bsdf/layers, bsdf/mixture, guiding/cell, math/vector, prelude/scene, prelude/tables, prelude/types

// The guide as seen from one point. The zero value is none.
struct LocalGuide {
    is_active: bool,
    cell: GuideCell,
    axes: LobeAxes,
}

fn guide_at(bsdf: Bsdf, point: vec3f) -> LocalGuide {
    if !HAS_GUIDING || near_probability(bsdf) <= 0.0 {
        return LocalGuide();
    }
    let cell = load_guide_cell(find_cell(point, bsdf.basis[2]));
    return LocalGuide(true, cell, axes_at(cell, point));
}

// The density with which `sample_guided` chooses `direction`, where the BSDF alone has `pdf`.
fn guided_pdf(guide: LocalGuide, bsdf: Bsdf, direction: vec3f, pdf: f32) -> f32 {
    if !HAS_GUIDING || !guide.is_active {
        return pdf;
    }
    let normal = bsdf.basis[2];
    let replaced = dot(guide.cell.shares, vec4f(1.0)) * max(dot(direction, normal), 0.0) / PI;
    return pdf + near_probability(bsdf) * (cell_pdf(guide.cell, guide.axes, normal, direction) - replaced);
}

// Without a guide, this is `sample_bsdf`.
fn sample_guided(guide: LocalGuide, bsdf: Bsdf, random: vec3f) -> BsdfSample {
    let matte = near_probability(bsdf);
    var direction: vec3f;
    if HAS_GUIDING && random.z < matte * dot(guide.cell.shares, vec4f(1.0)) {
        direction = sample_cell(guide.cell, guide.axes, bsdf.basis[2], vec3f(random.xy, random.z / matte));
    } else {
        direction = sample_matte(bsdf, random);
    }
    var sampled = sample_lobes(bsdf, random, direction);
    if HAS_GUIDING && guide.is_active && sampled.pdf > 0.0 {
        let pdf = guided_pdf(guide, bsdf, sampled.direction, sampled.pdf);
        sampled.weight *= sampled.pdf / pdf;
        sampled.pdf = pdf;
    }
    return sampled;
}
