//! What a file holds and the picture lacks, each kind named once.

use std::collections::BTreeSet;

const MOST_WARNINGS: usize = 32;

#[derive(Default)]
pub struct Omissions(BTreeSet<String>);

impl Omissions {
    pub fn note(&mut self, warning: &str) {
        if self.0.len() < MOST_WARNINGS && !self.0.contains(warning) {
            self.0.insert(warning.to_owned());
        }
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.0.into_iter().collect()
    }
}
