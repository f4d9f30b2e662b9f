{# The difference of two spectra's phases, weighted by how far both stand above their usual level. #}
{% include "phase_correlate/common.cl" %}

#define DAMPING {{ damping | literal(type="float") }}

// A bin's direction, and the frame's level over its magnitude.
INLINE float3 direction(__global const uchar *spectra, ulong4 layout, __global const float *level, uint frame, uint x, uint y)
{
    const complex_t bin = ((__global const complex_t *)(spectra + layout.OFFSET + frame * layout.BATCH_PITCH + y * layout.ROW_PITCH))[x];
    const float size = hypot(bin.x, bin.y);
    return size > 0 && isfinite(size) ? (float3)(bin, level[frame]) / size : 0;
}

// Frequencies below `lowest` along both axes hold the window's own spectrum, and count for nothing.
__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="levels" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size, int4 lowest)
{
    const uint x = get_global_id(0), y = get_global_id(1), frame = get_global_id(2);
    if (2 * x > size.s0 || y >= size.s1)
        return;
    __global const float *levels = (__global const float *)(levels_buffer + levels_layout.OFFSET);
    const float3 first = direction(src_buffer, src_layout, levels, frame, x, y);
    const float3 second = direction(src_buffer, src_layout, levels, size.s2 + frame, x, y);
    const bool counts = x >= lowest.s0 || min(y, size.s1 - y) >= lowest.s0;
    const float weakness = DAMPING * first.z * second.z;
    const complex_t weighted = multiply(second.xy, conjugate(first.xy)) / (1 + weakness * weakness);
    ((__global complex_t *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }}))[x] = counts ? weighted : 0;
}
