//! A driver that really loses its device, or cannot open or compile, costs no picture.

use raylume::Device;

use crate::support::faulty_driver::{PLANTED, folder_with, needing_it};
use crate::support::harness::Suite;
use crate::support::program::{Folder, Printed};
use crate::support::scenes::assert_same_picture;

/// A batch has at most 64 samples, so this takes over twenty.
const LONG: &str = "render ball.toml --width 8 --samples 1400 --json -o ball.exr";

pub fn register(suite: &mut Suite) {
    for (name, faults) in
        [("wait", "LOSE_AT"), ("submission", "LOSE_SUBMIT"), ("submission_alone", "WAITS_OK=1 LOSE_SUBMIT")]
    {
        needing_it(suite)
            .slow()
            .case(format!("at_any_{name}"))
            .plain(move || a_loss_at_any_step_ends_in_the_right_picture(faults));
    }
    needing_it(suite).slow().plain(frames_denoising_and_checks_survive_a_loss_too);
    needing_it(suite).plain(auto_goes_on_to_the_cpu_and_says_why);
    needing_it(suite)
        .slow()
        .case("hardware::a_shader_that_fails_leaves_software_traversal")
        .ray_queries(a_ray_query_shader_that_fails_leaves_software_traversal);
    needing_it(suite).plain(a_headless_run_begins_with_no_error);
}

#[track_caller]
fn survives(folder: &Folder, arguments: &str) -> Printed {
    let printed = folder.run(arguments, 0);
    assert!(printed.stderr.contains(PLANTED) && !printed.stderr.contains("panicked"), "{}", printed.stderr);
    printed
}

fn a_loss_at_any_step_ends_in_the_right_picture(fault: &str) {
    let (sound, arguments) = (folder_with(""), format!("{LONG} --device gpu"));
    sound.run(&arguments, 0);
    for step in 1..=20 {
        let folder = folder_with(&format!("{fault}={step}"));
        assert_eq!(survives(&folder, &arguments).json()["samples"], 1400);
        assert_same_picture(format!("{fault}={step}"), &folder.film("ball.exr"), &sound.film("ball.exr"), 1e-5);
    }
}

fn frames_denoising_and_checks_survive_a_loss_too() {
    let arguments = "render ball.toml --device gpu --samples 1 --turntable 2 --denoise builtin -o #.exr";
    let sound = folder_with("");
    sound.run(arguments, 0);
    for step in 1..=9 {
        let folder = folder_with(&format!("LOSE_AT={step}"));
        survives(&folder, arguments);
        ["1.exr", "2.exr"]
            .iter()
            .for_each(|name| assert_same_picture(step, &folder.film(name), &sound.film(name), 1e-3));
    }
    for command in ["compare ball.toml", "probe ball.toml --pixel 16,8"] {
        survives(&folder_with("LOSE_AT=1"), command);
    }
}

fn auto_goes_on_to_the_cpu_and_says_why() {
    for (fault, cause) in [("NO_PIPELINE=1", "cannot compile"), ("NO_DEVICE=1", "cannot open")] {
        let folder = folder_with(&format!("DISCRETE=1 {fault}"));
        let printed = survives(&folder, LONG);
        assert!(printed.json()["device"] == "CPU" && printed.stderr.contains(cause), "{}", printed.stderr);
        let on_cpu = folder.read("ball.exr");
        for flag in ["--require-gpu", "--device gpu"] {
            folder.assert_fails(&format!("{LONG} {flag}"), 1, cause);
        }
        folder.assert_fails("compare ball.toml", 1, cause);
        folder.run(&format!("{LONG} --device cpu"), 0);
        assert!(folder.read("ball.exr") == on_cpu);
    }
}

fn a_ray_query_shader_that_fails_leaves_software_traversal(_: &Device) {
    let arguments = "render ball.toml --require-gpu --json --turntable 2 -o #.exr";
    let (sound, folder) = (folder_with("DISCRETE=1"), folder_with("DISCRETE=1 PIPELINE_AT=2"));
    assert_eq!(sound.run(arguments, 0).json()["traversal"], "hardware");
    assert_eq!(survives(&folder, arguments).json()["traversal"], "software");
    assert_same_picture("the second frame", &folder.film("2.exr"), &sound.film("2.exr"), 1e-3);
}

fn a_headless_run_begins_with_no_error() {
    let mut command = folder_with("").command("devices");
    command.current_dir("/").env_remove("XDG_RUNTIME_DIR").env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY");
    assert_eq!(Printed::expecting(0, command.output().unwrap()).stderr, "");
}
