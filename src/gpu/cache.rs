//! Keeps compiled shaders on disk, one file each. The cache only saves time, so its failures are no errors.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use xxhash_rust::xxh3::xxh3_128;

const EXTENSION: &str = "pipeline";
const MOST_FILES: usize = 128;

/// The driver's cache for one shader.
pub(super) struct Entry {
    pub cache: wgpu::PipelineCache,
    path: PathBuf,
    stored: Option<Vec<u8>>,
}

impl Entry {
    /// `None` if the adapter has no such caches.
    pub fn open(folder: &Path, device: &wgpu::Device, shader: &str) -> Option<Self> {
        let info = device.adapter_info();
        let adapter = wgpu::util::pipeline_cache_key(&info)?;
        device.features().contains(wgpu::Features::PIPELINE_CACHE).then_some(())?;
        let key = xxh3_128(format!("{adapter} {} {shader}", info.driver_info).as_bytes());
        let path = folder.join(format!("{key:032x}.{EXTENSION}"));
        let stored = fs::read(&path).ok().and_then(|file| unsealed(&file).map(<[u8]>::to_vec));
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: stored.as_deref(), fallback: true };
        // SAFETY: the data came from `get_data` on this adapter and driver, which the file's name stands for, and is
        // unchanged, which its checksum shows. wgpu has no safe way to load a cache.
        #[expect(unsafe_code)]
        let cache = unsafe { device.create_pipeline_cache(&descriptor) };
        Some(Self { cache, path, stored })
    }

    pub fn save(self) -> io::Result<()> {
        let (Some(data), Some(folder)) = (self.cache.get_data(), self.path.parent()) else { return Ok(()) };
        if self.stored.is_some_and(|stored| stored.len() == data.len()) {
            return Ok(());
        }
        fs::create_dir_all(folder)?;
        let mut file = AtomicWriteFile::open(&self.path)?;
        file.write_all(&sealed(&data))?;
        file.commit()?;
        remove_oldest(folder)
    }
}

fn sealed(data: &[u8]) -> Vec<u8> {
    [&xxh3_128(data).to_le_bytes(), data].concat()
}

fn unsealed(file: &[u8]) -> Option<&[u8]> {
    let (checksum, data) = file.split_first_chunk()?;
    (u128::from_le_bytes(*checksum) == xxh3_128(data)).then_some(data)
}

fn remove_oldest(folder: &Path) -> io::Result<()> {
    let mut files = Vec::new();
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == EXTENSION) {
            files.push((path.metadata()?.modified()?, path));
        }
    }
    files.sort();
    files.iter().rev().skip(MOST_FILES).try_for_each(|(_, path)| fs::remove_file(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_file_never_reaches_the_driver() {
        let mut file = sealed(b"compiled");
        assert_eq!(unsealed(&file), Some(&b"compiled"[..]));
        assert_eq!(unsealed(&file[..file.len() - 1]), None);
        assert_eq!(unsealed(&file[..3]), None);
        file[20] ^= 1;
        assert_eq!(unsealed(&file), None);
    }

    #[test]
    fn only_our_own_oldest_files_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let names = (0..MOST_FILES + 2).map(|number| format!("{number:03}.{EXTENSION}"));
        for name in ["notes.txt".to_owned()].into_iter().chain(names) {
            fs::write(folder.path().join(name), "").unwrap();
        }
        remove_oldest(folder.path()).unwrap();
        let exists = |name: &str| folder.path().join(name).exists();
        assert_eq!(["notes.txt", "001.pipeline", "002.pipeline"].map(exists), [true, false, true]);
    }
}
