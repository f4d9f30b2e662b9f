{# `load(src, x, y)`: the complex value that the transform takes at (x, y). #}
{% if ROLLED %}
// A convolution's kernel lies around the start of its line.
INLINE int rolled(int at, int period) { return at < 0 ? at + period : at >= period ? at - period : at; }

{% endif %}
{% if CCS_INPUT or HALF_SPECTRUM_INPUT or COSINE_INPUT %}
{% include "dft/load_spectrum.cl" %}

{% elif TILE_INPUT %}
{% include "dft/load_tile.cl" %}

{% elif BAND_INPUT %}
{% include "dft/load_band.cl" %}

{% elif REAL_INPUT and source.access == "values" %}
INLINE real_t sample(source_t src, int n, int y) { return read_value(src, {{ "evens_then_odds(n)" if COSINE else "n" }}, y); }

{% endif %}
INLINE complex_t load(source_t src, int x, int y)
{
{% if NONZERO_INPUT_ROWS %}
    if (y >= src.nonzero_rows)
        return 0;
{% endif %}
{% if COMPLEX_INPUT %}
    return read_pair(src, x, y);
{% elif BAND_INPUT %}
    return load_band(src, y);
{% elif (REAL_INPUT or TILE_INPUT) and source.access == "values" %}
    return (complex_t)({{ "sample(src, 2 * x, y), sample(src, 2 * x + 1, y)" if halved else "sample(src, x, y), 0" }});
{% elif REAL_INPUT %}
    // Two neighbouring real values travel as one complex value.
{% if ODD_WIDTH %}
    if (x == src.width / 2)
        return (complex_t)(read_value(src, 2 * x, y), 0);
{% endif %}
    return read_pair(src, x, y);
{% elif PAIRED_COLUMNS_INPUT %}
    // Real columns went through the last pass in pairs. Symmetry parts them, at twice their size.
    const complex_t bin = read_pair(src, x >> 1, y);
    const complex_t mirror = conjugate(read_pair(src, x >> 1, mirror_row(y, src.height)));
    const complex_t parted = mul_add(x & 1 ? -1 : 1, bin, mirror);
    return x & 1 ? times_i(parted) : parted;
{% elif UPPER_ROWS_INPUT %}
    // The lower rows are the conjugates of the upper ones. Both columns will come out real, so
    // they can travel as one.
    const bool lower = 2 * y > LENGTH;
    {{ real }}4 both = ((__global const {{ real }}4 *)source_row(src, lower ? LENGTH - y : y))[x];
{% if ODD_WIDTH %}
    if (x == src.width / 2)
        both.hi = 0;
{% endif %}
    return lower ? conjugate(both.lo - times_i(both.hi)) : both.lo + times_i(both.hi);
{% elif UNTANGLE_INPUT %}
    const complex_t bin = x == 0 ? load_edge(src, 0, y) : load_bin(src, x, y);
    const complex_t mirror = x == 0 ? load_edge(src, LENGTH, y) : load_bin(src, LENGTH - x, y);
    return conjugate(untangle(conjugate(bin), conjugate(mirror), src.rotations[x]));
{% else %}
    if (is_edge(x))
        return load_edge(src, x, y);
    const bool mirrored = 2 * x > WIDTH;
    const complex_t bin = load_bin(src, mirrored ? WIDTH - x : x, mirrored ? mirror_row(y, src.height) : y);
    return mirrored ? conjugate(bin) : bin;
{% endif %}
}
