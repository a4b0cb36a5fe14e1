//! The starter scene, the schema and shell completions.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::harness::Suite;
use crate::support::program::Folder;
use crate::support::scenes::project_path;

pub fn register(suite: &mut Suite) {
    suite.plain(the_starter_scene_renders_and_names_its_schema);
    suite.plain(new_replaces_nothing);
    suite.plain(the_schema_and_the_parser_know_the_same_keys_and_choices);
    suite.given(cfg!(unix), "needs a Unix shell").needing("bash").plain(bash_completes_commands_and_values);
}

fn the_starter_scene_renders_and_names_its_schema() {
    let folder = Folder::new();
    fs::create_dir(folder.path("shots")).unwrap();
    folder.run("new shots/first.toml", 0);
    let rendered = folder.run("render shots/first.toml --device cpu --width 32 --samples 4 --json", 0).json();
    assert!((0.1..1.0).contains(&rendered["mean"].as_f64().unwrap()), "{rendered}");
    assert_eq!(rendered["warnings"], Value::Array(Vec::new()));

    let scene = String::from_utf8(folder.read("shots/first.toml")).unwrap();
    let schema = scene.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
    let schema: Value = serde_json::from_slice(&folder.read(&format!("shots/{schema}"))).unwrap();
    assert_eq!(schema, folder.run("schema", 0).json());
}

fn new_replaces_nothing() {
    let folder = Folder::new();
    let ball = folder.read("ball.toml");
    for (file, cause) in [("ball.toml", "it exists"), ("ball.png", ".toml"), ("nowhere/ball.toml", "does not exist")] {
        folder.assert_fails(&format!("new {file}"), 2, cause);
    }
    folder.run("new", 0);
    assert_eq!(folder.run("new second.toml", 0).stderr, "");
    folder.write("raylume.schema.json", "mine");
    assert!(folder.run("new third.toml", 0).stderr.contains("raylume.schema.json"));
    assert_eq!((folder.read("ball.toml"), folder.read("raylume.schema.json")), (ball, b"mine".to_vec()));
    assert_eq!(folder.read("scene.toml"), folder.read("third.toml"));
}

/// Each table that the schema describes, and the start of a scene file whose next line is in such a table.
fn tables(schema: &Value) -> Vec<(&Value, String)> {
    let definitions = &schema["definitions"];
    let mut tables = vec![(schema, String::new())];
    for (name, start) in [
        ("render", "[render]"),
        ("camera", "[camera]"),
        ("camera_key", "[[camera.keys]]"),
        ("environment", "[environment]"),
        ("gradient", "[environment.gradient]"),
        ("daylight", "[environment.daylight]"),
        ("medium", "[media.a]"),
        ("image_texture", "[materials.a]\ntype = 'pbr'\n[materials.a.normal_texture]\nimage = 'a.png'"),
        ("checker_texture", "[materials.a]\ntype = 'pbr'\n[materials.a.normal_texture]\nchecker = [0, 1]"),
    ] {
        tables.push((&definitions[name], start.to_owned()));
    }
    for (family, start) in FAMILIES {
        for kind in kinds(schema, family) {
            let file = if definitions[kind]["properties"]["file"].is_null() { "" } else { "\nfile = 'a.ply'" };
            tables.push((&definitions[kind], format!("{start} = '{kind}'{file}")));
        }
    }
    let described = definitions.as_object().unwrap().values().filter(|value| value.get("properties").is_some());
    assert_eq!(tables.len(), described.count() + 1, "a table of the schema is not tested");
    tables
}

const FAMILIES: [(&str, &str); 3] =
    [("material", "[materials.a]\ntype"), ("object", "[[objects]]\nshape"), ("light", "[[lights]]\ntype")];

fn kinds<'a>(schema: &'a Value, family: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let references = schema["definitions"][family]["oneOf"].as_array().unwrap();
    references.iter().map(|kind| kind["$ref"].as_str().unwrap().rsplit('/').next().unwrap())
}

/// Every quoted word in the parser's source, among which are all the keys that no table of parameters declares.
fn words_of_the_parser() -> BTreeSet<String> {
    let files = fs::read_dir(project_path("src/import/scene_file")).unwrap().map(|file| file.unwrap().path());
    let source: String = files.flat_map(fs::read_to_string).collect();
    let is_word = |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    source.split('"').filter(is_word).map(str::to_owned).collect()
}

fn the_schema_and_the_parser_know_the_same_keys_and_choices() {
    let folder = Folder::new();
    let (schema, words) = (folder.run("schema", 0).json(), words_of_the_parser());
    let complaint = |scene: String| {
        folder.write("trial.toml", scene);
        raylume::load(folder.path("trial.toml")).err().map(|error| error.to_string()).unwrap_or_default()
    };
    let choices_for = |start: String| {
        let complaint = complaint(format!("{start} = 'none of the choices'"));
        let (_, choices) = complaint.split_once("the choices are ")?;
        Some(Vec::from_iter(choices.split('`').skip(1).step_by(2).map(str::to_owned)))
    };
    for (family, start) in FAMILIES {
        assert_eq!(choices_for(start.to_owned()).unwrap(), Vec::from_iter(kinds(&schema, family)));
    }
    for (table, start) in tables(&schema) {
        let properties = table["properties"].as_object().unwrap();
        for key in words.iter().chain(properties.keys()) {
            let is_known = !complaint(format!("{start}\n{key} = true")).contains("unknown key");
            assert_eq!(is_known, properties.contains_key(key), "`{key}` after {start}");
        }
        for (key, property) in properties {
            let target = property["$ref"].as_str().map_or(Some(property), |target| schema.pointer(&target[1..]));
            let property = target.unwrap();
            assert!(property["description"].is_string(), "`{key}` after {start} has no description");
            if property["enum"][0].is_string() {
                assert_eq!(Value::from(choices_for(format!("{start}\n{key}"))), property["enum"], "{key}");
            }
        }
    }
}

fn bash_completes_commands_and_values() {
    let folder = Folder::new();
    folder.write("completions", folder.run("completions bash", 0).stdout);
    for (words, expected) in [("raylume ren", "render\n"), ("raylume render --tonemap ag", "agx\n")] {
        let script = format!(
            ". ./completions; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _raylume raylume ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[@]}}"
        );
        let output = std::process::Command::new("bash").current_dir(folder.path(".")).args(["-c", &script]).output();
        assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), expected);
    }
    folder.assert_fails("completions cmd", 2, "zsh");
}
