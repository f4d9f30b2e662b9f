{# The integral of bands of ROWS rows, given the sums of the columns above each. A band's work-items walk
   across it. Each sums a column in registers; then, through local memory, a piece of a row. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define CHANNELS {{ channels }}
#define LANES {{ group_size[0] }} // columns in a step
#define BANDS {{ group_size[1] }} // in a group
#define ROWS {{ rows }} // also the pixels in a piece
#define PIECES (LANES / CHANNELS / ROWS)

// ---- Load ----

{% include "sums/load.cl" %}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size(LANES, BANDS, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    {{ <image.parameters name="above"/> }},
    int4 size)
{
    const int columns = size.s0, height = size.s1;
    const int lane = get_local_id(0), band = get_global_id(1), top = band * ROWS, rows = min(height - top, ROWS);
    __local sum_t tiles[BANDS][ROWS][LANES + 1], partials[BANDS][LANES];
    __local sum_t (*tile)[LANES + 1] = tiles[get_local_id(1)];

    // The row, the channel and the piece that this work-item sums across.
    const int row = lane % ROWS, channel = lane / ROWS % CHANNELS, piece = lane / (ROWS * CHANNELS);
    __local sum_t *own = &tile[row][piece * ROWS * CHANNELS + channel];
    __local sum_t *partial = partials[get_local_id(1)] + lane % (ROWS * CHANNELS);

    // The result starts with a row and a column of zeros.
    if (piece == 0 && row < rows)
        sums_in_row(dst_buffer, dst_layout, top + 1 + row)[channel] = 0;
    for (int x = lane; band == 0 && x < columns + CHANNELS; x += LANES)
        sums_in_row(dst_buffer, dst_layout, 0)[x] = 0;

    const bool has_above = band > 0 && rows > 0;
    sum_t carry = 0, next[ROWS];
    sum_t above = has_above && lane < columns ? sums_in_row(above_buffer, above_layout, band - 1)[lane] : 0;
    load_column(next, src_buffer, src_layout, lane, top, lane < columns ? height : 0);
    #pragma unroll 1
    for (int left = 0; left < columns; left += LANES) {
        const int x = left + lane;
        #pragma unroll
        for (int i = 0; i < ROWS; i++)
            tile[i][lane] = above += next[i];
        above = has_above && x + LANES < columns ? sums_in_row(above_buffer, above_layout, band - 1)[x + LANES] : 0;
        load_column(next, src_buffer, src_layout, x + LANES, top, x + LANES < columns ? height : 0);
        barrier(CLK_LOCAL_MEM_FENCE);

        sum_t sums[ROWS];
        #pragma unroll
        for (int i = 0; i < ROWS; i++)
            sums[i] = i == 0 ? own[0] : sums[i - 1] + own[i * CHANNELS];
        partial[piece * ROWS * CHANNELS] = sums[ROWS - 1];
        barrier(CLK_LOCAL_MEM_FENCE);

        sum_t before = 0, total = 0;
        #pragma unroll
        for (int i = 0; i < PIECES; i++) {
            total += partial[i * ROWS * CHANNELS];
            before = i < piece ? total : before;
        }
        #pragma unroll
        for (int i = 0; i < ROWS; i++)
            own[i * CHANNELS] = carry + before + sums[i];
        carry += total;
        barrier(CLK_LOCAL_MEM_FENCE);

        #pragma unroll
        for (int i = 0; i < ROWS; i++) {
            if (i < rows && x < columns)
                sums_in_row(dst_buffer, dst_layout, top + 1 + i)[CHANNELS + x] = tile[i][lane];
        }
    }
}
