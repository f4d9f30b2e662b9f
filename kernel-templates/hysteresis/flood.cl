{# Hysteresis within a tile of 32 pixels by ROWS, in a work-item's registers. Pixels that a seed reaches are settled. Of
   the others, only those that reach another tile are kept. The second flood's tiles lie half a tile up and to the left. #}
{% include "hysteresis/common.cl" %}

#define ROWS {{ rows }}

// The segments of `bits` that hold one of `seeds`.
INLINE uint segments_with(uint bits, uint seeds)
{
    uint reached = seeds & bits;
    reached |= ((bits + reached) ^ bits) & bits;
    #pragma unroll
    for (uint reach = 1; reach < 32; reach *= 2) {
        reached |= reached >> reach & bits;
        bits &= bits >> reach;
    }
    return reached;
}

// Sweeps down and up until `reached` holds all that it is joined to.
INLINE void flood(const uint *bits, uint *reached)
{
    for (uint added = 1; added != 0;) {
        uint before = 0;
        #pragma unroll
        for (int i = 0; i < ROWS; i++)
            before = reached[i] = segments_with(bits[i], reached[i] | widened(before));
        // Each row now holds all that the one above it reaches, so only the way up can leave more to do.
        added = 0;
        #pragma unroll
        for (int i = ROWS - 2; i >= 0; i--) {
            before = segments_with(bits[i], reached[i] | widened(before));
            added |= before & ~reached[i] & widened(bits[i + 1] & ~reached[i + 1]);
            reached[i] = before;
        }
    }
}

INLINE bool has_half(forest_t forest, int part, int y) { return (uint)part < 2 * forest.words && (uint)y < forest.height; }

// Of 16 pixels.
INLINE uint half_at(forest_t forest, __global const uint *words, int part, int y)
{
    return has_half(forest, part, y) ? ((__global const ushort *)words)[2 * y * forest.words + part] : 0;
}

INLINE uint tile_row(forest_t forest, __global const uint *words, int part, int y)
{
    return half_at(forest, words, part, y) | half_at(forest, words, part + 1, y) << 16;
}

INLINE void put_row(forest_t forest, __global uint *words, int part, int y, uint bits)
{
    #pragma unroll
    for (int i = 0; i < 2; i++) {
        if (has_half(forest, part + i, y))
            ((__global ushort *)words)[2 * y * forest.words + part + i] = bits >> 16 * i;
    }
}

// The forest's words get the pixels of `ridges` that are kept. The second flood leaves out those that are settled.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(PARAMETERS, {{ <image.parameters name="ridges" qualifier="const "/> }}, int4 is_second)
{
    const uint item = get_global_id(0), frame = get_global_id(2);
    const forest_t forest = FOREST;
    __global const uint *ridges = (__global const uint *)(ridges_buffer + {{ <image.row_start name="ridges" y="0"/> }});
    const uint across = forest.words + is_second.s0;
    const int part = item % across * 2 - is_second.s0, top = item / across * ROWS - is_second.s0 * ROWS / 2;
    if (top >= forest.height)
        return;
    uint bits[ROWS], settled[ROWS], beside[ROWS + 2], leaving[ROWS];
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        bits[i] = tile_row(forest, ridges, part, top + i), settled[i] = tile_row(forest, SETTLED, part, top + i);
    #pragma unroll
    for (int i = 0; i < ROWS + 2; i++)
        beside[i] = half_at(forest, ridges, part - 1, top - 1 + i) >> 15 | half_at(forest, ridges, part + 2, top - 1 + i) << 31;
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        leaving[i] = beside[i] | beside[i + 1] | beside[i + 2];
    leaving[0] |= widened(tile_row(forest, ridges, part, top - 1));
    leaving[ROWS - 1] |= widened(tile_row(forest, ridges, part, top + ROWS));

    flood(bits, settled);
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        bits[i] &= ~settled[i];
    flood(bits, leaving);
    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
        put_row(forest, SETTLED, part, top + i, settled[i]);
        put_row(forest, forest.bits, part, top + i, is_second.s0 ? leaving[i] : leaving[i] | settled[i]);
    }
}
