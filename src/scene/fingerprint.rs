//! Hashes what a picture depends on, to tell whether saved samples are of the same scene.
//!
//! Checkpoints and parts store these hashes, so what goes into one must never change. A parameter that is added to a
//! table joins the hash by itself, and only where it is off its default. Every other struct is taken apart without
//! `..`, so that a new field does not compile until it is hashed, which must also be only where it is off its default.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::Pod;
use glam::{DAffine3, DVec3, Vec3};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::camera::Camera;
use super::lights::{Absolute, Daylight, Environment, Light, LightKind, Sky, SkyImage};
use super::materials::{Image, Material, MaterialKind, Slot, Texels, Texture};
use super::medium::Medium;
use super::mesh::Mesh;
use super::model::Scene;
use super::parameters::{Parameter, Parameters, Value};
use super::shapes::{Object, Particles, Shape};

/// The last bits of a computed position vary with the system's sine and cosine.
const DROPPED_BITS: u32 = 14;

impl Scene {
    /// A hash of everything that its picture depends on, settings included. It may differ between releases.
    pub fn digest(&self) -> u64 {
        xxh3_64(
            format!(
                "{:?}{}",
                (self.fingerprint(), &self.settings, self.auto_exposure),
                self.origins.legend.iter().map(|legend| format!("{legend:?}")).collect::<String>()
            )
            .as_bytes(),
        )
    }

    /// A hash of each side of the scene. Names and settings have no part in them.
    pub(crate) fn fingerprint(&self) -> [(&'static str, u64); 5] {
        let mut shared = HashMap::new();
        [
            ("camera", hash(|digest| digest.camera(&self.camera()))),
            ("environment", hash(|digest| digest.surroundings(self))),
            ("lights", hash(|digest| self.lights.iter().for_each(|light| digest.light(light)))),
            ("materials", hash(|digest| self.materials.iter().for_each(|each| digest.material(each, &mut shared)))),
            ("objects", hash(|digest| self.objects.iter().for_each(|object| digest.object(object, &mut shared)))),
        ]
    }
}

/// The hashes of meshes and images by their addresses, so that each is read once.
type Shared = HashMap<usize, u64>;

struct Digest(Xxh3);

/// The parameters of a material that have not been hashed yet.
struct Unhashed(Vec<Parameter>);

impl Unhashed {
    /// Removes the parameters `keys`, and gives their values end to end.
    fn take<T>(&mut self, keys: &[&str], convert: fn(f64) -> T) -> Vec<T> {
        let mut numbers = Vec::new();
        for key in keys {
            for Parameter { value, names, .. } in self.0.extract_if(.., |parameter| parameter.key == *key) {
                match value {
                    Value::Flag(flag) => numbers.push(flag.into()),
                    Value::Switch(flag) => numbers.extend(flag.map(f64::from)),
                    Value::Count(count) => numbers.push(count.into()),
                    Value::Integer(integer) => numbers.push(integer.into()),
                    Value::Number(number) => numbers.push(number.into()),
                    Value::Optional(number) => numbers.extend(number.map(f64::from)),
                    Value::Color(color) => numbers.extend(color.as_dvec3().to_array()),
                    Value::Shown(color) => numbers.extend(color.iter().flat_map(|color| color.0.map(f64::from))),
                    Value::Name(name) => numbers.push(names.iter().take_while(|other| **other != name).count() as f64),
                }
            }
        }
        numbers.into_iter().map(convert).collect()
    }

    fn floats(&mut self, keys: &[&str]) -> Vec<f32> {
        self.take(keys, |number| number as f32)
    }

    fn colors(&mut self, keys: &[&str]) -> Vec<Vec3> {
        self.floats(keys).chunks_exact(3).map(Vec3::from_slice).collect()
    }
}

fn hash(feed: impl FnOnce(&mut Digest)) -> u64 {
    let mut digest = Digest(Xxh3::new());
    feed(&mut digest);
    digest.0.digest()
}

impl Digest {
    fn exact<T: Pod>(&mut self, values: &[T]) {
        self.0.update(&(values.len() as u64).to_le_bytes());
        self.0.update(bytemuck::cast_slice(values));
    }

    /// Each is rounded to 38 bits of the largest in its point.
    fn points(&mut self, points: &[DVec3]) {
        for point in points {
            let exponent = point.abs().max_element().to_bits().saturating_add(1 << DROPPED_BITS) >> 52;
            let step = f64::from_bits(exponent.saturating_sub((52 - DROPPED_BITS).into()).max(1) << 52);
            let [x, y, z] = (*point / step).round().to_array().map(|steps| steps as i64);
            self.0.update(bytemuck::bytes_of(&[exponent as i64, x, y, z]));
        }
    }

    fn numbers<const COUNT: usize>(&mut self, kind: u8, numbers: [f64; COUNT]) {
        self.0.update(&[kind]);
        self.points(&numbers.map(DVec3::splat));
    }

    fn camera(&mut self, camera: &Camera) {
        let Camera { position, look_at, up, fov, aperture, focus_distance: _, orthographic_height } = *camera;
        self.points(&[position, look_at, up]);
        self.numbers(0, [fov, aperture, camera.focus(), orthographic_height.unwrap_or(0.0)]);
    }

    fn surroundings(&mut self, scene: &Scene) {
        self.environment(&scene.environment);
        scene.ambient.iter().for_each(|medium| self.medium(medium));
    }

    fn environment(&mut self, Environment { sky, strength, rotation }: &Environment) {
        self.numbers(0, [(*strength).into(), *rotation]);
        match sky {
            Sky::Color(color) => self.exact(&[*color]),
            Sky::Gradient { bottom, top } => self.exact(&[*bottom, *top]),
            Sky::Image(image) => {
                // Only the studio has a backdrop, and its texels tell it from any other image.
                let SkyImage { width, height, texels, backdrop: _ } = &**image;
                self.exact(&[*width, *height]);
                self.exact(texels);
            }
            Sky::Daylight(daylight) => self.daylight(daylight),
        }
    }

    fn daylight(&mut self, &Daylight { elevation, azimuth, turbidity, absolute }: &Daylight) {
        self.numbers(1, [elevation, azimuth, turbidity]);
        if let Some(Absolute { albedo, sky_scale, sun_scale, sun_angle, extinction, to_world }) = absolute {
            self.numbers(extinction as u8, [sky_scale.into(), sun_scale.into(), sun_angle]);
            self.points(&[albedo.as_dvec3(), to_world.x_axis, to_world.y_axis, to_world.z_axis]);
        }
    }

    fn light(&mut self, &Light { ref kind, color, blend, range }: &Light) {
        let (kind, position, direction, angle) = match *kind {
            LightKind::Point { position } => (0, position, DVec3::ZERO, 0.0),
            LightKind::Spot { position, direction, angle } => (1, position, direction, angle),
            LightKind::Sun { direction, angle } => (2, DVec3::ZERO, direction, angle),
        };
        self.numbers(kind, [angle, blend, range.unwrap_or(0.0)]);
        self.points(&[position, direction]);
        self.exact(&[color]);
    }

    fn material(&mut self, material: &Material, shared: &mut Shared) {
        let (_name, kind) = material.other_fields();
        self.parameters(kind, Unhashed([material.parameters(), kind.table().parameters()].concat()));
        if let MaterialKind::Pbr(pbr) = kind {
            let (textures,) = pbr.other_fields();
            textures.iter().for_each(|(slot, texture)| self.texture(*slot, texture, shared));
        }
    }

    fn parameters(&mut self, kind: &MaterialKind, mut unhashed: Unhashed) {
        self.positional_parameters(kind, &mut unhashed);
        self.named_parameters(unhashed);
    }

    fn named_parameters(&mut self, mut unhashed: Unhashed) {
        // Sorted, so that the order of a table's rows does not matter.
        unhashed.0.sort_by_key(|parameter| parameter.key);
        for Parameter { key, value, .. } in unhashed.0.iter().filter(|parameter| !parameter.is_default()) {
            self.exact(format!("{key} = {value}").as_bytes());
        }
    }

    /// Those that every saved hash holds, in this order and with no keys. Nothing may be added here.
    fn positional_parameters(&mut self, kind: &MaterialKind, unhashed: &mut Unhashed) {
        self.exact(&unhashed.colors(&["emission"]));
        self.exact(&unhashed.take(&["priority", "shadow_catcher"], |number| number as i32));
        match kind {
            MaterialKind::Diffuse(_) => self.exact(&unhashed.floats(&["color"])),
            MaterialKind::Metal(_) => self.exact(&unhashed.floats(&["color", "roughness"])),
            MaterialKind::Glass(_) => self.exact(&unhashed.floats(&["ior", "roughness"])),
            MaterialKind::Pbr(_) => {
                for keys in [
                    &["alpha", "alpha_cutoff", "metallic", "roughness", "ior", "specular"][..],
                    &["transmission", "thickness", "attenuation_distance", "clearcoat", "clearcoat_roughness"],
                    &["sheen_roughness", "anisotropy_strength", "anisotropy_rotation"],
                    &["normal_scale", "clearcoat_normal_scale"],
                ] {
                    self.exact(&unhashed.floats(keys));
                }
                self.exact(&unhashed.colors(&["base_color", "specular_color", "attenuation_color", "sheen_color"]));
                self.exact(&unhashed.take(&["alpha_mode", "unlit", "double_sided", "hides_back"], |byte| byte as u8));
            }
        }
    }

    fn texture(&mut self, slot: Slot, texture: &Texture, shared: &mut Shared) {
        let Texture { ref image, transform, wrap: [across, down], nearest, second_uvs } = *texture;
        self.exact(&[slot as u8, across as u8, down as u8, nearest.into(), second_uvs.into()]);
        self.exact(&transform.to_cols_array());
        self.exact(&[*shared.entry(Arc::as_ptr(image).addr()).or_insert_with(|| hash(|digest| digest.image(image)))]);
    }

    fn image(&mut self, Image { width, height, texels }: &Image) {
        self.exact(&[*width, *height]);
        match texels {
            Texels::Grey8(texels) => self.exact(texels),
            Texels::Rgba8(texels) => self.exact(texels),
            Texels::Rgba16(texels) => self.exact(texels),
            Texels::Float(texels) => self.exact(texels),
        }
    }

    fn medium(&mut self, medium: &Medium) {
        self.named_parameters(Unhashed(medium.parameters()));
        let (grid, to_world) = medium.other_fields();
        self.exact(&[grid.as_ref().map_or(0, |grid| grid.digest)]);
        to_world.iter().for_each(|to_world| self.transform(to_world));
    }

    fn object(
        &mut self,
        Object { shape, material, transform, inside, outside, name: _ }: &Object,
        shared: &mut Shared,
    ) {
        let own = || hash(|digest| digest.shape(shape));
        let shape = shape.shared_address().map_or_else(own, |address| *shared.entry(address).or_insert_with(own));
        self.exact(&[shape, material.0.into()]);
        self.transform(transform);
        for (side, medium) in [inside, outside].into_iter().enumerate() {
            if let Some(medium) = medium {
                let own = || hash(|digest| digest.medium(medium));
                self.exact(&[side as u64, *shared.entry(Arc::as_ptr(medium).addr()).or_insert_with(own)]);
            }
        }
    }

    fn transform(&mut self, &DAffine3 { matrix3: matrix, translation }: &DAffine3) {
        self.points(&[matrix.x_axis, matrix.y_axis, matrix.z_axis, translation]);
    }

    fn shape(&mut self, shape: &Shape) {
        let (kind, size, points): (u8, f64, &[DVec3]) = match *shape {
            Shape::Sphere { center, radius } => (0, radius, &[center]),
            Shape::Quad { corner, u, v } => (1, 0.0, &[corner, u, v]),
            Shape::Plane { point, normal } => (2, 0.0, &[point, normal]),
            Shape::Disk { center, normal, radius } => (3, radius, &[center, normal]),
            Shape::Box { center, size } => (4, 0.0, &[center, size]),
            Shape::Capsule { start, end, radius } => (5, radius, &[start, end]),
            Shape::Mesh(ref mesh) => {
                let Mesh { positions, triangles, normals, uvs, second_uvs, tangents, colors } = &**mesh;
                self.exact(triangles);
                self.exact(uvs);
                self.exact(second_uvs);
                self.coarse(bytemuck::cast_slice(normals));
                self.coarse(bytemuck::cast_slice(tangents));
                self.coarse(bytemuck::cast_slice(colors));
                (6, 0.0, positions)
            }
            Shape::Particles(ref particles) => {
                let Particles { centers, radii, colors, bonds, bond_radius, labels: _ } = &**particles;
                self.exact(radii);
                self.exact(bonds);
                self.coarse(bytemuck::cast_slice(colors));
                (7, (*bond_radius).into(), centers)
            }
        };
        self.numbers(kind, [size]);
        self.points(points);
    }

    /// For values near 1 that may have come through a power or an arc cosine.
    fn coarse(&mut self, values: &[f32]) {
        self.exact(&values.iter().map(|value| (value * 1000.0) as i16).collect::<Vec<_>>());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::scene::parameters::Range;

    fn changed(Parameter { value, names, .. }: &Parameter) -> Value {
        match *value {
            Value::Flag(flag) => Value::Flag(!flag),
            Value::Switch(_) => Value::Switch(Some(false)),
            Value::Count(count) => Value::Count(count + 1),
            Value::Integer(integer) => Value::Integer(integer + 1),
            Value::Number(_) => Value::Number(0.123),
            Value::Optional(_) => Value::Optional(Some(0.123)),
            Value::Color(color) => Value::Color(color.with_z(0.123)),
            Value::Shown(_) => Value::Shown(Some(crate::Color::WHITE)),
            Value::Name(name) => Value::Name(names[usize::from(name == names[0])]),
        }
    }

    #[test]
    fn every_parameter_of_every_material_has_a_hash_of_its_own() {
        let mut hashes = HashSet::new();
        let mut is_new =
            |material: &Material| hashes.insert(hash(|digest| digest.material(material, &mut Shared::new())));
        for plain in MaterialKind::all().map(Material::of) {
            assert!(is_new(&plain));
            for parameter in [plain.parameters(), plain.kind.table().parameters()].concat() {
                let mut material = plain.clone();
                material.set(parameter.key, changed(&parameter));
                material.kind.table_mut().set(parameter.key, changed(&parameter));
                assert!(is_new(&material), "`{}` is not hashed", parameter.key);
            }
        }
    }

    #[test]
    fn a_later_parameter_is_hashed_only_off_its_default() {
        let plain = Material::default();
        let with = |later: &[(&'static str, f32)]| {
            let later = later.iter().map(|&(key, value)| Parameter::new(key, "", value, 1.0, Range::Any));
            let parameters = [plain.parameters(), later.collect(), plain.kind.table().parameters()].concat();
            hash(|digest| digest.parameters(&plain.kind, Unhashed(parameters)))
        };
        assert_eq!(with(&[("a", 1.0)]), with(&[]));
        assert_eq!(with(&[("a", 0.5), ("b", 0.25)]), with(&[("b", 0.25), ("a", 0.5)]));
        assert_eq!(HashSet::from([with(&[]), with(&[("a", 0.5)]), with(&[("a", 0.25)]), with(&[("b", 0.5)])]).len(), 4);
    }
}
