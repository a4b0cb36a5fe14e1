//! Ranges of frames, and the names of their files.
