// A pixel's running sums. Twin of src/cpu/accumulator.rs.

const BRIGHTEST_SAMPLE = 1e36;

fn add_sample(sums: ptr<function, Accumulator>, value: vec4f) {
    // Tested by its bits, since a compiler may assume that no float is NaN.
    let is_finite = all((bitcast<vec4u>(value) & vec4u(0x7fffffffu)) <= vec4u(bitcast<u32>(f32(BRIGHTEST_SAMPLE))));
    (*sums).block += select(vec4f(0.0, 0.0, 0.0, 1.0), value, is_finite);
    (*sums).non_finite += u32(!is_finite);
    (*sums).count++;
}

// The compiler cannot know that this changes nothing, so it cannot simplify the rounding error below to zero.
fn opaque(value: vec4f) -> vec4f {
    return bitcast<vec4f>(bitcast<vec4u>(value) ^ vec4u(batch.zero));
}

fn close_block(sums: ptr<function, Accumulator>) {
    let high = (*sums).high;
    let added = opaque((*sums).block + (*sums).low);
    let total = opaque(high + added);
    let taken = opaque(total - high);
    (*sums).low = opaque(high - opaque(total - taken)) + opaque(added - taken);
    (*sums).high = total;
    (*sums).block = vec4f(0.0);
}

fn mean_of(sums: Accumulator) -> vec4f {
    return (opaque(sums.block + sums.low) + sums.high) / f32(max(sums.count, 1u));
}
