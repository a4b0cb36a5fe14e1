//! The shape of the source: no files import each other in a circle, and modules import only from those below them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// The library's modules, lowest first. Each may import from earlier rows, and not from its own.
const ORDER: &[&[&str]] = &[
    &["shared"],
    &["error", "math", "panics"],
    &["color"],
    &["scene"],
    &["image_io", "staging"],
    &["film", "import"],
    &["pack"],
    &["cpu", "gpu"],
    &["render", "load"],
    &["denoise", "query"],
    &["validate"],
    &["viewer", "internals"],
];

/// The segments of a path. Those of a module start below the crate's root.
type Segments = Vec<String>;
/// For each file, the files that define what it names, and one such name for each.
type Imports = BTreeMap<PathBuf, BTreeMap<PathBuf, String>>;

/// What a module declares and mentions, apart from its tests.
#[derive(Default)]
struct Module {
    file: PathBuf,
    /// Each name that a `use` brings in, and its path.
    aliases: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// A re-export is none of these: it is followed on behalf of whoever uses it.
    mentions: BTreeSet<Segments>,
    children: Vec<syn::ItemMod>,
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, mut path: Segments, is_export: bool) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(&step.tree, path, is_export);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(tree, path.clone(), is_export));
            }
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        if !is_export {
            self.mentions.insert(path.clone());
        }
        self.aliases.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path);
    }

    /// A macro's arguments have no grammar, so every run of `a::b` counts as a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Segments::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.mentions.insert(std::mem::take(&mut path));
            }
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
        self.mentions.insert(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(syn::ItemMod { attrs, .. })
            | Item::Use(syn::ItemUse { attrs, .. })
            | Item::Fn(syn::ItemFn { attrs, .. })
            | Item::Impl(syn::ItemImpl { attrs, .. })
                if attrs.iter().any(is_for_tests) => {}
            Item::Mod(child) => self.children.push(child.clone()),
            Item::Use(item) => self.add_use(&item.tree, Vec::new(), !matches!(item.vis, Visibility::Inherited)),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentions.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }
}

fn is_for_tests(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|name| name == "test")
}

/// Where a path leads.
enum Target {
    Module(Segments),
    /// An item of this module.
    Item(Segments),
}

#[derive(Default)]
struct Crate {
    source: PathBuf,
    modules: BTreeMap<Segments, Module>,
}

impl Crate {
    fn read(source: &Path, root: &str) -> Self {
        let mut this = Self { source: source.to_owned(), ..Self::default() };
        this.add(Vec::new(), root.into(), None);
        this
    }

    fn add(&mut self, name: Segments, file: PathBuf, inline: Option<Vec<Item>>) {
        let parse = || syn::parse_file(&fs::read_to_string(self.source.join(&file)).unwrap()).unwrap().items;
        let items = inline.unwrap_or_else(parse);
        let mut module = Module { file, ..Module::default() };
        items.iter().for_each(|item| module.visit_item(item));
        for child in std::mem::take(&mut module.children) {
            let name = [name.clone(), vec![child.ident.to_string()]].concat();
            let stem: PathBuf = name.iter().collect();
            let file = match stem.with_extension("rs") {
                _ if child.content.is_some() => module.file.clone(),
                file if self.source.join(&file).exists() => file,
                _ => stem.join("mod.rs"),
            };
            self.add(name, file, child.content.map(|(_, items)| items));
        }
        self.modules.insert(name, module);
    }

    /// Follows `path` from `scope`. What belongs to another crate counts as an item of the module that names it.
    fn resolve(&self, scope: &[String], path: &[String], wants_module: bool) -> Target {
        let Some((first, rest)) = path.split_first() else { return Target::Module(scope.to_vec()) };
        let (module, child) = (&self.modules[scope], [scope, &path[..1]].concat());
        // A function may have the name of its module.
        let (is_child, wants_module_first) = (self.modules.contains_key(&child), wants_module || !rest.is_empty());
        let target = match (first.as_str(), module.aliases.get(first)) {
            ("crate", _) => Target::Module(Vec::new()),
            ("self", _) => Target::Module(scope.to_vec()),
            ("super", _) => Target::Module(scope[..scope.len() - 1].to_vec()),
            _ if is_child && wants_module_first => Target::Module(child),
            (_, Some(alias)) if is_child || alias[0] != *first => self.resolve(scope, alias, wants_module_first),
            _ if is_child => Target::Module(child),
            _ => Target::Item(scope.to_vec()),
        };
        match target {
            Target::Module(inner) => self.resolve(&inner, rest, wants_module),
            item => item,
        }
    }

    fn imports(&self) -> Imports {
        let mut imports = Imports::new();
        for (name, module) in &self.modules {
            // A glob names everything in its module.
            let globs = module.globs.iter().map(|path| [path.clone(), vec!["*".to_owned()]].concat());
            for path in module.mentions.iter().cloned().chain(globs) {
                if let Target::Item(owner) = self.resolve(name, &path, false)
                    && self.modules[&owner].file != module.file
                {
                    let files = imports.entry(module.file.clone()).or_default();
                    files.insert(self.modules[&owner].file.clone(), path.join("::"));
                }
            }
        }
        imports
    }
}

/// The shortest circle through each file that lies on one, each circle once.
fn circles(imports: &Imports) -> Vec<String> {
    let mut found = BTreeMap::new();
    for start in imports.keys() {
        let (mut routes, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(route) = routes.pop_front() {
            let Some(next) = imports.get(route[route.len() - 1]) else { continue };
            if next.contains_key(start) {
                let steps = route.iter().zip(route.iter().cycle().skip(1));
                let steps = steps.map(|(&from, &to)| format!("{} uses {}", from.display(), imports[from][to]));
                found.entry(BTreeSet::from_iter(route.clone())).or_insert(steps.collect::<Vec<_>>().join("; "));
                break;
            }
            routes.extend(next.keys().filter(|&file| seen.insert(file)).map(|file| [&route[..], &[file]].concat()));
        }
    }
    found.into_values().collect()
}

/// The imports that go against `order`.
fn inversions(imports: &Imports, order: &[&[&str]]) -> Vec<String> {
    let top = |file: &Path| file.with_extension("").iter().next().unwrap().to_string_lossy().into_owned();
    let row = |file: &Path| order.iter().position(|row| row.contains(&top(file).as_str())).unwrap_or(order.len());
    let all = imports.iter().flat_map(|(from, files)| files.iter().map(move |(to, name)| (from, to, name)));
    all.filter(|(from, to, _)| top(from) != top(to) && row(from) <= row(to))
        .map(|(from, to, name)| format!("{} uses {name} of {}", from.display(), to.display()))
        .collect()
}

fn ours(root: &str) -> Crate {
    Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), root)
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let found = ["lib.rs", "main.rs"].map(|root| circles(&ours(root).imports())).concat();
    assert!(found.is_empty(), "move what these files share to a file of its own:\n{}", found.join("\n"));
}

#[test]
fn modules_import_only_from_those_below_them() {
    let library = ours("lib.rs");
    let declared = library.modules.keys().filter_map(|name| name.first().map(String::as_str));
    assert_eq!(BTreeSet::from_iter(declared), BTreeSet::from_iter(ORDER.concat()), "ORDER must list every module");
    let found = inversions(&library.imports(), ORDER);
    assert!(found.is_empty(), "these imports go against ORDER:\n{}", found.join("\n"));
}

#[test]
fn a_planted_circle_is_found_however_it_is_spelled() {
    let imports_with = |low: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("high")).unwrap();
        let files = [
            ("lib.rs", "mod high; mod low; pub use high::{Top as Renamed, high};"),
            ("high/mod.rs", "mod high; pub use high::{Top, high};"),
            ("high/high.rs", "use super::super::low::Base; pub struct Top(Base); pub fn high() {}"),
            ("low.rs", low),
        ];
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Crate::read(folder.path(), "lib.rs").imports()
    };
    let count = |low: &str| {
        let imports = imports_with(&format!("pub struct Base; {low}"));
        (circles(&imports).len(), inversions(&imports, &[&["low"], &["high"]]).len())
    };
    for planted in [
        "use crate::{high::{Top}};",
        "use super::Renamed;",
        "use crate::high::{self as above}; fn f(_: above::Top) {}",
        "fn f() { crate::high() }",
        "fn f() { dbg!(crate::high::high()); }",
    ] {
        assert_eq!(count(planted), (1, 1), "{planted}");
    }
    for harmless in ["", "#[cfg(test)] mod tests { use crate::Renamed; }", "/// See [`crate::Renamed`].\nfn f() {}"] {
        assert_eq!(count(harmless), (0, 0), "{harmless}");
    }
}
