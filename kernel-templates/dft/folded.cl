{# `load_line` and `store_line` for a line with two axes. `dft/folded.rs` in radixel-ops describes those. #}
{% set sign = "conjugate" if INVERSE else "" %}
{% if SHEET %}
// A frame has `height` sheets, whose rows take turns.
INLINE void load_line(complex_t *v, source_t src, int line, uint item)
{
    {% <dft.each_value stage={stages | first}> %}
            v[slot] = {{ sign }}(load(src, i % INNER, i / INNER * src.height + line));
    {% </dft.each_value> %}
}

// The last exchange has given neighbouring work-items neighbouring bins of a row.
INLINE void store_line(const complex_t *v, sink_t dst, int line, uint item, real_t scale)
{
    const uint run = INNER / {{ last_stage.radix }};
    {% <dft.each_value stage={last_stage}> %}
            store(dst, j % run + k * run, line * OUTER + j / run, {{ sign }}(v[slot]));
    {% </dft.each_value> %}
}
{% else %}
// `roots` go once round in a frame's height.
INLINE void load_line(complex_t *v, source_t src, int line, uint item, __global const complex_t *roots)
{
    {% <dft.each_value stage={stages | first}> %}
            v[slot] = multiply(roots[j % INNER * ((uint)line / src.width)], {{ sign }}(load(src, line, i)));
    {% </dft.each_value> %}
}

INLINE void store_line(const complex_t *v, sink_t dst, int line, uint item, real_t scale)
{
    {% <dft.each_value stage={last_stage}> %}
            sink_t rows = dst;
            rows.frame += (j / OUTER + k * (INNER / {{ last_stage.radix }})) * dst.inner_pitch;
            store(rows, line, j % OUTER, scale * {{ sign }}(v[slot]));
    {% </dft.each_value> %}
}
{% endif %}
