//! Every test that renders or runs the program, in one binary so that they share one adapter and link once.

mod harness;

use std::process::ExitCode;

use harness::Suite;

fn main() -> ExitCode {
    let mut suite = Suite::new();
    suite.run()
}
