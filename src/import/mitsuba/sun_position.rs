//! Where the sun stands at a place and a time, by the low-precision formulas of the Astronomical Almanac.

use glam::{DMat3, DVec3};

/// The days from noon on 1 January 2000 to that many hours into a Gregorian date, in universal time.
pub(super) fn days_since_2000([year, month, day]: [f64; 3], hours: f64) -> f64 {
    // In years that begin with March, the leap day comes last.
    let (year, month) = if month < 3.0 { (year - 1.0, month + 9.0) } else { (year, month - 3.0) };
    let leap_days = (year / 4.0).floor() - (year / 100.0).floor() + (year / 400.0).floor();
    365.0 * year + leap_days + (30.6 * month + 0.5).floor() + day - 730_426.5 + hours / 24.0
}

/// Towards the sun, with +X east, +Y up and +Z south. The place is in degrees north and east.
pub(super) fn towards_sun(days: f64, latitude: f64, longitude: f64) -> DVec3 {
    let anomaly = (357.528 + 0.985_600_3 * days).to_radians();
    let along_ecliptic = 280.46 + 0.985_647_4 * days + 1.915 * anomaly.sin() + 0.02 * (2.0 * anomaly).sin();
    let obliquity = 23.439 - 4e-7 * days;
    let sidereal_angle = 280.460_618 + 360.985_647_366 * days + longitude;
    // +Z is the equinox and +Y the ecliptic's pole, then the earth's. The last turn leaves +Z up and +Y north.
    let sun = DMat3::from_rotation_x(latitude.to_radians())
        * DMat3::from_rotation_y(-sidereal_angle.to_radians())
        * DMat3::from_rotation_z(obliquity.to_radians())
        * DMat3::from_rotation_y(along_ecliptic.to_radians())
        * DVec3::Z;
    DVec3::new(sun.x, sun.z, -sun.y)
}
