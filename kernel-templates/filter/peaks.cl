{# The peak of each cell of a filter's source, with its border, and of each frame. `filter/guard.rs` in
   radixel-codegen says why. A work-item takes one column of pixels in a cell. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define CHANNELS {{ src.channels }}
#define GROUP {{ group_size[0] }}
#define CELL_WIDTH {{ guard.cell[0] }}
#define CELL_HEIGHT {{ guard.cell[1] }}

{% include "common/border.cl" %}

INLINE uint magnitude(real_t value)
{
{% if real == "double" %}
    return (uint)(as_ulong(value) >> 32 & 0x7FFFFFFF) | (value != 0);
{% else %}
    return as_uint(value) & 0x7FFFFFFF;
{% endif %}
}

INLINE uint peak_down(source_t src, column_t column, int y, int rows)
{
    uint peak = 0;
    if (column.index != OUTSIDE && rows >= CELL_HEIGHT && y >= src.first.y && y + CELL_HEIGHT <= src.end.y) {
        #pragma unroll
        for (int i = 0; i < CELL_HEIGHT; i++)
            peak = max(peak, magnitude({{ <value.read type={src} row="src.origin + (y + i) * src.pitch" index="column.index"/> }}));
    } else {
        for (int i = 0; i < min(rows, CELL_HEIGHT); i++)
            peak = max(peak, magnitude(read_located(src, column, locate_row(src, y + i))));
    }
    return peak;
}

__kernel void filter_clear_peaks({{ <image.parameters name="frames"/> }})
{
    const uint frame = get_global_id(2);
    for (int c = 0; c < CHANNELS; c++)
        ((__global uint *)(frames_buffer + {{ <image.row_start name="frames" y="0"/> }}))[c] = 0;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="cells"/> }},
    {{ <image.parameters name="frames"/> }},
    int4 margins, int4 size, int4 shape, real4_t fill, real4_t finish)
{
    const int2 bordered = size.lo + shape.lo - 1, anchor = shape.hi;
    const source_t src = source_of(src_buffer, src_layout, margins, size, fill);
    const int item = get_local_id(0), x = get_global_id(0), y = get_group_id(1), frame = get_global_id(2);
    __local uint columns[CHANNELS][GROUP], of_group[CHANNELS];

    if (item < CHANNELS)
        of_group[item] = 0;
    #pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
        const column_t column = locate_column(src, (long)(x - anchor.x) * CHANNELS + c);
        const int top = y * CELL_HEIGHT;
        columns[c][item] = x < bordered.x ? peak_down(src, column, top - anchor.y, bordered.y - top) : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __global uint *row = (__global uint *)(cells_buffer + {{ <image.row_start name="cells" y="y"/> }});
    for (int c = 0; c < CHANNELS && item % CELL_WIDTH == 0 && x < bordered.x; c++) {
        uint peak = 0;
        #pragma unroll
        for (int i = 0; i < CELL_WIDTH; i++)
            peak = max(peak, columns[c][item + i]);
        row[x / CELL_WIDTH * CHANNELS + c] = peak;
        atomic_max(&of_group[c], peak);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item < CHANNELS)
        atomic_max((__global uint *)(frames_buffer + {{ <image.row_start name="frames" y="0"/> }}) + item, of_group[item]);
}
