{# Sums 1 − SSIM over a tile of one channel; `compare/ssim.rs` in radixel-ops has the formula. The
   group walks down in slabs. Each work-item pools one column in registers, and then a run along a row. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define LANES {{ group_size[0] }}
#define RUN {{ ssim.run }} // also the rows in a slab. It is odd, for the banks, and at most TAPS
#define TAPS {{ ssim.window | length }}
#define RADIUS (TAPS / 2)
#define SPAN (RUN + TAPS - 1) // what the windows of a run cover
#define TILE_WIDTH {{ ssim.columns }}
#define TILE_HEIGHT {{ ssim.rows }}
#define CHANNELS {{ ssim.channels | length }}

// Each channel's place in RGBA, and how many channels it stands for.
__constant int PLACES[] = { {% for channel in ssim.channels %}{{ channel.index }}{{ "" if loop.last else ", " }}{% endfor %} };
__constant float WEIGHTS[] = { {% for channel in ssim.channels %}{{ channel.weight | literal(type="float") }}{{ "" if loop.last else ", " }}{% endfor %} };

// ---- Load ----

{% include "compare/pair.cl" %}

// With `min` here, Intel's CPU runtime 2026.2 makes wrong AVX-512 code.
static int reflect(int i, int length)
{
    const int phase = (i < 0 ? -1 - i : i) % (2 * length);
    return phase < length ? phase : 2 * length - 1 - phase;
}

// The sum and the difference of the two images. Where a pixel is ignored, the test takes the baseline's.
INLINE float2 load(pair_t pair, int x, int y, int c)
{
    const float a = bounded(baseline_channel(pair, x, y, c));
    const float b = is_ignored(pair, x, y) ? a : bounded(test_channel(pair, x, y, c));
    return (float2)(a + b, a - b);
}

// Those of `count` rows from `y` on. They vary by nothing.
INLINE void load_rows(float4 *spreads, int count, pair_t pair, int x, int y, int c)
{
    if (pair.first_row <= y && y + count <= pair.end_row) {
        #pragma unroll
        for (int i = 0; i < count; i++)
            spreads[i] = (float4)(load(pair, x, y + i, c), 0, 0);
    } else {
        // A last slab may reach beyond the rows that are held, to no effect.
        #pragma unroll
        for (int i = 0; i < count; i++)
            spreads[i] = (float4)(load(pair, x, clamp(reflect(y + i, pair.height), pair.first_row, pair.end_row - 1), c), 0, 0);
    }
}

// ---- Compute ----

// A spread is the means of the sum and the difference, then their variances. This pools each of a run's windows.
INLINE void pool(float4 *pooled, const float4 *spreads)
{
    // It lies in every window, so squares about it keep the bits that a variance needs.
    const float2 origin = spreads[SPAN / 2].lo;
    float4 moments[SPAN];
    #pragma unroll
    for (int i = 0; i < SPAN; i++) {
        const float2 offset = spreads[i].lo - origin;
        moments[i] = (float4)(offset, fma(offset, offset, spreads[i].hi));
    }
    #pragma unroll
    for (int i = 0; i < RUN; i++) {
        float4 sum = {{ ssim.window[0] | literal(type="float") }} * moments[i];
{% for weight in ssim.window %}
{% if not loop.first %}
        sum = fma((float4){{ weight | literal(type="float") }}, moments[i + {{ loop.index0 }}], sum);
{% endif %}
{% endfor %}
        pooled[i] = (float4)(sum.lo + origin, fma(-sum.lo, sum.lo, sum.hi));
    }
}

INLINE float loss_of(float4 spread)
{
    const float2 power = spread.lo * spread.lo;
    const float luminance = 2 * power.s1 / (power.s0 + power.s1 + {{ ssim.stabilisers[0] | literal(type="float") }});
    const float structure = 2 * spread.s3 / (spread.s2 + spread.s3 + {{ ssim.stabilisers[1] | literal(type="float") }});
    return fma(-luminance, structure, luminance + structure);
}

// ---- Store ----

{% include "compare/tally.cl" %}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size(LANES, 1, 1)))
void {{ kernel }}(
{% include "compare/parameters.cl" %}
    {{ <image.parameters name="partial"/> }}, int4 first_tally,
    int4 centres{{ fused.parameters }}) // where SSIM is taken: left, top, right, bottom
{
    __local shared_tallies_t shared;
    __local float4 slab[RUN][LANES];
    const pair_t pair = THE_PAIR;
    const int lane = get_local_id(0), channel = get_group_id(0) % CHANNELS, c = PLACES[channel];
    const int left = centres.s0 + get_group_id(0) / CHANNELS * TILE_WIDTH, right = min(left + TILE_WIDTH, centres.s2);
    const int top = centres.s1 + get_group_id(1) * TILE_HEIGHT, bottom = min(top + TILE_HEIGHT, centres.s3);
    const int column = reflect(left - RADIUS + lane, pair.width);
    const int run_row = lane / (TILE_WIDTH / RUN), run_start = lane % (TILE_WIDTH / RUN) * RUN;
    tally_t tally = NO_PIXELS;

    float4 down[SPAN], pooled[RUN];
    load_rows(down + RUN, TAPS - 1, pair, column, top - RADIUS, c);
    for (int y = top; y < bottom; y += RUN) {
        #pragma unroll
        for (int i = 0; i < TAPS - 1; i++)
            down[i] = down[i + RUN];
        load_rows(down + TAPS - 1, RUN, pair, column, y + RADIUS, c);
        pool(pooled, down);
        #pragma unroll
        for (int i = 0; i < RUN; i++)
            slab[i][lane] = pooled[i];
        barrier(CLK_LOCAL_MEM_FENCE);

        if (run_row < RUN && y + run_row < bottom) {
            float4 along[SPAN];
            #pragma unroll
            for (int i = 0; i < SPAN; i++)
                along[i] = slab[run_row][run_start + i];
            pool(pooled, along);
            #pragma unroll
            for (int i = 0; i < RUN; i++) {
                const int x = left + run_start + i;
                const bool is_taken = x < right && !is_ignored(pair, x, y + run_row);
                const float loss = loss_of(pooled[i]);
                tally.loss.s0 += is_taken ? loss : 0;
                tally.counts.s2 += is_taken;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    tally.loss.s0 *= WEIGHTS[channel];
    tally.counts.s2 *= channel == 0;
    store_for_group(OWN_TALLY, tally, &shared);
}
