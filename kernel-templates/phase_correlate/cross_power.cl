{# The difference of two spectra's phases, as values of length 1. #}
{% include "phase_correlate/common.cl" %}

// A bin that is lost in the rounding of the mean, or is not finite, counts for nothing.
INLINE complex_t direction(__global const uchar *buffer, ulong4 layout, uint frame, uint x, uint y, float floor)
{
    __global const uchar *spectrum = buffer + layout.OFFSET + frame * layout.BATCH_PITCH;
    const complex_t bin = ((__global const complex_t *)(spectrum + y * layout.ROW_PITCH))[x];
    const float size = hypot(bin.x, bin.y);
    return size > floor * fabs(*(__global const float *)spectrum) && isfinite(size) ? bin / size : 0;
}

__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size, float floor)
{
    const uint x = get_global_id(0), y = get_global_id(1), frame = get_global_id(2);
    if (2 * x > size.s0 || y >= size.s1)
        return;
    const complex_t first = direction(src_buffer, src_layout, size.s2 > 1 ? frame : 0, x, y, floor);
    const complex_t second = direction(src_buffer, src_layout, size.s2 + frame, x, y, floor);
    ((__global complex_t *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }}))[x] = multiply(second, conjugate(first));
}
