{# Writing a real signal's spectrum, given its left half. #}
INLINE void store_bin(sink_t dst, int k, int y, complex_t value)
{
{% if CCS_OUTPUT %}
    vstore2(value, 0, sink_row(dst, y) + 2 * k - 1);
{% else %}
    write_pair(dst, k, y, value);
{% endif %}
{% if FULL_SPECTRUM_OUTPUT %}
    write_pair(dst, WIDTH - k, mirror_row(y, dst.height), conjugate(value));
{% endif %}
}

INLINE void store_edge(sink_t dst, int k, int y, complex_t value)
{
    const int mirror = mirror_row(y, dst.height);
{% if CCS_OUTPUT %}
    const int x = k == 0 ? 0 : WIDTH - 1;
    sink_row(dst, {{ "y" if ROWS else "max(2 * y - 1, 0)" }})[x] = value.x;
{% if not ROWS %}
    // An edge column is itself packed, downwards.
    if (mirror != y)
        sink_row(dst, 2 * y)[x] = value.y;
{% endif %}
{% else %}
    write_pair(dst, k, y, (complex_t)(value.x, mirror == y ? 0 : value.y));
    if (mirror != y)
        write_pair(dst, k, mirror, conjugate(value));
{% endif %}
}
