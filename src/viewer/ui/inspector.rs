//! The object that was clicked, and the values of its material.

use egui::{Align2, Area, Button, Color32, DragValue, Label, Rect, RichText, Stroke, Ui};
use glam::Vec3;

use super::Status;
use super::style::{ACCENT, CARD_WIDTH, MARGIN};
use super::widgets::{card, row, rows, slider};
use crate::Material;
use crate::scene::parameters::{Parameter, Parameters, Range, Value};
use crate::viewer::document::Document;
use crate::viewer::history::differ;
use crate::viewer::navigation::project;

/// Puts it in a corner of a rectangle, and returns the height that it takes.
pub(super) fn show(
    root: &Ui,
    status: &mut Status,
    document: &mut Document,
    picture: Rect,
    (corner, free): (Align2, Rect),
) -> f32 {
    let Some(pick) = document.selection else { return 0.0 };
    if let Some(offset) = project(&document.scene.camera(), pick.point) {
        let center = picture.center() + egui::vec2(offset.x as f32, offset.y as f32) * picture.height();
        root.painter().circle_stroke(center, 6.0, Stroke::new(4.0, Color32::from_black_alpha(160)));
        root.painter().circle_stroke(center, 7.0, Stroke::new(2.0, ACCENT));
    }

    let (name, index) = (document.name_of(pick.object), document.scene.objects[pick.object].material.index());
    // No scene file can change the floor's material.
    let is_editable = document.scene.floor_index() != Some(pick.object);
    let mut material = document.scene.materials[index].clone();
    let area = Area::new(egui::Id::unique("inspector")).pivot(corner).fixed_pos(corner.pos_in_rect(&free));
    let shown = area.interactable(!status.awaits_second_click).show(root.ctx(), |ui| {
        card(root.ctx()).show(ui, |ui| {
            ui.set_width(CARD_WIDTH);
            ui.add(Label::new(RichText::new(name).strong().color(ACCENT)).truncate());
            for label in document.labels_of(pick) {
                ui.add(Label::new(RichText::new(label).strong()).truncate());
            }
            ui.separator();
            ui.add_enabled_ui(is_editable, |ui| rows(ui, "material", |ui| values(ui, &mut material)));
            ui.separator();
            ui.horizontal(|ui| {
                let original = &document.original().materials[index];
                if ui.add_enabled(differ(&material, original), Button::new("Revert")).clicked() {
                    material = original.clone();
                }
                let is_hidden = document.hidden().contains(&pick.object);
                if ui.button(if is_hidden { "Show" } else { "Hide" }).clicked() {
                    document.set_hidden(pick.object, !is_hidden);
                }
                if ui.button("Close").clicked() {
                    document.selection = None;
                }
            });
        });
    });
    document.set_material(index, material);
    status.inspector.insert(shown.response.rect).height() + MARGIN
}

fn values(ui: &mut Ui, material: &mut Material) {
    let fact = |ui: &mut Ui, label: &str, text: &str| {
        row(ui, label, |ui| ui.add(Label::new(RichText::new(text).strong()).truncate()));
    };
    fact(ui, "Material", if material.name.is_empty() { "unnamed" } else { &material.name });
    let is_unlit = material.as_pbr().is_some_and(|pbr| pbr.unlit);
    let note = match material.textures() {
        _ if is_unlit => ", unlit",
        [] => "",
        _ => ", with textures",
    };
    fact(ui, "Type", &format!("{}{note}", material.kind.name_and_description().0));
    let has_effect = |key: &str| !is_unlit || key == "base_color";
    controls(ui, material.kind.table_mut(), has_effect);
    controls(ui, material, has_effect);
}

/// A row for each parameter that has a label.
fn controls(ui: &mut Ui, owner: &mut dyn Parameters, has_effect: impl Fn(&str) -> bool) {
    let parameters = owner.parameters();
    let is_on = |key: &str| parameters.iter().any(|other| other.key == key && !other.is_default());
    for parameter in parameters.iter().filter(|each| has_effect(each.key) && each.needs.is_none_or(is_on)) {
        if let Some(label) = parameter.label {
            owner.set(parameter.key, control(ui, label, parameter));
        }
    }
}

/// Returns the value as the user leaves it.
fn control(ui: &mut Ui, label: &str, parameter: &Parameter) -> Value {
    let mut value = parameter.value;
    match (&mut value, parameter.range) {
        // The tracers ask only whether it is zero.
        (Value::Number(thickness), _) if parameter.key == "thickness" => {
            let mut is_solid = *thickness > 0.0;
            if row(ui, label, |ui| ui.checkbox(&mut is_solid, "bends light")).changed() {
                *thickness = f32::from(is_solid);
            }
        }
        (Value::Number(number), Range::Between(least, most)) => {
            row(ui, label, |ui| ui.add(slider(number, least..=most).max_decimals(3)));
        }
        (Value::Number(ior), Range::Ior(..) | Range::IorOrZero(..)) => {
            row(ui, label, |ui| ui.add(slider(ior, 1.0..=3.0).max_decimals(3)));
        }
        (Value::Number(number), _) => _ = row(ui, label, |ui| ui.add(DragValue::new(number))),
        (Value::Color(color), Range::Radiance) => radiance(ui, label, color),
        (Value::Color(color), _) => _ = reflectance(ui, label, color),
        (Value::Flag(flag), _) => _ = row(ui, label, |ui| ui.checkbox(flag, "")),
        (Value::Switch(flag), _) => {
            let choices = [(None, "auto"), (Some(true), "yes"), (Some(false), "no")];
            row(ui, label, |ui| ui.horizontal(|ui| choices.map(|(each, name)| ui.selectable_value(flag, each, name))));
        }
        (other, _) => _ = row(ui, label, |ui| ui.label(other.to_string())),
    }
    value
}

/// Shows the linear values beside the swatch, as a scene file would have them. Returns whether they were changed.
fn reflectance(ui: &mut Ui, label: &str, color: &mut Vec3) -> bool {
    // The picker rounds what it is given, so its result counts only if it was used.
    let mut picked = color.to_array();
    let swatch = |ui: &mut Ui| {
        let response = ui.color_edit_button_rgb(&mut picked);
        ui.label(format!("{color:.2}"));
        response.changed()
    };
    let is_changed = row(ui, label, |ui| ui.horizontal(swatch).inner);
    if is_changed {
        *color = Vec3::from(picked).clamp(Vec3::ZERO, Vec3::ONE);
    }
    is_changed
}

fn radiance(ui: &mut Ui, label: &str, radiance: &mut Vec3) {
    let mut strength = radiance.max_element();
    let mut tint = if strength > 0.0 { *radiance / strength } else { Vec3::ONE };
    let control = slider(&mut strength, 0.0..=1000.0).logarithmic(true).smallest_positive(0.01).max_decimals(2);
    let is_changed = row(ui, label, |ui| ui.add(control)).changed();
    if (strength > 0.0 && reflectance(ui, "Tint", &mut tint)) || is_changed {
        *radiance = tint * strength;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pbr;
    use crate::scene::MaterialKind;

    /// The text that is drawn for `material`, which merely showing it must not change.
    fn shown(material: &Material) -> Vec<String> {
        let (context, mut after) = (egui::Context::default(), material.clone());
        let mut draw = || context.run_ui(Default::default(), |ui| rows(ui, "material", |ui| values(ui, &mut after)));
        // A grid's first frame only measures it.
        let [_, shapes] = [draw(), draw()].map(|mut output| {
            output.textures_delta.clear();
            output.shapes
        });
        assert_eq!(after, *material);
        let text = |clipped: egui::epaint::ClippedShape| match clipped.shape {
            egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
            _ => None,
        };
        shapes.into_iter().filter_map(text).collect()
    }

    #[test]
    fn a_labelled_parameter_shows_once_it_has_an_effect() {
        let count = |material: &Material, label| shown(material).iter().filter(|text| *text == label).count();
        let layered = Pbr { transmission: 1.0, clearcoat: 1.0, sheen_color: Vec3::X, ior: 0.0, ..Pbr::default() };
        let unlit = Pbr { unlit: true, ..layered.clone() };
        for (pbr, expected) in [(Pbr::default(), [1, 1, 0, 0]), (layered, [1, 1, 1, 2]), (unlit, [1, 0, 0, 0])] {
            let material = Material::pbr(pbr);
            assert_eq!(
                ["Base colour", "Emission", "Solid", "Its roughness"].map(|label| count(&material, label)),
                expected
            );
        }
        assert_eq!(MaterialKind::all().map(|kind| count(&Material::of(kind), "Roughness")), [0, 1, 1, 1]);
    }
}
