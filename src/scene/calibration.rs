//! The camera as matrices, in the conventions of computer vision.

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::model::Scene;

/// How points of the scene map to pixels, as in OpenCV: the camera's x is right, its y down and its z forward.
///
/// The picture's top left corner is (0, 0), so the first pixel's centre is (0.5, 0.5). It serializes with each matrix
/// as a list of rows.
///
/// ```
/// use raylume::glam::{DVec2, DVec3};
/// use raylume::{Camera, SceneBuilder};
///
/// let mut builder = SceneBuilder::new();
/// builder.camera(Camera::new([0.0, 0.0, 5.0], [0.0; 3])).settings().resize(Some(64), Some(48));
/// let camera = builder.build()?.calibration();
/// assert!(camera.unproject(DVec2::new(32.0, 24.0), 2.0).abs_diff_eq(DVec3::Z * 3.0, 1e-12));
/// # Ok::<(), raylume::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Rows", from = "Rows")]
#[non_exhaustive]
pub struct Calibration {
    /// The camera's axes and position, as columns.
    pub camera_to_world: DMat4,
    /// From (x / z, y / z, 1) in the camera's axes to pixels, or from (x, y, 1) if it is orthographic.
    pub intrinsics: DMat3,
    /// Whether the camera's rays are parallel.
    pub is_orthographic: bool,
}

impl Scene {
    /// The matrices of [`camera`](Self::camera), for a picture of the size in the settings.
    pub fn calibration(&self) -> Calibration {
        let (camera, size) = (self.camera(), DVec2::new(self.settings.width.into(), self.settings.height.into()));
        let axes = camera.axes() * DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0));
        let focal_length = DVec2::splat(size.y / camera.view_height(1.0));
        Calibration {
            camera_to_world: DAffine3::from_mat3_translation(axes, camera.position).into(),
            intrinsics: DMat3::from_translation(size / 2.0) * DMat3::from_scale(focal_length),
            is_orthographic: camera.orthographic_height.is_some(),
        }
    }
}

impl Calibration {
    /// The inverse of `camera_to_world`.
    pub fn world_to_camera(&self) -> DMat4 {
        self.camera_to_world.inverse()
    }

    /// The point that is seen at `pixel`, `depth` along the view axis.
    pub fn unproject(&self, pixel: DVec2, depth: f64) -> DVec3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.intrinsics;
        let across = (pixel - z_axis.truncate()) / DVec2::new(x_axis.x, y_axis.y);
        let across = if self.is_orthographic { across } else { across * depth };
        self.camera_to_world.transform_point3(across.extend(depth))
    }

    /// For a crop whose top left pixel is `corner`.
    pub(crate) fn cropped(self, corner: DVec2) -> Self {
        Self { intrinsics: DMat3::from_translation(-corner) * self.intrinsics, ..self }
    }
}

#[derive(Serialize, Deserialize)]
struct Rows {
    camera_to_world: [[f64; 4]; 4],
    world_to_camera: [[f64; 4]; 4],
    intrinsics: [[f64; 3]; 3],
    orthographic: bool,
}

impl From<Calibration> for Rows {
    fn from(camera: Calibration) -> Self {
        Self {
            camera_to_world: camera.camera_to_world.transpose().to_cols_array_2d(),
            world_to_camera: camera.world_to_camera().transpose().to_cols_array_2d(),
            intrinsics: camera.intrinsics.transpose().to_cols_array_2d(),
            orthographic: camera.is_orthographic,
        }
    }
}

impl From<Rows> for Calibration {
    fn from(rows: Rows) -> Self {
        Self {
            camera_to_world: DMat4::from_cols_array_2d(&rows.camera_to_world).transpose(),
            intrinsics: DMat3::from_cols_array_2d(&rows.intrinsics).transpose(),
            is_orthographic: rows.orthographic,
        }
    }
}
