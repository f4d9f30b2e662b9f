{# `store(dst, x, y, value)`: where the transform's value at (x, y) goes. #}
{% set stores_spectrum = CCS_OUTPUT or HALF_SPECTRUM_OUTPUT or FULL_SPECTRUM_OUTPUT %}
{% if stores_spectrum %}
{% include "dft/store_spectrum.cl" %}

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
{% elif sink.access == "values" %}
    sink_row(dst, y)[x] = value.x;
{% elif REAL_OUTPUT and ODD_WIDTH %}
    if (x == dst.width / 2)
        sink_row(dst, y)[2 * x] = value.x;
    else
        write_pair(dst, x, y, value);
{% else %}
    write_pair(dst, x, y, value);
{% endif %}
}
