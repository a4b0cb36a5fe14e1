//! What lies behind each pixel's centre, with the names and the camera that give its numbers their meaning.

use bytemuck::Zeroable;
use glam::{DMat4, DVec2, DVec3, DVec4, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Calibration, Names};

/// All zeros where there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Zeroable)]
pub(crate) struct FirstSurface {
    pub normal: Vec3,
    pub depth: f32,
    /// These two count from 1, in the order of [`Names`].
    pub object: u32,
    pub material: u32,
}

/// It serializes as what an EXR file's header holds of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GroundTruth {
    pub camera: Calibration,
    pub names: Names,
    #[serde(skip)]
    pub surfaces: Vec<FirstSurface>,
}

impl GroundTruth {
    /// Of the pixel at `index`, in a film `width` pixels across.
    pub fn position(&self, index: usize, width: u32) -> Vec3 {
        let FirstSurface { depth, object, .. } = self.surfaces[index];
        let pixel = DVec2::new((index % width as usize) as f64, (index / width as usize) as f64) + 0.5;
        if object == 0 { Vec3::ZERO } else { self.camera.unproject(pixel, depth.into()).as_vec3() }
    }

    /// OpenEXR's standard `worldToCamera`, which has y up, and `worldToNDC`, in which the picture is the unit square.
    pub fn exr_matrices(&self, size: DVec2) -> [DMat4; 2] {
        let (to_camera, intrinsics) = (self.camera.world_to_camera(), self.camera.intrinsics);
        let divisor = if self.camera.is_orthographic { DVec4::W } else { DVec4::Z };
        let row = |axis: usize| {
            (DVec4::AXES[axis] * intrinsics.col(axis)[axis] + divisor * intrinsics.z_axis[axis]) / size[axis]
        };
        // The depth, or its reciprocal, keeps the matrix invertible.
        let to_ndc = DMat4::from_cols(row(0), row(1), DVec4::Z + DVec4::W - divisor, divisor).transpose();
        [DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0)) * to_camera, to_ndc * to_camera]
    }
}
