{# One pass of a transform: every row, or every column, through a Stockham FFT. #}
{% set last_stage = stages | last %}
{% set UNTANGLES_PAIRS = UNTANGLE_OUTPUT and last_stage.radix % 2 == 0 %}
// {{ summary }}
{% include "common/prelude.cl" %}

#define LENGTH {{ length }} // complex values in a line
#define ITEMS {{ items }} // work-items that share a line
#define LINES {{ lines }} // lines in a work-group
#define VALUES {{ values }} // complex values that a work-item holds
{% if outer > 1 %}
#define OUTER {{ outer }} // of the line's two axes
#define INNER {{ length // outer }}
{% endif %}
{% if not across %}
#define WIDTH {{ width }} // of the signal
{% endif %}

{% include "common/complex.cl" %}
{% include "dft/symmetry.cl" %}

{{ fused.source }}// ---- Load ----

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
{% if exchange is not none %}

{% include "dft/exchange.cl" %}
{% endif %}
{% endfor %}
{% if UNTANGLE_OUTPUT %}

{% include "dft/untangle.cl" %}
{% endif %}

// ---- Store ----

{% include "dft/sink.cl" %}

{% include "dft/store.cl" %}

// ---- Kernel ----

{% if outer > 1 %}
{% include "dft/folded.cl" %}
{% elif is_plain %}
{% set position = "line, i" if across else "i, line" %}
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
            store(dst, {{ "2 * i > LENGTH ? 3 * LENGTH / 2 - i : i, line" if UNTANGLES_PAIRS else position }}, scale * {{ "conjugate(v[slot])" if INVERSE else "v[slot]" }});
    {% </dft.each_value> %}
}
{% else %}
{% include "dft/leg.cl" %}
{% endif %}

{# NVIDIA ignores a cap on registers for a kernel that fixes its group size. #}
__kernel{{ "" if caps_registers else " __attribute__((reqd_work_group_size(ITEMS * LINES, 1, 1)))" }}
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    __global const complex_t *restrict twiddles,
    int4 counts, real_t scale
{%- if CHIRP %},
    __global const complex_t *restrict chirp, __global const complex_t *restrict filter
{%- endif %}{% if leg.span > 1 %},
    __global const complex_t *restrict roots
{%- endif %}{% if COSINE_INPUT or COSINE_OUTPUT %},
    __global const complex_t *restrict turns
{%- endif %}{% if TILE_INPUT %},
    int4 margins, int4 size, int4 tiles, {{ real }}4 fill
{%- endif %}{% if BAND_INPUT %},
    int4 bands
{%- endif %}{% if FUSED and not CHIRP %},
    {{ <image.parameters name="filter" qualifier="const "/> }}, int4 filter_size
{%- endif %}{% if TILE_OUTPUT %},
    int4 kept, {{ real }}4 finish
{%- endif %}{% if BAND_OUTPUT %},
    int4 kept
{%- endif %}{{ fused.parameters }})
{
    const int lines = counts.s0, {{ breadth }} = counts.s1, nonzero_rows = counts.s2;
    const uint id = get_local_id(0);
{% if lanes_adjacent %}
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
{% if not is_plain %}
    // So far a line has meant an FFT of this kernel's length, which may be only a part of one.
    const leg_t leg = { {{ "loaded_line % counts.s3, loaded_line / counts.s3" if columns and parts > 1 else "(uint)loaded_line / PARTS, (uint)loaded_line % PARTS" }}, {{ "chirp" if CHIRP else "0" }}, {{ "roots" if leg.span > 1 else "0" }} };
{% endif %}
{% if source.is_work or sink.is_work %}
    const ulong work_pitch = sizeof(complex_t) * {{ "((counts.s3 + " ~ (work_alignment - 1) ~ "UL) & -" ~ work_alignment ~ "L)" if columns else leg.whole ~ "UL" }};
{% endif %}
{% if BAND_INPUT or BAND_OUTPUT %}
    // The row passes take each strip of a row for a row of its own.
    const ulong band_pitch = sizeof(complex_t) * width;
{% endif %}
{% set whole_line = "loaded_line" if is_plain else "leg.line" %}

    source_t src = { {{- <image.frame name="src"/> }}, {{ "work_pitch" if source.is_work else "band_pitch" if BAND_INPUT else "src_layout.ROW_PITCH" }}, {{ breadth }}, nonzero_rows};
{% if FRAMES and not source.is_work %}
    src.frame += {{ <dft.to_own_row image="src" end={source} line={whole_line}/> }};
    src.row_pitch = {{ "src_layout.BATCH_PITCH / INNER" if STRANDS else "src_layout.BATCH_PITCH" }};
{% endif %}
{% if fused.loads[0] %}
    src.fused = (fused_t)FUSED_FOR(get_group_id(1));
{% endif %}
{% if UNTANGLE_INPUT %}
    src.rotations = twiddles + LENGTH;
{% endif %}
{% if COSINE_INPUT %}
    src.turns = turns;
{% elif TILE_INPUT %}
    aim_source(&src, {{ whole_line }}, margins, size, tiles, fill);
{% elif BAND_INPUT %}
{% if prefetch %}
    const source_t all_columns = src;
{% endif %}
    aim_source(&src, {{ whole_line }}, bands);
{% endif %}
    {% <dft.by_alignment image="src" access={source.access} is_half={source.is_half}> %}load_line(v, src, {{ "loaded_line" if is_plain else "leg" }}, item{{ ", twiddles + OUTER + INNER" if STRANDS else "" }});{% </dft.by_alignment> %}
{% if FUSED and not CHIRP %}
    source_t filter = {filter_buffer + filter_layout.OFFSET, filter_layout.ROW_PITCH, filter_size.s0};
{% endif %}
{% if prefetch and BAND_INPUT %}
    prefetch_columns(all_columns, id, width, min(nonzero_rows, LENGTH));
    prefetch_columns(filter, id, filter.width, LENGTH);
{% elif prefetch %}
    prefetch_columns(src, id, lines - 1, LENGTH);
{% endif %}

{% for stage in stages %}
{% if loop.index0 == stages_in_fft %}
    {% <dft.by_alignment image="filter" access={"values" if CHIRP else "pairs"}> %}filter_line(v, filter, leg, item);{% </dft.by_alignment> %}
{% elif not loop.first %}
    exchange_{{ loop.index0 }}(v, shared, lane, item);
{% endif %}
{% if outer > 1 and stage.span >= outer %}
    fft_radix{{ stage.radix }}_B{{ stage.per_item }}(v, item, {{ stage.span // outer }}, twiddles + OUTER, {{ 1 if SHEET and loop.last else "OUTER" }});
{% else %}
    fft_radix{{ stage.radix }}_B{{ stage.per_item }}(v, item, {{ stage.span }}, twiddles{{ " + " ~ (leg.whole // parts) if loop.index0 >= stages_in_fft else "" }}{{ ", 1" if outer > 1 else "" }});
{% endif %}
{% endfor %}
{% if UNTANGLE_OUTPUT %}
    untangle_line(v, shared, lane, item, twiddles + LENGTH);
{% endif %}

    if (line >= lines)
        return;
    sink_t dst = { {{- <image.frame name="dst"/> }}, {{ "work_pitch" if sink.is_work else "band_pitch" if BAND_OUTPUT else "dst_layout.ROW_PITCH" }}, {{ breadth }}, nonzero_rows};
{% if FRAMES and not sink.is_work %}
    dst.frame += {{ <dft.to_own_row image="dst" end={sink} line={whole_line}/> }};
    dst.row_pitch = dst_layout.BATCH_PITCH;
{% if STRANDS %}
    dst.inner_pitch = lines / width * dst_layout.ROW_PITCH;
{% endif %}
{% endif %}
{% if fused.stores %}
    dst.fused = (fused_t)FUSED_FOR(get_group_id(1));
{% endif %}
{% if COSINE_OUTPUT %}
    dst.turns = turns;
{% elif TILE_OUTPUT or BAND_OUTPUT %}
    aim_sink(&dst, {{ whole_line }}, kept{{ ", finish" if TILE_OUTPUT else "" }});
{% endif %}
    {% <dft.by_alignment image="dst" access={sink.access} is_half={sink.is_half}> %}store_line(v, dst, {{ "line" if is_plain else "leg" }}, item, scale);{% </dft.by_alignment> %}
}
