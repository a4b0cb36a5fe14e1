//! A grid's tree: a root, nodes of 32³ and 16³ slots, and leaves of 8³ voxels, which are our bricks.
//!
//! A slot holds a child or else a tile, which is one value for all that the child would cover. All nodes come first,
//! depth first, and then the leaves' values in the same order. In a node, z runs fastest.

use glam::IVec3;

use super::reader::Reader;
use super::values::{Mask, Storage, ValueType};
use crate::scene::{BRICK_SIZE, BRICK_VOXELS, GridBuilder};

/// The sides of the two kinds of inner node, in bricks.
const UPPER_SIDE: u16 = 512;
const LOWER_SIDE: u16 = 16;

/// What a tree's values stand for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Density,
    /// From a surface, and negative inside it.
    Distance,
    /// The tree is only in the way.
    Nothing,
}

impl Meaning {
    fn density(self, value: f32, is_active: bool) -> f32 {
        match self {
            Self::Density if is_active => value,
            Self::Distance if value.is_nan() => value,
            Self::Distance if value < 0.0 => 1.0,
            _ => 0.0,
        }
    }
}

pub(super) fn read_tree(
    reader: &mut Reader,
    value_type: ValueType,
    compression: u32,
    meaning: Meaning,
) -> Result<GridBuilder, String> {
    if reader.word()? != 1 {
        return Err(reader.problem("a tree must have one buffer of values"));
    }
    let storage = Storage { value_type, compression, background: value_type.read_one(reader)? };
    let mut tree = Tree { reader, storage, meaning, leaves: Vec::new(), grid: GridBuilder::default() };
    tree.read_root()?;
    std::mem::take(&mut tree.leaves).into_iter().try_for_each(|place| tree.read_leaf(place))?;
    Ok(tree.grid)
}

/// Places are counted in bricks.
struct Tree<'a> {
    reader: &'a mut Reader,
    storage: Storage,
    meaning: Meaning,
    leaves: Vec<IVec3>,
    grid: GridBuilder,
}

impl Tree<'_> {
    fn read_root(&mut self) -> Result<(), String> {
        let (tiles, children) = (self.reader.word()?, self.reader.word()?);
        for _ in 0..tiles {
            let (place, value) = (self.read_place()?, self.storage.value_type.read_one(self.reader)?);
            let is_active = self.reader.byte()? != 0;
            self.add_tile(place, UPPER_SIDE, value, is_active)?;
        }
        for _ in 0..children {
            let place = self.read_place()?;
            self.read_node(place, UPPER_SIDE, LOWER_SIDE)?;
        }
        Ok(())
    }

    fn read_place(&mut self) -> Result<IVec3, String> {
        let voxel = self.reader.coordinates()?;
        if voxel % (i32::from(UPPER_SIDE) * BRICK_SIZE) != IVec3::ZERO {
            return Err(self.reader.problem(format_args!("a node cannot begin at voxel {voxel}")));
        }
        Ok(voxel / BRICK_SIZE)
    }

    fn read_node(&mut self, corner: IVec3, side: u16, slot_side: u16) -> Result<(), String> {
        let across = usize::from(side / slot_side);
        let slots = across.pow(3);
        let (children, active) = (Mask::read(self.reader, slots)?, Mask::read(self.reader, slots)?);
        for (slot, value) in self.storage.read_values(self.reader, &active)?.into_iter().enumerate() {
            let steps = [slot / across / across, slot / across % across, slot % across];
            let place = corner + IVec3::from(steps.map(|step| step as i32)) * i32::from(slot_side);
            if !children.has(slot) {
                self.add_tile(place, slot_side, value, active.has(slot))?;
            } else if slot_side == LOWER_SIDE {
                self.read_node(place, LOWER_SIDE, 1)?;
            } else {
                // A leaf's mask comes again with its values.
                self.reader.skip(BRICK_VOXELS as u32 / 8)?;
                self.leaves.push(place);
            }
        }
        Ok(())
    }

    fn add_tile(&mut self, place: IVec3, side: u16, value: f32, is_active: bool) -> Result<(), String> {
        self.grid.fill(place, side, self.meaning.density(value, is_active)).map_err(|why| self.reader.problem(why))
    }

    fn read_leaf(&mut self, place: IVec3) -> Result<(), String> {
        let active = Mask::read(self.reader, BRICK_VOXELS)?;
        let values = self.storage.read_values(self.reader, &active)?;
        let densities = std::array::from_fn(|index| {
            let slot = index % 8 * 64 + index / 8 % 8 * 8 + index / 64;
            self.meaning.density(values[slot], active.has(slot))
        });
        self.grid.add(place, &densities).map_err(|why| self.reader.problem(why))
    }
}
