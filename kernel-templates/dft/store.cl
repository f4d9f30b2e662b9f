{# `store(dst, x, y, value)`: where the transform's value at (x, y) goes. #}
{% set stores_spectrum = CCS_OUTPUT or HALF_SPECTRUM_OUTPUT or FULL_SPECTRUM_OUTPUT or COSINE_OUTPUT %}
{% if stores_spectrum %}
{% include "dft/store_spectrum.cl" %}

{% elif TILE_OUTPUT or BAND_OUTPUT %}
{% include "dft/store_tile.cl" %}

{% elif sink.access == "values" %}
INLINE void put_sample(sink_t dst, int n, int y, real_t value) { write_value(dst, {{ "evens_then_odds(n)" if COSINE else "n" }}, y, value); }

{% endif %}
INLINE void store(sink_t dst, int x, int y, complex_t value)
{
{% if NONZERO_OUTPUT_ROWS %}
    if (y >= dst.nonzero_rows)
        value = 0;
{% endif %}
{% if UNTANGLE_OUTPUT %}
    if (x == 0) {
        store_edge(dst, 0, y, (complex_t)(value.x, 0));
        store_edge(dst, LENGTH, y, (complex_t)(value.y, 0));
    } else {
        store_bin(dst, x, y, value);
    }
{% elif stores_spectrum %}
    // The right half of this row is the left half of its mirror row.
    const int mirror = mirror_row(y, dst.height);
    if (is_edge(x))
        store_edge(dst, x, y, value);
    else if (2 * x < WIDTH)
        store_bin(dst, x, y, value);
    else if (mirror != y)
        store_bin(dst, WIDTH - x, mirror, conjugate(value));
{% elif BAND_OUTPUT %}
    if (y < dst.kept)
        write_pair(dst, 0, y, value);
{% elif sink.access == "values" and halved %}
    put_sample(dst, 2 * x, y, value.x);
    put_sample(dst, 2 * x + 1, y, value.y);
{% elif sink.access == "values" %}
    put_sample(dst, x, y, value.x);
{% elif REAL_OUTPUT and ODD_WIDTH %}
    if (x == dst.width / 2)
        write_value(dst, 2 * x, y, value.x);
    else
        write_pair(dst, x, y, value);
{% else %}
    write_pair(dst, x, y, value);
{% endif %}
}
