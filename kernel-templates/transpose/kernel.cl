{# Transposing through tiles in local memory. Aligned tiles move as words, and others by values.
   With PAIRS a group exchanges a tile with its mirror image, so that it can run in place. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define ITEMS {{ group_size[0] }}
#define TILE_WIDTH {{ tile[0] }} // in pixels
#define TILE_HEIGHT {{ tile[1] }}
#define TILE_WORDS {{ tile_words }}
#define PIXEL_BYTES {{ pixel_bytes }}

typedef {{ unit }} unit_t; // the most that moves together
#define UNITS (PIXEL_BYTES / {{ unit_bytes }}) // in a pixel
typedef {{ value }} value_t;
#define VALUES (PIXEL_BYTES / {{ value_bytes }})

// Rows are skewed, so that reading down a column takes a word from each bank.
INLINE __local uchar *tile_row(__local uint *tile, uint y)
{
    return (__local uchar *)tile + y * (TILE_WIDTH * PIXEL_BYTES) + {{ "y / " ~ skew_rows ~ " * " ~ skew_bytes }};
}

// The word in its row, and the row, that a work-item moves in a round. The compiler can see which rounds share a word.
INLINE uint2 place_of(uint round, uint row_words)
{
    const uint i = (uint)get_local_id(0) + round * ITEMS % row_words;
    return (uint2)(i % row_words, i / row_words + round * ITEMS / row_words);
}

// `corner` is the tile's first pixel, and `size` as much of the tile as the image has.
INLINE void load_tile(__local uint *tile, __global const uchar *buffer, ulong corner, ulong pitch, uint2 size)
{
{% if moves_words[0] %}
    const uint row_words = TILE_WIDTH * PIXEL_BYTES / 4;
    if ((corner | pitch | size.x * PIXEL_BYTES) % 4 == 0 && size.y > 0) {
        // What lies beyond a cut tile repeats its last word, and is not stored.
        const uint last_word = size.x * PIXEL_BYTES / 4 - 1;
        uint words[{{ rounds }}];
        #pragma unroll
        for (uint round = 0; round < {{ rounds }}; round++) {
            const uint2 at = min(place_of(round, row_words), (uint2)(last_word, size.y - 1));
            words[round] = ((__global const uint *)(buffer + corner + at.y * pitch))[at.x];
        }
        #pragma unroll
        for (uint round = 0; round < {{ rounds }}; round++) {
            const uint2 at = place_of(round, row_words);
            ((__local uint *)tile_row(tile, at.y))[at.x] = words[round];
        }
        return;
    }
{% endif %}
    #pragma unroll 4
    for (uint i = get_local_id(0); i < size.y * TILE_WIDTH * VALUES; i += ITEMS) {
        const uint y = i / (TILE_WIDTH * VALUES), column = i % (TILE_WIDTH * VALUES);
        if (column < size.x * VALUES)
            ((__local value_t *)tile_row(tile, y))[column] = ((__global const value_t *)(buffer + corner + y * pitch))[column];
    }
}

INLINE void store_tile(__local uint *tile, __global uchar *buffer, ulong corner, ulong pitch, uint2 size)
{
{% if moves_words[1] %}
    const uint row_words = TILE_HEIGHT * PIXEL_BYTES / 4, in_word = 4 / sizeof(unit_t);
    if ((corner | pitch | size.y * PIXEL_BYTES) % 4 == 0) {
        #pragma unroll
        for (uint round = 0; round < {{ rounds }}; round++) {
            const uint column = place_of(round, row_words).x, x = place_of(round, row_words).y;
            uint word = 0;
            #pragma unroll
            for (uint part = 0, unit = column * in_word; part < in_word; part++, unit++)
                word |= (uint)((__local unit_t *)tile_row(tile, unit / UNITS))[x * UNITS + unit % UNITS] << (32 / in_word * part);
            if (x < size.x && column < size.y * PIXEL_BYTES / 4)
                ((__global uint *)(buffer + corner + x * pitch))[column] = word;
        }
        return;
    }
{% endif %}
    #pragma unroll 4
    for (uint i = get_local_id(0); i < size.x * TILE_HEIGHT * VALUES; i += ITEMS) {
        const uint x = i / (TILE_HEIGHT * VALUES), column = i % (TILE_HEIGHT * VALUES);
        if (column < size.y * VALUES)
            ((__global value_t *)(buffer + corner + x * pitch))[column] = ((__local value_t *)tile_row(tile, column / VALUES))[x * VALUES + column % VALUES];
    }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size)
{
    const uint2 whole = (uint2)(TILE_WIDTH, TILE_HEIGHT), image = as_uint2(size.lo);
    const uint frame = get_global_id(2);
    __local uint tiles[{{ 2 if PAIRS else 1 }}][TILE_WORDS];
{% if PAIRS %}
    // Each tile pairs with those up to half way round its row. Exactly half way, it meets each twice.
    const uint count = get_num_groups(0), first = get_group_id(0), step = get_group_id(1);
    const uint2 at = (uint2)((first + step) % count, first) * whole;
    const bool is_repeat = 2 * step == count && first >= step;
    const uint2 part = is_repeat ? (uint2)(0) : min(image - at, whole), mirror = step == 0 ? (uint2)(0) : part.yx;
{% else %}
    // Neighbouring groups write neighbouring tiles.
    const uint2 at = (uint2)(get_group_id(1), get_group_id(0)) * whole, part = min(image - at, whole);
{% endif %}
{% for name in ["src", "dst"] %}
    const ulong {{ name }}_at = {{ <image.row_start name y={"at.y" if loop.first else "at.x"}/> }} + (ulong){{ "at.x" if loop.first else "at.y" }} * PIXEL_BYTES;
{% if PAIRS %}
    const ulong {{ name }}_mirror = {{ <image.row_start name y={"at.x" if loop.first else "at.y"}/> }} + (ulong){{ "at.y" if loop.first else "at.x" }} * PIXEL_BYTES;
{% endif %}
{% endfor %}

    load_tile(tiles[0], src_buffer, src_at, src_layout.ROW_PITCH, part);
{% if PAIRS %}
    load_tile(tiles[1], src_buffer, src_mirror, src_layout.ROW_PITCH, mirror);
{% endif %}
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    store_tile(tiles[0], dst_buffer, dst_at, dst_layout.ROW_PITCH, part);
{% if PAIRS %}
    store_tile(tiles[1], dst_buffer, dst_mirror, dst_layout.ROW_PITCH, mirror);
{% endif %}
}
