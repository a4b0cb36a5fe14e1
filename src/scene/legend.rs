//! What a scene's colours stand for.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A colour bar, or a list of colours, that is drawn on the finished picture. Parts store it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Legend {
    pub title: String,
    #[serde(flatten)]
    pub key: Key,
}

/// Linear colours and their meanings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) enum Key {
    /// The colours run evenly from the least value to the greatest.
    Ramp {
        colors: Vec<Vec3>,
        range: [f64; 2],
    },
    Categories(Vec<(String, Vec3)>),
}

/// A key in plain arrays. JSON writes a number that is not finite as null.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stored {
    Ramp { colors: Vec<[f32; 3]>, range: [Option<f64>; 2] },
    Categories(Vec<(String, [f32; 3])>),
}

impl From<Key> for Stored {
    fn from(key: Key) -> Self {
        match key {
            Key::Ramp { colors, range } => {
                Self::Ramp { colors: colors.into_iter().map(Into::into).collect(), range: range.map(Some) }
            }
            Key::Categories(all) => {
                Self::Categories(all.into_iter().map(|(name, color)| (name, color.into())).collect())
            }
        }
    }
}

impl From<Stored> for Key {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Ramp { colors, range } => Self::Ramp {
                colors: colors.into_iter().map(Into::into).collect(),
                range: range.map(|end| end.unwrap_or(f64::NAN)),
            },
            Stored::Categories(all) => {
                Self::Categories(all.into_iter().map(|(name, color)| (name, color.into())).collect())
            }
        }
    }
}
