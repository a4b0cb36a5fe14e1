//! A probe as a ray diagram: the scene cut by the plane of incidence of the first bounce, and the path on it.

mod canvas;
mod rays;
mod scenery;
mod section;

use std::path::Path;

use canvas::{Canvas, PICTURE_HEIGHT, PICTURE_TOP, WIDTH};
use glam::{DVec3, Vec2, vec2};
use section::CuttingPlane;

use crate::image_io::{check_writable, extension, write_atomically};
use crate::query::coordinates::shortened;
use crate::{Bounce, Error, Probe, Result, Scene, Trail};

const PATH_COLOR: &str = "#e0501e";
/// For the CPU's path, from where it parts from the GPU's.
const TWIN_COLOR: &str = "#6b3fd4";
const FAINT: &str = r##"fill="#6a7383""##;
/// What lies farther from the first hit than this many times the camera's distance may be left outside the picture.
const FARTHEST_SHOWN: f32 = 2.0;
/// The camera is left outside if the rest would take less than this share of its distance.
const SMALLEST_SUBJECT: f32 = 0.15;
const MOST_BOUNCES: usize = 24;
const ROW_HEIGHT: f32 = 24.0;

impl Probe {
    /// A ray diagram as an SVG document: the scene cut by the first bounce's plane of incidence, with the rays.
    pub fn diagram(&self) -> String {
        draw(self)
    }

    /// Writes the [diagram](Self::diagram) in one step to `path`, which must end in `.svg`.
    pub fn save_diagram(&self, path: impl AsRef<Path>) -> Result<()> {
        require_svg(path.as_ref())?;
        write_atomically(path.as_ref(), |output| output.write_all(self.diagram().as_bytes()))
    }

    /// Tells beforehand whether [`save_diagram`](Self::save_diagram) can write to `path`. Leaves nothing behind.
    pub fn check_output(path: impl AsRef<Path>) -> Result<()> {
        require_svg(path.as_ref())?;
        check_writable(path.as_ref())
    }
}

fn require_svg(path: &Path) -> Result<()> {
    match extension(path).as_str() {
        "svg" => Ok(()),
        _ => Err(Error::Invalid(format!("cannot write {}: a ray diagram's name must end in .svg", path.display()))),
    }
}

fn draw(probe: &Probe) -> String {
    let scene = &probe.scene;
    let (cpu, shown) = (in_scene(scene, probe.cpu()), in_scene(scene, probe.gpu().unwrap_or(probe.cpu())));
    let parted = probe.parting().map_or(cpu.len(), |parting| parting.bounce.min(cpu.len()));
    let cut = plane_of_incidence(scene, &cpu);
    let mut met: Vec<usize> = cpu.iter().filter_map(|bounce| Some(bounce.hit.as_ref()?.object)).collect();
    met.sort_unstable();
    met.dedup();
    let mut canvas = Canvas::showing(subject(scene, &cut, &cpu, &shown, &met));

    canvas.add(r#"<g clip-path="url(#picture)">"#);
    scenery::draw_view(&mut canvas, &cut, scene);
    let is_whole = scenery::draw_objects(&mut canvas, &cut, scene, &met);
    rays::draw_rays(&mut canvas, &cut, &cpu[parted..], TWIN_COLOR);
    rays::draw_rays(&mut canvas, &cut, &shown, PATH_COLOR);
    rays::draw_bounces(&mut canvas, &cut, &shown, PATH_COLOR);
    let forward = cut.direction(-scene.camera().axes().z_axis).normalize_or(Vec2::X);
    scenery::draw_camera(&mut canvas, cut.point(cpu[0].origin), forward);
    canvas.add("</g>");

    let title = format!("Pixel {},{}, sample {}", probe.pixel[0], probe.pixel[1], probe.sample);
    canvas.text(vec2(20.0, 23.0), &title, r#"font-size="18" font-weight="bold""#);
    canvas.text(vec2(WIDTH - 20.0, 23.0), &probe.verdict(), r#"text-anchor="end""#);
    let (across, part) = (f64::from(WIDTH / canvas.zoom) * cut.unit, if is_whole { "The" } else { "Part of the" });
    let across = format!("{across:.*}", (2.0 - across.log10().floor()).clamp(0.0, 12.0) as usize);
    let caption = format!("{part} scene, cut by the first bounce's plane of incidence; {across} units across");
    canvas.text(vec2(20.0, 46.0), &caption, FAINT);
    draw_key(&mut canvas, probe.parting().is_some());
    let total = probe.gpu().unwrap_or(probe.cpu()).bounces.len();
    let bottom = draw_list(&mut canvas, &shown, total);
    canvas.finish(&title, bottom)
}

/// The first bounces, turned back into the scene's axes, where +Y is up.
fn in_scene(scene: &Scene, trail: &Trail) -> Vec<Bounce> {
    let mut bounces: Vec<_> = trail.bounces.iter().take(MOST_BOUNCES).cloned().collect();
    for bounce in &mut bounces {
        let of_hit = bounce.hit.iter_mut().flat_map(|hit| [&mut hit.point, &mut hit.normal]);
        let onward = bounce.next_direction.iter_mut().chain(bounce.shadow_ray.iter_mut().map(|ray| &mut ray.direction));
        for vector in [&mut bounce.origin, &mut bounce.direction].into_iter().chain(of_hit).chain(onward) {
            *vector = scene.file_to_world() * *vector;
        }
    }
    bounces
}

/// Upright where it can be, and with the first ray running to the right. Its unit is that ray's length.
fn plane_of_incidence(scene: &Scene, bounces: &[Bounce]) -> CuttingPlane {
    let (first, camera) = (&bounces[0], scene.camera());
    let normals = bounces.iter().filter_map(|bounce| Some(bounce.hit.as_ref()?.normal));
    let spans = normals.chain([camera.axes().y_axis]).map(|side| first.direction.cross(side));
    let normal = spans.into_iter().find(|span| span.length() > 1e-4).map_or(DVec3::Z, DVec3::normalize);
    let upright = DVec3::Y.reject_from_normalized(normal);
    let up = if upright.length() > 0.7 { upright } else { normal.cross(first.direction) }.normalize_or(DVec3::Y);
    let right = up.cross(normal) * up.cross(normal).dot(first.direction).signum();
    let unit = first.hit.as_ref().map_or(camera.focus(), |hit| hit.distance).max(f64::MIN_POSITIVE);
    CuttingPlane { origin: first.origin + first.direction * unit, right, up, unit }
}

/// The box around the near hits, the near objects that were hit, and the camera unless it would dwarf them.
fn subject(scene: &Scene, cut: &CuttingPlane, cpu: &[Bounce], gpu: &[Bounce], met: &[usize]) -> [Vec2; 2] {
    let is_near = |point: &Vec2| point.length() < FARTHEST_SHOWN;
    let grown = |[low, high]: [Vec2; 2], point: Vec2| [low.min(point), high.max(point)];
    let hits = cpu.iter().chain(gpu).filter_map(|bounce| Some(cut.point(bounce.hit.as_ref()?.point)));
    let mut subject = hits.filter(is_near).fold([Vec2::ZERO; 2], grown);
    for &object in met {
        let mut points = cut.pieces(&scene.objects[object]).flatten().flat_map(|piece| piece.extremes());
        let with_object = points.try_fold(subject, |so_far, point| is_near(&point).then(|| grown(so_far, point)));
        subject = with_object.unwrap_or(subject);
    }
    match (subject[1] - subject[0]).max_element() {
        size if size > 1e-4 && size < SMALLEST_SUBJECT => subject,
        _ => grown(subject, cut.point(cpu[0].origin)),
    }
}

fn draw_key(canvas: &mut Canvas, have_parted: bool) {
    let keys = [
        (if have_parted { "GPU" } else { "ray" }, PATH_COLOR, "none"),
        ("off the plane", PATH_COLOR, "7 5"),
        ("shadow ray", rays::SHADOW_COLOR, "2 3"),
        ("CPU", TWIN_COLOR, "none"),
    ];
    let mut x = WIDTH - if have_parted { 390.0 } else { 316.0 };
    for (name, color, dashes) in &keys[..3 + usize::from(have_parted)] {
        let style = format!(r#"stroke="{color}" stroke-width="2" stroke-dasharray="{dashes}""#);
        canvas.add(format_args!(r#"<path d="M {x},46 h 20" {style}/>"#));
        canvas.text(vec2(x + 26.0, 46.0), name, FAINT);
        x += 52.0 + 5.8 * name.len() as f32;
    }
}

/// Lists the bounces under the picture, and returns where the list ends.
fn draw_list(canvas: &mut Canvas, bounces: &[Bounce], total: usize) -> f32 {
    let mut y = PICTURE_TOP + PICTURE_HEIGHT + ROW_HEIGHT;
    let mut row = |canvas: &mut Canvas, cells: &[String], style: &str| {
        let columns = [48.0, 230.0, 440.0, 510.0, 590.0, 770.0].into_iter().zip(cells);
        columns.filter(|(_, cell)| !cell.is_empty()).for_each(|(x, cell)| canvas.text(vec2(x, y), cell, style));
        y += ROW_HEIGHT;
        y - ROW_HEIGHT
    };
    row(canvas, &["event", "object", "in", "out", "throughput", "light added"].map(String::from), FAINT);
    for (index, bounce) in bounces.iter().enumerate() {
        let name = bounce.hit.as_ref().map(|hit| shortened(&hit.name, 26)).unwrap_or_default();
        let [angle_in, angle_out] = [bounce.angle_in(), bounce.angle_out()]
            .map(|angle| angle.map(|angle| format!("{angle:.1}°")).unwrap_or_default());
        let [throughput, light] = [bounce.throughput, bounce.light_added]
            .map(|color| if color == glam::Vec3::ZERO { String::new() } else { super::probe::color(color) });
        let y = row(canvas, &[bounce.event.to_string(), name, angle_in, angle_out, throughput, light], "");
        rays::draw_number(canvas, vec2(29.0, y), index, PATH_COLOR);
    }
    if total > bounces.len() {
        row(canvas, &[format!("and {} more", total - bounces.len())], FAINT);
    }
    y
}
