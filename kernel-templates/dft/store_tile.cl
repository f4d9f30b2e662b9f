{# The start of each of a convolution's lines is a result, and the rest has wrapped around. #}
{% if TILE_OUTPUT %}
// `kept` holds the number of tiles, their step and the image's width.
INLINE void aim_sink(sink_t *dst, uint line, int4 kept, {{ real }}4 finish)
{
    const uint channel = line % {{ sink.channels }}, strip = line / {{ sink.channels }};
    const int left = strip % kept.s0 * kept.s1;
    dst->kept = min(kept.s1, kept.s2 - left);
    dst->delta = finish.s0;
{% if fused.stores %}
    dst->start = (int2)(left, strip / kept.s0);
{% else %}
    dst->frame += strip / kept.s0 * dst->row_pitch + ((ulong)left * {{ sink.channels }} + channel) * {{ sink.bytes }};
{% endif %}
}

INLINE void put_sample(sink_t dst, int n, int line, real_t value)
{
    if (n < dst.kept)
        write_value(dst, {{ "dst.start.x + n, dst.start.y" if fused.stores else "n * " ~ sink.channels ~ ", 0" }}, value + dst.delta);
}
{% else %}
// `kept` holds the number of bands, their step and the image's height.
INLINE void aim_sink(sink_t *dst, uint line, int4 kept)
{
    const int top = line / dst->width * kept.s1;
    dst->kept = min(kept.s1, kept.s2 - top);
    dst->frame += top * dst->row_pitch + line % dst->width * sizeof(complex_t);
}
{% endif %}
