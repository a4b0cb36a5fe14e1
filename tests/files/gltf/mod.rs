//! glTF files that the tests write.
