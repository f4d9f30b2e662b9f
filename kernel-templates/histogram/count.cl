{# Counting a tile's pixels by their bins. The groups along the grid's first axis share the tile. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define GROUP {{ group_size[0] }}
#define CHANNELS {{ src.channels }}
#define RUN {{ run }}
#define COPIES {{ copies }} // of each count, side by side

{% include "common/fold.cl" %}

{{ fused.source }}// ---- Load ----

{% include "common/masked_runs.cl" %}

// ---- Compute ----

{% if kind == "axes" %}
{% include "histogram/bins.cl" %}
{% elif kind == "digit" %}
{% include "common/keys.cl" %}

// `bits` holds the number below the digit, and its own.
INLINE int digit_of(value_t value, int4 bits, ulong prefix)
{
    const bits_t key = key_of(as_bits(value), SIGN), high = key >> bits.s0;
    const bool counts = {{ "high >> bits.s1 == (bits_t)prefix" if HAS_PREFIX else "true" }}{{ " && key != ALL_BITS" if src.is_float else "" }};
    return counts ? (int)high & ((1 << bits.s1) - 1) : -1;
}
{% endif %}

typedef struct {
    __global uchar *result;
    ulong pitch;
    uint width;
{% if COUNTS_LOCALLY %}
    __local int *slots;
{% endif %}
    int latest, repeats;
} counter_t;

INLINE __global int *total_of(const counter_t *counter, uint bin)
{
    return (__global int *)(counter->result + bin / counter->width * counter->pitch) + bin % counter->width;
}

INLINE void add(const counter_t *counter, int bin, int count)
{
    if (bin >= 0)
        atomic_add({{ "counter->slots + bin * COPIES" if COUNTS_LOCALLY else "total_of(counter, bin)" }}, count);
}

INLINE void count(counter_t *counter, int bin)
{
{% if JOINS_REPEATS %}
    // In a flat image all work-items would otherwise wait for one count.
    if (bin != counter->latest) {
        add(counter, counter->latest, counter->repeats);
        counter->latest = bin, counter->repeats = 0;
    }
    counter->repeats++;
{% else %}
    add(counter, bin, 1);
{% endif %}
}

#define COUNT(pixel) ({% for channel in channels %}{{ "" if loop.first else ", " }}count(&counter, {{ "bin_of(pixel, table, counts)" if kind == "axes" else "digit_of((pixel)[" ~ channel ~ "], bits, prefix)" if kind == "digit" else "(pixel)[" ~ channel ~ "]" }}){% endfor %})

// ---- Kernel ----

// `size` holds the image's width and height, and then a tile's. `shape` holds the bins of a tile, those in a row of the
// result, the tiles across, and the mask's last frame.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
{% if MASKED %}
    {{ <image.parameters name="mask" qualifier="const "/> }},
{% endif %}
{% if HAS_PREFIX %}
    {{ <image.parameters name="search" qualifier="const "/> }},
{% endif %}
    {{ <image.parameters name="dst"/> }},
{% if kind == "axes" %}
    __global const {{ axes.entry }} *table, int4 counts,
{% elif kind == "digit" %}
    int4 bits,
{% endif %}
    int4 size, int4 shape{{ fused.parameters }})
{
    const uint frame = get_global_id(2), last_mask = shape.s3, tile = get_group_id(1), id = get_local_id(0);
    const source_t src = SOURCE;
{% if HAS_PREFIX %}
    const ulong prefix = *(__global const ulong *)(search_buffer + {{ <image.row_start name="search" y="0"/> }});
{% elif kind == "digit" %}
    const ulong prefix = 0;
{% endif %}
    counter_t counter = { dst_buffer + {{ <image.row_start name="dst" y="tile"/> }}, dst_layout.ROW_PITCH, shape.s1 };
    counter.latest = -1;
{% if COUNTS_LOCALLY %}
    __local int slots[{{ slots }}];
    for (uint i = id; i < shape.s0 * COPIES; i += GROUP)
        slots[i] = 0;
    counter.slots = slots + id % COPIES;
    barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}

    const int left = tile % shape.s2 * size.s2, right = left + size.s2, top = tile / shape.s2 * size.s3;
    const uint first = left / RUN, runs = (right + RUN - 1) / RUN - first;
    for (uint at = get_global_id(0); at < runs * size.s3; at += get_global_size(0)) {
        const int x = (first + at % runs) * RUN, y = locate(top + at / runs, size.s1, REFLECT_101);
        value_t pixels[RUN * CHANNELS];
        if (x >= left && x + RUN <= min(right, size.s0)) {
            read_run(src, x, y, pixels);
            #pragma unroll
            for (int i = 0; i < RUN; i++) {
                if (IS_CHOSEN(x + i, y))
                    COUNT(pixels + i * CHANNELS);
            }
        } else {
            #pragma unroll 1
            for (int column = max(x, left); column < min(x + RUN, right); column++) {
                const int inside = locate(column, size.s0, REFLECT_101);
                read_pixel(src, inside, y, pixels);
                if (IS_CHOSEN(inside, y))
                    COUNT(pixels);
            }
        }
    }
    add(&counter, counter.latest, counter.repeats);
{% if COUNTS_LOCALLY %}

    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = id; bin < shape.s0; bin += GROUP) {
        int total = 0;
        for (uint copy = 0; copy < COPIES; copy++)
            total += slots[bin * COPIES + (copy + id) % COPIES];
        if (get_num_groups(0) == 1)
            *total_of(&counter, bin) = total;
        else if (total > 0)
            atomic_add(total_of(&counter, bin), total);
    }
{% endif %}
}
