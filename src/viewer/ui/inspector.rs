//! The object that was clicked, and the values of its material.

use egui::{Align2, Area, Button, Color32, Label, Rect, RichText, Stroke, Ui};
use glam::Vec3;

use super::{ACCENT, CARD_WIDTH, Status, card, row, rows, slider};
use crate::Material;
use crate::scene::MaterialKind;
use crate::viewer::document::{Document, differ};
use crate::viewer::navigation::project;

pub(super) fn show(root: &Ui, status: &Status, document: &mut Document, picture: Rect, free: Rect) {
    let Some(pick) = document.selection else { return };
    if let Some(offset) = project(&document.scene.camera(), pick.point) {
        let center = picture.center() + egui::vec2(offset.x as f32, offset.y as f32) * picture.height();
        root.painter().circle_stroke(center, 6.0, Stroke::new(4.0, Color32::from_black_alpha(160)));
        root.painter().circle_stroke(center, 7.0, Stroke::new(2.0, ACCENT));
    }

    let object = &document.scene.objects[pick.object];
    let name = if object.name.is_empty() { format!("Object {}", pick.object + 1) } else { object.name.clone() };
    let index = object.material.index();
    let mut material = document.scene.materials[index].clone();
    let area = Area::new(egui::Id::unique("inspector")).pivot(Align2::RIGHT_TOP).fixed_pos(free.right_top());
    area.interactable(!status.awaits_second_click).show(root.ctx(), |ui| {
        card(root.ctx()).show(ui, |ui| {
            ui.set_width(CARD_WIDTH);
            ui.add(Label::new(RichText::new(name).strong().color(ACCENT)).truncate());
            ui.separator();
            rows(ui, "material", |ui| values(ui, &mut material));
            ui.separator();
            ui.horizontal(|ui| {
                let original = &document.original().materials[index];
                if ui.add_enabled(differ(&material, original), Button::new("Revert")).clicked() {
                    material = original.clone();
                }
                if ui.button("Close").clicked() {
                    document.selection = None;
                }
            });
        });
    });
    document.set_material(index, material);
}

fn values(ui: &mut Ui, material: &mut Material) {
    let fact = |ui: &mut Ui, label: &str, text: &str| {
        row(ui, label, |ui| ui.add(Label::new(RichText::new(text).strong()).truncate()));
    };
    fact(ui, "Material", if material.name.is_empty() { "unnamed" } else { &material.name });
    match &mut material.kind {
        MaterialKind::Diffuse { color } => {
            fact(ui, "Type", "diffuse");
            reflectance(ui, "Colour", color);
        }
        MaterialKind::Metal { color, roughness } => {
            fact(ui, "Type", "metal");
            reflectance(ui, "Colour", color);
            share(ui, "Roughness", roughness);
        }
        MaterialKind::Glass { ior, roughness } => {
            fact(ui, "Type", "glass");
            row(ui, "Index", |ui| ui.add(slider(ior, 1.0..=3.0).max_decimals(3)));
            share(ui, "Roughness", roughness);
        }
        MaterialKind::Pbr(pbr) if pbr.unlit => {
            fact(ui, "Type", "pbr, unlit");
            reflectance(ui, "Base colour", &mut pbr.base_color);
            return;
        }
        MaterialKind::Pbr(pbr) => {
            fact(ui, "Type", if pbr.textures.is_empty() { "pbr" } else { "pbr, with textures" });
            reflectance(ui, "Base colour", &mut pbr.base_color);
            share(ui, "Metallic", &mut pbr.metallic);
            share(ui, "Roughness", &mut pbr.roughness);
            share(ui, "Specular", &mut pbr.specular);
            share(ui, "Transmission", &mut pbr.transmission);
            if pbr.transmission > 0.0 {
                let mut is_solid = pbr.thickness > 0.0;
                if row(ui, "Solid", |ui| ui.checkbox(&mut is_solid, "bends light")).changed() {
                    pbr.thickness = f32::from(is_solid);
                }
            }
            row(ui, "Index", |ui| ui.add(slider(&mut pbr.ior, 1.0..=3.0).max_decimals(3)));
            share(ui, "Clear coat", &mut pbr.clearcoat);
            if pbr.clearcoat > 0.0 {
                share(ui, "Its roughness", &mut pbr.clearcoat_roughness);
            }
            reflectance(ui, "Sheen", &mut pbr.sheen_color);
            if pbr.sheen_color != Vec3::ZERO {
                share(ui, "Its roughness", &mut pbr.sheen_roughness);
            }
        }
    }
    emission(ui, &mut material.emission);
}

fn share(ui: &mut Ui, label: &str, value: &mut f32) {
    row(ui, label, |ui| ui.add(slider(value, 0.0..=1.0).max_decimals(3)));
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

fn emission(ui: &mut Ui, radiance: &mut Vec3) {
    let mut strength = radiance.max_element();
    let mut tint = if strength > 0.0 { *radiance / strength } else { Vec3::ONE };
    let control = slider(&mut strength, 0.0..=1000.0).logarithmic(true).smallest_positive(0.01).max_decimals(2);
    let is_changed = row(ui, "Emission", |ui| ui.add(control)).changed();
    if (strength > 0.0 && reflectance(ui, "Tint", &mut tint)) || is_changed {
        *radiance = tint * strength;
    }
}
