//! The library's one error type.

use std::path::PathBuf;

/// What can go wrong. [`Error::is_bad_input`] tells the user's mistakes from failures while running.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value given to the library is out of range.
    #[error("{0}")]
    Invalid(String),
    /// An input file is missing or wrong. The message gives the place in it.
    #[error("{}: {message}", path.display())]
    #[non_exhaustive]
    Input {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong, and where.
        message: String,
    },
    /// An output file could not be written. Whatever stood at its path is untouched.
    #[error("cannot write {}: {message}", path.display())]
    #[non_exhaustive]
    Output {
        /// The file that was to be written.
        path: PathBuf,
        /// The cause.
        message: String,
    },
    /// No adapter fits the request.
    #[error("{0}")]
    NoDevice(String),
    /// The adapter failed, or the job exceeds its limits.
    #[error("{0}")]
    Gpu(String),
    /// Open Image Denoise is not installed, or failed.
    #[error("{0}")]
    Denoiser(String),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Whether a change to the input or the arguments is the remedy.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Invalid(_) | Self::Input { .. })
    }

    pub(crate) fn input(path: impl Into<PathBuf>, message: impl ToString) -> Self {
        Self::Input { path: path.into(), message: message.to_string() }
    }

    pub(crate) fn output(path: impl Into<PathBuf>, message: impl ToString) -> Self {
        Self::Output { path: path.into(), message: message.to_string() }
    }
}
