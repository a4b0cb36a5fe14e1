//! All the data that both tracers read. Each record is declared beside the code that fills it.

use glam::{DAffine3, Vec4};

pub(crate) use super::bvh::node::Node;
pub(crate) use super::caustics::records::*;
pub(crate) use super::contacts::records::*;
pub(crate) use super::geometry::records::*;
pub(crate) use super::guide::{GuideCell, GuideNode};
pub(crate) use super::lights::records::*;
pub(crate) use super::materials::records::*;
pub(crate) use super::probe::*;
pub(crate) use super::sums::*;
pub(crate) use super::uniforms::*;

/// The constants and structs, by subject.
#[cfg(test)]
pub(crate) const SUBJECTS: &[(&str, &[crate::shared::types::Constant], &[crate::shared::types::Struct])] = &[
    ("The tree", &[], super::bvh::node::STRUCTS),
    ("Shapes and objects", super::geometry::records::CONSTANTS, super::geometry::records::STRUCTS),
    ("Surfaces that touch", &[], super::contacts::records::STRUCTS),
    ("Materials", super::materials::records::CONSTANTS, super::materials::records::STRUCTS),
    ("Lights", super::lights::records::CONSTANTS, super::lights::records::STRUCTS),
    ("Photons", super::caustics::records::CONSTANTS, super::caustics::records::STRUCTS),
    ("Path guiding", &[], super::guide::STRUCTS),
    ("The camera and the settings", super::uniforms::CONSTANTS, super::uniforms::STRUCTS),
    ("Running sums", super::sums::CONSTANTS, super::sums::STRUCTS),
    ("The probe", super::probe::CONSTANTS, super::probe::STRUCTS),
];

/// An affine map, as records hold it.
pub(super) fn rows_of(map: &DAffine3) -> [Vec4; 3] {
    [0, 1, 2].map(|row| map.matrix3.row(row).extend(map.translation[row]).as_vec4())
}

pub(crate) fn flag_if(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}
