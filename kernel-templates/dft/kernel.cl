{# One pass of a transform: every row, or every column, through a Stockham FFT. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define LENGTH {{ length }} // complex values in a line
#define ITEMS {{ items }} // work-items that share a line
#define LINES {{ lines }} // lines in a work-group
#define VALUES {{ values }} // complex values that a work-item holds
{% if not columns %}
#define WIDTH {{ width }} // of the signal
{% endif %}

{% include "common/complex.cl" %}
{% include "dft/symmetry.cl" %}

// ---- Load ----

{% include "dft/source.cl" %}

{% include "dft/load.cl" %}

// ---- Compute ----
{% for butterfly in butterflies %}

{% include "dft/butterfly.cl" %}
{% endfor %}
{% for stage in distinct_stages %}

{% include "dft/stage.cl" %}
{% endfor %}
{% for exchange in exchanges %}
{% set number = loop.index %}

{% include "dft/exchange.cl" %}
{% endfor %}
{% if UNTANGLE_OUTPUT %}

{% include "dft/untangle.cl" %}
{% endif %}

// ---- Store ----

{% include "dft/sink.cl" %}

{% include "dft/store.cl" %}

// ---- Kernel ----

{% set position = "line, i" if columns else "i, line" %}
INLINE void load_line(complex_t *v, source_t src, int line, uint item)
{
    {% <dft.each_value stage={stages | first}> %}
{% if INVERSE %}
            // An inverse transform is a forward one between two conjugations.
            v[slot] = conjugate(load(src, {{ position }}));
{% else %}
            v[slot] = load(src, {{ position }});
{% endif %}
    {% </dft.each_value> %}
}

INLINE void store_line(const complex_t *v, sink_t dst, int line, uint item, real_t scale)
{
    {% <dft.each_value stage={stages | last}> %}
            store(dst, {{ position }}, scale * {{ "conjugate(v[slot])" if INVERSE else "v[slot]" }});
    {% </dft.each_value> %}
}

{# NVIDIA ignores a cap on registers for a kernel that fixes its group size. #}
__kernel{{ "" if caps_registers else " __attribute__((reqd_work_group_size(ITEMS * LINES, 1, 1)))" }}
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    __global const complex_t *restrict twiddles,
    int4 counts, real_t scale)
{
    const int lines = counts.s0, {{ breadth }} = counts.s1, nonzero_rows = counts.s2;
    const uint id = get_local_id(0);
{% if columns %}
    // Neighbouring work-items take neighbouring columns, so that they touch adjacent memory.
    const uint lane = id % LINES, item = id / LINES % ITEMS;
{% else %}
    const uint lane = id / ITEMS % LINES, item = id % ITEMS;
{% endif %}
    const uint line = get_group_id(0) * LINES + lane;
{% if local_values %}
    __local {{ "real_t" if SPLIT_EXCHANGE else "complex_t" }} shared[{{ local_values }}];
    // Lanes past the last line must reach every barrier, so they repeat it and store nothing.
    const int loaded_line = min(line, (uint)lines - 1);
{% else %}
    if (line >= lines)
        return;
    const int loaded_line = line;
{% endif %}
    complex_t v[VALUES];

    source_t src = { {{- <image.frame name="src"/> }}, src_layout.ROW_PITCH, {{ breadth }}, nonzero_rows};
{% if UNTANGLE_INPUT %}
    src.rotations = twiddles + LENGTH;
{% endif %}
    {% <dft.by_alignment image="src" access={source.access}> %}load_line(v, src, loaded_line, item);{% </dft.by_alignment> %}
{% if prefetch %}
    prefetch_columns(src, id);
{% endif %}

{% for stage in stages %}
{% if not loop.first %}
    exchange_{{ loop.index0 }}(v, shared, lane, item);
{% endif %}
    fft_radix{{ stage.radix }}_B{{ stage.per_item }}(v, item, {{ stage.span }}, twiddles);
{% endfor %}
{% if UNTANGLE_OUTPUT %}
    untangle_line(v, shared, lane, item, twiddles + LENGTH);
{% endif %}

    if (line >= lines)
        return;
    sink_t dst = { {{- <image.frame name="dst"/> }}, dst_layout.ROW_PITCH, {{ breadth }}, nonzero_rows};
    {% <dft.by_alignment image="dst" access={sink.access}> %}store_line(v, dst, line, item, scale);{% </dft.by_alignment> %}
}
