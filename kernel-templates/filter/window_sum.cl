{# One axis of a box filter of any size: sums down the columns, written transposed.

   A work-item makes RUN neighbouring sums. They share the middle of their windows, which is mostly ready-made
   sums of 32 rows, and differ by a suffix before it and a prefix after. Nothing is subtracted, so no
   error builds up and a NaN stays within its windows. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define CHANNELS {{ src.channels }}
#define ACROSS {{ across }} // pixels in a group
#define BLOCK 32 // rows for each work-item
#define BLOCKS {{ group_size[1] }}
#define RUN {{ run }} // at most the window

// ---- Load ----

{% include "common/border.cl" %}

INLINE void read_down(real_t *values, source_t src, column_t column, int y)
{
    if (column.index != OUTSIDE && y >= src.first.y && y + RUN <= src.end.y) {
        #pragma unroll
        for (int i = 0; i < RUN; i++)
            values[i] = {{ <value.read type={src} row="src.origin + (y + i) * src.pitch" index="column.index"/> }};
    } else {
        #pragma unroll
        for (int i = 0; i < RUN; i++)
            values[i] = read_located(src, column, locate_row(src, y + i));
    }
}

// The sum of the first `rows` of a run.
INLINE real_t sum_down(source_t src, column_t column, int y, int rows)
{
    real_t values[RUN], sum = 0;
    read_down(values, src, column, y);
    #pragma unroll
    for (int i = 0; i < RUN; i++)
        sum += i < rows ? values[i] : 0;
    return sum;
}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size(ACROSS * CHANNELS, BLOCKS, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
{% if READS_BLOCK_SUMS %}
    {{ <image.parameters name="blocks" qualifier="const "/> }},
{% endif %}
    int4 margins, int4 size, int4 shape, real4_t fill, real4_t finish)
{
    const int outputs = size.s2, columns = shape.s0 * CHANNELS, window = shape.s1;
    const int2 anchor = shape.hi;
    const source_t src = source_of(src_buffer, src_layout, margins, size, fill);
    const int x = get_global_id(0), block = get_global_id(1), frame = get_global_id(2);
    const bool is_needed = x < columns && block * BLOCK < outputs;
    const column_t column = locate_column(src, x - anchor.x * CHANNELS);
{% if BLOCK_SUMS %}
    if (is_needed)
        {{ <value.write type={dst} row={"dst_buffer + " ~ <image.row_start name="dst" y="block"/>} index="x" number="sum_down(src, column, block * BLOCK - anchor.y, BLOCK)"/> }};
{% else %}
    __local real_t tile[ACROSS * CHANNELS][BLOCK * BLOCKS + 1];

    #pragma unroll 1
    for (int first = 0; is_needed && first < BLOCK; first += RUN) {
        const int y = block * BLOCK + first - anchor.y;
        real_t before[RUN], after[RUN], sum = 0;
        read_down(before, src, column, y);
{% if READS_BLOCK_SUMS %}
        for (int i = 1; i < window / BLOCK; i++)
            sum += {{ <value.read type={sums} row={"blocks_buffer + " ~ <image.row_start name="blocks" y="block + i"/>} index="x"/> }};
{% endif %}
        if (window % RUN != 0)
            sum += sum_down(src, column, y + window / RUN * RUN, window % RUN);
        read_down(after, src, column, y + window);
        #pragma unroll
        for (int i = RUN - 1; i >= 0; i--)
            before[i] = sum += before[i];
        sum = 0;
        #pragma unroll
        for (int i = 0; i < RUN; i++) {
            tile[get_local_id(0)][get_local_id(1) * BLOCK + first + i] = before[i] + sum;
            sum += after[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // ---- Store ----

    const int item = get_local_id(1) * ACROSS * CHANNELS + get_local_id(0), first_row = get_group_id(0) * ACROSS;
    __global uchar *corner = dst_buffer + {{ <image.row_start name="dst" y="first_row"/> }};
    #pragma unroll
    for (int turn = 0; turn < BLOCK / ACROSS; turn++) {
        const int place = turn * BLOCKS * ACROSS * CHANNELS + item;
        const int to_column = get_group_id(1) * BLOCKS * BLOCK * CHANNELS + place;
        const int rows = to_column < outputs * CHANNELS ? min(shape.s0 - first_row, ACROSS) : 0;
        for (int i = 0; i < rows; i++) {
            const real_t value = fma(tile[i * CHANNELS + place % CHANNELS][place / CHANNELS], finish.s0, finish.s1);
            {{ <value.write type={dst} row="corner + i * dst_layout.ROW_PITCH" index="to_column" number={"(float)value" if dst.is_half else "value" if dst.is_float else "isnan(value) ? 0 : convert_" ~ dst.storage ~ "_sat_rte(value)"}/> }};
        }
    }
{% endif %}
}
