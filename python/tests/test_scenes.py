"""Scenes made of arrays and changed between pictures, against closed forms."""

import copy
import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import raylume
from raylume import Box, Camera, Environment, Light, Material, Medium, Mesh, Particles, Sphere

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])


def render(scene, **keys):
    return raylume.render(scene, device="cpu", **keys)


def shift(x=0, y=0, z=0):
    return np.column_stack([np.eye(3), [x, y, z]])


def test_a_file_gives_the_picture_that_the_command_does(project):
    path = project / "scenes/red-ball.toml"
    film = render(raylume.load(path), width=32, samples=4, seed=1, passes=True)
    assert (film.color.shape, film.color.dtype) == ((24, 32, 3), np.float32)
    assert film.depth.shape == film.id.shape == film.alpha.shape == film.normal.shape[:2] == (24, 32)
    film.save("ours.png")
    flags = ["--device", "cpu", "--width", "32", "--samples", "4", "--seed", "1", "--json", "-o", "theirs.png"]
    report = json.loads(subprocess.check_output([sys.executable, "-m", "raylume", "render", path, *flags]))
    assert Path("ours.png").read_bytes() == Path("theirs.png").read_bytes() == film._repr_png_()
    assert_allclose(np.asarray(film).mean(), report["mean"], rtol=1e-5)


def test_settings_last_for_one_picture_unless_configured(scene):
    assert (render(scene, width=4).height, render(scene).width) == (4, 9)
    scene.configure(height=3, clamp=5, background="white", guiding=False, noise_threshold=0.1)
    assert scene.settings.keys() == raylume.Settings.__annotations__.keys() and scene.settings["width"] == 3


@pytest.mark.parametrize(
    "layout", [np.asarray, np.asfortranarray, lambda array: array.astype(">f4"), np.ndarray.tolist]
)
def test_a_mesh_is_read_whatever_its_arrays_are_like(scene, layout):
    colors = np.tile(np.uint8([255, 188, 0]), (4, 1))
    scene.add(Mesh(layout(SQUARE), layout(np.array([[0, 1, 2, 3]])), colors=colors), Material(color=1))
    assert_allclose(render(scene).color, np.broadcast_to([1, 0.5029, 0], (9, 9, 3)), atol=1e-3)


def test_a_smooth_mesh_has_normals_between_its_faces(scene):
    roof = [[-1, -1, 0], [0, -1, 1], [1, -1, 0], [-1, 1, 0], [0, 1, 1], [1, 1, 0]]
    for smooth, tilt in [(False, 0.707), (45, 0.707), (True, 0.166)]:
        scene.add(Mesh(roof, [[0, 1, 4, 3], [1, 2, 5, 4]], smooth=smooth), transform=shift(z=len(scene.names.objects)))
        assert_allclose(render(scene).normal[4, 5, 0], tilt, atol=0.01)


def test_a_texture_has_its_first_row_at_the_top(scene):
    texels = np.array([[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 1]]])
    mesh = Mesh(SQUARE, [[0, 1, 2, 3]], uvs=[[0, 1], [1, 1], [1, 0], [0, 0]])
    for number, image in enumerate([texels / 1, np.uint8(255 * texels)]):
        material = Material(unlit=True, base_color_texture={"image": image, "filter": "nearest"})
        scene.add(mesh, material, transform=shift(z=number))
        assert_allclose(render(scene).color[::8, ::8], texels, atol=1e-6)


def test_particles_have_their_own_radii_and_colours(scene):
    scene.add(Particles([[-2 / 3, 0, 0], [2 / 3, 0, 0]], [0.2, 0.3], colors=[[1, 0, 0], [0, 0, 1]], bonds=[[0, 1]]))
    film = render(scene)
    assert_allclose(film.depth[4, [1, 4, 7]], [4.8, 4.9, 4.7], rtol=1e-5)
    assert_allclose(film.albedo[4, [1, 7]], [[1, 0, 0], [0, 0, 1]], atol=1e-5)


def test_a_grid_is_indexed_as_x_y_z_and_obeys_beers_law(scene):
    grid = np.zeros((16, 32, 8))
    grid[8:, 16:] = 0.5
    scene.add(Box(size=2), medium=Medium(density=1, color=0, grid=grid))
    color = render(scene, samples=256).color
    assert_allclose(color[1:3, 6:8].mean(), np.exp(-1), rtol=0.08)
    assert_allclose([color[2, 2], color[6, 6]], 1, rtol=1e-5)


def test_an_environment_has_its_first_row_above(scene):
    scene.environment = Environment(image=np.repeat([[[3, 0, 0]], [[0, 2, 0]]], 4, axis=0), strength=2)
    for height, expected in [(1, [6, 0, 0]), (-1, [0, 4, 0])]:
        scene.camera = Camera([0, 0, 0], [0.1, height, 0], fov=5)
        assert_allclose(render(scene).color[4, 4], expected, rtol=1e-5)


def test_camera_materials_lights_and_transforms_change_between_pictures(scene):
    paint = Material(color=0.5, name="paint")
    number = scene.add(Mesh(SQUARE, [[0, 1, 2, 3]]), paint, name="card", transform=shift(z=1))
    assert_allclose(render(scene).color, 0.5, rtol=1e-5)
    for which, color in [("paint", 0.1), (paint, 0.2), (1, 0.25)]:
        scene.set_material(which, color=color)
        assert_allclose(render(scene).color, color, rtol=1e-5)
    scene.environment = Environment()
    scene.lights = [Light("sun", direction=[0, 0, -1], irradiance=np.pi)]
    scene.lights = [scene.lights[0].replace(irradiance=np.array([np.pi, 2 * np.pi, 0]))]
    assert_allclose(render(scene).color[4, 4], [0.25, 0.5, 0], rtol=1e-5)
    for which, z in [(number, 2), ("card", 3)]:
        scene.set_transform(which, shift(z=z))
        assert_allclose(render(scene).depth, 5 - z, rtol=1e-5)
    scene.camera = dataclasses.replace(scene.camera, position=[0, 0, 9])
    scene.assign("card", scene.material("paint").replace(color=0, emission=3))
    film = render(scene)
    assert_allclose([film.depth[4, 4], *film.color[4, 4]], [6, 3, 3, 3], rtol=1e-5)


def test_a_new_scene_has_a_studio_until_it_is_given_light():
    def corner(light):
        scene = raylume.Scene()
        scene.add(Sphere(), Material(name="ball"))
        light(scene)
        return render(scene, width=8, samples=1).color[0, 0].max()

    assert corner(lambda scene: None) > 0.1
    assert corner(lambda scene: scene.set_material("ball", emission=1)) == 0
    assert corner(lambda scene: setattr(scene, "lights", [Light("sun", direction=[0, 0, -1], irradiance=1)])) == 0


def test_the_floor_stays_under_what_is_added():
    scene = raylume.Scene(floor=True)
    assert scene.add(Sphere([0, 7, 0]), name="ball") == 1 and scene.names.objects == ["ball", "floor"]
    assert_allclose(scene.cast([3, 9, 0], [0, -1, 0]).position, [3, 6, 0], atol=1e-3)


def test_an_upright_model_has_one_set_of_axes():
    Path("wedge.obj").write_text("v 0 2 0\nv 4 2 0\nv 0 2 8\nf 1 2 3\n")
    scene = raylume.load("wedge.obj", up="z")
    assert_allclose(scene.bounds, [[0, 0, -2], [4, 8, -2]], atol=1e-9)
    assert_allclose(scene.file_to_world @ [0, 2, 8, 1], [0, 8, -2, 1])
    scene.set_transform(1, shift(z=-1))
    scene.camera = Camera([1, 1, 0], [1, 1, -1])
    film, hit = render(scene, width=1, height=1, samples=1, passes=True), scene.cast([1, 1, 0], [0, 0, -1])
    assert_allclose(
        [film.position[0, 0], hit.position, film.normal[0, 0], hit.normal],
        [[1, 1, -3]] * 2 + [[0, 0, 1]] * 2,
        atol=1e-5,
    )


def test_rays_are_broadcast_and_may_miss(scene):
    scene.add(Sphere())
    hits = scene.cast([[[0, 0, 5]], [[9, 0, 5]]], [[0, 0, -2], [0, 0, 1], [0, 0, 0]])
    assert_array_equal(hits.distance, [[4, np.inf, np.inf], [np.inf] * 3])
    assert_array_equal(hits.id, [[1, 0, 0], [0, 0, 0]])
    assert scene.cast(np.empty((0, 3)), [0, 0, 1]).position.shape == (0, 3)


def test_frames_of_a_turntable_go_round(scene):
    scene.add(Sphere())
    film = render(scene, frame=3, turntable=4)
    assert_allclose(film.camera_to_world[:3, 3], [0, 0, -5], atol=1e-9)
    scene.camera = Camera.from_matrix(film.camera_to_world)
    assert_allclose(render(scene).world_to_camera, film.world_to_camera, atol=1e-9)


def test_denoising_comes_nearer_to_the_converged_picture(project):
    scene = raylume.load(project / "scenes/cornell.toml")
    scene.configure(width=32, samples=4, caustics=False)
    noisy, converged = render(scene, passes=True), render(scene, samples=128, seed=1).color
    denoised = noisy.denoised("builtin")
    before, after = (np.median(abs(film.color - converged)) for film in (noisy, denoised))
    assert after < 0.7 * before
    assert_array_equal(render(scene, denoise="builtin").color, denoised.color)


def test_the_adapter_agrees_with_the_cpu_before_and_after_a_change(scene):
    scene.add(Sphere(radius=0.7), Material(name="ball"))
    comparison = raylume.compare(scene)
    assert comparison and "agree" in str(comparison) and comparison.gpu.device == raylume.devices()[0].name
    for color in (0.2, 0.6):
        scene.set_material("ball", color=color)
        gpu, cpu = raylume.render(scene, device="gpu"), render(scene)
        assert_allclose(gpu.color, cpu.color, atol=1e-3)
        assert_array_equal(gpu.depth, cpu.depth)


def test_a_denoised_film_has_ground_truth_too(scene):
    scene.add(Sphere(radius=0.7))
    assert_array_equal(render(scene, passes=False, denoise="builtin", seed=5).depth, render(scene).depth)


def test_an_animated_model_goes_on_moving_after_a_change():
    Path("atom.xyz").write_text("1\n\nC 0 0 0\n1\n\nC 0 0 1\n")
    scene = raylume.load("atom.xyz", radius=0.5)
    scene.camera = Camera([0, 0, 9])
    scene.set_transform(1, shift(z=5))
    scene.set_transform(1, shift(z=2))
    scene.assign(1, Material(name="paint"))
    films = [render(scene, width=1, height=1, samples=1, passes=True, frame=frame) for frame in (1, 2)]
    assert_allclose([film.depth[0, 0] for film in films], [6.5, 5.5], rtol=1e-5)
    assert films[1].names.materials == ["paint"]


def test_a_material_takes_the_place_of_one_that_it_leaves_unused(scene):
    for x, name in enumerate("ab"):
        scene.add(Sphere([x, 0, 0], 0.3), Material(name=name), name=name)
    scene.assign("a", Material(name="c"))
    assert scene.names.materials == ["c", "b"]
    scene.assign("a", scene.material("b").replace(color=0.1))
    assert [scene.material(number).keys["color"] for number in (1, 2)] == [0.1, 0.8]


def test_a_colour_is_the_same_by_every_route(scene):
    red, card = np.uint8([188, 0, 0]), [SQUARE, [[0, 1, 2, 3]]]
    routes = [
        lambda scene: scene.add(Mesh(*card, colors=[red] * 4)),
        lambda scene: scene.add(Mesh(*card), Material(color=red)),
        lambda scene: scene.add(Mesh(*card), Material(**Material(color=red).keys)),
        lambda scene: scene.add(Mesh(*card), Material(base_color_texture=[[red]])),
        lambda scene: (scene.add(Mesh(*card)), scene.set_material(1, base_color_texture=[[red]])),
    ]
    for route in routes:
        route(changed := copy.copy(scene))
        assert_allclose(render(changed).albedo[4, 4], [0.5029, 0, 0], atol=1e-3)
    assert scene.bounds is None
