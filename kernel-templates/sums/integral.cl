{# The integral of bands of ROWS rows, given the sums of the columns above each. A band's work-items walk
   across it. Each makes the integral of a block 4 pixels wide in registers. Then each sums a piece of a row
   of the blocks' totals, and last they write neighbouring values. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define CHANNELS {{ src.channels }}
#define ITEMS {{ group_size[0] }} // in a band
#define BANDS {{ group_size[1] }} // in a group
#define ROWS {{ rows }} // also the blocks in a piece
#define PIECES (ITEMS / ROWS)
#define VALUES (4 * CHANNELS) // in a row of a block

{{ fused.source }}// ---- Load ----

{% include "sums/quad.cl" %}

typedef struct { quad_t quads[ROWS][CHANNELS]; sums_t above[CHANNELS]; } block_t;

// The block at value `x` of a band. What it holds beyond the image reaches no sum that is stored.
INLINE void load_block(block_t *block, band_t band, __global const sum_t *above, int x, int columns, int rows)
{
    if (x >= columns || rows <= 0)
        return;
    #pragma unroll
    for (int q = 0; q < CHANNELS; q++)
        block->above[q] = above && x + 4 * q < columns ? ((__global const sums_t *)(above + x))[q] : 0;
    if (is_aligned(band) && x + VALUES <= columns && rows == ROWS) {
        #pragma unroll
        for (int i = 0; i < ROWS * CHANNELS; i++)
            block->quads[i / CHANNELS][i % CHANNELS] = aligned_quad(band, i / CHANNELS, x + i % CHANNELS * 4);
    } else {
        #pragma unroll
        for (int i = 0; i < ROWS * CHANNELS; i++)
            block->quads[i / CHANNELS][i % CHANNELS] = quad_within(band, min(i / CHANNELS, rows - 1), x + i % CHANNELS * 4, columns);
    }
}

// ---- Compute ----

INLINE void integrate_block(block_t *block, __local sums_t (*tile)[ITEMS * CHANNELS], __local sum_t (*left)[CHANNELS][ITEMS + 1])
{
    sums_t *down = block->above;
    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
        sum_t sums[VALUES];
        #pragma unroll
        for (int q = 0; q < CHANNELS; q++) {
            down[q] += terms_of(block->quads[i][q]);
            sums[4 * q] = down[q].s0, sums[4 * q + 1] = down[q].s1, sums[4 * q + 2] = down[q].s2, sums[4 * q + 3] = down[q].s3;
        }
        #pragma unroll
        for (int j = CHANNELS; j < VALUES; j++)
            sums[j] += sums[j - CHANNELS];
        #pragma unroll
        for (int q = 0; q < CHANNELS; q++) {
            tile[i][get_local_id(0) * CHANNELS + q] = (sums_t)(sums[4 * q], sums[4 * q + 1], sums[4 * q + 2], sums[4 * q + 3]);
            left[i][q][get_local_id(0)] = sums[VALUES - CHANNELS + q];
        }
    }
}

// ---- Store ----

INLINE void store_step(__global sum_t *to, ulong pitch, __local const sum_t *tile, __local sum_t (*left)[CHANNELS][ITEMS + 1], uint columns, int rows)
{
    const uint item = (uint)get_local_id(0) % ITEMS;
    to += item;
    #pragma unroll
    for (int i = 0; i < ROWS; i++, to += pitch) {
        #pragma unroll
        for (uint j = 0; j < VALUES; j++) {
            const uint x = item + j * ITEMS;
            const sum_t sum = tile[i * ITEMS * VALUES + x] + left[i][x % CHANNELS][x / VALUES];
            if (x < columns && i < rows)
                to[j * ITEMS] = sum;
        }
    }
}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size(ITEMS, BANDS, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    {{ <image.parameters name="above" qualifier="const "/> }},
    int4 size{{ fused.parameters }})
{
    const int columns = size.s0, item = get_local_id(0), band = get_global_id(1), frame = get_global_id(2);
    const int top = band * ROWS, rows = min(size.s1 - top, ROWS), row = item % ROWS, piece = item / ROWS;
    __local sums_t tiles[BANDS][ROWS][ITEMS * CHANNELS];
    // Each block's totals, and then the sums of all that lies to its left.
    __local sum_t lefts[BANDS][ROWS][CHANNELS][ITEMS + 1], piece_totals[BANDS][CHANNELS][ITEMS];
    __local sum_t (*left)[CHANNELS][ITEMS + 1] = lefts[get_local_id(1)], (*totals)[ITEMS] = piece_totals[get_local_id(1)];

    const band_t source = BAND_FROM(top);
    __global const sum_t *above = band > 0 ? (__global const sum_t *)(above_buffer + {{ <image.row_start name="above" y="band - 1"/> }}) : 0;
    __global sum_t *corner = (__global sum_t *)(dst_buffer + {{ <image.row_start name="dst" y="top"/> }});
    const ulong pitch = dst_layout.ROW_PITCH / sizeof(sum_t);

    // The result starts with a row and a column of zeros.
    for (int x = item; band == 0 && x < columns + CHANNELS; x += ITEMS)
        corner[x] = 0;
    for (int i = item; i < rows * CHANNELS; i += ITEMS)
        corner[(1 + i / CHANNELS) * pitch + i % CHANNELS] = 0;

    sum_t carry[CHANNELS] = { 0 };
    block_t block = { 0 };
    load_block(&block, source, above, item * VALUES, columns, rows);
    #pragma unroll 1
    for (int first = 0; first < columns; first += ITEMS * VALUES) {
        integrate_block(&block, tiles[get_local_id(1)], left);
        load_block(&block, source, above, first + (ITEMS + item) * VALUES, columns, rows);
        barrier(CLK_LOCAL_MEM_FENCE);

        sum_t before[CHANNELS][ROWS];
        #pragma unroll
        for (int c = 0; c < CHANNELS; c++) {
            sum_t sum = 0;
            #pragma unroll
            for (int i = 0; i < ROWS; i++) {
                before[c][i] = sum;
                sum += left[row][c][piece * ROWS + i];
            }
            totals[c][item] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        #pragma unroll
        for (int c = 0; c < CHANNELS; c++) {
            sum_t start = carry[c];
            #pragma unroll
            for (int i = 0; i < PIECES; i++) {
                carry[c] += totals[c][i * ROWS + row];
                start = i < piece ? carry[c] : start;
            }
            #pragma unroll
            for (int i = 0; i < ROWS; i++)
                left[row][c][piece * ROWS + i] = start + before[c][i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        __local const sum_t *tile = (__local const sum_t *)tiles[get_local_id(1)];
        if (first + ITEMS * VALUES <= columns && rows == ROWS)
            store_step(corner + pitch + CHANNELS + first, pitch, tile, left, ITEMS * VALUES, ROWS);
        else
            store_step(corner + pitch + CHANNELS + first, pitch, tile, left, columns - first, rows);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
