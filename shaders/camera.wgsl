// The first ray of a sample. Twin of src/cpu/camera.rs.

fn filter_offset(random: f32) -> f32 {
    if frame.box_filter != opaque_zero {
        return random - 0.5;
    }
    let place = random * f32(FILTER_STEPS);
    let entry = u32(place);
    return mix(load_filter_quantile(entry), load_filter_quantile(entry + 1u), place - f32(entry));
}

fn camera_ray(pixel: vec2u, source: Sampler) -> Departure {
    let random = draw(source, PIXEL_DRAW, 0u);
    let from_middle = vec2f(pixel) + 0.5 - vec2f(frame.size) / 2.0;
    let on_film = (from_middle + vec2f(filter_offset(random.x), filter_offset(random.y))) * frame.pixel_size;
    let aside = on_film.x * frame.right - on_film.y * frame.up;
    if frame.orthographic != opaque_zero {
        return Departure(frame.position + aside, frame.forward, NONE, frame.media);
    }
    var direction = frame.forward + aside;
    var origin = frame.position;
    if !HAS_WHITTED && frame.aperture > f32(opaque_zero) {
        let on_lens = sample_disk(draw(source, LENS_DRAW, 0u).xy) * frame.aperture;
        let shift = on_lens.x * frame.right + on_lens.y * frame.up;
        origin += shift;
        direction -= shift / frame.focus_distance;
    }
    return Departure(origin, normalize(direction), NONE, frame.media);
}
