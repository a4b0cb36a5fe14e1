//! What a scene uses, so that its shader can leave out the rest.

use glam::Vec3;

use super::geometry::Geometry;
use super::lights::Lights;
use super::lights::SkyTables;
use super::materials::Materials;
use super::records::{
    self, ALPHA_BLEND, ALPHA_MASK, BECKMANN, BOUNDARY, BUMP_MAPPED, CAPSULE, CATCHES_SHADOWS, COAT_NORMAL_MAPPED,
    CONDUCTOR, DISK, FILLING, HIDES_BACK, INSTANCE, METAL, NONE, NORMAL_MAPPED, ONE_SIDED, PANE, PBR, PLANE, PLASTIC,
    QUAD, SHEET, SPHERE, SUBSURFACE, TRIANGLE, UNLIT,
};
use crate::scene::{Integrator, Scene};

macro_rules! features {
    ($($(#[doc = $doc:literal])* $name:ident,)*) => {
        /// Each field is a shader constant, named in capitals after `HAS_`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct Features { $($(#[doc = $doc])* pub $name: bool,)* }

        impl Features {
            /// Each with the lines of its description.
            pub fn named(&self) -> Vec<(&'static str, &'static [&'static str], bool)> {
                vec![$((stringify!($name), &[$($doc),*], self.$name)),*]
            }

            #[cfg(feature = "internals")]
            pub fn switch_on(&mut self, name: &str) {
                match name {
                    $(stringify!($name) => self.$name = true,)*
                    _ => panic!("there is no feature {name}"),
                }
            }
        }
    };
}

features! {
    whitted,
    /// What guides a denoiser or adaptive sampling is gathered beside the picture.
    passes,
    clamp,
    triangles,
    quads,
    disks,
    planes,
    spheres,
    /// Spheres so large that only a small, near part of them is in view.
    huge_spheres,
    capsules,
    instances,
    transforms,
    normals,
    colors,
    tints,
    /// Any material but diffuse and unlit.
    gloss,
    /// Anything with a specular lobe: metal and pbr.
    specular,
    rough_specular,
    /// Volumes, of glass or pbr.
    glass,
    rough_glass,
    /// Sheets and panes of glass.
    thin_glass,
    /// Glass that states the index in front of it.
    boundaries,
    absorption,
    dispersion,
    /// Participating media.
    media,
    grids,
    subsurface,
    beckmann,
    /// Conductors with a complex index, and plastic.
    exact_fresnel,
    plastic,
    one_sided,
    bumps,
    pbr,
    unlit,
    sheen,
    clearcoat,
    anisotropy,
    iridescence,
    thin_walls,
    /// A matte lobe on the far side of a surface.
    diffuse_transmission,
    alpha,
    hidden_backs,
    textures,
    /// Texels of more than 8 bits.
    deep_textures,
    /// Shading that follows a surface's tangents: normal maps, bumps and anisotropy.
    tangents,
    /// Surfaces that a shadow ray may cross even outside all glass.
    clear_surfaces,
    /// Rays that go on through a surface.
    passages,
    /// Surfaces that touch.
    contacts,
    /// The background is transparent: a camera ray that misses has the alpha 0.
    transparent,
    shadow_catchers,
    emission,
    /// Emission under a clear coat.
    coated_emission,
    lamps,
    flat_emitters,
    sphere_emitters,
    /// Emitting capsules and stretched spheres.
    capsule_emitters,
    light_tree,
    /// The light tree has more than one leaf.
    light_choice,
    suns,
    sky_image,
    /// Photons may be traced. It is set when they are planned.
    caustics,
    /// Bounces are guided. It is set when the guide has been learnt.
    guiding,
}

impl Features {
    pub(super) fn of(
        scene: &Scene,
        geometry: &Geometry,
        materials: &Materials,
        lights: &Lights,
        sky: &SkyTables,
        contacts: bool,
    ) -> Self {
        let mut is_used = vec![false; materials.records.len()];
        let mut object_flags = 0;
        for object in &geometry.objects {
            is_used[object.material as usize] = true;
            object_flags |= object.flags;
        }
        let any_material = |test: &dyn Fn(&records::Material) -> bool| {
            materials.records.iter().zip(&is_used).any(|(m, &used)| used && test(m))
        };
        let emitting_kinds =
            lights.emitters.iter().filter(|emitter| emitter.object != NONE).fold(0, |kinds, emitter| {
                let is_instanced = geometry.objects[emitter.object as usize].flags & records::INSTANCED != 0;
                let kind = geometry.primitives.get(emitter.source as usize).map_or(TRIANGLE, records::Primitive::kind);
                kinds | 1 << if kind == SPHERE && is_instanced { CAPSULE } else { kind }
            });
        let has = |kind: u32| geometry.kinds >> kind & 1 == 1;
        let emits = |kind: u32| emitting_kinds >> kind & 1 == 1_u32;
        let any_flag = |flags: u32| any_material(&|material| material.flags & flags != 0);
        let [metal, pbr, unlit] = [METAL, PBR, UNLIT].map(|kind| any_material(&|material| material.kind == kind));
        let (specular, glass) = (metal || pbr, any_material(&|material| material.medium != 0));
        let anisotropy = any_material(&|material| material.anisotropy > 0.0);
        let form = |material: &records::Material| materials.media[material.medium as usize].form;
        let thin_glass = any_material(&|material| matches!(form(material), SHEET | PANE));
        let rough_sheets = any_material(&|material| form(material) == SHEET && material.roughness > 0.0);
        let thin_walls = rough_sheets || any_material(&|material| material.transmission > 0.0 && material.medium == 0);
        let (alpha, hidden_backs) = (any_flag(ALPHA_MASK | ALPHA_BLEND), any_flag(HIDES_BACK));
        let is_like_air =
            |material: &records::Material| material.medium != 0 && materials.media[material.medium as usize].ior == 1.0;
        let clear_surfaces = alpha || thin_walls || thin_glass || any_material(&is_like_air);
        let subsurface = any_flag(SUBSURFACE);
        let whitted = scene.settings.integrator == Integrator::Whitted;
        Self {
            whitted,
            passes: scene.settings.has_passes(),
            clamp: scene.settings.clamp.is_some(),
            triangles: has(TRIANGLE),
            quads: has(QUAD),
            disks: has(DISK),
            planes: has(PLANE),
            spheres: has(SPHERE),
            huge_spheres: geometry.has_huge_spheres,
            capsules: has(CAPSULE),
            instances: has(INSTANCE),
            // A frame that happens to need none must not cost a shader of its own.
            transforms: !geometry.transforms.is_empty() || scene.has_moving_objects(),
            normals: object_flags & records::WITH_NORMALS != 0,
            colors: object_flags & records::WITH_COLORS != 0,
            tints: object_flags & records::TINTED != 0,
            gloss: specular || glass,
            specular,
            rough_specular: pbr
                || rough_sheets
                || any_material(&|material| material.kind == METAL && material.roughness > 0.0),
            glass,
            rough_glass: any_material(&|material| {
                material.medium != 0 && form(material) != SHEET && material.roughness > 0.0
            }),
            thin_glass,
            boundaries: any_material(&|material| form(material) == BOUNDARY),
            beckmann: any_material(&|material| material.flags & BECKMANN != 0 && material.roughness > 0.0),
            exact_fresnel: any_flag(CONDUCTOR | PLASTIC),
            plastic: any_flag(PLASTIC),
            one_sided: any_flag(ONE_SIDED),
            bumps: any_flag(BUMP_MAPPED),
            absorption: materials.media.iter().any(|medium| medium.form != FILLING && medium.absorption != Vec3::ZERO),
            dispersion: any_material(&|material| materials.media[material.medium as usize].dispersion > 0.0),
            media: materials.media.iter().any(|medium| medium.form == FILLING),
            grids: !materials.grids.is_empty(),
            subsurface,
            pbr,
            unlit,
            sheen: any_material(&|material| material.sheen_color != Vec3::ZERO),
            clearcoat: any_material(&|material| material.clearcoat > 0.0),
            anisotropy,
            iridescence: any_material(&|material| material.iridescence > 0.0),
            thin_walls,
            diffuse_transmission: subsurface || any_material(&|material| material.diffuse_transmission > 0.0),
            alpha,
            hidden_backs,
            textures: any_material(&|material| material.texture_count > 0),
            deep_textures: materials.textures.iter().any(|texture| texture.texel_bytes > 4),
            tangents: anisotropy || any_flag(NORMAL_MAPPED | COAT_NORMAL_MAPPED | BUMP_MAPPED),
            clear_surfaces,
            passages: whitted || glass || clear_surfaces || hidden_backs || contacts || subsurface,
            contacts,
            transparent: scene.settings.is_cut_out(),
            shadow_catchers: scene.settings.is_cut_out() && any_flag(CATCHES_SHADOWS),
            emission: unlit || any_material(&|material| material.emission != Vec3::ZERO),
            coated_emission: any_material(&|material| material.emission != Vec3::ZERO && material.clearcoat > 0.0),
            lamps: !lights.lamps.is_empty(),
            flat_emitters: emits(TRIANGLE) || emits(QUAD) || emits(DISK),
            sphere_emitters: emits(SPHERE),
            capsule_emitters: emits(CAPSULE),
            light_tree: !lights.nodes.is_empty(),
            light_choice: lights.nodes.len() > 1,
            caustics: false,
            guiding: false,
            suns: !lights.suns.is_empty(),
            sky_image: !sky.texels.is_empty(),
        }
    }
}
