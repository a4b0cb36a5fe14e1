//! The flags that several commands take.

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use raylume::{
    AtomStyle, Color, ColorMap, CutAway, Device, DeviceInfo, DeviceKind, Error, Filter, Integrator, Lighting,
    LoadOptions, Scene, Settings, Timing, ToneMap, Traversal,
};

use super::console;

/// The frames of a turntable's turn, unless something says otherwise.
pub const USUAL_TURN: u32 = 120;

/// A scene, and changes to it.
#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneOptions {
    /// A scene (.toml, Mitsuba's .xml, .pbrt) or a model file
    #[arg(help_heading = None)]
    pub input: PathBuf,
    /// Pixels across; alone, it keeps the aspect ratio
    #[arg(long, value_name = "PIXELS")]
    pub width: Option<u32>,
    /// Pixels down; alone, it keeps the aspect ratio
    #[arg(long, value_name = "PIXELS")]
    pub height: Option<u32>,
    /// Samples per pixel
    #[arg(long, value_name = "N")]
    samples: Option<u32>,
    /// Scattering events per path: 0 shows emitters only, 1 adds direct light
    #[arg(long, value_name = "N")]
    max_bounces: Option<u32>,
    /// Follows light from small sources through glass and off mirrors [default: on]
    #[arg(long, value_name = "SWITCH", value_parser = one_of(&[("on", true), ("off", false)]))]
    caustics: Option<bool>,
    /// Learns where light comes from, and sends paths there [default: where it pays]
    #[arg(long, value_name = "SWITCH", value_parser = one_of(&[("on", true), ("off", false)]))]
    guiding: Option<bool>,
    /// Selects the random numbers
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// How light is followed
    #[arg(long, value_name = "NAME", value_parser = one_of(Integrator::NAMES))]
    integrator: Option<Integrator>,
    /// How the samples of a pixel are spread
    #[arg(long, value_name = "NAME", value_parser = one_of(Filter::NAMES))]
    filter: Option<Filter>,
    /// Brightens PNG and JPEG pictures
    #[arg(long, value_name = "STOPS", allow_negative_numbers = true)]
    exposure: Option<f32>,
    /// Fits radiance into PNG and JPEG pictures
    #[arg(long, value_name = "NAME", value_parser = one_of(ToneMap::NAMES))]
    tonemap: Option<ToneMap>,
    /// Lights the scene with an equirectangular HDR or EXR map, or `studio` or `daylight`, in place of its own environment
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
    /// A further folder from which a model may read its textures and other files; may be repeated
    #[arg(long, value_name = "DIR")]
    search_path: Vec<PathBuf>,
    /// Looks through one of a glTF or USD model's cameras: its name, or its number from 0. `auto` frames the scene
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// Frames the scene from this side: 0 is +Z, and 90 is +X [default: 29]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    azimuth: Option<f64>,
    /// Frames the scene from this far above the horizon [default: 19]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    elevation: Option<f64>,
    /// What lights a model given alone [default: auto]
    #[arg(long, value_name = "NAME", value_parser = one_of(Lighting::NAMES))]
    lighting: Option<Lighting>,
    /// The colour of a model that has no materials: a name, or #rrggbb
    #[arg(long, value_name = "COLOUR")]
    color: Option<Color>,
    /// Leaves out the parts with such names, in which * stands for any text; may be repeated
    #[arg(long, value_name = "PATTERN")]
    hide: Vec<String>,
    /// Uses one of a glTF or USD model's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// The axis that points up in a model file [default: z for STL, 3MF and PTS, what USD says, else y]
    #[arg(long, value_name = "AXIS", value_parser = ["y", "z"], ignore_case = true)]
    up: Option<String>,
    /// The radius of every point or atom [default: from the file, the element or the spacing]
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    radius: Option<f32>,
    /// How atoms are drawn [default: cartoon for a protein, else space-filling]
    #[arg(long, value_name = "NAME", value_parser = one_of(AtomStyle::NAMES))]
    style: Option<AtomStyle>,
    /// Colours points or atoms by one of the file's properties, or by x, y or z
    #[arg(long, value_name = "PROPERTY")]
    color_by: Option<String>,
    /// The colours for --color-by [default: categories for chains and types, else viridis]
    #[arg(long, value_name = "NAME", value_parser = one_of(ColorMap::NAMES), requires = "color_by")]
    colormap: Option<ColorMap>,
    /// The values at the two ends of the colour map [default: the least and greatest of all frames]
    #[arg(long, value_name = "MIN,MAX", value_parser = two_numbers, allow_hyphen_values = true, requires = "color_by")]
    color_range: Option<[f64; 2]>,
    /// Draws a colour bar, or a key to the categories, on PNG and JPEG pictures and movies
    #[arg(long)]
    color_bar: bool,
    /// Draws only these atoms, such as "chain A" or "residues within 4 of ligand"
    #[arg(long, value_name = "EXPRESSION")]
    select: Option<String>,
    /// Draws the biological assembly of this number [default: none, the atoms as they are stored]
    #[arg(long, value_name = "N|none", value_parser = assembly)]
    assembly: Option<Assembly>,
    /// Outlines the cell [default: on for a whole simulation or lattice]
    #[arg(long, value_name = "on|off", value_parser = one_of(&[("on", true), ("off", false)]), hide_possible_values = true)]
    cell: Option<bool>,
    /// Leaves out a corner of the points, or the half beyond their middle along an axis
    #[arg(long, value_name = "PART", value_parser = one_of(CutAway::NAMES))]
    cut_away: Option<CutAway>,
    /// Adds a floor under the scene, which catches its shadows
    #[arg(long)]
    floor: bool,
    /// Leaves the background out and writes an alpha channel; a floor's shadow is kept
    #[arg(long)]
    transparent: bool,
    /// Puts this colour behind the scene in PNG and JPEG pictures: a name, or #rrggbb
    #[arg(long, value_name = "COLOUR")]
    background: Option<Color>,
    /// Adds depth, position, normals, ids, albedo and more to EXR pictures; with none, writes NAME.passes.exr
    #[arg(long)]
    passes: bool,
    /// Stops sampling where the noise has fallen to this share of the brightness; try 0.02
    #[arg(long, value_name = "X")]
    noise_threshold: Option<f32>,
    /// Limits the radiance of indirect light, against fireflies; this darkens the picture
    #[arg(long, value_name = "RADIANCE")]
    clamp: Option<f32>,
    /// Shows this frame of the animation, counting from 1 [default: the file's own pose]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Animation")]
    pub frame: Option<u32>,
    /// Frames per second [default: 24]
    #[arg(long, value_name = "RATE", value_parser = frame_rate, allow_negative_numbers = true, help_heading = "Animation")]
    fps: Option<f64>,
    /// Turns the scene once in this many frames [default: up to the last of --frames, or 120]
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Animation")]
    pub turntable: Option<Option<u32>>,
    /// Plays one of a glTF model's animations: its name, or its number from 0
    #[arg(long, value_name = "NAME", help_heading = "Animation")]
    animation: Option<String>,
}

impl SceneOptions {
    /// The flags that act while the input is read. [`adjust`](Self::adjust) has the others.
    pub fn load_options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.camera.clone_from(&self.camera);
        options.variant.clone_from(&self.variant);
        options.animation.clone_from(&self.animation);
        options.z_up = self.up.as_ref().is_some_and(|axis| axis.eq_ignore_ascii_case("z"));
        options.y_up = self.up.is_some() && !options.z_up;
        (options.azimuth, options.elevation) = (self.azimuth, self.elevation);
        (options.lighting, options.color) = (self.lighting.unwrap_or_default(), self.color);
        options.hide.clone_from(&self.hide);
        (options.floor, options.transparent, options.background) = (self.floor, self.transparent, self.background);
        options.environment.clone_from(&self.environment);
        options.search_paths.clone_from(&self.search_path);
        options.particles.radius = self.radius;
        options.particles.style = self.style.unwrap_or_default();
        options.particles.color_by.clone_from(&self.color_by);
        options.particles.colormap = self.colormap.unwrap_or_default();
        (options.particles.range, options.particles.color_bar) = (self.color_range, self.color_bar);
        options.particles.select.clone_from(&self.select);
        options.particles.assembly = self.assembly.flatten();
        (options.particles.cell, options.particles.cut_away) = (self.cell, self.cut_away);
        options
    }

    /// That of a single frame. A [`Sequence`](super::frames::Sequence) has its own.
    pub fn timing(&self) -> Timing {
        let mut timing = Timing::default();
        timing.fps = self.fps.unwrap_or(timing.fps);
        timing.turntable = self.turntable.map(|frames| frames.unwrap_or(USUAL_TURN));
        timing
    }

    /// `None` if the flags ask for the file's own pose.
    pub fn chosen_frame(&self) -> Option<u32> {
        self.frame.or(self.turntable.map(|_| 1))
    }

    /// Reads the scene and applies the flags.
    pub fn load(&self) -> Result<Scene> {
        self.load_with(|_| ())
    }

    /// The same for a command with `defaults` of its own, which override the file and yield to the flags.
    pub fn load_with(&self, defaults: impl FnOnce(&mut Settings)) -> Result<Scene> {
        let scene = self.load_unposed(defaults)?;
        match self.chosen_frame() {
            Some(frame) => Ok(scene.at_frame(frame, &self.timing())?),
            None => Ok(scene),
        }
    }

    /// The same without going to a frame.
    pub fn load_unposed(&self, defaults: impl FnOnce(&mut Settings)) -> Result<Scene> {
        let mut scene = raylume::load_with(&self.input, &self.load_options())?;
        self.adjust(&mut scene, defaults)?;
        Ok(scene)
    }

    /// Prints the warnings and notes of a scene that has just been read, and applies `defaults` and then the flags.
    pub fn adjust(&self, scene: &mut Scene, defaults: impl FnOnce(&mut Settings)) -> raylume::Result<()> {
        scene.warnings().iter().for_each(console::warn);
        let mut settings = scene.settings().clone();
        defaults(&mut settings);
        if self.width.is_some() || self.height.is_some() {
            (settings.width, settings.height) = (scene.settings().width, scene.settings().height);
            settings.resize(self.width, self.height);
        }
        settings.samples = self.samples.unwrap_or(settings.samples);
        settings.max_bounces = self.max_bounces.unwrap_or(settings.max_bounces);
        settings.caustics = self.caustics.unwrap_or(settings.caustics);
        settings.guiding = self.guiding.or(settings.guiding);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.integrator = self.integrator.unwrap_or(settings.integrator);
        settings.filter = self.filter.unwrap_or(settings.filter);
        settings.exposure = self.exposure.unwrap_or(settings.exposure);
        settings.tonemap = self.tonemap.unwrap_or(settings.tonemap);
        settings.passes |= self.passes;
        settings.noise_threshold = self.noise_threshold.or(settings.noise_threshold);
        settings.clamp = self.clamp.or(settings.clamp);
        scene.set_settings(settings).map_err(|error| Error::Invalid(format!("an option is out of range: {error}")))?;
        scene.notes().iter().for_each(console::note);
        Ok(())
    }
}

fn frame_rate(text: &str) -> Result<f64> {
    let rate: f64 = text.parse()?;
    ensure!(rate > 0.0 && rate.is_finite(), "it must be above 0");
    Ok(rate)
}

fn two_numbers(text: &str) -> Result<[f64; 2]> {
    let (least, most) = text.split_once([',', ':']).context("it must be two numbers, such as 0,1.5")?;
    Ok([least.trim().parse()?, most.trim().parse()?])
}

/// Its number, or none.
type Assembly = Option<u32>;

fn assembly(text: &str) -> Result<Assembly> {
    if text == "none" { Ok(None) } else { text.parse().map(Some).context("it must be a number, or none") }
}

fn one_of<T: Copy + Send + Sync>(names: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let value_of = |given: String| names.iter().find(|(name, _)| *name == given).map(|&(_, value)| value);
    PossibleValuesParser::new(names.iter().map(|&(name, _)| name)).try_map(move |name| value_of(name).ok_or("unknown"))
}

/// Where to render.
#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceOptions {
    /// auto, gpu, cpu, or an index or part of a name from `raylume devices`
    #[arg(long, default_value = "auto")]
    device: String,
    /// Fail if the device is a software adapter or the CPU
    #[arg(long)]
    require_gpu: bool,
    /// How a GPU finds hits; auto takes ray-tracing hardware if it passes a check
    #[arg(long, default_value = "auto", value_parser = one_of(Traversal::NAMES))]
    traversal: Traversal,
}

impl DeviceOptions {
    fn is_auto(&self) -> bool {
        self.device.eq_ignore_ascii_case("auto")
    }

    /// Opens the device, with `auto` standing for that choice, while `load` runs: drivers take their time.
    pub fn open_during<T>(&self, auto: &str, load: impl FnOnce() -> Result<T>) -> Result<(Device, T)> {
        let (device, loaded) = thread::scope(|scope| {
            let opening = scope.spawn(|| Device::select(if self.is_auto() { auto } else { &self.device }));
            let loaded = load();
            (opening.join().unwrap_or_else(|panic| resume_unwind(panic)), loaded)
        });
        let (loaded, device) = (loaded?, device?);
        device.warnings().iter().for_each(console::warn);
        let refusal = not_a_gpu(device.info());
        let device = if self.require_gpu { device.require_gpu().map_err(|_| refusal)? } else { device };
        if self.is_auto() && device.info().kind == DeviceKind::Cpu {
            let cause = if device.warnings().is_empty() { "was found" } else { "could be opened" };
            console::note(format_args!("no GPU {cause}, so the CPU tracer is used"));
        }
        Ok((device.with_traversal(self.traversal)?.with_usual_shader_cache(), loaded))
    }
}

pub fn not_a_gpu(device: &DeviceInfo) -> anyhow::Error {
    anyhow!(
        "--require-gpu: {} is not a real GPU. If this machine has one, check its driver with `raylume devices`",
        device.name
    )
}

/// Reads `N` numbers with commas between them.
pub fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let numbers: Vec<T> = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    numbers.try_into().ok()
}
