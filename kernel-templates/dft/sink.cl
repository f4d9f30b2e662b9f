{# Writing the output image's memory. #}
typedef struct {
    __global uchar *frame;
    ulong row_pitch;
    int {{ breadth }};
    int nonzero_rows;
    bool aligned; // for pairs of values
} sink_t;

INLINE __global real_t *sink_row(sink_t dst, int y)
{
    return (__global real_t *)(dst.frame + (uint)y * dst.row_pitch);
}
{% if sink.access != "values" %}

INLINE void write_pair(sink_t dst, int x, int y, complex_t value)
{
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
}
{% endif %}
