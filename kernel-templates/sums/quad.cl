{# Reading four neighbouring terms of an integral. #}
typedef {{ src.storage }}4 stored_t;
typedef {{ dst.storage }} sum_t;
typedef {{ dst.storage }}4 sums_t;

INLINE sums_t terms_of(sums_t values) { return values{{ " * values" if SQUARED else "" }}; }

INLINE sums_t aligned_terms(__global const uchar *row, int x)
{
    __global const uchar *at = row + x * sizeof({{ src.storage }});
{% if src.is_half %}
    return terms_of(convert_{{ dst.storage }}4(vloada_half4(0, (__global const half *)at)));
{% else %}
    return terms_of(convert_{{ dst.storage }}4(*(__global const stored_t *)at));
{% endif %}
}

// Those past the row's `columns` repeat its last.
INLINE sums_t terms_within(__global const uchar *row, int x, int columns)
{
    return terms_of((sums_t)(
{% for part in range(end=4) %}
        {{ <value.read type={src} row="row" index={"min(x + " ~ part ~ ", columns - 1)"}/> }}{{ "));" if loop.last else "," }}
{% endfor %}
}
