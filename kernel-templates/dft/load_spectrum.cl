{# Reading the left half of a real signal's spectrum. #}
INLINE complex_t load_bin(source_t src, int k, int y)
{
{# Two scalar reads make rows of 64 a tenth slower on the H100. #}
{% if CCS_INPUT and not (COLUMNS or source.is_half or fused.loads[0]) %}
    return vload2(0, source_row(src, y) + 2 * k - 1);
{% elif CCS_INPUT %}
    return (complex_t)(read_value(src, 2 * k - 1, y), read_value(src, 2 * k, y));
{% elif COSINE_INPUT %}
    return conjugate(multiply(src.turns[k], (complex_t)(read_value(src, k, y), read_value(src, WIDTH - k, y))));
{% else %}
    return read_pair(src, k, y);
{% endif %}
}

INLINE complex_t load_edge(source_t src, int k, int y)
{
{% if CCS_INPUT %}
    const int x = k == 0 ? 0 : WIDTH - 1;
{% if ROWS %}
    return (complex_t)(read_value(src, x, y), 0);
{% else %}
    // An edge column is itself packed, downwards.
    const bool is_real = y == 0 || 2 * y == src.height;
    return (complex_t)(read_value(src, x, max(2 * y - 1, 0)), is_real ? 0 : read_value(src, x, 2 * y));
{% endif %}
{% elif COSINE_INPUT %}
    return (complex_t)({{ "M_SQRT2" if is_f64 else "M_SQRT2_F" }} * read_value(src, k, y), 0);
{% elif ROWS %}
    return (complex_t)(read_pair(src, k, y).x, 0);
{% elif SINGLE_COLUMN %}
    const complex_t bin = read_pair(src, k, y);
    return (complex_t)(bin.x, mirror_row(y, src.height) == y ? 0 : bin.y);
{% else %}
    // Only the symmetric part of an edge column can come from a real signal.
    return (real_t)0.5f * (read_pair(src, k, y) + conjugate(read_pair(src, k, mirror_row(y, src.height))));
{% endif %}
}
