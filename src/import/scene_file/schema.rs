//! The scene file's JSON Schema: `schema.json`, with the settings, the media and the materials added from their tables.

use serde_json::{Map, Value as Json, json};

use super::{materials, media, settings};
use crate::scene::MaterialKind;
use crate::scene::parameters::{Parameter, Parameters, Range, Value};
use crate::{Material, Medium};

/// The JSON Schema (draft 7) of the scene file, from which editors give completion and help.
///
/// ```
/// assert!(raylume::scene_schema().contains("max_bounces"));
/// ```
pub fn scene_schema() -> String {
    let mut schema: Json = serde_json::from_str(include_str!("schema.json")).expect("schema.json is JSON");
    let definitions = &mut schema["definitions"];
    definitions["render"] = table("The picture, and how it is sampled.", &settings::parameters());
    definitions["medium"] = table("What absorbs and scatters light in a volume.", &Medium::default().parameters());
    for (key, description) in media::GRID_KEYS {
        definitions["medium"]["properties"][key] = json!({ "description": description, "type": "string" });
    }
    let mut kinds = Vec::new();
    for kind in MaterialKind::all() {
        let (name, _) = kind.name_and_description();
        definitions[name] = material(&kind);
        kinds.push(reference(name));
    }
    definitions["material"] =
        json!({ "description": "A material, which objects refer to by its name.", "oneOf": kinds });
    format!("{schema:#}\n")
}

fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn material(kind: &MaterialKind) -> Json {
    let (name, description) = kind.name_and_description();
    let mut schema = table(description, &[materials::own_parameters(kind), materials::common_parameters()].concat());
    schema["required"] = json!(["type"]);
    schema["properties"]["type"] = json!({ "description": description, "const": name });
    for (key, description) in materials::textures(kind) {
        schema["properties"][key] = json!({ "description": description, "allOf": [reference("texture")] });
    }
    schema
}

fn table(description: &str, parameters: &[Parameter]) -> Json {
    let properties: Map<_, _> = parameters.iter().map(|each| (each.key.to_owned(), property(each))).collect();
    json!({ "description": description, "type": "object", "additionalProperties": false, "properties": properties })
}

fn property(parameter: &Parameter) -> Json {
    let Parameter { description, range, takes_alpha, .. } = *parameter;
    let whole = |least: i64, most: i64| json!({ "type": "integer", "minimum": least, "maximum": most });
    let mut schema = match (parameter.default, range) {
        (Value::Flag(_) | Value::Switch(_), _) => json!({ "type": "boolean" }),
        (Value::Count(_), Range::Whole(least, most)) => whole(least.into(), most.into()),
        (Value::Count(_), _) => whole(0, u32::MAX.into()),
        (Value::Integer(_), _) => whole(i32::MIN.into(), i32::MAX.into()),
        (Value::Number(_) | Value::Optional(_), _) => number(range),
        (Value::Color(_), _) => {
            let most = if takes_alpha { 4 } else { 3 };
            let list = json!({ "type": "array", "items": number(range), "minItems": 3, "maxItems": most });
            json!({ "anyOf": [number(range), list] })
        }
        (Value::Shown(_), _) => json!({ "type": "string", "examples": ["white", "#f4f1ea"] }),
        (Value::Name(_), _) => json!({ "enum": parameter.names }),
    };
    let alpha_note = if takes_alpha { " A fourth number multiplies `alpha`." } else { "" };
    schema["description"] = json!(format!("{description}{alpha_note}"));
    if let Some(default) = as_in_a_file(parameter.default) {
        schema["default"] = default;
    }
    schema
}

/// A number in `range`, or one component of a colour.
fn number(range: Range) -> Json {
    let between = |least, most| json!({ "type": "number", "minimum": decimal(least), "maximum": decimal(most) });
    let index_names = || json!({ "enum": Vec::from_iter(Material::NAMED_INDICES.iter().map(|(name, _)| name)) });
    match range {
        Range::Any | Range::Finite => json!({ "type": "number" }),
        Range::Whole(least, most) => between(least as f32, most as f32),
        Range::Between(least, most) => between(least, most),
        Range::Reflectance => between(0.0, 1.0),
        Range::NotNegative | Range::Radiance => json!({ "type": "number", "minimum": 0 }),
        Range::Positive | Range::Magnitude => json!({ "type": "number", "exclusiveMinimum": 0 }),
        Range::Ior(least, most) => json!({ "anyOf": [between(least, most), index_names()] }),
        Range::IorOrZero(least, most) => json!({ "anyOf": [between(least, most), { "const": 0 }, index_names()] }),
    }
}

/// `None` for a value that a file can give only by leaving its key out.
pub(super) fn as_in_a_file(value: Value) -> Option<Json> {
    match value {
        Value::Flag(flag) => Some(flag.into()),
        Value::Switch(flag) => Some(flag?.into()),
        Value::Count(count) => Some(count.into()),
        Value::Integer(integer) => Some(integer.into()),
        Value::Number(number) => decimal(number),
        Value::Optional(number) => decimal(number?),
        Value::Color(color) if color.min_element() == color.max_element() => decimal(color.x),
        Value::Color(color) => Some(json!(color.to_array().map(decimal))),
        Value::Shown(color) => Some(color?.to_string().into()),
        Value::Name(name) => Some(name.into()),
    }
}

/// By way of text, since widening would turn 0.8 into 0.800000011920929.
fn decimal(number: f32) -> Option<Json> {
    number.to_string().parse().ok()
}
