// What each kind of texture does to a material.
// Generated from the Rust declarations by `RAYLUME_UPDATE=1 cargo test --lib prelude`.
// Uses: prelude/types

// Multiplies the values that the texture input `slot` stands for by `texel`.
fn apply_texel(material: ptr<function, Material>, slot: u32, texel: vec4f) {
    let clamped = saturate(texel);
    let signed = 2.0 * clamped.xyz - 1.0;
    switch slot {
        case 0u: { // base_color_texture
            (*material).color *= clamped.rgb;
            (*material).alpha *= clamped.a;
        }
        case 1u: { // emissive_texture
            (*material).emission *= texel.rgb;
        }
        case 2u: { // specular_color_texture
            (*material).f0 *= texel.rgb;
        }
        case 3u: { // sheen_color_texture
            (*material).sheen_color *= clamped.rgb;
        }
        case 4u: { // alpha_texture
            (*material).alpha *= clamped.a;
        }
        case 5u: { // roughness_texture
            (*material).roughness *= clamped.g;
        }
        case 6u: { // metallic_texture
            (*material).metallic *= clamped.b;
        }
        case 7u: { // normal_texture
            (*material).normal *= signed;
        }
        case 8u: { // specular_texture
            (*material).specular *= clamped.a;
        }
        case 9u: { // transmission_texture
            (*material).transmission *= clamped.r;
        }
        case 10u: { // clearcoat_texture
            (*material).clearcoat *= clamped.r;
        }
        case 11u: { // clearcoat_roughness_texture
            (*material).clearcoat_roughness *= clamped.g;
        }
        case 12u: { // clearcoat_normal_texture
            (*material).coat_normal *= signed;
        }
        case 13u: { // sheen_roughness_texture
            (*material).sheen_roughness *= clamped.a;
        }
        case 14u: { // anisotropy_texture
            (*material).anisotropy_direction = (*material).anisotropy_direction * signed.x + vec2f(-(*material).anisotropy_direction.y, (*material).anisotropy_direction.x) * signed.y;
            (*material).anisotropy *= clamped.b;
        }
        case 15u: { // bump_texture
            (*material).slope *= texel.rgb;
        }
        case 16u: { // diffuse_transmission_texture
            (*material).diffuse_transmission *= clamped.a;
        }
        case 17u: { // diffuse_transmission_color_texture
            (*material).diffuse_transmission_color *= clamped.rgb;
        }
        case 18u: { // iridescence_texture
            (*material).iridescence *= clamped.r;
        }
        case 19u: { // iridescence_thickness_texture
            (*material).film_range *= clamped.g;
        }
        case 20u: { // subsurface_texture
            (*material).subsurface *= clamped.r;
        }
        default: {}
    }
}
