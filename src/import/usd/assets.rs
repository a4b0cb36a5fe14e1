//! Finds and reads all the files of a stage, within the model's sandbox. The composer opens nothing by itself.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, hash_map::Entry};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Error, Result, ensure};
use openusd::ar::{self, Asset, ResolvedPath, Resolver};
use zip::ZipArchive;

use super::{binary, text};
use crate::image_io::{check_memory, extension};
use crate::import::input::resolver::AssetResolver;
use crate::import::{LoadOptions, Sources};

const LARGEST_GIB: u64 = 4;
/// What the packages may unpack to, beyond a multiple of their size.
const FREE_MIB: u64 = 256;
const UNPACKED_PER_BYTE: u64 = 100;
/// The reader tries each such record that it finds, and may go through the whole file for each.
const ZIP_END: &[u8] = b"PK\x05\x06";
const MOST_ZIP_ENDS: usize = 64;
const MOST_LAYERS: usize = 20_000;
const LAYER_EXTENSIONS: [&str; 3] = ["usd", "usda", "usdc"];
/// The identifier of the layer that holds the user's choices.
const SESSION: &str = "<session>.usda";

#[derive(Clone)]
struct Location {
    file: PathBuf,
    /// Its name in the package that `file` is.
    entry: Option<String>,
}

struct Package {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// By their lower case.
    names: HashMap<String, String>,
}

#[derive(Clone)]
pub struct Assets(Rc<RefCell<Store>>);

#[derive(Default)]
struct Store {
    model: PathBuf,
    options: LoadOptions,
    /// Its own, since the composer takes no resolver that borrows.
    sources: Sources,
    /// By the identifier of a layer, and a name in it.
    identifiers: HashMap<(String, String), String>,
    locations: HashMap<String, Location>,
    /// Why a name led nowhere.
    missing: HashMap<String, String>,
    packages: HashMap<PathBuf, Package>,
    package_bytes: u64,
    unpacked_bytes: u64,
    layers: BTreeMap<String, Vec<u8>>,
    layer_bytes: usize,
    /// The first file that was damaged or past a limit.
    failure: Option<String>,
}

impl Assets {
    pub fn around(model: &Path, options: &LoadOptions) -> Self {
        Self(Rc::new(Store { model: model.to_owned(), options: options.clone(), ..Store::default() }.into()))
    }

    /// The identifier of the model's own layer.
    pub fn root(&self) -> Result<String> {
        let store = &mut *self.0.borrow_mut();
        let identifier = store.register(Location { file: std::path::absolute(&store.model)?, entry: None })?;
        store.layer(&identifier).map(|_| identifier)
    }

    /// Keeps a layer that is in no file, and returns its identifier.
    pub fn session(&self, text: String) -> &'static str {
        self.0.borrow_mut().layers.insert(SESSION.to_owned(), text.into_bytes());
        SESSION
    }

    /// Of those that have been read so far.
    pub fn layer_bytes(&self) -> usize {
        self.0.borrow().layer_bytes
    }

    pub fn paths(&self) -> BTreeSet<PathBuf> {
        self.0.borrow().sources.paths()
    }

    pub fn bytes(&self, identifier: &str) -> Result<Vec<u8>> {
        self.0.borrow_mut().bytes(identifier)
    }

    pub fn why_missing(&self, name: &str) -> String {
        self.0.borrow().missing.get(name).cloned().unwrap_or_else(|| format!("{name} is missing"))
    }

    pub fn failure(&self) -> Option<String> {
        self.0.borrow().failure.clone()
    }

    /// The place of a fault in a text layer, which the composer does not give.
    pub fn syntax_error(&self) -> Option<String> {
        let store = self.0.borrow();
        let mut texts = store.layers.iter().filter(|(_, bytes)| !bytes.starts_with(openusd::usdc::MAGIC));
        texts.find_map(|(identifier, bytes)| {
            let is_model = std::path::absolute(&store.model).is_ok_and(|model| model == Path::new(identifier));
            text::fault(bytes).map(|fault| if is_model { fault } else { format!("{identifier}: {fault}") })
        })
    }
}

impl Store {
    fn package(&mut self, file: &Path) -> Result<&mut Package> {
        Ok(match self.packages.entry(file.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let bytes = self.sources.read_up_to(file, LARGEST_GIB)?;
                self.package_bytes += bytes.len() as u64;
                let ends = bytes.windows(ZIP_END.len()).filter(|&window| window == ZIP_END).count();
                ensure!(ends <= MOST_ZIP_ENDS, "it is not a whole zip archive: it has {ends} end records");
                let archive = ZipArchive::new(Cursor::new(bytes)).context("it is not a whole zip archive")?;
                let names = archive.file_names().map(|name| (within("", name), name.to_owned())).collect();
                entry.insert(Package { archive, names })
            }
        })
    }

    /// A package stands for its first layer.
    fn register(&mut self, mut location: Location) -> Result<String> {
        if location.entry.is_none() && extension(&location.file) == "usdz" {
            let mut names = self.package(&location.file)?.archive.file_names();
            let first = names.find(|name| LAYER_EXTENSIONS.contains(&extension(Path::new(name)).as_str()));
            location.entry = Some(first.context("the package has no .usd, .usda or .usdc file")?.to_owned());
        }
        let file = location.file.display();
        let identifier = location.entry.as_ref().map_or(file.to_string(), |entry| format!("{file}[{entry}]"));
        self.locations.insert(identifier.clone(), location);
        Ok(identifier)
    }

    /// Where `name` leads from the layer at `from`, or why it leads nowhere.
    fn find(&mut self, name: &str, from: &Location) -> Result<Result<Location, String>> {
        if let Some(entry) = &from.entry {
            let (names, folder) = (&self.package(&from.file)?.names, format!("{entry}/.."));
            if let Some(entry) = [&folder, ""].iter().find_map(|folder| names.get(&within(folder, name))) {
                return Ok(Ok(Location { file: from.file.clone(), entry: Some(entry.clone()) }));
            }
        }
        let parts = ar::split_package_relative_path_outer(name);
        let outer = parts.as_ref().map_or(name, |(package, _)| package);
        let resolver = AssetResolver::of(&self.model, &self.options, &self.sources).named_in(&from.file);
        Ok(match (resolver.find(outer.as_bytes()), &parts) {
            (Ok(file), Some((_, inner))) => match self.package(&file)?.names.get(&within("", inner)).cloned() {
                None => Err(format!("{name} is missing")),
                entry => Ok(Location { file, entry }),
            },
            (found, _) => found.map(|file| Location { file, entry: None }),
        })
    }

    /// A name that leads nowhere stands for itself.
    fn identify(&mut self, name: &str, anchor: &str) -> Result<String> {
        let from = self.locations.get(anchor).cloned().unwrap_or(Location { file: self.model.clone(), entry: None });
        match self.find(name, &from)? {
            Ok(location) => self.register(location),
            Err(why) => {
                self.missing.insert(name.to_owned(), why);
                Ok(name.to_owned())
            }
        }
    }

    fn bytes(&mut self, identifier: &str) -> Result<Vec<u8>> {
        let Location { file, entry } = self.locations.get(identifier).context("it is missing")?.clone();
        let Some(entry) = entry else { return Ok(self.sources.read_up_to(&file, LARGEST_GIB)?) };
        let size = self.package(&file)?.archive.by_name(&entry)?.size();
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        if size > LARGEST_GIB << 30 || self.unpacked_bytes > (FREE_MIB << 20) + UNPACKED_PER_BYTE * self.package_bytes {
            let limit = format!("{FREE_MIB} MiB plus {UNPACKED_PER_BYTE} times its size, and {LARGEST_GIB} GiB a file");
            let message = format!("{entry} has {size} bytes, which takes the package past the limit of {limit}");
            self.failure.get_or_insert(message.clone());
            return Err(Error::msg(message));
        }
        check_memory(size).map_err(Error::msg)?;
        let mut bytes = Vec::new();
        // Asking for one byte more reaches the end, where the checksum is compared.
        self.package(&file)?.archive.by_name(&entry)?.take(size + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn layer(&mut self, identifier: &str) -> Result<&[u8]> {
        if !self.layers.contains_key(identifier) {
            ensure!(self.layers.len() < MOST_LAYERS, "the stage is past the limit of {MOST_LAYERS} layers");
            let bytes = self.bytes(identifier)?;
            let is_binary = bytes.starts_with(openusd::usdc::MAGIC);
            let bytes = if is_binary { binary::check(&bytes).map(|()| bytes)? } else { text::prepared(bytes)? };
            self.layer_bytes += bytes.len();
            self.layers.insert(identifier.to_owned(), bytes);
        }
        Ok(&self.layers[identifier])
    }
}

/// Joins two names within a package, in lower case.
fn within(folder: &str, name: &str) -> String {
    let mut steps = Vec::new();
    for step in [folder, name].into_iter().flat_map(|part| part.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/").to_lowercase()
}

impl Resolver for Assets {
    fn create_identifier(&self, name: &str, anchor: Option<&ResolvedPath>) -> String {
        let store = &mut *self.0.borrow_mut();
        if name.is_empty() || name == SESSION || store.locations.contains_key(name) {
            return name.to_owned();
        }
        let key = (anchor.map(ToString::to_string).unwrap_or_default(), name.to_owned());
        if let Some(identifier) = store.identifiers.get(&key) {
            return identifier.clone();
        }
        let identifier = store.identify(name, &key.0).unwrap_or_else(|error| {
            store.failure.get_or_insert(format!("{name}: {error:#}"));
            name.to_owned()
        });
        store.identifiers.entry(key).or_insert(identifier).clone()
    }

    fn resolve(&self, identifier: &str) -> Option<ResolvedPath> {
        let is_known = identifier == SESSION || self.0.borrow().locations.contains_key(identifier);
        is_known.then(|| ResolvedPath::new(identifier))
    }

    fn resolve_for_new_asset(&self, _: &str) -> Option<ResolvedPath> {
        None
    }

    fn open_asset(&self, path: &ResolvedPath) -> io::Result<Box<dyn Asset>> {
        let store = &mut *self.0.borrow_mut();
        match store.layer(&path.to_string()) {
            Ok(bytes) => Ok(Box::new(Cursor::new(bytes.to_vec()))),
            Err(error) => Err(io::Error::other(store.failure.get_or_insert(format!("{path}: {error:#}")).clone())),
        }
    }
}
