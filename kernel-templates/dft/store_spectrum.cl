{# Writing a real signal's spectrum, given its left half. #}
INLINE void store_bin(sink_t dst, int k, int y, complex_t value)
{
{% if CCS_OUTPUT and not (COLUMNS or sink.is_half or fused.stores) %}
    vstore2(value, 0, sink_row(dst, y) + 2 * k - 1);
{% elif CCS_OUTPUT %}
    write_value(dst, 2 * k - 1, y, value.x);
    write_value(dst, 2 * k, y, value.y);
{% elif COSINE_OUTPUT %}
    const complex_t turned = multiply(dst.turns[k], value);
    write_value(dst, k, y, turned.x);
    write_value(dst, WIDTH - k, y, -turned.y);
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
    write_value(dst, x, {{ "y" if ROWS else "max(2 * y - 1, 0)" }}, value.x);
{% if not ROWS %}
    // An edge column is itself packed, downwards.
    if (mirror != y)
        write_value(dst, x, 2 * y, value.y);
{% endif %}
{% elif COSINE_OUTPUT %}
    write_value(dst, k, y, {{ "M_SQRT1_2" if is_f64 else "M_SQRT1_2_F" }} * value.x);
{% else %}
    write_pair(dst, k, y, (complex_t)(value.x, mirror == y ? 0 : value.y));
    if (mirror != y)
        write_pair(dst, k, mirror, conjugate(value));
{% endif %}
}
