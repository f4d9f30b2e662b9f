{# The top of the fine grid, as a shift and a response. #}
{% include "phase_correlate/common.cl" %}

{% include "phase_correlate/highest.cl" %}

// How far a parabola through `top` and its neighbours, `step` apart, peaks from it.
INLINE float vertex(__local const float *top, int point, int step)
{
    if (point == 0 || point == 2 * MIDDLE)
        return 0;
    const float bend = (*top - top[-step]) + (*top - top[step]);
    return bend > 0 ? (top[step] - top[-step]) / (2 * bend) : 0;
}

INLINE float shift(int whole, int length, float point)
{
    return (2 * whole > length ? whole - length : whole) + (point - MIDDLE) / UPSAMPLING;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="peaks" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size)
{
    const uint id = get_local_id(0), frame = get_global_id(2);
    const int u = id % SIDE, v = id / SIDE;
    __local peak_t shared[GROUP];
    __local float grid[GROUP], weights[GROUP];
    float2 sum = 0;
    #pragma unroll 16
    for (uint y = 0; y < size.s3; y++)
        sum += ((__global const float2 *)(src_buffer + {{ <image.row_start name="src" y="y"/> }}))[id];
    grid[id] = sum.x;
    weights[id] = sum.y;

    const peak_t whole = whole_peak(peaks_buffer + {{ <image.row_start name="peaks" y="0"/> }}, size.s3, shared);
    const bool is_spare = max(u, v) > 2 * MIDDLE;
    const peak_t fine = highest((peak_t){ is_spare ? -INFINITY : sum.x, u, v, abs(u - MIDDLE) + abs(v - MIDDLE) }, shared);
    if (id > 0)
        return;
    float most = 0;
    for (int i = 0; i < GROUP; i++)
        most += weights[i];
    __local const float *top = grid + fine.y * SIDE + fine.x;
    const float across = vertex(top, fine.x, 1), down = vertex(top, fine.y, SIDE);
    const float rise = (across != 0 ? across * (top[1] - top[-1]) : 0) + (down != 0 ? down * (top[SIDE] - top[-SIDE]) : 0);
    __global float *result = (__global float *)(dst_buffer + {{ <image.row_start name="dst" y="0"/> }});
    result[0] = shift(whole.x, size.s0, fine.x + across);
    result[1] = shift(whole.y, size.s1, fine.y + down);
    result[2] = most > 0 ? clamp((*top + rise / 4) / most, 0.0f, 1.0f) : 0;
}
