//! Renders a lit glass ball to `glass_ball.png`.

use raylume::{Camera, Device, Environment, Light, Material, Object, SceneBuilder};

fn main() -> raylume::Result<()> {
    let mut scene = SceneBuilder::new();
    scene.settings().resize(Some(640), None);
    let glass = scene.material(Material::glass(1.5, 0.0));
    let red = scene.material(Material::diffuse([0.9, 0.2, 0.15]));
    scene.add(Object::sphere([0.0, 1.0, 0.0], 1.0).material(glass));
    scene.add(Object::sphere([-1.5, 0.6, -2.0], 0.6).material(red));
    scene.add(Object::plane([0.0, 0.0, 0.0], [0.0, 1.0, 0.0]));
    scene.light(Light::sun([-1.0, -1.2, 0.3], 25.0, [2.0, 1.8, 1.5]));
    scene.environment(Environment::gradient([0.7, 0.7, 0.7], [0.1, 0.25, 0.6]));
    scene.camera(Camera::new([0.0, 2.0, 5.0], [0.0, 0.8, 0.0]));
    raylume::render(&scene.build()?, &Device::auto())?.save("glass_ball.png")
}
