//! What the air leaves of the sun's light, by Beer's law for each primary.
//!
//! The units are those of the sky: watts per square metre and nanometre, averaged by the eye's sensitivity.

use glam::Vec3;

/// Whose sun the optical depths were fitted to, by least squares over elevations from 5 to 89 degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extinction {
    /// Hošek and Wilkie, "Adding a Solar-Radiance Function to the Hošek-Wilkie Skylight Model" (2013), as Mitsuba 3
    /// evaluates it. It has the same air as their sky.
    HosekWilkie,
    /// Preetham, Shirley and Smits, "A Practical Analytic Model for Daylight" (1999), appendix. Its haze is thicker.
    Preetham,
}

/// The optical depth of haze in green light, for each whole turbidity from 1 to 10.
const HAZE: [f32; 10] = [0.0, 0.0106, 0.0281, 0.0567, 0.0874, 0.1093, 0.1455, 0.2048, 0.3023, 0.463];

impl Extinction {
    /// On a surface that faces the sun, which stands from 0 to 90 degrees high. `turbidity` is from 1 to 10.
    pub fn irradiance(self, elevation: f32, turbidity: f32) -> Vec3 {
        // Kasten's length of the way through the air, relative to that from the zenith.
        let air_mass = 1.0 / (elevation.to_radians().sin() + 0.15 * (elevation + 3.885).powf(-1.253));
        let through = |depth: Vec3| (-air_mass * depth).exp();
        // Each is the light above the air, through clear air (Rayleigh scattering, ozone and water) and through haze.
        match self {
            Self::HosekWilkie => {
                let below = (turbidity as usize).clamp(1, HAZE.len() - 1);
                let [thinner, thicker] = [below - 1, below].map(|at| through(HAZE[at] * Vec3::new(0.912, 1.0, 0.944)));
                let haze = thinner.lerp(thicker, turbidity - below as f32);
                Vec3::new(1.6672, 1.514, 1.4325) * through(Vec3::new(0.0655, 0.1344, 0.3126)) * haze
            }
            Self::Preetham => {
                let haze = through((0.04608 * turbidity - 0.04586) * Vec3::new(1.7921, 2.2211, 2.9078));
                Vec3::new(1.8922, 1.7451, 1.7884) * through(Vec3::new(0.0927, 0.1346, 0.24)) * haze
            }
        }
    }
}
