{# A group finds the column of the nearest zero for each pixel of a row. That column never moves left as the pixel moves
   right, so a pixel searches only between those of two that are done, and each round halves the gaps. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define GROUP {{ group_size[0] }}
#define NO_ZERO 65535

{% if EUCLIDEAN %}
// Its square.
INLINE uint cost(uint run, uint rise, uint4 steps) { return run * run + rise * rise; }
{% else %}
// Of the cheapest path, by the `steps` along an axis, along a diagonal and of a knight.
INLINE uint cost(uint run, uint rise, uint4 steps)
{
    const uint longer = max(run, rise), shorter = min(run, rise), knights = min(shorter, longer - shorter);
    return (longer - shorter - knights) * steps.s0 + (shorter - knights) * steps.s1 + knights * steps.s2;
}
{% endif %}

// `size` holds the width, and the greatest power of two within that.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}({{ <image.parameters name="src" qualifier="const "/> }}, {{ <image.parameters name="nearest"/> }}, {{ <image.parameters name="dst"/> }}, int4 size, int4 steps)
{
    const uint y = get_group_id(0), frame = get_global_id(2);
    __global const ushort *rises = (__global const ushort *)(src_buffer + {{ <image.row_start name="src" y="y"/> }});
    __global ushort *nearest = (__global ushort *)(nearest_buffer + {{ <image.row_start name="nearest" y="y"/> }});
    __global float *results = (__global float *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }});
    for (int gap = size.s1; gap > 0; gap /= 2) {
        for (int x = gap - 1 + 2 * gap * (int)get_local_id(0); x < size.s0; x += 2 * gap * GROUP) {
            // No column further away than its own zero can have a nearer one.
            const int reach = rises[x];
            const int first = max(x - reach, x >= gap ? nearest[x - gap] : 0);
            const int last = min(x + reach, x + gap < size.s0 ? nearest[x + gap] : size.s0 - 1);
            uint least = UINT_MAX, best = first;
            for (int column = first; column <= last; column++) {
                const uint rise = rises[column], own = cost(abs(x - column), rise, as_uint4(steps));
                if (rise != NO_ZERO && own < least)
                    least = own, best = column;
            }
            nearest[x] = best;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    for (int x = get_local_id(0); x < size.s0; x += GROUP) {
        const int column = nearest[x];
        const uint rise = rises[column], least = cost(abs(x - column), rise, as_uint4(steps));
        results[x] = rise == NO_ZERO ? NO_ZERO : {{ "sqrt((float)least)" if EUCLIDEAN else "least * 0x1p-16f" }};
    }
}
