{# Rolling an image. A work-item moves four values, a group's width apart. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define GROUP_WIDTH {{ group_size[0] }}

typedef {{ src.storage }} value_t;

// `size` holds the values in a row, the rows, and the value and the row that come first.
__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size)
{
    const uint width = size.s0, height = size.s1, y = get_global_id(1), frame = get_global_id(2);
    if (y >= height)
        return;
    const uint left = get_group_id(0) * 4 * GROUP_WIDTH + get_local_id(0);
    __global const value_t *from = (__global const value_t *)(src_buffer + {{ <image.row_start name="src" y="(y + size.s3) % height"/> }});
    __global value_t *to = (__global value_t *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }});
    value_t values[4];
    #pragma unroll
    for (uint i = 0; i < 4; i++) {
        const uint x = min(left + i * GROUP_WIDTH, width - 1) + size.s2;
        values[i] = from[x < width ? x : x - width];
    }
    #pragma unroll
    for (uint i = 0; i < 4; i++) {
        if (left + i * GROUP_WIDTH < width)
            to[left + i * GROUP_WIDTH] = values[i];
    }
}
