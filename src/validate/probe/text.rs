//! A probe as a table.

use std::fmt;

use glam::{DVec3, Vec3};

use super::{Bounce, Parting, Probe, Trail};
use crate::query::coordinates::shortened;

const LONGEST_NAME: usize = 40;
const MARK: &str = "<-- they part here";

type Cell = fn(&Bounce) -> Option<String>;

const ROWS: [(&str, Cell); 15] = [
    ("event", |bounce| Some(bounce.event.to_string())),
    ("direction", |bounce| Some(vector(bounce.direction))),
    ("object", |bounce| {
        let hit = bounce.hit.as_ref()?;
        let part = if hit.part > 0 { format!(", part {}", hit.part) } else { String::new() };
        Some(format!("{}{part}, {}", shortened(&hit.name, LONGEST_NAME), if hit.is_front { "front" } else { "back" }))
    }),
    ("contact", |bounce| bounce.is_contact.then(|| "touches other surfaces".to_owned())),
    ("point", |bounce| {
        let point = bounce.point_in_medium.or(bounce.hit.as_ref().map(|hit| hit.point))?;
        Some(place(point, bounce.hit.as_ref().map_or(point.distance(bounce.origin), |hit| hit.distance)))
    }),
    ("normal", |bounce| Some(vector(bounce.hit.as_ref()?.normal))),
    ("wavelength", |bounce| bounce.wavelength.map(|wavelength| format!("{wavelength:.1} nm"))),
    ("index ratio", |bounce| (bounce.index_ratio != 1.0).then(|| format!("{:.4}", bounce.index_ratio))),
    ("angles", |bounce| {
        let out = bounce.angle_out().map(|angle| format!(", {angle:.2}° out")).unwrap_or_default();
        Some(format!("{:.2}° in{out}", bounce.angle_in()?))
    }),
    ("leaves along", |bounce| bounce.next_direction.map(vector)),
    ("pdf", |bounce| bounce.pdf.map(amount)),
    ("shadow ray", |bounce| {
        let blocker = bounce.shadow_ray.as_ref()?.blocker.as_ref();
        Some(blocker.map_or("clear".to_owned(), |name| format!("blocked by {}", shortened(name, LONGEST_NAME))))
    }),
    ("throughput", |bounce| bounce.next_direction.map(|_| color(bounce.throughput))),
    ("caustic light", |bounce| (bounce.caustic_light != Vec3::ZERO).then(|| color(bounce.caustic_light))),
    ("light added", |bounce| Some(color(bounce.light_added))),
];

#[derive(Default)]
struct Row {
    label: String,
    cells: Vec<String>,
    is_marked: bool,
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.pixel;
        writeln!(f, "Pixel {x},{y}, sample {}: {}", self.sample, self.verdict())?;
        let rows = self.rows();
        let width = rows.iter().flat_map(|row| &row.cells).map(|cell| cell.chars().count()).max().unwrap_or(0) + 3;
        for Row { label, cells, is_marked } in rows {
            let cells: String = cells.iter().map(|cell| format!("{cell:<width$}")).collect();
            write!(f, "\n{}", format!("{label:<16}{cells}{}", if is_marked { MARK } else { "" }).trim_end())?;
        }
        Ok(())
    }
}

impl Probe {
    fn rows(&self) -> Vec<Row> {
        let trails: Vec<&Trail> = self.gpu.iter().chain([&self.cpu]).collect();
        let heads = ["GPU", "CPU"][2 - trails.len()..].iter().map(ToString::to_string).collect();
        let mut rows = vec![Row { cells: heads, ..Row::default() }];
        let mut add = |label: String, is_marked: bool, cell: &dyn Fn(&Trail) -> Option<String>| {
            let cells: Vec<_> = trails.iter().map(|trail| cell(trail)).collect();
            if cells.iter().any(Option::is_some) {
                let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".to_owned())).collect();
                rows.push(Row { label, cells, is_marked });
            }
        };
        for bounce in 0..trails.iter().map(|trail| trail.bounces.len()).max().unwrap_or(0) {
            for (quantity, cell) in ROWS {
                let label = if quantity == "event" { format!("bounce {bounce}") } else { format!("  {quantity}") };
                let is_marked = self.parting == Some(Parting { bounce, quantity });
                add(label, is_marked, &|trail| cell(trail.bounces.get(bounce)?));
            }
        }
        add("record".into(), false, &|trail| trail.is_cut_short.then(|| "cut short".to_owned()));
        add("radiance".into(), false, &|trail| Some(color(trail.radiance)));
        let parts_in_alpha = self.parting.is_some_and(|parting| parting.quantity == "alpha");
        add("alpha".into(), parts_in_alpha, &|trail| self.scene.settings.is_cut_out().then(|| amount(trail.alpha)));
        rows
    }
}

fn vector(vector: DVec3) -> String {
    place(vector, 1.0)
}

/// With five digits or so of the `length` of the ray that led there.
fn place(point: DVec3, length: f64) -> String {
    let decimals = (4.0 - length.log10().floor()).clamp(0.0, 12.0) as usize;
    let rounded = |value: f64| if value.abs() < 0.5 * 0.1_f64.powi(decimals as i32) { 0.0 } else { value };
    point.to_array().map(|value| format!("{:.decimals$}", rounded(value))).join(" ")
}

pub(crate) fn color(color: Vec3) -> String {
    color.to_array().map(amount).join(" ")
}

fn amount(value: f32) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-2..1e4 => format!("{value:.4}"),
        _ => format!("{value:.3e}"),
    }
}
