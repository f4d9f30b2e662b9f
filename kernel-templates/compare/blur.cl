{# One level of Yee's metric from the one before, for both images at once. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define ROWS {{ rows }}

// Once is enough: an image that has a second level is at least 4 pixels each way.
INLINE int mirror(int i, int length) { return i < 0 ? -i : min(i, 2 * length - 2 - i); }

INLINE float2 blur(const float2 *v)
{
    return fma((float2){{ weights[2] | literal(type="float") }}, v[0] + v[4], fma((float2){{ weights[1] | literal(type="float") }}, v[1] + v[3], {{ weights[0] | literal(type="float") }} * v[2]));
}

__kernel __attribute__((reqd_work_group_size({{ group_size[0] }}, {{ group_size[1] }}, 1)))
void {{ kernel }}(
    {{ <image.parameters name="levels"/> }},
    int4 rows, // the first and the end, the levels' first, and then the level to make
    int4 size)
{
    const int x = get_global_id(0), top = rows.s0 + ROWS * get_global_id(1), width = size.s0, height = size.s1;
    if (x >= width || top >= rows.s1)
        return;
    __global uchar *level = levels_buffer + levels_layout.OFFSET + rows.s3 * levels_layout.BATCH_PITCH;

    float2 across[ROWS + 4];
    #pragma unroll
    for (int i = 0; i < ROWS + 4; i++) {
        const int y = mirror(min(top + i, rows.s1 + 3) - 2, height);
        __global const float2 *row = (__global const float2 *)(level - levels_layout.BATCH_PITCH + (y - rows.s2) * levels_layout.ROW_PITCH);
        const float2 window[] = { row[mirror(x - 2, width)], row[mirror(x - 1, width)], row[x], row[mirror(x + 1, width)], row[mirror(x + 2, width)] };
        across[i] = blur(window);
    }
    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
        if (top + i < rows.s1)
            ((__global float2 *)(level + (top + i - rows.s2) * levels_layout.ROW_PITCH))[x] = blur(across + i);
    }
}
