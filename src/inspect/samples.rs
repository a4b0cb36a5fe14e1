//! Finds the sample of one pixel on which the tracers differ most.

use glam::Vec4;

use crate::film::Region;
use crate::pack::Packed;
use crate::render::schedule::Batch;
use crate::render::tracer::Tracer;
use crate::{Device, Result, Scene};

pub(super) fn most_different(scene: &Scene, device: &Device, pixel: [u32; 2]) -> Result<u32> {
    let packed = Packed::new(scene, None)?;
    let (mut gpu, mut cpu) = (Tracer::new(packed.clone(), device)?, Tracer::new(packed, &Device::cpu())?);
    let (mut worst, mut largest) = (0, 0.0);
    for sample in 0..scene.settings.samples {
        let difference = (alone(&mut gpu, pixel, sample)? - alone(&mut cpu, pixel, sample)?).abs().max_element();
        if difference > largest {
            (worst, largest) = (sample, difference);
        }
    }
    Ok(worst)
}

fn alone(tracer: &mut Tracer, [left, top]: [u32; 2], sample: u32) -> Result<Vec4> {
    tracer.begin(Region { left, top, width: 1, height: 1 }, sample)?;
    tracer.submit(&Batch { rows: 0..1, counts: 0..1, paths: 1 })?;
    tracer.wait()?;
    Ok(tracer.read()?.pixels[0])
}
