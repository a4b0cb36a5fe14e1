//! The jobs that `raylume job` writes, run on a real Slurm.

mod cluster;

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use raylume::Film;

use crate::harness::Suite;
use crate::parts::assert_equal_but_for_rounding;
use crate::program::{Folder, Printed};
use crate::support::assert_same_picture;
use cluster::Cluster;

/// Whatever a shell or Slurm would like to expand.
const AWKWARD: &str = "it's \"50%j\" of $HOME `pwd`\n*; é";

pub fn register(suite: &mut Suite) {
    let on_slurm = |suite: &mut Suite| {
        suite
            .needing("slurmctld")
            .needing("slurmd")
            .needing("sbatch")
            .given(cluster::is_root(), "needs root, for Slurm");
    };
    on_slurm(suite);
    suite.plain(on_slurm_parts_survive_a_requeue_and_a_cancellation);
    suite.plain(a_task_for_a_gpu_asks_for_one_and_takes_nothing_less);
    suite.plain(the_merge_denoises);
    suite.plain(bad_jobs_are_refused_before_anything_is_written);
    suite.plain(a_folder_with_work_in_it_is_not_reused);
}

/// Runs one of a job's scripts as Slurm would, from another folder.
fn run_script(folder: &Folder, script: &str, task: u32, status: i32) -> Printed {
    let mut command = std::process::Command::new(folder.path(script));
    command.current_dir("/").env("SLURM_ARRAY_TASK_ID", task.to_string());
    Printed::expecting(status, command.env("VK_DRIVER_FILES", folder.path("no-driver.json")).output().unwrap())
}

fn submit(cluster: &Cluster, job: &Path, status: i32) -> Printed {
    Printed::expecting(status, cluster.command("env").arg(job.join("submit.sh")).output().unwrap())
}

fn on_slurm_parts_survive_a_requeue_and_a_cancellation() {
    let (folder, cluster) = (Folder::new(), Cluster::start());
    let (home, scene, picture) = (folder.path(AWKWARD), format!("{AWKWARD}.toml"), format!("-{AWKWARD}.exr"));
    fs::create_dir(&home).unwrap();
    fs::copy(folder.path("ball.toml"), home.join(&scene)).unwrap();
    let flags = "--device cpu --floor --samples 24000 --seed 7";
    let mut command =
        folder.command(&format!("job --for slurm --parts 3 {flags} --checkpoint-interval 0.1 --sbatch --time=10"));
    Printed::expecting(0, command.current_dir(&home).arg(&scene).arg(format!("--output={picture}")).output().unwrap());
    let job = home.join(format!("{AWKWARD}-job"));
    let log = |task: u32| fs::read_to_string(job.join(format!("logs/{task}.log"))).unwrap_or_default();

    let array = submit(&cluster, &job, 0).stdout.lines().next().unwrap().rsplit(' ').next().unwrap().to_owned();
    for (task, verb) in [(1, "scontrol requeue"), (3, "scancel")] {
        cluster.wait_until("the task is rendering", || job.join(format!("checkpoints/{task}.exr")).exists());
        cluster.run(&format!("{verb} {array}_{task}"));
    }
    assert!(submit(&cluster, &job, 1).stderr.contains("still in the queue"));
    // Slurm would hold a requeued task back for two minutes. In the second of its end, it could not start at all.
    cluster.wait_until("the task is back", || cluster.run(&format!("squeue -h -o %t -j {array}_1")) == "PD\n");
    cluster.run(&format!("scontrol update JobId={array}_1 StartTime=now+3"));
    cluster.drain();
    assert!(log(1).contains("stopped after") && log(1).contains("the checkpoint holds"), "{}", log(1));
    assert!(!job.join("done/3").exists() && !home.join(&picture).exists(), "{}", log(3));

    submit(&cluster, &job, 0);
    cluster.drain();
    assert_eq!([1, 2, 3].map(|task| log(task).matches("Rendering").count()), [2, 1, 2]);
    assert!(log(3).contains("the checkpoint holds"), "{}", log(3));
    let nodes = cluster.run("squeue --noheader --states=all --format=%N");
    assert!(nodes.contains('a') && nodes.contains('b'), "{nodes}");
    folder.run(&format!("render ball.toml {flags} -o plain.exr"), 0);
    assert_equal_but_for_rounding(&Film::load(home.join(&picture)).unwrap(), &folder.film("plain.exr"));
    assert_eq!(submit(&cluster, &job, 0).stdout, "Everything is done\n");

    let later = SystemTime::now() + Duration::from_secs(5);
    fs::File::open(home.join(&scene)).unwrap().set_modified(later).unwrap();
    assert!(submit(&cluster, &job, 1).stderr.contains("has changed"));
}

fn a_task_for_a_gpu_asks_for_one_and_takes_nothing_less() {
    let folder = Folder::new();
    let script = |name: &str| String::from_utf8(folder.read(&format!("ball-job/{name}"))).unwrap();
    let written = folder.run("job ball.toml --for slurm --json", 0).json();
    assert_eq!((&written["tasks"], &written["outputs"][0]), (&8.into(), &"ball.png".into()));
    assert!(script("task.sh").contains("#SBATCH --gres=gpu:1\n") && script("task.sh").contains("--require-gpu"));
    assert!(!script("merge.sh").contains("gpu"));

    folder.run("job ball.toml --for slurm --sbatch --gpus=a100:1 --sbatch --partition=gpu", 0);
    assert!(!script("task.sh").contains("--gres"));
    assert_eq!(["--gpus=a100:1", "--partition=gpu"].map(|option| script("submit.sh").matches(option).count()), [1, 2]);
    assert!(run_script(&folder, "ball-job/task.sh", 1, 1).stderr.contains("no real GPU"));
    assert!(!folder.path("ball-job/done/1").exists());
}

fn the_merge_denoises() {
    let flags = "ball.toml --device cpu --floor --denoise builtin --region 4,2,20,12";
    for (parts, scripts) in [(1, &[("task.sh", 1)][..]), (2, &[("task.sh", 2), ("task.sh", 1), ("merge.sh", 0)])] {
        let folder = Folder::new();
        folder.run(&format!("job {flags} --for slurm --parts {parts} --folder farm -o farmed.exr"), 0);
        let printed: Vec<_> =
            scripts.iter().map(|(name, task)| run_script(&folder, &format!("farm/{name}"), *task, 0).stderr).collect();
        assert_eq!(printed.iter().position(|text| text.contains("Denoised")), Some(scripts.len() - 1));
        folder.run(&format!("render {flags} -o plain.exr"), 0);
        assert_same_picture("farmed", &folder.film("farmed.exr"), &folder.film("plain.exr"), 1e-3);
    }
}

fn bad_jobs_are_refused_before_anything_is_written() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("missing.toml", "missing.toml"),
        ("ball.toml -o nowhere/ball.png", "does not exist"),
        ("ball.toml --parts 0", "--parts"),
        ("ball.toml --parts 10001", "at most 10000"),
        ("ball.toml --part 1/2", "--parts"),
        ("ball.toml --noise-threshold 0.1", "noise threshold"),
        ("ball.toml --time-limit 5", "unfinished"),
        ("ball.toml --region 0,0,99,99", "within the picture"),
        ("ball.toml --device 1", "gpu or cpu"),
        ("ball.toml --device cpu --require-gpu", "contradicts"),
        ("ball.toml --sbatch partition", "long option"),
        ("ball.toml --sbatch --array=1-2", "sets that itself"),
        ("ball.toml --folder back\\slash", "backslash"),
        ("ball.toml --folder .", "other files"),
    ] {
        folder.assert_fails(&format!("job --for slurm {arguments}"), 2, cause);
    }
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 1);
}

fn a_folder_with_work_in_it_is_not_reused() {
    let folder = Folder::new();
    folder.run("job ball.toml --for slurm --device cpu", 0);
    run_script(&folder, "ball-job/task.sh", 1, 0);
    let task = folder.read("ball-job/task.sh");
    folder.assert_fails("job ball.toml --for slurm --device cpu --seed 1", 2, "has been started");
    assert_eq!(folder.read("ball-job/task.sh"), task);
}
