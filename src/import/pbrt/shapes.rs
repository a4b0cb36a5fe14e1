//! pbrt's shapes, and the light that they give.

use std::rc::Rc;

use glam::{DAffine3, DVec3, Vec2};

use super::directives::Shape;
use super::reader::Reader;
use crate::import::foreign::draft::Glow;
use crate::import::foreign::look::Look;
use crate::import::foreign::meshes::{self, Finish, Normals};
use crate::import::foreign::node::Node;
use crate::import::foreign::outlines::{annulus, evened, sphere_zone, tube, unit_sphere};
use crate::import::foreign::paint::{Paint, Reading};
use crate::{Mesh, Object, Result, Slot};

impl Reader<'_> {
    pub fn shape(&mut self, Shape { node, state, .. }: &Shape) -> Result<Vec<Object>> {
        let (mut look, name) = self.chosen(&state.material)?;
        if node.get("alpha").is_some() {
            let (alpha, mut masked) = (self.amount(node, &["alpha"], 1.0)?, Look::clone(&look));
            self.draft.painter(node).mask(&mut masked, &alpha, Reading::Number)?;
            look = Rc::new(masked);
        }
        let glow = state.emitter.as_deref().map(|emitter| self.glow(emitter)).transpose()?;
        let is_textured =
            !look.pbr.textures.is_empty() || glow.as_ref().is_some_and(|glow| glow.radiance.texture.is_some());
        let finish = Finish {
            is_reversed: state.is_reversed,
            has_tangents: look.pbr.texture(Slot::Normal).is_some(),
            ..Finish::default()
        };
        let Some(object) = self.outline(node, finish, is_textured)? else {
            self.draft.warnings.left_out(node);
            return Ok(Vec::new());
        };
        self.draft.warnings.unused(node, &["S", "faceIndices", "shadowalpha"]);
        let to_world = if node.kind == "sphere" { evened(state.to_world) } else { state.to_world };
        let (inside, outside) = (self.medium(&state.inside)?, self.medium(&state.outside)?);
        // With the same on both sides, a shape leaves a ray in whatever it was in.
        let object = if inside == outside { object } else { Object { inside, outside, ..object } };
        self.draft.dress(object.transform(to_world), (&look, &name), glow.as_ref(), &node.place)
    }

    fn glow(&mut self, emitter: &Node) -> Result<Glow> {
        let color = Paint::constant(self.radiance(emitter, "L")?);
        let radiance = self.image(emitter, "filename")?.map_or(color.clone(), |image| image.times(color));
        let is_two_sided = emitter.flag("twosided", false)?;
        self.draft.warnings.unused(emitter, &["samples", "nsamples"]);
        Ok(Glow { radiance, is_two_sided })
    }

    fn outline(&mut self, node: &Node, finish: Finish, is_textured: bool) -> Result<Option<Object>> {
        let (draft, place) = (&mut self.draft, &node.place);
        let (radius, turns) = (node.number("radius", 1.0)?, node.number("phimax", 360.0)?.clamp(0.0, 360.0) / 360.0);
        let mut swept = |sizes: &[f64], flips_v: bool, make: &dyn Fn() -> Mesh| {
            let source = format!("{} {turns} {sizes:?}", node.kind);
            draft.meshes.get(source, Finish { flips_v, ..finish }, place, || Ok(make())).map(Object::mesh)
        };
        let is_whole = turns == 1.0 && !finish.is_reversed;
        Ok(Some(match node.kind.as_str() {
            "sphere" => {
                let ends = [node.number("zmin", -radius)?, node.number("zmax", radius)?]
                    .map(|height| (height / radius).clamp(-1.0, 1.0));
                let ends = [ends[0].min(ends[1]), ends[0].max(ends[1])];
                let sphere = if is_whole && ends == [-1.0, 1.0] {
                    unit_sphere()
                } else {
                    swept(&ends, false, &|| sphere_zone(ends, turns))?
                };
                sphere.scale([radius; 3])
            }
            "disk" => {
                let inner = (node.number("innerradius", 0.0)? / radius).clamp(0.0, 1.0);
                let disk = match turns == 1.0 && inner == 0.0 && !is_textured {
                    true => Object::disk(DVec3::ZERO, if finish.is_reversed { DVec3::NEG_Z } else { DVec3::Z }, 1.0),
                    false => swept(&[inner], false, &|| annulus(inner, turns))?,
                };
                disk.scale([radius; 3]).translate(DVec3::Z * node.number("height", 0.0)?)
            }
            "cylinder" => {
                let (low, high) = (node.number("zmin", -1.0)?, node.number("zmax", 1.0)?);
                let placed = DAffine3::from_translation(DVec3::Z * low.min(high))
                    * DAffine3::from_scale(DVec3::new(radius, radius, (high - low).abs()));
                swept(&[], true, &|| tube(turns))?.transform(placed)
            }
            "trianglemesh" | "bilinearmesh" => Object::mesh(finish.apply(listed_mesh(node)?, place)?),
            "loopsubdiv" => {
                draft.warnings.approximated(node, "its control mesh, shaded smooth");
                node.any_of(&["levels", "nlevels"]);
                Object::mesh(Finish { normals: Normals::Smooth, ..finish }.apply(listed_mesh(node)?, place)?)
            }
            "plymesh" => {
                let path = draft.files.require(node.text("filename")?.ok_or_else(|| node.lacks("filename"))?, place)?;
                let read = || meshes::read(&path, false, place, &draft.files, &mut draft.warnings);
                Object::mesh(draft.meshes.get(format!("{path:?}"), finish, place, read)?)
            }
            _ => return Ok(None),
        }))
    }
}

/// A bilinear patch becomes two triangles.
fn listed_mesh(node: &Node) -> Result<Mesh> {
    let corners = if node.kind == "bilinearmesh" { 4 } else { 3 };
    let list = |name: &str, each: usize| match node.numbers(name)? {
        numbers if numbers.len() % each == 0 => Ok(numbers.chunks_exact(each)),
        numbers => Err(node
            .place
            .error(format_args!("`{name}` has {} numbers, which is no multiple of {each}", numbers.len()))),
    };
    let positions: Vec<DVec3> = list("P", 3)?.map(DVec3::from_slice).collect();
    let mut faces: Vec<&[f64]> = list("indices", corners)?.collect();
    if faces.is_empty() {
        faces.push((positions.len() == corners).then_some(&[0.0, 1.0, 2.0, 3.0]).ok_or_else(|| node.lacks("indices"))?);
    }
    if let Some(index) =
        faces.iter().flat_map(|face| &face[..corners]).find(|&&index| index < 0.0 || index >= positions.len() as f64)
    {
        return Err(node
            .place
            .error(format_args!("the index {index} is not that of one of the {} points", positions.len())));
    }
    let halves: &[[usize; 3]] = if corners == 4 { &[[0, 1, 3], [0, 3, 2]] } else { &[[0, 1, 2]] };
    let triangles =
        faces.iter().flat_map(|face| halves.iter().map(|half| half.map(|corner| face[corner] as u32))).collect();
    let normals = list("N", 3)?.map(|normal| DVec3::from_slice(normal).normalize_or_zero().as_vec3()).collect();
    let mut uvs: Vec<Vec2> =
        list("uv", 2)?.chain(list("st", 2)?).map(|uv| Vec2::new(uv[0] as f32, 1.0 - uv[1] as f32)).collect();
    if uvs.is_empty() && positions.len() == 4 && corners == 4 {
        uvs = vec![Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::X];
    }
    Ok(Mesh { normals, uvs, ..Mesh::new(positions, triangles) })
}
