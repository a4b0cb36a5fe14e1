//! A prim's values at one time, whatever precision they were stored in.

use std::cell::RefCell;
use std::collections::HashSet;

use anyhow::{Context, Result};
use glam::{DVec3, DVec4};
use openusd::sdf::{self, Value};
use openusd::usd::{self, TimeCode};

const MOST_WARNINGS: usize = 200;
/// Of connections from one input to the next.
const LONGEST_CHAIN: usize = 32;

/// Says each thing once, at the first prim where it applies.
#[derive(Default)]
pub struct Warnings {
    pub list: Vec<String>,
    said: HashSet<String>,
}

#[derive(Clone)]
pub struct Prim<'a> {
    pub usd: usd::Prim,
    pub time: f64,
    pub warnings: &'a RefCell<Warnings>,
}

/// What feeds a shader's input.
pub enum Source<'a> {
    Value(Option<Value>),
    /// A shader, and the name of its output.
    Shader(Prim<'a>, String),
}

impl<'a> Prim<'a> {
    pub fn at(&self, path: sdf::Path) -> Self {
        Self { usd: self.usd.stage().prim(path), ..*self }
    }

    pub fn path(&self) -> &sdf::Path {
        self.usd.path()
    }

    /// The same for its copies in all instances.
    pub fn shared_path(&self) -> Result<sdf::Path> {
        Ok(self.usd.prim_in_prototype()?.as_ref().unwrap_or(&self.usd).path().clone())
    }

    pub fn kind(&self) -> Result<String> {
        Ok(self.usd.type_name()?.map(String::from).unwrap_or_default())
    }

    /// Those that are active and defined, and no classes.
    pub fn children(&self) -> Result<Vec<Self>> {
        let mut children = Vec::new();
        for usd in self.usd.children()? {
            if usd.specifier()? == Some(sdf::Specifier::Def) && usd.is_active()? {
                children.push(Self { usd, ..*self });
            }
        }
        Ok(children)
    }

    pub fn warn(&self, message: impl ToString) {
        let (warnings, message) = (&mut *self.warnings.borrow_mut(), message.to_string());
        if warnings.list.len() < MOST_WARNINGS && warnings.said.insert(message.clone()) {
            warnings.list.push(format!("{}: {message}", self.path()));
        }
    }

    pub fn value(&self, name: &str) -> Result<Option<Value>> {
        let attribute = self.usd.attribute(name);
        let at = |time| attribute.get_at::<Value>(TimeCode::new(time)).with_context(|| format!("`{name}`"));
        let value = at(self.time)?;
        // In text, the parser takes a sample without a decimal point for an integer, and then does not interpolate.
        if matches!(value, Some(Value::Int64(_) | Value::Double(_)))
            && attribute.type_name()?.is_some_and(|kind| matches!(kind.as_str(), "half" | "float" | "double"))
            && let Some((from, to)) = attribute.bracketing_time_samples(TimeCode::new(self.time))?
            && let (true, &[first], &[last]) = (from < to, &numbers(at(from)?).0[..], &numbers(at(to)?).0[..])
        {
            return Ok(Some(Value::Double(first + (last - first) * (self.time - from) / (to - from))));
        }
        Ok(value.filter(|value| !matches!(value, Value::ValueBlock | Value::None)))
    }

    /// Empty if there is none.
    pub fn text(&self, name: &str) -> Result<String> {
        Ok(text(self.value(name)?))
    }

    /// All the components of all its elements.
    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        Ok(numbers(self.value(name)?).0)
    }

    pub fn number(&self, name: &str, default: f64) -> Result<f64> {
        Ok(self.numbers(name)?.first().copied().unwrap_or(default))
    }

    pub fn vectors(&self, name: &str) -> Result<Vec<DVec3>> {
        Ok(self.numbers(name)?.as_chunks().0.iter().copied().map(DVec3::from).collect())
    }

    /// Whole numbers below `count`.
    pub fn indices(&self, name: &str, count: usize) -> Result<Vec<usize>> {
        let index = |number: f64| {
            let index = (0.0..count as f64).contains(&number).then_some(number as usize);
            index.with_context(|| format!("`{name}` has {number}, and must have numbers from 0 that are below {count}"))
        };
        self.numbers(name)?.into_iter().map(index).collect()
    }

    /// What its layers say of a field of its metadata, the strongest first, each with the layer and the path there.
    pub fn opinions(&self, field: &str) -> Result<Vec<((String, sdf::Path), Value)>> {
        let mut opinions = Vec::new();
        for site in self.usd.prim_stack()? {
            opinions.extend(self.field(&site.0, &site.1, field)?.map(|value| (site, value)));
        }
        Ok(opinions)
    }

    pub fn field(&self, layer: &str, path: &sdf::Path, field: &str) -> Result<Option<Value>> {
        let Some(layer) = self.usd.stage().layer(layer) else { return Ok(None) };
        Ok(layer.data().try_field(path, field)?.map(|value| value.into_owned()))
    }

    /// Follows the connections of a property through materials and node graphs.
    pub fn source(&self, name: &str) -> Result<Source<'a>> {
        let (mut prim, mut name, mut value) = (self.clone(), name.to_owned(), None);
        for _ in 0..LONGEST_CHAIN {
            value = prim.value(&name)?.or(value);
            let connections = prim.usd.attribute(&name).connections()?;
            let Some((path, property)) = connections.first().and_then(sdf::Path::split_property) else { break };
            (prim, name) = (self.at(path), property.to_owned());
            if let Some(output) = name.strip_prefix("outputs:")
                && prim.kind()? == "Shader"
            {
                return Ok(Source::Shader(prim, output.to_owned()));
            }
        }
        Ok(Source::Value(value))
    }

    /// The value of a shader's input, unless another shader feeds it.
    pub fn input(&self, name: &str) -> Result<Option<Value>> {
        Ok(match self.source(&format!("inputs:{name}"))? {
            Source::Value(value) => value,
            Source::Shader(..) => None,
        })
    }
}

pub fn text(value: Option<Value>) -> String {
    match value {
        Some(Value::Token(token)) => token.into(),
        Some(Value::String(string)) => string,
        _ => String::new(),
    }
}

pub fn texts(value: Option<Value>) -> Vec<String> {
    match value {
        Some(Value::TokenVec(tokens)) => tokens.into_iter().map(String::from).collect(),
        Some(Value::StringVec(strings)) => strings,
        _ => Vec::new(),
    }
}

/// The components, and how many each element has. A quaternion's real part comes last.
pub fn numbers(value: Option<Value>) -> (Vec<f64>, usize) {
    fn flat<T, N: Into<f64>, const WIDTH: usize>(items: Vec<T>, parts: fn(T) -> [N; WIDTH]) -> (Vec<f64>, usize) {
        (items.into_iter().flat_map(parts).map(Into::into).collect(), WIDTH)
    }
    macro_rules! flatten {
        ($($($one:ident $many:ident),+ => $parts:expr;)+) => {
            match value {
                $($(
                    Some(Value::$one(item)) => flat(vec![item], $parts),
                    Some(Value::$many(items)) => flat(items, $parts),
                )+)+
                _ => (Vec::new(), 1),
            }
        };
    }
    flatten! {
        Bool BoolVec, Int IntVec, Uint UintVec, Half HalfVec, Float FloatVec, Double DoubleVec => |x| [x];
        Int64 Int64Vec => |x| [x as f64];
        Vec2h Vec2hVec, Vec2f Vec2fVec, Vec2d Vec2dVec => |v| [v.x, v.y];
        Vec3h Vec3hVec, Vec3f Vec3fVec, Vec3d Vec3dVec => |v| [v.x, v.y, v.z];
        Vec4h Vec4hVec, Vec4f Vec4fVec, Vec4d Vec4dVec => |v| [v.x, v.y, v.z, v.w];
        Quath QuathVec, Quatf QuatfVec, Quatd QuatdVec => |q| [q.x, q.y, q.z, q.w];
        Matrix4d Matrix4dVec => |matrix| matrix.0;
    }
}

/// One element. A lone number fills it, and other components that it lacks are the default's.
pub fn vector(value: Option<Value>, default: DVec4) -> DVec4 {
    match numbers(value).0[..] {
        [all] => DVec4::splat(all),
        ref some => std::array::from_fn(|index| some.get(index).copied().unwrap_or(default[index])).into(),
    }
}
