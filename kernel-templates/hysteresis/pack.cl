{# A work-item packs a word of ridges, which are 1, and of seeds, which are 2. #}
{% include "hysteresis/common.cl" %}

// The lowest bit of each byte.
INLINE uint gathered(uint bytes) { return (bytes & 0x01010101) * 0x10204080 >> 28; }

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(PARAMETERS, {{ <image.parameters name="src" qualifier="const "/> }})
{
    const uint item = get_global_id(0), frame = get_global_id(2);
    const forest_t forest = FOREST;
    const int left = item % forest.words * 32, y = item / forest.words;
    if (y >= forest.height)
        return;
    __global const uchar *row = src_buffer + {{ <image.row_start name="src" y="y"/> }} + left;
    uint weak = 0, seeds = 0;
    if (left + 32 <= forest.width && {{ <image.is_aligned name="src" type="uint4"/> }}) {
        const uint4 low = ((__global const uint4 *)row)[0], high = ((__global const uint4 *)row)[1];
        const uint words[] = { low.s0, low.s1, low.s2, low.s3, high.s0, high.s1, high.s2, high.s3 };
        #pragma unroll
        for (int i = 0; i < 8; i++)
            weak |= gathered(words[i]) << 4 * i, seeds |= gathered(words[i] >> 1) << 4 * i;
    } else {
        for (int i = 0; i < min(32, forest.width - left); i++)
            weak |= (row[i] & 1u) << i, seeds |= (row[i] >> 1 & 1u) << i;
    }
    forest.bits[item] = weak | seeds;
    SETTLED[item] = seeds;
}
