{# Filling a tile. All of a work-item's loads start before it needs the first. #}
{% set quad = "int4" if WHOLE_NUMBERS else real ~ "4" %}
#define HALO_QUADS (TILE_QUADS - GROUP_WIDTH)
#define ROUNDS ((TILE_ROWS + GROUP_HEIGHT - 1) / GROUP_HEIGHT)

typedef {{ src.storage }}4 stored_t;

{% if fused.loads[0] %}
INLINE quad_t read_inside(source_t src, uint column, int y)
{
    return (quad_t)({% for i in range(end=4) %}{{ ", " if i else "" }}fused_value_0(src.fused, column + {{ i }}, y){% endfor %});
}
{% else %}
INLINE quad_t read_aligned(__global const uchar *at)
{
{% if src.is_half %}
    return convert_{{ quad }}(vloada_half4(0, (__global const half *)at));
{% elif src.bytes == 1 and quad == "float4" %}
    // A byte in the low bits of 2^23 is added to it, which is cheaper than converting.
    const uint4 bytes = (uint4)(*(__global const uint *)at) >> (uint4)(0, 8, 16, 24);
    return as_float4((bytes & 0xFF) | as_uint(0x1p23f)) - 0x1p23f;
{% else %}
    return convert_{{ quad }}(*(__global const stored_t *)at);
{% endif %}
}
{% endif %}

INLINE quad_t read_anywhere(source_t src, const column_t *columns, long y)
{
    const long row = locate_row(src, y);
    return convert_{{ quad }}((real4_t)(
        read_located(src, columns[0], row), read_located(src, columns[1], row),
        read_located(src, columns[2], row), read_located(src, columns[3], row)));
}

// Fills `rounds` quads of a column of the tile, `step` rows apart.
INLINE void load_quads(__local quad_t (*tile)[TILE_QUADS], source_t src, int left, int top, bool is_plain, int place, int row, int step, int rounds)
{
    quad_t quads[ROUNDS];
    if (is_plain) {
{% if not fused.loads[0] %}
        __global const uchar *at = src.origin + (top + row) * src.pitch + (left + 4L * place) * (long)sizeof({{ src.storage }});
{% endif %}
        #pragma unroll
        for (int i = 0; i < ROUNDS; i++)
            quads[i] = i < rounds && ((i + 1) * step <= TILE_ROWS || row + i * step < TILE_ROWS) ? {{ "read_inside(src, (left & -4) + 4 * place, top + row + i * step)" if fused.loads[0] else "read_aligned(at + i * step * src.pitch)" }} : 0;
    } else {
        column_t columns[4];
        #pragma unroll
        for (int i = 0; i < 4; i++)
            columns[i] = locate_column(src, left + 4 * place + i);
        #pragma unroll
        for (int i = 0; i < ROUNDS; i++)
            quads[i] = i < rounds ? read_anywhere(src, columns, top + row + i * step) : 0;
    }
    #pragma unroll
    for (int i = 0; i < ROUNDS; i++) {
        if (i < rounds && ((i + 1) * step <= TILE_ROWS || row + i * step < TILE_ROWS))
            tile[row + i * step][place] = quads[i];
    }
}

INLINE void load_tile(__local quad_t (*tile)[TILE_QUADS], source_t src, int left, int top)
{
    const bool is_plain = {{ "true" if fused.loads[0] else "((ulong)src.origin | src.pitch) % sizeof(stored_t) == 0" }}
        && left >= (long)src.first.x * CHANNELS && left + 4 * TILE_QUADS <= (long)src.end.x * CHANNELS
        && top >= src.first.y && top + TILE_ROWS <= src.end.y;
    load_quads(tile, src, left, top, is_plain, get_local_id(0), get_local_id(1), GROUP_HEIGHT, ROUNDS);
{% if tile[0] > group_size[0] %}
    const int item = get_local_id(1) * GROUP_WIDTH + get_local_id(0), step = GROUP_WIDTH * GROUP_HEIGHT / HALO_QUADS;
    if (item < step * HALO_QUADS && item < TILE_ROWS * HALO_QUADS)
        load_quads(tile, src, left, top, is_plain, GROUP_WIDTH + item % HALO_QUADS, item / HALO_QUADS, step, (TILE_ROWS + step - 1) / step);
{% endif %}
}
