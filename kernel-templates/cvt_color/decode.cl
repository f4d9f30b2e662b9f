{# Subsampled YUV to RGB, or to its luma. #}
{% extends "per_pixel/kernel.cl" %}

{% block compute %}
{% include "cvt_color/channels.cl" %}
{% if decoder %}

INLINE pixel_t decode(int3 samples)
{
    samples >>= {{ decoder.padding }};
    const int luma = {{ decoder.gain }} * (max(samples.x, {{ decoder.floor }}) - {{ decoder.black }});
    const int u = samples.y - {{ decoder.middle }}, v = samples.z - {{ decoder.middle }};
    return (pixel_t)(
{% for row in decoder.rows %}
        (luma + ({{ row[0] }} * u + {{ row[1] }} * v + (1 << {{ decoder.shift - 1 }}))) >> {{ decoder.shift }},
{% endfor %}
        FULL);
}
{% endif %}
{% endblock %}

{% block transform_run %}
        #pragma unroll
        for (uint i = 0; i < RUN; i++) {
{% if decoder %}
            const int3 samples = (int3)(
{% for sample in samples %}
                {{ inputs[sample.plane].name }}[{{ "i" if loop.first else "i / 2" }} * {{ sample.step }} + {{ sample.first }}]{{ ");" if loop.last else "," }}
{% endfor %}
            write_channels(decode(samples), dst + {{ dst.channels }} * i);
{% else %}
            dst[i] = src[i * {{ samples[0].step }} + {{ samples[0].first }}];
{% endif %}
        }
{% endblock %}
