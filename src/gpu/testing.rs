//! Runs single steps of the real shader, for the tests that hold them against independent answers.

use glam::Vec4;

use super::pages::{Layout, Pages};
use super::tile::{Tile, WORKGROUP_SIDE, dispatch};
use super::{Gpu, source, tracer};
use crate::Result;
use crate::pack::Packed;
use crate::pack::records::Accumulator;

const ROW: u32 = 64 * WORKGROUP_SIDE;

/// Calls the function `name` in `wgsl`, from `mat2x4f` to `mat2x4f`, on each input. The film carries them both ways.
pub(crate) fn steps(gpu: &Gpu, scene: &Packed, wgsl: &str, name: &str, inputs: &[[Vec4; 2]]) -> Result<Vec<[Vec4; 2]>> {
    let entry = format!(
        "@compute @workgroup_size(8, 8) fn run_step(@builtin(global_invocation_id) thread: vec3u) {{
            let index = thread.y * {ROW}u + thread.x;
            if index < arrayLength(&film) {{
                let output = {name}(mat2x4f(film[index].block, film[index].high));
                film[index].block = output[0];
                film[index].high = output[1];
            }}
        }}"
    );
    let layout = Layout::new(gpu, &scene.tables())?;
    let pipeline =
        tracer::compile(gpu, &(source::tracer(scene, &layout, gpu.is_software) + wgsl + &entry), "run_step", &layout)?;
    let (pages, tile) = (Pages::new(gpu, scene, layout, None)?, Tile::new(gpu, inputs.len())?);
    let sums: Vec<_> =
        inputs.iter().map(|&[block, high]| Accumulator { block, high, ..Accumulator::default() }).collect();
    let download = gpu.guarded(|| {
        gpu.queue.write_buffer(&tile.sums, 0, bytemuck::cast_slice(&sums));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        dispatch(
            &mut encoder,
            &pipeline,
            &[&pages.bind_group, &tile.bind_group],
            ROW,
            (inputs.len() as u32).div_ceil(ROW),
        );
        gpu.download(encoder, &[(&tile.sums, tile.sums.size())], gpu.staging(tile.sums.size()))
    })?;
    let (sums, _) = download.finish(gpu, bytemuck::pod_collect_to_vec::<u8, Accumulator>)?;
    Ok(sums.iter().map(|sums| [sums.block, sums.high]).collect())
}
