{# A work-item writes a word's pixels: those that are settled, and the segments whose trees hold a seed. #}
{% include "hysteresis/common.cl" %}

// 255 for each of the lowest four that is set.
INLINE uint bytes_of(uint bits) { return ((bits & 0xf) * 0x204081 & 0x01010101) * 255; }

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(PARAMETERS, {{ <image.parameters name="dst"/> }})
{
    const uint item = get_global_id(0), frame = get_global_id(2);
    const forest_t forest = FOREST;
    const int left = item % forest.words * 32, y = item / forest.words;
    if (y >= forest.height)
        return;
    uint edges = SETTLED[item];
    for (uint bits = forest.bits[item]; bits != 0; bits ^= lowest_segment(bits)) {
        // Most paths are too short to repay halving them.
        int node = node_at(forest, left + lowest(bits), y), child = SEEDED;
        for (int step = 0; step < 16 && node != child && node != SEEDED; step++)
            child = node, node = LOAD(forest.nodes[node].parent);
        if (node != child && root_of(forest, node) == SEEDED)
            edges |= lowest_segment(bits);
    }
    __global uchar *row = dst_buffer + {{ <image.row_start name="dst" y="y"/> }} + left;
    if (left + 32 <= forest.width && {{ <image.is_aligned name="dst" type="uint4"/> }}) {
        #pragma unroll
        for (int i = 0; i < 2; i++, edges >>= 16)
            ((__global uint4 *)row)[i] = (uint4)(bytes_of(edges), bytes_of(edges >> 4), bytes_of(edges >> 8), bytes_of(edges >> 12));
        return;
    }
    for (int i = 0; i < min(32, forest.width - left); i++)
        row[i] = edges >> i & 1 ? 255 : 0;
}
