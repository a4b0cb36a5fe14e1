//! The values of one node of a tree, in each way that they are stored.

use half::f16;

use super::compression::{unblosc, unzip};
use super::reader::Reader;

const ZIP: u32 = 1;
const ACTIVE_ONLY: u32 = 2;
const BLOSC: u32 = 4;

/// One bit for each slot of a node.
pub(super) struct Mask(Vec<u8>);

impl Mask {
    pub fn read(reader: &mut Reader, slots: usize) -> Result<Self, String> {
        reader.bytes(slots / 8).map(Self)
    }

    pub fn has(&self, slot: usize) -> bool {
        self.0[slot / 8] >> (slot % 8) & 1 != 0
    }
}

/// What a voxel holds.
#[derive(Clone, Copy)]
pub(super) struct ValueType {
    components: usize,
    /// Of a component, in bytes.
    width: usize,
    is_real: bool,
    /// The arrays of values are then in half precision, and single values are not.
    is_saved_as_half: bool,
}

impl ValueType {
    /// For the trees whose layout is known.
    pub fn of(tree_type: &str) -> Option<Self> {
        let (name, suffix) = tree_type.strip_prefix("Tree_")?.split_once("_5_4_3")?;
        let (components, width, is_real) = match name {
            "half" => (1, 2, true),
            "float" => (1, 4, true),
            "double" => (1, 8, true),
            "int32" => (1, 4, false),
            "int64" => (1, 8, false),
            "vec3s" => (3, 4, true),
            "vec3d" => (3, 8, true),
            "vec3i" => (3, 4, false),
            _ => return None,
        };
        // Whole numbers and halves may have the suffix too, and are stored as without it.
        let is_saved_as_half = is_real && width > 2 && !suffix.is_empty();
        matches!(suffix, "" | "_HalfFloat").then_some(Self { components, width, is_real, is_saved_as_half })
    }

    /// The other types are read only to get past them, and their values mean nothing.
    pub fn is_density(self) -> bool {
        self.is_real && self.components == 1
    }

    pub fn read_one(self, reader: &mut Reader) -> Result<f32, String> {
        Ok(real(&reader.bytes(self.components * self.width)?))
    }
}

/// How a tree's nodes store their values.
#[derive(Clone, Copy)]
pub(super) struct Storage {
    pub value_type: ValueType,
    pub compression: u32,
    pub background: f32,
}

impl Storage {
    /// One for each slot, active or not.
    pub fn read_values(self, reader: &mut Reader, active: &Mask) -> Result<Vec<f32>, String> {
        let (slots, layout) = (active.0.len() * 8, reader.byte()?);
        // Inactive slots that have at most two values are left out, and a second mask chooses between the two.
        let inactive = match layout {
            0 | 6 => [self.background; 2],
            1 | 3 => [-self.background, self.background],
            2 | 4 => [self.value_type.read_one(reader)?, self.background],
            5 => [self.value_type.read_one(reader)?, self.value_type.read_one(reader)?],
            _ => return Err(reader.problem(format_args!("a node has the unknown layout {layout}"))),
        };
        let choice = matches!(layout, 3..=5).then(|| Mask::read(reader, slots)).transpose()?;
        if layout == 6 || self.compression & ACTIVE_ONLY == 0 {
            return self.read_array(reader, slots);
        }
        let count = active.0.iter().map(|byte| byte.count_ones() as usize).sum();
        let mut stored = self.read_array(reader, count)?.into_iter();
        let left_out = |slot| inactive[usize::from(choice.as_ref().is_some_and(|choice| choice.has(slot)))];
        Ok((0..slots).filter_map(|slot| if active.has(slot) { stored.next() } else { Some(left_out(slot)) }).collect())
    }

    fn read_array(self, reader: &mut Reader, count: usize) -> Result<Vec<f32>, String> {
        let ValueType { components, width, is_saved_as_half, .. } = self.value_type;
        let stride = components * if is_saved_as_half { 2 } else { width };
        let size = count * stride;
        // An empty array of halves lacks even its length.
        let bytes = if self.compression & (ZIP | BLOSC) == 0 || (is_saved_as_half && count == 0) {
            reader.bytes(size)?
        } else {
            self.unpack(reader, size)?
        };
        Ok(bytes.chunks(stride).map(real).collect())
    }

    fn unpack(self, reader: &mut Reader, size: usize) -> Result<Vec<u8>, String> {
        let unpack = if self.compression & BLOSC != 0 { unblosc } else { unzip };
        match i64::from_le_bytes(reader.array()?) {
            // What compression would not shrink is stored as it is.
            length if length == -(size as i64) => reader.bytes(size),
            length if (1..2 * size as i64 + 64).contains(&length) => {
                unpack(&reader.bytes(length as usize)?, size).map_err(|message| reader.problem(message))
            }
            length => Err(reader.problem(format_args!("{size} bytes of values cannot have the length {length}"))),
        }
    }
}

fn real(bytes: &[u8]) -> f32 {
    match *bytes {
        [low, high] => f16::from_le_bytes([low, high]).to_f32(),
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
        _ => bytes.try_into().map_or(0.0, f64::from_le_bytes) as f32,
    }
}
