//! Follows a pbrt file's directives, and notes each thing with the state that it was declared in. Names are looked up
//! afterwards, since they may be used before they are defined.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use glam::{DAffine3, DMat4, DVec3};

use super::tokens::{Token, Tokens};
use crate::Result;
use crate::import::foreign::draft::Draft;
use crate::import::foreign::lens::look_at;
use crate::import::foreign::node::Node;
use crate::import::foreign::place::Place;
use crate::import::input::text::quoted;

/// Version 3 allows it, and keeps the earlier one for what came before.
const REDEFINED: &str = "a material or a texture that is defined again has its last definition everywhere";

#[derive(Clone, Default)]
pub(super) enum MaterialChoice {
    #[default]
    Usual,
    Own(Rc<Node>),
    Named(String, Place),
}

/// With the place where it is given. `None` is a vacuum.
pub(super) type MediumName = Option<Rc<(String, Place)>>;

#[derive(Clone, Default)]
pub(super) struct State {
    pub to_world: DAffine3,
    pub material: MaterialChoice,
    pub emitter: Option<Rc<Node>>,
    pub is_reversed: bool,
    pub inside: MediumName,
    pub outside: MediumName,
    /// Transforms are for the end of the shutter, which is not shown.
    is_at_end: bool,
}

pub(super) struct Shape {
    pub node: Node,
    pub state: State,
    /// An index into [`World::groups`].
    pub group: Option<usize>,
}

#[derive(Default)]
pub(super) struct World {
    /// The film, the sampler, the filter and the integrator, by their classes.
    pub options: HashMap<String, Node>,
    /// With the transform from the world to it.
    pub camera: Option<(Node, DAffine3)>,
    pub camera_medium: MediumName,
    pub media: Vec<(Node, DAffine3)>,
    pub materials: HashMap<String, Rc<Node>>,
    /// By name, and whether each is one number.
    pub textures: HashMap<(String, bool), Rc<Node>>,
    pub lights: Vec<(Node, DAffine3)>,
    pub shapes: Vec<Shape>,
    pub groups: Vec<String>,
    pub instances: Vec<(String, DAffine3, Place)>,
}

struct Parser<'a, 'b> {
    draft: &'a mut Draft<'b>,
    world: World,
    state: State,
    saved: Vec<State>,
    spaces: HashMap<String, DAffine3>,
    group: Option<usize>,
}

pub(super) fn read(path: &Path, draft: &mut Draft) -> Result<World> {
    let (world, state, saved, spaces) = Default::default();
    let mut parser = Parser { draft, world, state, saved, spaces, group: None };
    parser.file(path, None)?;
    if !parser.spaces.contains_key("world") {
        return Err(Place { file: path.into(), line: 1 }.error("it has no WorldBegin, so it is no pbrt scene"));
    }
    Ok(parser.world)
}

impl Parser<'_, '_> {
    fn file(&mut self, path: &Path, included_at: Option<&Place>) -> Result<()> {
        let text = self.draft.files.enter(path, included_at)?;
        let mut tokens = Tokens::new(&text, Place { file: path.into(), line: 1 });
        loop {
            match (tokens.take()?, tokens.place.clone()) {
                (Token::End, _) => break,
                (Token::Word(directive), place) => match transform(directive, &mut tokens)? {
                    Some(_) if self.state.is_at_end => {}
                    Some(given) if matches!(directive, "Identity" | "Transform") => self.state.to_world = given,
                    Some(step) => self.state.to_world *= step,
                    None => self.directive(directive, &mut tokens, place)?,
                },
                (_, place) => return Err(place.error("a directive, such as Shape, is wanted here")),
            }
        }
        self.draft.files.leave();
        Ok(())
    }

    fn directive(&mut self, directive: &str, tokens: &mut Tokens, place: Place) -> Result<()> {
        let (world, state) = (&mut self.world, &mut self.state);
        let mut node = |class: &str| tokens.text().and_then(|kind| tokens.node(class, kind, "", place.clone()));
        match directive {
            "Film" | "Sampler" | "PixelFilter" | "Integrator" => {
                let option = node(&directive.trim_start_matches("Pixel").to_lowercase())?;
                world.options.insert(option.class.clone(), option);
            }
            "Camera" => {
                self.spaces.insert("camera".to_owned(), state.to_world.inverse());
                (world.camera, world.camera_medium) = (Some((node("camera")?, state.to_world)), state.outside.clone());
            }
            "Shape" => world.shapes.push(Shape { node: node("shape")?, state: state.clone(), group: self.group }),
            "LightSource" => world.lights.push((node("light")?, state.to_world)),
            "AreaLightSource" => state.emitter = Some(Rc::new(node("area light")?)),
            "Material" => state.material = MaterialChoice::Own(Rc::new(node("material")?)),
            "Accelerator" => _ = node("accelerator")?,
            "Option" => _ = tokens.node("option", "", "", place)?,
            "Attribute" => self.draft.warnings.left_out(&node("Attribute")?),
            "ColorSpace" => match node("colour space")? {
                space if space.kind == "srgb" => {}
                space => self.draft.warnings.approximated(&space, "sRGB"),
            },
            "MakeNamedMaterial" | "MakeNamedMedium" => {
                let (name, is_material) = (tokens.text()?, directive == "MakeNamedMaterial");
                let mut named = tokens.node(if is_material { "material" } else { "medium" }, "", name, place)?;
                named.kind = named.text("type")?.ok_or_else(|| named.lacks("type"))?.to_lowercase();
                if !is_material {
                    world.media.push((named, state.to_world));
                } else if let Some(earlier) = world.materials.insert(name.to_owned(), Rc::new(named)) {
                    self.draft.warnings.add(&earlier.place, REDEFINED);
                }
            }
            "NamedMaterial" => state.material = MaterialChoice::Named(tokens.text()?.to_owned(), place),
            "Texture" => {
                let (name, is_number, kind) = (tokens.text()?, tokens.text()? == "float", tokens.text()?);
                let texture = Rc::new(tokens.node("texture", kind, name, place)?);
                if let Some(earlier) = world.textures.insert((name.to_owned(), is_number), texture) {
                    self.draft.warnings.add(&earlier.place, REDEFINED);
                }
            }
            "MediumInterface" => {
                let inside = tokens.text()?;
                let outside = if let Token::Text(_) = tokens.peek()? { tokens.text()? } else { inside };
                let named = |name: &str| (!name.is_empty()).then(|| Rc::new((name.to_owned(), place.clone())));
                (state.inside, state.outside) = (named(inside), named(outside));
            }
            "ObjectInstance" if self.group.is_some() => return Err(place.error("an object cannot hold instances")),
            "ObjectInstance" => world.instances.push((tokens.text()?.to_owned(), state.to_world, place)),
            _ => return self.structure(directive, tokens, &place),
        }
        Ok(())
    }

    /// The directives that save, restore and name states, and bring in files.
    fn structure(&mut self, directive: &str, tokens: &mut Tokens, place: &Place) -> Result<()> {
        let unmatched = || place.error(format_args!("{directive} has no beginning"));
        match directive {
            "WorldBegin" => {
                let State { inside, outside, .. } = std::mem::take(&mut self.state);
                (self.state.inside, self.state.outside) = (inside, outside);
                self.spaces.insert("world".to_owned(), DAffine3::IDENTITY);
            }
            "WorldEnd" => {}
            "AttributeBegin" | "TransformBegin" => self.saved.push(self.state.clone()),
            "AttributeEnd" => self.state = self.saved.pop().ok_or_else(unmatched)?,
            "TransformEnd" => self.state.to_world = self.saved.pop().ok_or_else(unmatched)?.to_world,
            "ObjectBegin" if self.group.is_some() => return Err(place.error("an object cannot begin within another")),
            "ObjectBegin" => {
                self.saved.push(self.state.clone());
                self.group = Some(self.world.groups.len());
                self.world.groups.push(tokens.text()?.to_owned());
            }
            "ObjectEnd" => self.state = self.group.take().and(self.saved.pop()).ok_or_else(unmatched)?,
            "ReverseOrientation" => self.state.is_reversed ^= true,
            "CoordinateSystem" => _ = self.spaces.insert(tokens.text()?.to_owned(), self.state.to_world),
            "CoordSysTransform" => {
                let name = tokens.text()?;
                self.state.to_world = *self
                    .spaces
                    .get(name)
                    .ok_or_else(|| place.error(format_args!("no coordinate system is called {name:?}")))?;
            }
            "TransformTimes" => _ = tokens.numbers::<2>()?,
            "ActiveTransform" => {
                self.state.is_at_end = tokens.take()? == Token::Word("EndTime");
                self.draft.warnings.add(place, "motion is left out, and things are shown where they start");
            }
            "Include" | "Import" => {
                let (path, before) = (self.draft.files.require(tokens.text()?, place)?, self.state.clone());
                self.file(&path, Some(place))?;
                if directive == "Import" {
                    self.state = before;
                }
            }
            _ => return Err(place.error(format_args!("{} is no directive of pbrt", quoted(directive.as_bytes())))),
        }
        Ok(())
    }
}

/// `None` if the directive is no transform.
fn transform(directive: &str, tokens: &mut Tokens) -> Result<Option<DAffine3>> {
    Ok(Some(match directive {
        "Identity" => DAffine3::IDENTITY,
        "Translate" => DAffine3::from_translation(tokens.numbers()?.into()),
        "Scale" => DAffine3::from_scale(tokens.numbers()?.into()),
        "Rotate" => {
            let [degrees, x, y, z] = tokens.numbers()?;
            let axis = DVec3::new(x, y, z).try_normalize().ok_or_else(|| tokens.place.error("Rotate needs an axis"))?;
            DAffine3::from_axis_angle(axis, degrees.to_radians())
        }
        "LookAt" => {
            let numbers = tokens.numbers::<9>()?;
            let [eye, target, up] = [0, 3, 6].map(|first| DVec3::from_slice(&numbers[first..]));
            look_at(eye, target, up, &tokens.place)?.inverse()
        }
        "Transform" | "ConcatTransform" => DAffine3::from_mat4(DMat4::from_cols_array(&tokens.numbers()?)),
        _ => return Ok(None),
    }))
}
