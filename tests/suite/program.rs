//! Runs the real program in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use raylume::Film;
use serde_json::Value;
use tempfile::TempDir;

/// A red ball under a white sky, as `ball.toml` in every [`Folder`].
const BALL: &str = r#"
render = { width = 32, height = 16, samples = 8 }
camera = { position = [1, 2, 9], look_at = [1, 2, 3] }
environment = { color = [1, 1, 1] }
materials.red = { type = "diffuse", color = [0.9, 0.2, 0.1] }
objects = [{ shape = "sphere", center = [1, 2, 3], radius = 1.5, material = "red" }]
"#;

pub struct Folder {
    root: TempDir,
    hide_drivers: bool,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self { root: TempDir::new().unwrap(), hide_drivers: false };
        folder.write("ball.toml", BALL);
        folder
    }

    /// One in which the program finds no Vulkan driver, and so on Linux no adapter.
    pub fn without_drivers() -> Self {
        Self { hide_drivers: true, ..Self::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn film(&self, name: &str) -> Film {
        Film::load(self.path(name)).unwrap()
    }

    /// The program with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_raylume"));
        command.current_dir(&self.root).args(arguments.split_whitespace());
        command.env("RAYLUME_CACHE", "");
        if self.hide_drivers {
            // Older Vulkan loaders know only the second name.
            command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, self.path("no-driver.json"))));
        }
        command
    }

    /// Runs the program, which must exit with `status`.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        Printed::expecting(status, self.command(arguments).output().unwrap())
    }

    /// Runs the program, which must exit with `status`, print no result, and mention `cause`.
    #[track_caller]
    pub fn assert_fails(&self, arguments: &str, status: i32, cause: &str) {
        let Printed { stdout, stderr } = self.run(arguments, status);
        assert!(stdout.is_empty() && stderr.contains(cause), "`{arguments}` should mention {cause}:\n{stdout}{stderr}");
    }
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    #[track_caller]
    pub fn expecting(status: i32, output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{}\n{stdout}{stderr}", output.status);
        Self { stdout, stderr }
    }

    /// Standard output, which must be one JSON value and nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
