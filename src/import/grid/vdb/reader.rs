//! Little-endian numbers and names from a file, with the place of each failure.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};

use glam::{DVec3, IVec3};

const LONGEST_NAME: u32 = 1 << 16;

pub(super) struct Reader {
    file: BufReader<File>,
    length: u64,
    position: u64,
}

impl Reader {
    pub fn new(file: File, length: u64) -> Self {
        Self { file: BufReader::with_capacity(1 << 16, file), length, position: 0 }
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// With what has just been read.
    pub fn problem(&self, message: impl Display) -> String {
        format!("before byte {}: {message}", self.position)
    }

    fn check_within(&self, position: u64) -> Result<(), String> {
        if position > self.length {
            let length = self.length;
            return Err(format!("byte {}: the file is cut short, or damaged: it ends at {length}", self.position));
        }
        Ok(())
    }

    pub fn seek(&mut self, position: u64) -> Result<(), String> {
        self.check_within(position)?;
        self.file.seek_relative(position as i64 - self.position as i64).map_err(|error| self.problem(error))?;
        self.position = position;
        Ok(())
    }

    pub fn skip(&mut self, bytes: u32) -> Result<(), String> {
        self.seek(self.position + u64::from(bytes))
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        self.check_within(self.position + bytes.len() as u64)?;
        self.position += bytes.len() as u64;
        self.file.read_exact(bytes).map_err(|error| self.problem(error))
    }

    /// The caller bounds `count`.
    pub fn bytes(&mut self, count: usize) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; count];
        self.fill(&mut bytes).map(|()| bytes)
    }

    pub fn array<const COUNT: usize>(&mut self) -> Result<[u8; COUNT], String> {
        let mut bytes = [0; COUNT];
        self.fill(&mut bytes).map(|()| bytes)
    }

    pub fn byte(&mut self) -> Result<u8, String> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u32, String> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn double(&mut self) -> Result<f64, String> {
        self.array().map(f64::from_le_bytes)
    }

    pub fn vector(&mut self) -> Result<DVec3, String> {
        Ok(DVec3::new(self.double()?, self.double()?, self.double()?))
    }

    pub fn coordinates(&mut self) -> Result<IVec3, String> {
        Ok(IVec3::new(self.word()? as i32, self.word()? as i32, self.word()? as i32))
    }

    pub fn name(&mut self) -> Result<String, String> {
        match self.word()? {
            length @ ..=LONGEST_NAME => Ok(String::from_utf8_lossy(&self.bytes(length as usize)?).into_owned()),
            length => Err(self.problem(format_args!("a name has {length} bytes, and the limit is {LONGEST_NAME}"))),
        }
    }
}
