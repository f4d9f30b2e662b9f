{% extends "fusion/step.cl" %}

{% block compute %}
// `shape` holds the hop, the samples that are added before the signal, and its length. Nothing branches around the read, so that all of a
// transform's can be under way at once.
INLINE void {{ function }}(fused_t fused, int x, int y, {{ dst_t }} *out, int4 shape, __global const {{ dst_t }} *window)
{
    const int at = y * shape.s0 - shape.s1 + x, last = shape.s2 - 1;
{% if border == "Constant" %}
    const int source = min((uint)at, (uint)last);
{% elif border == "Replicate" %}
    const int source = clamp(at, 0, last);
{% else %}
    const int repeats_edge = {{ 1 if border == "Reflect" else 0 }};
    const int source = min((uint)max(at, -repeats_edge - at), 2u * last + repeats_edge - at);
{% endif %}
    {{ src_t }} sample[{{ src.channels }}];
    {{ src.fetch }}(fused, source, 0, sample);
    {% <pixel.each_channel channels={src.channels}> %}
        out[c] = window[x] * ({{ "source != at ? 0 : " if border == "Constant" else "" }}({{ dst_t }}){{ <pixel.read type={src} values="sample" index="c"/> }});
    {% </pixel.each_channel> %}
}
{% endblock %}
