//! Renders a quarter of a million points on Aizawa's strange attractor to `particles.jpg`.

use raylume::glam::{DVec3, Vec3};
use raylume::{Camera, Device, Environment, Light, Material, Object, Particles, SceneBuilder};

const COUNT: usize = 250_000;
const TIME_STEP: f64 = 0.004;

fn velocity(DVec3 { x, y, z }: DVec3) -> DVec3 {
    let rise = 0.6 + 0.95 * z - z.powi(3) / 3.0 - (x * x + y * y) * (1.0 + 0.25 * z) + 0.1 * z * x.powi(3);
    DVec3::new((z - 0.7) * x - 3.5 * y, 3.5 * x + (z - 0.7) * y, rise)
}

fn main() -> raylume::Result<()> {
    let advance = |&point: &DVec3| Some(point + TIME_STEP * velocity(point + TIME_STEP / 2.0 * velocity(point)));
    let centers: Vec<_> = std::iter::successors(Some(DVec3::new(0.1, 0.0, 0.0)), advance).take(COUNT).collect();
    // Fast points are large and orange, slow ones small and blue.
    let speeds: Vec<_> = centers.iter().map(|&center| (velocity(center).length() as f32 / 5.5).min(1.0)).collect();
    let radii: Vec<_> = speeds.iter().map(|speed| 0.003 + 0.006 * speed).collect();
    let (slow, fast) = (Vec3::new(0.02, 0.25, 0.8), Vec3::new(0.95, 0.3, 0.03));
    let colors: Vec<_> = speeds.iter().map(|speed| slow.lerp(fast, speed * speed)).collect();

    let mut scene = SceneBuilder::new();
    scene.settings().resize(Some(800), None);
    scene.settings().samples = 64;
    let white = scene.material(Material::diffuse([1.0; 3]));
    let particles = Particles::new(&centers, &radii).with_colors(&colors);
    scene.add(Object::particles(particles).material(white).rotate([-90.0, 0.0, 0.0]));
    scene.add(Object::plane([0.0, -0.45, 0.0], [0.0, 1.0, 0.0]));
    scene.light(Light::sun([0.8, -1.2, -0.6], 15.0, [2.0, 1.9, 1.7]));
    scene.environment(Environment::color([0.4, 0.42, 0.46]));
    scene.camera(Camera::new([0.0, 2.6, 4.4], [0.0, 0.6, 0.0]));
    raylume::render(&scene.build()?, &Device::auto())?.save("particles.jpg")
}
