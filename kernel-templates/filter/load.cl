{# Filling a tile. All of a work-item's loads start before it needs the first. #}
{% set quad = "uchar4" if dots else "int4" if WHOLE_NUMBERS else real ~ "4" %}
{% set as_quad = "as_uint" if dots else "" %}
#define HALO_QUADS (TILE_QUADS - GROUP_WIDTH)
#define ROUNDS ((TILE_ROWS + GROUP_HEIGHT - 1) / GROUP_HEIGHT)

typedef {{ src.storage }}4 stored_t;

{% if fused.loads[0] %}
INLINE quad_t read_inside(source_t src, uint column, int y)
{
    return {{ as_quad }}(({{ quad }})({% for i in range(end=4) %}{{ ", " if i else "" }}fused_value_0(src.fused, column + {{ i }}, y){% endfor %}));
}
{% else %}
INLINE quad_t read_aligned(__global const uchar *at)
{
{% if dots %}
    return *(__global const uint *)at;
{% elif src.is_half %}
    return convert_{{ quad }}(vloada_half4(0, (__global const half *)at));
{% elif src.bytes == 1 and quad == "float4" %}
    // A byte in the low bits of 2^23 is added to it, which is cheaper than converting.
    const uint4 bytes = (uint4)(*(__global const uint *)at) >> (uint4)(0, 8, 16, 24);
    return as_float4((bytes & 0xFF) | as_uint(0x1p23f)) - 0x1p23f;
{% else %}
    return convert_{{ quad }}(*(__global const stored_t *)at);
{% endif %}
}

INLINE quad_t read_unaligned(__global const uchar *at)
{
    return {{ as_quad }}(convert_{{ quad }}({{ "vload_half4(0, (__global const half *)at)" if src.is_half else "vload4(0, (__global const " ~ src.storage ~ " *)at)" }}));
}
{% endif %}

INLINE quad_t read_anywhere(source_t src, long column, long y)
{
    const long row = locate_row(src, y);
    return {{ as_quad }}(convert_{{ quad }}((real4_t)(
{% for i in range(end=4) %}
        read_located(src, locate_column(src, column + {{ i }}), row){{ ")));" if loop.last else "," }}
{% endfor %}
}

// A tile's corner in the source, and its inner quads and rows: those that need no border. A plain one is aligned, and all inner.
typedef struct { int left, top; uint2 first, count; bool is_plain; } cover_t;

// A work-item's quads in one column of the tile: `rounds` of them, `step` rows apart.
typedef struct { int place, row, step, rounds; } share_t;

INLINE bool is_inner(cover_t cover, share_t share, int round)
{
    if (round >= share.rounds || share.place >= TILE_QUADS)
        return false;
    if (cover.is_plain)
        return (round + 1) * share.step <= TILE_ROWS || share.row + round * share.step < TILE_ROWS;
    const uint rows = share.place - cover.first.x < cover.count.x ? cover.count.y : 0;
    return share.row - cover.first.y + round * share.step < rows;
}

INLINE void read_share(quad_t *quads, source_t src, cover_t cover, share_t share)
{
{% if not fused.loads[0] %}
    __global const uchar *at = src.origin + (cover.top + share.row) * src.pitch + (cover.left + 4L * share.place) * (long)sizeof({{ src.storage }});
{% endif %}
    #pragma unroll
    for (int i = 0; i < ROUNDS; i++) {
        quads[i] = !is_inner(cover, share, i) ? 0
{% if fused.loads[0] %}
            : read_inside(src, (cover.left & -4) + 4 * share.place, cover.top + share.row + i * share.step);
{% else %}
            : cover.is_plain ? read_aligned(at + i * share.step * src.pitch) : read_unaligned(at + i * share.step * src.pitch);
{% endif %}
    }
}

INLINE void write_share(__local quad_t (*tile)[TILE_QUADS], const quad_t *quads, cover_t cover, share_t share)
{
    #pragma unroll
    for (int i = 0; i < ROUNDS; i++) {
        if (is_inner(cover, share, i))
            tile[share.row + i * share.step][share.place] = quads[i];
    }
}

INLINE void load_inner(__local quad_t (*tile)[TILE_QUADS], source_t src, cover_t cover, uint item)
{
    const share_t own = { item % GROUP_WIDTH, item / GROUP_WIDTH, GROUP_HEIGHT, ROUNDS };
    quad_t quads[ROUNDS];
{% if tile[0] > group_size[0] %}
    const int step = GROUP_WIDTH * GROUP_HEIGHT / HALO_QUADS;
    const share_t halo = {
        item < step * HALO_QUADS ? GROUP_WIDTH + item % HALO_QUADS : TILE_QUADS, item / HALO_QUADS, step, (TILE_ROWS + step - 1) / step };
    quad_t halo_quads[ROUNDS];
    read_share(halo_quads, src, cover, halo);
{% endif %}
    read_share(quads, src, cover, own);
    write_share(tile, quads, cover, own);
{% if tile[0] > group_size[0] %}
    write_share(tile, halo_quads, cover, halo);
{% endif %}
}

// `outputs` holds the values across and the rows that are left of the result, from the tile's corner on. What no result
// needs may be left unfilled.
INLINE void load_tile(__local quad_t (*tile)[TILE_QUADS], source_t src, int left, int top, int2 outputs)
{
    const uint item = get_local_id(1) * GROUP_WIDTH + get_local_id(0);
    const long2 from = (long2)(((long)src.first.x * CHANNELS - left + 3) >> 2, (long)src.first.y - top);
    const long2 to = (long2)(((long)src.end.x * CHANNELS - left) >> 2, (long)src.end.y - top);
{% if not fused.loads[0] %}
    if (((ulong)src.origin | src.pitch) % sizeof(stored_t) == 0 && from.x <= 0 && from.y <= 0 && to.x >= TILE_QUADS && to.y >= TILE_ROWS) {
        load_inner(tile, src, (cover_t){ left, top, (uint2)0, (uint2)0, true }, item);
        return;
    }
{% endif %}
    const int2 made = min((int2)((outputs.x - 1) / 4 + 1, outputs.y), (int2)(GROUP_WIDTH, GROUP_HEIGHT * ROWS));
    const int2 needed = made + (int2)(HALO_QUADS, CHUNK_HEIGHT - 1);
    const int2 first = clamp(convert_int2_sat(from), (int2)0, needed), count = clamp(convert_int2_sat(to), first, needed) - first;
    load_inner(tile, src, (cover_t){ left, top, as_uint2(first), as_uint2(count), false }, item);

    // The whole group shares the border, since the last tile's delay is the launch's. Its rows come before its columns.
    const int2 outer = needed - count;
    const int in_rows = outer.y * needed.x;
    #pragma unroll 1
    for (int i = item; i < in_rows + count.y * outer.x; i += GROUP_WIDTH * GROUP_HEIGHT) {
        const bool is_in_row = i < in_rows;
        const uint index = is_in_row ? i : i - in_rows, across = is_in_row ? needed.x : outer.x;
        const int x = index % across, y = index / across;
        const int place = is_in_row || x < first.x ? x : x + count.x;
        const int row = !is_in_row ? first.y + y : y < first.y ? y : y + count.y;
        tile[row][place] = read_anywhere(src, left + 4L * place, (long)top + row);
    }
}
