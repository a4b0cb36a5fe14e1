// Fills the photon maps for a batch's samples, ahead of kernel/megakernel.wgsl. Each thread traces one photon. The host
// has written each map's grid and cleared its buckets. It is added to the tracer's program.
//
// Uses: caustics/map, caustics/storage, film/batch, integrator/photon, kernel/tile, kernel/workarounds, prelude/scene
// Uses: prelude/types

// The buffer behind `photon_word`, which this entry point does not use.
@group(1) @binding(PHOTON_BINDING) var<storage, read_write> photon_numbers: array<atomic<u32>>;

fn read_photon_word(word: u32) -> vec4u {
    var numbers = vec4u();
    for (var part = 0u; part < 4u; part++) {
        numbers[part] = atomicLoad(&photon_numbers[4u * word + part]);
    }
    return numbers;
}

fn write_photon_word(word: u32, vector: vec3f, last: u32) {
    let numbers = vec4u(bitcast<vec3u>(vector), last);
    for (var part = 0u; part < 4u; part++) {
        atomicStore(&photon_numbers[4u * word + part], numbers[part]);
    }
}

// Each place keeps the higher ticket and hands the lower one on, so they end up sorted whichever thread comes first.
fn add_to_bucket(word: u32, first_ticket: u32) {
    atomicAdd(&photon_numbers[4u * word], 1u);
    var ticket = first_ticket;
    for (var entry = 1u; entry <= BUCKET_PHOTONS && ticket != 0u; entry++) {
        ticket = min(ticket, atomicMax(&photon_numbers[4u * word + entry], ticket));
    }
}

// A row of workgroups for each sample.
@compute @workgroup_size(8, 8)
fn trace_photons(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) within: u32,
) {
    hide_zero(thread, IS_SOFTWARE);
    let sample = batch.first_sample + batch.least_count + group.y;
    let index = 64u * group.x + within;
    if index >= uniforms.photon_count {
        return;
    }
    let landing = trace_photon(sample, index);
    if any(landing.photon.power != vec3f(0.0)) {
        let map = photon_map_start(sample);
        let grid = photon_grid_from(
            read_photon_word(map), read_photon_word(map + 1u), read_photon_word(map + 2u), read_photon_word(map + 3u),
        );
        let cell = photon_cell(grid, landing.point, is_coarse_photon(index), landing.widest_cell);
        write_photon_word(photon_start(map, index), landing.photon.power, cell.key);
        write_photon_word(photon_start(map, index) + 1u, landing.photon.direction, landing.photon.bounces);
        add_to_bucket(bucket_start(map, cell.bucket), ticket_of(grid, index));
    }
    let is_whole = loops_still_run();
    if !is_whole {
        atomicOr(&counters[1], PHOTONS_CUT_SHORT);
    }
}
