{% extends "fusion/step.cl" %}

{% block compute %}
// `limits` holds what is added to the divisor, and the least that it may then be.
INLINE void {{ function }}(const {{ src_t }} *blurred, const {{ inputs[1].storage }} *image, {{ dst_t }} *out, {{ dst.storage }}4 limits)
{
    {% <pixel.each_channel channels={src.channels}> %}
    {
        const {{ dst_t }} divisor = blurred[c] + limits.s0, value = {{ <pixel.read type={inputs[1]} values="image" index="c"/> }};
        out[c] = divisor < limits.s1 ? 0 : value / divisor;
    }
    {% </pixel.each_channel> %}
}
{% endblock %}
