//! The numbers in the body of a PLY file, one at a time.
//!
//! The header's parser can read bodies too, but it keeps every record, and refuses blank lines and numbers
//! such as `.5` and `nan`.

use std::io::{self, BufRead, Read};

use ply_rs_bw::ply::ScalarType;

use super::header::excerpt;

const CUT_SHORT: &str = "the file ends too early";

pub(super) trait Values {
    fn begin_record(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// Every PLY type fits a double exactly.
    fn next(&mut self, kind: &ScalarType) -> Result<f64, String>;

    fn end_record(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn line_number(&self) -> Option<usize> {
        None
    }
}

pub(super) fn size_of(kind: &ScalarType) -> u64 {
    match kind {
        ScalarType::Char | ScalarType::UChar => 1,
        ScalarType::Short | ScalarType::UShort => 2,
        ScalarType::Int | ScalarType::UInt | ScalarType::Float => 4,
        ScalarType::Double => 8,
    }
}

pub(super) struct Binary<R> {
    pub input: R,
    pub is_big_endian: bool,
}

impl<R: Read> Binary<R> {
    #[inline]
    fn little_endian<const SIZE: usize>(&mut self) -> Result<[u8; SIZE], String> {
        let mut bytes = [0; SIZE];
        self.input.read_exact(&mut bytes).map_err(describe)?;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

#[cold]
fn describe(error: io::Error) -> String {
    if error.kind() == io::ErrorKind::UnexpectedEof { CUT_SHORT.to_owned() } else { error.to_string() }
}

impl<R: Read> Values for Binary<R> {
    #[inline]
    fn next(&mut self, kind: &ScalarType) -> Result<f64, String> {
        Ok(match kind {
            ScalarType::Char => i8::from_le_bytes(self.little_endian()?).into(),
            ScalarType::UChar => u8::from_le_bytes(self.little_endian()?).into(),
            ScalarType::Short => i16::from_le_bytes(self.little_endian()?).into(),
            ScalarType::UShort => u16::from_le_bytes(self.little_endian()?).into(),
            ScalarType::Int => i32::from_le_bytes(self.little_endian()?).into(),
            ScalarType::UInt => u32::from_le_bytes(self.little_endian()?).into(),
            ScalarType::Float => f32::from_le_bytes(self.little_endian()?).into(),
            ScalarType::Double => f64::from_le_bytes(self.little_endian()?),
        })
    }
}

/// One record to a line.
pub(super) struct Text<R> {
    input: R,
    line: String,
    /// How many bytes of `line` have been read.
    used: usize,
    line_number: usize,
}

impl<R> Text<R> {
    pub fn new(input: R, lines_before: usize) -> Self {
        Self { input, line: String::new(), used: 0, line_number: lines_before }
    }

    fn word(&mut self) -> &str {
        let rest = self.line[self.used..].trim_ascii_start();
        let length = rest.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(rest.len());
        self.used = self.line.len() - rest.len() + length;
        &rest[..length]
    }
}

impl<R: BufRead> Values for Text<R> {
    fn begin_record(&mut self) -> Result<(), String> {
        self.used = 0;
        loop {
            self.line.clear();
            self.line_number += 1;
            if self.input.read_line(&mut self.line).map_err(describe)? == 0 {
                return Err(CUT_SHORT.to_owned());
            }
            if !self.line.trim_ascii_start().is_empty() {
                return Ok(());
            }
        }
    }

    fn next(&mut self, _: &ScalarType) -> Result<f64, String> {
        match self.word() {
            "" => Err("the line has fewer values than the header declares".to_owned()),
            word => word.parse().map_err(|_| format!("{:?} is not a number", excerpt(word))),
        }
    }

    fn end_record(&mut self) -> Result<(), String> {
        if self.word().is_empty() {
            Ok(())
        } else {
            Err("the line has more values than the header declares".to_owned())
        }
    }

    fn line_number(&self) -> Option<usize> {
        Some(self.line_number)
    }
}
