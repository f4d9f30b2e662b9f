{# Writing the output image's memory. COLUMNS is as in `source.cl`. #}
{% set coordinates = "int y, int x" if COLUMNS else "int x, int y" %}
typedef {{ "half" if sink.is_half else sink.storage }} dst_t;

typedef struct {
    __global uchar *frame;
    ulong row_pitch;
    int {{ breadth }};
    int nonzero_rows;
    bool aligned; // for pairs of values
{% if fused.stores %}
    fused_t fused;
{% endif %}
{% if STRANDS %}
    ulong inner_pitch;
{% elif COSINE_OUTPUT %}
    __global const complex_t *turns;
{% elif TILE_OUTPUT or BAND_OUTPUT %}
    int kept; // results, from where `frame` has moved to
    real_t delta;
{% if fused.stores %}
    int2 start; // of the tile
{% endif %}
{% endif %}
} sink_t;

INLINE __global dst_t *sink_row(sink_t dst, int y)
{
    return (__global dst_t *)(dst.frame + (uint)y * dst.row_pitch);
}

INLINE void write_value(sink_t dst, {{ coordinates }}, real_t value)
{
{% if fused.stores %}
    fused_store(dst.fused, x, y, &value);
{% elif sink.is_half %}
    vstore_half_rte((float)value, x, sink_row(dst, y));
{% elif sink.is_float %}
    sink_row(dst, y)[x] = value;
{% else %}
    // OpenCL only recommends that NaN become 0.
    sink_row(dst, y)[x] = isnan(value) ? 0 : convert_{{ sink.storage }}_sat_rte(value);
{% endif %}
}
{% if sink.access != "values" %}

INLINE void write_pair(sink_t dst, {{ coordinates }}, complex_t value)
{
{% if fused.stores %}
    const real_t parts[] = { value.x, value.y };
{% if sink.channels == 2 %}
    fused_store(dst.fused, x, y, parts);
{% else %}
    fused_store(dst.fused, 2 * x, y, parts);
    fused_store(dst.fused, 2 * x + 1, y, parts + 1);
{% endif %}
{% elif sink.is_half %}
    if (dst.aligned)
        vstorea_half2_rte(value, x, sink_row(dst, y));
    else
        vstore_half2_rte(value, x, sink_row(dst, y));
{% else %}
    if (!dst.aligned) {
        vstore2(value, x, sink_row(dst, y));
        return;
    }
    __global complex_t *pair = (__global complex_t *)sink_row(dst, y) + x;
{% if sink.qualifiers %}
    asm volatile("st.{{ sink.qualifiers }}.v2.{{ ptx.type }} [%0], {{ "{" }}%1, %2};" : : "l"(pair), "{{ ptx.register }}"(value.x), "{{ ptx.register }}"(value.y));
{% else %}
    *pair = value;
{% endif %}
{% endif %}
}
{% endif %}
