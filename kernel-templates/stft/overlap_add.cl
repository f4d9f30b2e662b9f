{% extends "fusion/step.cl" %}

{% block compute %}
// `shape` holds the hop, the samples that are left out at the start, the rows and their length.
INLINE void {{ function }}(fused_t fused, int x, int y, {{ dst_t }} *out, int4 shape, __global const {{ dst_t }} *window)
{
    const uint at = x + shape.s1, hop = shape.s0, last = min(at / hop, (uint)shape.s2 - 1);
    {{ dst_t }} sums[{{ src.channels }}] = { 0 }, squares = 0;
    for (uint row = sub_sat(at + hop, (uint)shape.s3) / hop; row <= last; row++) {
        {{ dst_t }} values[{{ src.channels }}];
        const {{ dst_t }} weight = window[at - row * hop];
        {{ src.fetch }}(fused, at - row * hop, row, values);
        {% <pixel.each_channel channels={src.channels}> %}
            sums[c] += values[c] * weight;
        {% </pixel.each_channel> %}
        squares += weight * weight;
    }
    {% <pixel.each_channel channels={src.channels}> %}
        out[c] = squares > {{ tiny | literal(type=dst.storage) }} ? sums[c] / squares : sums[c];
    {% </pixel.each_channel> %}
}
{% endblock %}
