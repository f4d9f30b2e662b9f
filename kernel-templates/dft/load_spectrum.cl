{# Reading the left half of a real signal's spectrum. #}
INLINE complex_t load_bin(source_t src, int k, int y)
{
{% if CCS_INPUT %}
    return vload2(0, source_row(src, y) + 2 * k - 1);
{% else %}
    return read_pair(src, k, y);
{% endif %}
}

INLINE complex_t load_edge(source_t src, int k, int y)
{
{% if CCS_INPUT %}
    const int x = k == 0 ? 0 : WIDTH - 1;
{% if ROWS %}
    return (complex_t)(source_row(src, y)[x], 0);
{% else %}
    // An edge column is itself packed, downwards.
    const bool is_real = y == 0 || 2 * y == src.height;
    return (complex_t)(source_row(src, max(2 * y - 1, 0))[x], is_real ? 0 : source_row(src, 2 * y)[x]);
{% endif %}
{% elif ROWS %}
    return (complex_t)(source_row(src, y)[2 * k], 0);
{% elif SINGLE_COLUMN %}
    const complex_t bin = read_pair(src, k, y);
    return (complex_t)(bin.x, mirror_row(y, src.height) == y ? 0 : bin.y);
{% else %}
    // Only the symmetric part of an edge column can come from a real signal.
    return (real_t)0.5f * (read_pair(src, k, y) + conjugate(read_pair(src, k, mirror_row(y, src.height))));
{% endif %}
}
