{# `load_line` and `store_line` for a launch that is not a line's whole, plain transform. `dft/leg.rs` in
   radixel-codegen tells how such launches follow each other. #}
{% set position = "line, n" if across else "n, line" %}
#define PARTS {{ parts }} // FFTs of this kernel's length in each line
#define SPAN {{ leg.span }} // the length of the transforms that earlier launches have finished

typedef struct {
    int line;
    uint part;
    __global const complex_t *chirp, *roots;
} leg_t;
{% if leg.span > 1 %}

// The product of a coarse root and a fine one, since a table of them all would be as long as the line.
INLINE complex_t root(leg_t leg, uint power)
{
    return multiply(leg.roots[{{ fine_roots }} + power / {{ fine_roots }}], leg.roots[power % {{ fine_roots }}]);
}
{% endif %}

INLINE complex_t load_value(source_t src, leg_t leg, uint n)
{
    const int line = leg.line;
{% set value = "conjugate(load(src, " ~ position ~ "))" if INVERSE and reads_signal else "load(src, " ~ position ~ ")" %}
{% if CHIRP and reads_signal %}
    return n < LENGTH ? multiply(leg.chirp[n], {{ value }}) : 0;
{% else %}
    return {{ value }};
{% endif %}
}

INLINE void load_line(complex_t *v, source_t src, leg_t leg, uint item)
{
    {% <dft.each_value stage={stages | first}> %}
            v[slot] = load_value(src, leg, leg.part + i * PARTS);
{% if leg.span > 1 %}
            // A butterfly's values share a few roots, as within a stage.
            const uint turn = leg.part % SPAN, far = (k - k % 4) * {{ stages[0].butterflies }};
            const complex_t near = root(leg, turn * (i - far));
            v[slot] = multiply(far ? multiply(near, root(leg, turn * far)) : near, v[slot]);
{% endif %}
    {% </dft.each_value> %}
}
{% if FUSED %}

// The second FFT has the first one's radices in reverse, so each work-item already holds what it needs.
// The conjugate lets that forward FFT stand for an inverse.
INLINE void filter_line(complex_t *v, {{ "__global const complex_t *filter" if CHIRP else "source_t filter" }}, leg_t leg, uint item)
{
{% if not CHIRP %}
    filter.frame += (uint)leg.line % filter.width * sizeof(complex_t);
{% endif %}
    {% <dft.each_value stage={stages[stages_in_fft]}> %}
            const uint n = leg.part + i * PARTS;
            v[slot] = conjugate(multiply({{ "filter[n]" if CHIRP else "read_pair(filter, 0, n)" }}, v[slot]));
    {% </dft.each_value> %}
}
{% endif %}

INLINE void store_value(sink_t dst, leg_t leg, uint n, complex_t value, real_t scale)
{
    const int line = leg.line;
{% if CHIRP and writes_signal %}
    if (n >= LENGTH)
        return;
    value = multiply(leg.chirp[n], conjugate(value));
{% elif BAND_OUTPUT %}
    value = conjugate(value);
{% endif %}
{% if writes_signal %}
    value = scale * {{ "conjugate(value)" if INVERSE else "value" }};
{% endif %}
    store(dst, {{ position }}, value);
}

INLINE void store_line(const complex_t *v, sink_t dst, leg_t leg, uint item, real_t scale)
{
    const uint span = {{ "1" if FUSED else "SPAN" }}, first = leg.part / span * span * {{ leg.whole // parts }} + leg.part % span;
    {% <dft.each_value stage={stages | last}> %}
            store_value(dst, leg, first + i * span, v[slot], scale);
    {% </dft.each_value> %}
}
