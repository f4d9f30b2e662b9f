{# Fewer shares of the fine grid, since one group alone is slow to read them all. #}
{% include "phase_correlate/common.cl" %}

// `size` holds the shares that there are, and how many make one.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}({{ <image.parameters name="src" qualifier="const "/> }}, {{ <image.parameters name="dst"/> }}, int4 size)
{
    const uint point = get_global_id(0), share = get_global_id(1), frame = get_global_id(2);
    float4 sum = 0;
    #pragma unroll 4
    for (uint y = share * size.s1; y < min((share + 1) * size.s1, (uint)size.s0); y++)
        sum += ((__global const float4 *)(src_buffer + {{ <image.row_start name="src" y="y"/> }}))[point];
    ((__global float4 *)(dst_buffer + {{ <image.row_start name="dst" y="share"/> }}))[point] = sum;
}
