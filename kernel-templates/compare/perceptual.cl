{# Yee's verdict on a changed pixel. #}
#define FLOOR {{ yee.floor | literal(type="float") }}
#define MAX_ELEVATION {{ yee.max_elevation | literal(type="float") }}

// But for the offset of L*, which no difference shows.
INLINE float3 lab_of(pixel_t pixel, float background)
{
    const float3 xyz = xyz_of(pixel, background);
    const float y = compress(xyz.s1);
    return (float3)(116 * y, 500 * (compress(xyz.s0) - y), 200 * (y - compress(xyz.s2)));
}

// The least change that an eye adapted to `luminance` sees (Ward Larson, 1997).
INLINE float threshold_at(float luminance)
{
    const float level = log10(luminance);
    return exp10(level < -3.94f ? -2.86f
        : level < -1.44f ? POWER(0.405f * level + 1.6f, 2.18f) - 2.86f
        : level < -0.0184f ? level - 0.395f
        : level < 1.9f ? POWER(0.249f * level + 0.65f, 2.7f) - 0.72f
        : level - 1.255f);
}

// Daly's masking (1993).
INLINE float masking(float contrast)
{
    const float raised = 0.0153f * POWER(392.498f * contrast, 0.7f), squared = raised * raised;
    return sqrt(sqrt(1 + squared * squared));
}

#define LEVEL(n) (*(__global const float2 *)(levels + (n) * level_pitch))

// By how much the detail around a pixel raises its threshold. A band is a frequency and its weight.
INLINE float elevation(__global const uchar *levels, ulong level_pitch, int count, __global const float2 *bands, float adaptation)
{
    // Barten's contrast sensitivity (1989).
    const float gain = 440 * POWER(1 + 0.7f / adaptation, -0.2f), decay = 0.3f * POWER(1 + 100 / adaptation, 0.15f);
    float weighted = 0, total = 0;
    for (int n = 0; n + 2 < count; n++) {
        const float2 detail = fabs(LEVEL(n) - LEVEL(n + 1)), surround = fabs(LEVEL(n + 2));
        const float contrast = fmax(detail.s0, detail.s1) / fmax(fmax(surround.s0, surround.s1), FLOOR);
        const float fall = exp(-decay * bands[n].s0), sensitivity = gain * bands[n].s0 * sqrt(fall * (fall + 0.06f));
        weighted += contrast * bands[n].s1 * masking(contrast * sensitivity);
        total += contrast;
    }
    return clamp(weighted / fmax(total, FLOOR), 1.0f, MAX_ELEVATION);
}

INLINE bool is_visible(pixel_t a, pixel_t b, __global const uchar *levels, ulong level_pitch, int count, __global const float2 *bands)
{
    const float2 lightness = LEVEL(0), surround = LEVEL(count - 1), chroma = lab_of(a, WHITE).s12 - lab_of(b, WHITE).s12;
    // In L*, and squared in a* and b*.
    float2 distance = (float2)(fabs(lightness.s0 - lightness.s1), chroma.s0 * chroma.s0 + chroma.s1 * chroma.s1);
    // The levels are over white, where opaque white looks like nothing at all.
    if (a.s3 != FULL || b.s3 != FULL) {
        const float3 over_black = lab_of(a, BLACK) - lab_of(b, BLACK);
        distance = fmax(distance, (float2)(fabs(over_black.s0), over_black.s1 * over_black.s1 + over_black.s2 * over_black.s2));
    }
    const float adaptation = fmax(0.5f * (surround.s0 + surround.s1), FLOOR), colour_vision = fmin(0.1f * adaptation, 1.0f);
    // In thresholds. The other levels matter only between the least elevation and the most.
    const float change = fmax(distance.s0 / threshold_at(adaptation), distance.s1 * colour_vision * colour_vision);
    return change > MAX_ELEVATION || (change > 1 && change > elevation(levels, level_pitch, count, bands, adaptation));
}
