{# Correlation with a kernel of any size. A group brings a tile of the source into local memory, and each
   work-item makes 4 values by ROWS rows from it. A large kernel is taken in chunks, a tile for each. #}
{# A few taps are on their way while the tile is. Many would take the registers that it needs. #}
{% set loads_taps_first = dots or tap_count <= 24 %}
// {{ summary }}
{% include "common/prelude.cl" %}

#define CHANNELS {{ src.channels }}
#define ROWS {{ rows }} // for each work-item
#define GROUP_WIDTH {{ group_size[0] }}
#define GROUP_HEIGHT {{ group_size[1] }}
#define CHUNK_WIDTH {{ chunk[0] }}
#define CHUNK_HEIGHT {{ chunk[1] }}
#define SKEW {{ skew }} // values before the first tap, which put a tile on a multiple of 4
#define TILE_QUADS {{ tile[0] }}
#define TILE_ROWS {{ tile[1] }}

typedef {{ "uint" if dots else "int4" if WHOLE_NUMBERS else real ~ "4" }} quad_t;
typedef {{ "long" if WHOLE_NUMBERS else real }} tap_t;
typedef {{ "long" if WHOLE_NUMBERS else real }}4 sum_t;

{{ fused.source }}// ---- Load ----

{% include "common/border.cl" %}

{% include "filter/load.cl" %}

// ---- Compute ----

{% if dots %}
{% include "filter/dot.cl" %}

{% endif %}
{% include "filter/compute.cl" %}
{% if GUARDED %}

{% include "filter/guard.cl" %}
{% endif %}

// ---- Store ----

{% include "filter/store.cl" %}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    __global const uchar *taps_buffer,{{ " ulong4 taps_layout," if TAPS_INPUT else "" }}
{% if GUARDED %}
    {{ <image.parameters name="cells" qualifier="const "/> }},
    {{ <image.parameters name="frames" qualifier="const "/> }},
{% endif %}
    int4 margins, int4 size, int4 shape, real4_t fill, real4_t finish{{ fused.parameters }})
{
    const int width = size.s0, output_rows = size.s2;
    const int2 extent = shape.lo, anchor = shape.hi;
    source_t src = source_of(src_buffer, src_layout, margins, size, fill);
{% if fused.loads[0] %}
    src.fused = (fused_t)FUSED_FOR(get_global_id(2));
{% endif %}
    const int left = get_group_id(0) * GROUP_WIDTH * 4, top = get_group_id(1) * GROUP_HEIGHT * ROWS;
    const int2 outputs = (int2)(width * CHANNELS - left, output_rows - top);
    const uint frame = get_global_id(2);
    __local quad_t tile[TILE_ROWS][TILE_QUADS];
{% if GUARDED %}
    __local int shared_findings;
    const cells_t cells = { cells_buffer + {{ <image.row_start name="cells" y="0"/> }}, cells_layout.ROW_PITCH };
    __global const uint *frame_peaks = (__global const uint *)(frames_buffer + {{ <image.row_start name="frames" y="0"/> }});
    const int findings = judge_tile(cells, frame_peaks, left, top, size.lo, extent, &shared_findings);
{% endif %}

    sum_t sums[ROWS];
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        sums[i] = 0;

{% if CHUNKED %}
    const int across = (extent.x + CHUNK_WIDTH - 1) / CHUNK_WIDTH, down = (extent.y + CHUNK_HEIGHT - 1) / CHUNK_HEIGHT;
    #pragma unroll 1
    for (int chunk = 0; chunk < {{ "(findings == (UNTRUSTED | NOT_ZERO) ? across * down : 0)" if GUARDED else "across * down" }}; chunk++) {
        const int2 first = (int2)(chunk % across * CHUNK_WIDTH, chunk / across * CHUNK_HEIGHT);
{% else %}
    {
        const int2 first = 0;
{% endif %}
{% if not loads_taps_first %}
        load_tile(tile, src, left + (first.x - anchor.x) * CHANNELS - SKEW, top + first.y - anchor.y, outputs);
{% endif %}
        tap_t taps[{{ tap_count }}];
        #pragma unroll
        for (int i = 0; i < {{ tap_count }}; i++) {
{% if CHUNKED or TAPS_INPUT %}
            const int2 at = first + (int2)(i % CHUNK_WIDTH, i / CHUNK_WIDTH);
            __global const uchar *row = taps_buffer + {{ "taps_layout.OFFSET + at.y * taps_layout.ROW_PITCH" if TAPS_INPUT else "(ulong)at.y * extent.x * sizeof(tap_t)" }};
            taps[i] = {{ "at.x >= extent.x || at.y >= extent.y ? 0 : " if CHUNKED else "" }}((__global const {{ "float" if TAPS_INPUT else "tap_t" }} *)row)[at.x];
{% else %}
            taps[i] = ((__global const tap_t *)taps_buffer)[i];
{% endif %}
        }
{% if loads_taps_first %}
        load_tile(tile, src, left + (first.x - anchor.x) * CHANNELS - SKEW, top + first.y - anchor.y, outputs);
{% endif %}
        barrier(CLK_LOCAL_MEM_FENCE);
        add_chunk(sums, &tile[get_local_id(1) * ROWS][get_local_id(0)], taps);
{% if CHUNKED %}
        barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
    }

{% if GUARDED %}
    if (!(findings & UNTRUSTED))
        return;
{% endif %}
    const uint y = top + get_local_id(1) * ROWS, column = left + get_local_id(0) * 4;
{% if fused.stores %}
    store_block(sums, finish, (fused_t)FUSED_FOR(frame), column / CHANNELS, y, width, output_rows);
{% else %}
    const ulong start = {{ <image.row_start name="dst" y="y"/> }} + (ulong)column * sizeof(dst_t);
    store_block(sums, finish, dst_buffer, start, dst_layout.ROW_PITCH, width * CHANNELS - column, output_rows - y);
{% endif %}
}
