{# CIELAB as Yee's metric takes it: from Adobe RGB with a plain gamma. #}
{{ <compare.transform name="to_xyz" matrix={yee.to_xyz}/> }}

// For a base that is not negative. `powr` costs several times as much.
#define POWER(base, exponent) exp2((exponent) * log2(base))

#define WHITE 255.0f
#define BLACK 0.0f

INLINE float3 xyz_of(pixel_t pixel, float background)
{
    const float4 own = shown(pixel);
    const float3 blended = fmax(own.s012 + (background - own.s012) * ((255 - own.s3) * (1.0f / 255)), 0.0f);
    return to_xyz(POWER(blended * (1.0f / 255), {{ yee.gamma | literal(type="float") }}));
}

INLINE float compress(float value) { return value >= 0.008856f ? cbrt(value) : 7.787f * value + 4.0f / 29; }

INLINE float lightness_of(pixel_t pixel) { return 116 * compress(xyz_of(pixel, WHITE).s1) - 16; }

// The first of a pixel's levels, which are frames of the baseline's lightness beside the test's.
#define LEVELS_AT(x, row) (levels_buffer + levels_layout.OFFSET + (row) * levels_layout.ROW_PITCH + (x) * sizeof(float2))
