{# Each group's share of the correlation on a fine grid around its peak, summed straight from the spectrum.
   A work-item sums a column of a band of rows for every row of the grid, and then they sum along those rows together.
   Pairs of values are under the steep weighting, and then the gentle one. #}
{% include "phase_correlate/common.cl" %}

#define ROWS (GROUP / SIDE) // whose waves are made at once
#define BATCH (ROWS < 4 ? ROWS : 4) // rows that are read while as many are summed
#define CHUNK (GROUP < 64 ? GROUP : 64) // columns that pass through local memory at once

// The wave of `frequency` cycles in `length`, at a point of the fine grid around `centre`.
// Intel's compiler for processors crashes if it is inlined.
static __attribute__((noinline)) complex_t wave(int frequency, int centre, int point, int length)
{
    const float whole = (long)frequency * centre % length, part = frequency * ((float)(point - MIDDLE) / UPSAMPLING);
    const float half_turns = 2 * (whole + part) / length;
    return (complex_t)(cospi(half_turns), sinpi(half_turns));
}

INLINE float gentle_over_steep(float steep)
{
    return steep > 0 ? 1 / (steep + sqrt(steep * fmax(1 - steep, 0.0f))) : 0;
}

typedef struct { __global const uchar *first; ulong pitch; int end; } column_t;

INLINE complex_t bin_at(column_t column, int y)
{
    return y < column.end ? vload2(0, (__global const float *)(column.first + y * column.pitch)) : 0;
}

// Rows of the grid on either side of the middle share their products with a cosine and a sine. Returns the bin's weights.
INLINE float2 add_bin(float4 *cosines, float4 *sines, complex_t bin, float copies, __local const complex_t *waves)
{
    const float steep = sqrt(dot(bin, bin));
    const float2 gains = copies * (float2)(1, gentle_over_steep(steep));
    const float4 both = multiply(bin, waves[MIDDLE]).s0101 * gains.s0011;
    cosines[0] += both;
    #pragma unroll
    for (int d = 1; d < UPSAMPLING; d++)
        cosines[d] = fma(both, waves[MIDDLE + d].x, cosines[d]), sines[d] = fma(both, waves[MIDDLE + d].y, sines[d]);
    return steep * gains;
}

// `size` holds the width, the height, the number of shares and the rows in a band.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="peak" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size)
{
    const int width = size.s0, height = size.s1, bins = width / 2 + 1, spans = (bins - 1) / GROUP + 1;
    const int id = get_local_id(0), u = id % SIDE, v = id / SIDE;
    const uint frame = get_global_id(2);
    __local complex_t down[ROWS][SIDE], across[SIDE][CHUNK + 1];
    __local float4 staged[SIDE][CHUNK + 1];
    const int2 peak = vload2(0, (__global const int *)(peak_buffer + {{ <image.row_start name="peak" y="0"/> }}));

    float2 sums[POINTS_EACH] = { 0 }, weights = 0;
    const int jobs = spans * ((height - 1) / size.s3 + 1), turns = (jobs - 1) / size.s2 + 1;
    for (int turn = 0; turn < turns; turn++) {
        const int job = get_group_id(0) * turns + turn, k = job % spans * GROUP + id;
        const int top = job / spans * size.s3;
        const column_t own_bins = {
            src_buffer + {{ <image.row_start name="src" y="0"/> }} + k * sizeof(complex_t), src_layout.ROW_PITCH, k < bins ? min(top + size.s3, height) : 0 };
        // Every bin but the edges stands for its mirror image too.
        const float copies = k == 0 || 2 * k == width ? 1 : 2;
        float4 cosines[UPSAMPLING] = { 0 }, sines[UPSAMPLING] = { 0 };
        complex_t ahead[BATCH];
        #pragma unroll
        for (int j = 0; j < BATCH; j++)
            ahead[j] = bin_at(own_bins, top + j);
        for (int first = top; first < top + size.s3; first += ROWS) {
            // The highest frequency is as much negative as positive.
            const int own = first + v;
            const complex_t turned = wave(2 * own > height ? own - height : own, u == MIDDLE ? peak.y : 0, u, height);
            barrier(CLK_LOCAL_MEM_FENCE);
            down[v][u] = (complex_t)(turned.x, 2 * own == height ? 0 : turned.y);
            barrier(CLK_LOCAL_MEM_FENCE);
            #pragma unroll 1
            for (int i = 0; i < min(ROWS, top + size.s3 - first); i += BATCH) {
                complex_t batch[BATCH];
                #pragma unroll
                for (int j = 0; j < BATCH; j++)
                    batch[j] = ahead[j], ahead[j] = bin_at(own_bins, first + i + j + BATCH);
                #pragma unroll
                for (int j = 0; j < BATCH; j++)
                    weights += add_bin(cosines, sines, batch[j], copies, down[i + j]);
            }
        }

        const complex_t start = wave(k, peak.x, 0, width), step = wave(k, 0, MIDDLE + 1, width);
        #pragma unroll 1
        for (int chunk = 0; chunk < GROUP / CHUNK; chunk++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id / CHUNK == chunk) {
                complex_t turned = start;
                #pragma unroll
                for (int point = 0; point < SIDE; point++, turned = multiply(turned, step)) {
                    const int d = point < MIDDLE ? MIDDLE - point : (point - MIDDLE) % UPSAMPLING;
                    const float4 times_i = sines[d].s1032 * (float4)(-1, 1, -1, 1);
                    staged[point][id % CHUNK] = point < MIDDLE ? cosines[d] - times_i : cosines[d] + times_i;
                    across[point][id % CHUNK] = turned;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            #pragma unroll 1
            for (int i = 0; i < POINTS_EACH; i++) {
                float2 sum = 0;
                #pragma unroll 8
                for (int j = 0; j < CHUNK; j++) {
                    const float4 total = staged[v + i * ROWS][j];
                    sum = fma(total.even, across[u][j].x, fma(total.odd, -across[u][j].y, sum));
                }
                sums[i] += sum;
            }
        }
    }
    __global float4 *grid = (__global float4 *)(dst_buffer + {{ <image.row_start name="dst" y="get_group_id(0)"/> }});
    #pragma unroll
    for (int i = 0; i < POINTS_EACH; i++)
        grid[id + i * GROUP] = (float4)(sums[i], i == 0 ? weights : (float2)0);
}
