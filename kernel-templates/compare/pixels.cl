{# Finds the pixels that differ, and tallies those that the metric counts. A work-item takes a run of
   pixels from each of several rows. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define RUN {{ run }}

// ---- Load ----

{% include "compare/pair.cl" %}

#define WORDS_IN(bytes) (((bytes) + 3) / 4)

// A run of `size` bytes, in the widest pieces that its place allows. One cut short to `bytes` ends in zeros.
INLINE void load_words(uint *words, __global const uchar *from, int size, int bytes)
{
    if (bytes == size && (size | (size_t)from) % 16 == 0) {
        #pragma unroll
        for (int i = 0; i < size / 16; i++) {
            const uint4 piece = ((__global const uint4 *)from)[i];
            words[4 * i] = piece.s0, words[4 * i + 1] = piece.s1, words[4 * i + 2] = piece.s2, words[4 * i + 3] = piece.s3;
        }
    } else if (bytes == size && (size | (size_t)from) % 4 == 0) {
        #pragma unroll
        for (int i = 0; i < size / 4; i++)
            words[i] = ((__global const uint *)from)[i];
    } else {
        #pragma unroll
        for (int i = 0; i < size; i++)
            words[i / 4] = (i % 4 ? words[i / 4] : 0) | (i < bytes ? (uint)from[i] << i % 4 * 8 : 0);
    }
}
{% for side in sides %}
{% set image = side.name | upper %}

#define {{ image }}_BYTES {{ side.channels * side.bytes }} // in a pixel

INLINE pixel_t {{ side.name }}_in_run(const uint *words, int pixel)
{
    {{ side.storage }} values[{{ side.channels }}];
    #pragma unroll
    for (int c = 0; c < {{ side.channels }}; c++) {
        const int byte = pixel * {{ image }}_BYTES + c * sizeof(values[0]);
        values[c] = {{ "as_float(words[byte / 4])" if side.is_float else "words[byte / 4] >> byte % 4 * 8" }};
    }
    return {{ image }}_PIXEL(values);
}
{% endfor %}

// Whether the runs can be passed over at a glance.
INLINE bool is_uneventful(const uint *baseline, const uint *test)
{
{% if ALIKE and not IGNORING and not TRANSLUCENCY and not fused.source %}
    uint changed = 0;
    #pragma unroll
    for (int i = 0; i < WORDS_IN(RUN * TEST_BYTES); i++)
        changed |= baseline[i] ^ test[i];
    return changed == 0;
{% else %}
    return false;
{% endif %}
}

// ---- Compute ----

INLINE pixel_t distances(pixel_t a, pixel_t b)
{
{% if FLOAT %}
    // NaN equals NaN, and is infinitely far from any number.
    const float4 distance = fabs(a - b);
    return ((a == b) | (isnan(a) & isnan(b))) ? 0 : isnan(distance) ? INFINITY : distance;
{% else %}
    return as_int4(abs(a - b));
{% endif %}
}
{% if OKLAB or YIQ %}

{% include "compare/pixelmatch.cl" %}
{% elif PERCEPTUAL %}

{% include "compare/lab.cl" %}

{% include "compare/perceptual.cl" %}
{% endif %}

// ---- Store ----

{% include "compare/tally.cl" %}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size({{ group_size[0] }}, {{ group_size[1] }}, 1)))
void {{ kernel }}(
{% include "compare/parameters.cl" %}
    {{ <image.parameters name="partial"/> }}, int4 first_tally,
{% if MASKING %}
    {{ <image.parameters name="mask"/> }},
{% endif %}
{% if OKLAB or YIQ %}
    __global const float *tables, float4 settings,
{% elif PERCEPTUAL %}
    {{ <image.parameters name="levels" qualifier="const "/> }}, int4 levels_place, __global const float2 *bands,
{% endif %}
    int4 rows{{ fused.parameters }}) // the first and the end, then the mask's first
{
    __local shared_tallies_t shared;
    const pair_t pair = THE_PAIR;
    const int left = RUN * get_global_id(0), pixels = min(pair.width - left, RUN);
    tally_t tally = NO_PIXELS;
    pixel_t largest = 0;
    uint changed_columns = 0; // a bit for each pixel of the run

    for (int y = rows.s0 + get_global_id(1); y < rows.s1 && pixels > 0; y += get_global_size(1)) {
        uint baseline[WORDS_IN(RUN * BASELINE_BYTES)], test[WORDS_IN(RUN * TEST_BYTES)];
{% if not fused.loads[0] %}
        load_words(baseline, ROW(pair, baseline, y) + (ulong)left * BASELINE_BYTES, RUN * BASELINE_BYTES, pixels * BASELINE_BYTES);
{% endif %}
{% if not fused.loads[1] %}
        load_words(test, ROW(pair, test, y) + (ulong)left * TEST_BYTES, RUN * TEST_BYTES, pixels * TEST_BYTES);
{% endif %}
        uint counted = 0;
        tally.counts.s1 += pixels;
        if (!is_uneventful(baseline, test)) {
            #pragma unroll
            for (int i = 0; i < RUN; i++) {
                const int x = left + i;
                const bool is_compared = i < pixels && !is_ignored(pair, x, y);
                const pixel_t a = {{ "baseline_pixel(pair, min(x, pair.width - 1), y)" if fused.loads[0] else "baseline_in_run(baseline, i)" }};
                const pixel_t b = {{ "test_pixel(pair, min(x, pair.width - 1), y)" if fused.loads[1] else "test_in_run(test, i)" }};
                const pixel_t distance = distances(a, b);
{% if IGNORING %}
                tally.counts.s1 -= i < pixels && !is_compared;
{% endif %}
{% if TRANSLUCENCY %}
                tally.counts.s3 |= is_compared && (a.s3 != FULL || b.s3 != FULL);
{% endif %}
                if (!is_compared || distance.s0 + distance.s1 + distance.s2 + distance.s3 == 0)
                    continue;
{% if OKLAB or YIQ %}
                if (!is_noticeable(pair, x, y, shown(a), shown(b), tables, settings))
                    continue;
{% elif PERCEPTUAL %}
                if (!is_visible(a, b, LEVELS_AT(x, y - levels_place.s0), levels_layout.BATCH_PITCH, levels_place.s1, bands))
                    continue;
{% elif SQUARES %}
                const float4 error = (float4)({% for c in range(end=4) %}bounded(a.s{{ c }}) - bounded(b.s{{ c }}){{ "" if loop.last else ", " }}{% endfor %}) * (1.0f / FULL);
                tally.loss = fma(error, error, tally.loss);
{% endif %}
                counted |= 1 << i;
                largest = max(largest, distance);
            }
        }
        if (counted) {
            changed_columns |= counted;
            tally.counts.s0 += popcount(counted);
            tally.extent.s1 = max(tally.extent.s1, ~(uint)y), tally.extent.s3 = y + 1;
        }
{% if MASKING %}
        for (int i = 0; i < pixels; i++)
            mask_buffer[mask_layout.OFFSET + (y - rows.s2) * mask_layout.ROW_PITCH + left + i] = counted >> i & 1 ? 255 : 0;
{% endif %}
    }

    if (changed_columns) {
        tally.extent.s0 = ~(left + 31 - clz(changed_columns & -changed_columns));
        tally.extent.s2 = left + 32 - clz(changed_columns);
    }
    tally.largest = convert_float4(largest);
    tally.loss.s0 += tally.loss.s1 + tally.loss.s2 + tally.loss.s3;
    store_for_group(OWN_TALLY, tally, &shared);
}
