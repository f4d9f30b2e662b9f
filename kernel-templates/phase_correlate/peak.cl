{# The highest point of each group's share of the correlation. #}
{% include "phase_correlate/common.cl" %}

{% include "phase_correlate/highest.cl" %}

#define RUN 8 // values that a work-item reads at once

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size)
{
    const uint width = size.s0, spans = (width - 1) / (RUN * GROUP) + 1, frame = get_global_id(2);
    __local peak_t shared[GROUP];
    peak_t own = { -INFINITY, 0, 0, 0 };
    for (uint job = get_group_id(0); job < spans * size.s1; job += size.s3) {
        const uint y = job / spans, left = job % spans * RUN * GROUP + get_local_id(0);
        __global const float *row = (__global const float *)(src_buffer + {{ <image.row_start name="src" y="y"/> }});
        #pragma unroll
        for (uint i = 0; i < RUN; i++) {
            const uint x = min(left + i * GROUP, width - 1);
            const float value = row[x];
            if (value > own.value)
                own = (peak_t){ value, x, y, 0 };
        }
    }
    const peak_t peak = highest(own, shared);
    if (get_local_id(0) == 0)
        ((__global peak_t *)(dst_buffer + {{ <image.row_start name="dst" y="0"/> }}))[get_group_id(0)] = peak;
}
