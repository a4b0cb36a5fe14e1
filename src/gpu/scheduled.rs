//! Finds the GPU that a batch scheduler has granted. Schedulers say which in CUDA's and ROCm's variables, and
//! Vulkan reads neither.

use wgpu::DeviceType;

use crate::{Error, Result};

const NVIDIA: u32 = 0x10de;
const AMD: u32 = 0x1002;
/// Each counts the cards of one vendor, in the order of their PCI addresses.
const VARIABLES: [(&str, u32); 2] = [("CUDA_VISIBLE_DEVICES", NVIDIA), ("ROCR_VISIBLE_DEVICES", AMD)];

#[derive(Clone, Debug)]
struct Card {
    /// Its place among the adapters.
    adapter: usize,
    vendor: u32,
    /// Fixed-width hexadecimal, which sorts as text. Empty if the driver does not say.
    address: String,
    kind: DeviceType,
}

/// `adapters` are in order of preference.
pub(crate) fn scheduled(adapters: &[wgpu::Adapter]) -> Result<&wgpu::Adapter> {
    let cards = adapters.iter().map(wgpu::Adapter::get_info).enumerate().map(|(adapter, info)| Card {
        adapter,
        vendor: info.vendor,
        address: info.device_pci_bus_id,
        kind: info.device_type,
    });
    let chosen = choose(cards.collect(), |name| std::env::var(name).ok());
    chosen.map(|index| &adapters[index]).map_err(|why| Error::NoDevice(format!("cannot find the scheduled GPU: {why}")))
}

fn choose(mut cards: Vec<Card>, variable: impl Fn(&str) -> Option<String>) -> Result<usize, String> {
    cards.retain(|card| card.kind != DeviceType::Cpu);
    cards.sort_by(|one, other| one.address.cmp(&other.address));
    // A card with two drivers is listed twice.
    cards.dedup_by(|later, earlier| !later.address.is_empty() && later.address == earlier.address);

    // Slurm sets both variables, whatever the cards are.
    let mut grants: Vec<(&str, String, Vec<&Card>)> = VARIABLES
        .into_iter()
        .filter_map(|(name, vendor)| {
            let own: Vec<_> = cards.iter().filter(|card| card.vendor == vendor).collect();
            Some((name, variable(name).filter(|_| !own.is_empty())?, own))
        })
        .collect();
    if grants.len() > 1 {
        grants.retain(|(_, _, own)| own.iter().any(|card| card.kind != DeviceType::IntegratedGpu));
    }
    match (grants.as_slice(), cards.as_slice()) {
        ([(name, value, own)], _) => granted(value, own).map_err(|problem| format!("{name} is \"{value}\", {problem}")),
        ([], []) => Err("there is no real GPU here; check the driver with `raylume devices`".to_owned()),
        ([], [only]) => Ok(only.adapter),
        ([], _) => {
            Err(format!("there are {}, and neither {} nor {} names one", cards.len(), VARIABLES[0].0, VARIABLES[1].0))
        }
        _ => Err("there are cards from both NVIDIA and AMD, and a variable for each".to_owned()),
    }
}

/// The adapter of the first card that a variable's `value` names.
fn granted(value: &str, cards: &[&Card]) -> Result<usize, String> {
    let names: Vec<&str> = value.split(',').map(str::trim).collect();
    if ["", "-1"].contains(&names[0]) {
        return Err("which grants none".to_owned());
    }
    // Control groups have hidden the others, or there are no others.
    if names.len() >= cards.len() {
        return Ok(cards[0].adapter);
    }
    if cards.iter().any(|card| card.address.is_empty()) {
        return Err("but the driver does not give the cards' PCI addresses".to_owned());
    }
    let card = names[0].parse().ok().and_then(|index: usize| cards.get(index));
    card.map(|card| card.adapter).ok_or_else(|| format!("which is not a number from 0 to {}", cards.len() - 1))
}

#[cfg(test)]
mod tests {
    use DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};

    use super::*;

    type Listed = (u32, &'static str, DeviceType);

    const SOFTWARE: Listed = (0x10005, "", Cpu);
    const THREE: [Listed; 4] = [
        (NVIDIA, "0000:c1:00.0", DiscreteGpu),
        (NVIDIA, "0001:07:00.0", DiscreteGpu),
        (NVIDIA, "0000:3b:00.0", DiscreteGpu),
        SOFTWARE,
    ];

    fn chosen(adapters: &[Listed], cuda: Option<&str>, rocr: Option<&str>) -> Result<usize, String> {
        let card = |(adapter, &(vendor, address, kind)): (usize, &Listed)| Card {
            adapter,
            vendor,
            address: address.to_owned(),
            kind,
        };
        let variable = |name: &str| if name.starts_with("CUDA") { cuda } else { rocr }.map(str::to_owned);
        choose(adapters.iter().enumerate().map(card).collect(), variable)
    }

    #[test]
    fn cards_are_counted_in_pci_order() {
        for (value, adapter) in [("0", 2), ("1", 0), ("2", 1), ("2, 0", 1)] {
            assert_eq!(chosen(&THREE, Some(value), Some(value)), Ok(adapter), "{value}");
        }
    }

    #[test]
    fn a_card_with_two_drivers_counts_once() {
        let twice =
            ["0000:03:00.0", "0000:83:00.0", "0000:03:00.0", "0000:83:00.0"].map(|address| (AMD, address, DiscreteGpu));
        assert_eq!(chosen(&twice, None, Some("1")), Ok(1));
    }

    #[test]
    fn other_vendors_and_integrated_graphics_are_not_counted() {
        for vendor in [AMD, 0x8086] {
            let adapters = [THREE[0], THREE[1], (vendor, "0000:01:00.0", IntegratedGpu)];
            assert_eq!(chosen(&adapters, Some("0"), Some("0")), Ok(0));
        }
    }

    #[test]
    fn the_only_visible_card_is_taken_whatever_its_name() {
        for value in [None, Some("0"), Some("3"), Some("GPU-8932f937")] {
            assert_eq!(chosen(&[(NVIDIA, "", DiscreteGpu), SOFTWARE], value, None), Ok(0));
        }
    }

    #[test]
    fn nothing_is_guessed() {
        let unplaced = [(NVIDIA, "", DiscreteGpu); 2];
        let mixed = [THREE[0], (AMD, "0000:03:00.0", DiscreteGpu)];
        let cases: [(&[Listed], _, _); 7] = [
            (&[SOFTWARE], Some("0"), "no real GPU"),
            (&THREE, None, "there are 3, and neither"),
            (&THREE, Some("3"), "from 0 to 2"),
            (&THREE, Some("GPU-8932f937"), "from 0 to 2"),
            (&THREE[..1], Some(""), "grants none"),
            (&unplaced, Some("1"), "PCI addresses"),
            (&mixed, Some("0"), "both NVIDIA and AMD"),
        ];
        for (adapters, value, cause) in cases {
            let error = chosen(adapters, value, value).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
