// A material's values at one place. Twin of src/cpu/material.rs.

const EVERY_SLOT = 0xffffffffu;
const EMISSION_SLOTS = (1u << BASE_COLOR_SLOT) | (1u << EMISSION_SLOT) | (1u << ALPHA_SLOT);

fn apply_texel(material: ptr<function, Material>, slot: u32, texel: vec4f) {
    let share = saturate(texel);
    let signed = 2.0 * share.xyz - 1.0;
    switch slot {
        case BASE_COLOR_SLOT: {
            (*material).color *= share.rgb;
            (*material).alpha *= share.a;
        }
        case EMISSION_SLOT: { (*material).emission *= texel.rgb; }
        case SPECULAR_COLOR_SLOT: { (*material).head_on *= texel.rgb; }
        case SHEEN_COLOR_SLOT: { (*material).sheen_color *= share.rgb; }
        case ALPHA_SLOT: { (*material).alpha *= share.a; }
        case ROUGHNESS_SLOT: { (*material).roughness *= share.g; }
        case METALLIC_SLOT: { (*material).metallic *= share.b; }
        case NORMAL_SLOT: { (*material).normal *= signed; }
        case SPECULAR_SLOT: { (*material).specular *= share.a; }
        case TRANSMISSION_SLOT: { (*material).transmission *= share.r; }
        case CLEARCOAT_SLOT: { (*material).clearcoat *= share.r; }
        case CLEARCOAT_ROUGHNESS_SLOT: { (*material).clearcoat_roughness *= share.g; }
        case CLEARCOAT_NORMAL_SLOT: { (*material).coat_normal *= signed; }
        case SHEEN_ROUGHNESS_SLOT: { (*material).sheen_roughness *= share.a; }
        case ANISOTROPY_SLOT: {
            let turn = (*material).anisotropy_direction;
            (*material).anisotropy_direction = turn * signed.x + vec2f(-turn.y, turn.x) * signed.y;
            (*material).anisotropy *= share.b;
        }
        default: {}
    }
}

fn material_at(place: Place, object: Object, plain: Material, slots: u32) -> Material {
    var material = plain;
    if HAS_COLORS && (object.flags & WITH_COLORS) != 0u {
        let color = interpolate(place, object, WITH_COLORS);
        material.color = product(material.color, color.rgb);
        material.alpha *= color.a;
    }
    if HAS_TINTS && (object.flags & TINTED) != 0u {
        let particle = load_primitive(place.hit.slot);
        material.color = product(material.color, vec3f(particle.b.yz, bitcast<f32>(particle.extra)));
    }
    if HAS_TEXTURES && material.texture_count > 0u {
        let uvs = uvs_at(place, object);
        var texel = vec4f(0.0);
        for (var index = 0u; index < plain.texture_count; index++) {
            let texture = load_texture(plain.first_texture + index);
            if ((slots >> texture.slot) & 1u) != 0u {
                if (texture.flags & REPEATS_PREVIOUS) == 0u {
                    texel = sample_texture(texture, uvs);
                }
                apply_texel(&material, texture.slot, texel);
            }
        }
    }
    return material;
}

fn coverage(material: Material) -> f32 {
    if !HAS_ALPHA || (material.flags & (ALPHA_MASK | ALPHA_BLEND)) == 0u {
        return 1.0;
    }
    return select(saturate(material.alpha), f32(material.alpha >= material.alpha_cutoff), (material.flags & ALPHA_MASK) != 0u);
}

fn emission_of(material: Material, is_front: bool) -> vec3f {
    let emits = is_front || ((HAS_PBR || HAS_UNLIT) && (material.flags & DOUBLE_SIDED) != 0u);
    let radiance = select(material.emission, material.color, HAS_UNLIT && material.kind == UNLIT);
    return select(vec3f(0.0), radiance * coverage(material), emits);
}

fn is_hidden(material: Material, is_front: bool) -> bool {
    return HAS_HIDDEN_BACKS && !is_front && (material.flags & HIDES_BACK) != 0u;
}
