{% extends "fusion/step.cl" %}

{% block compute %}
INLINE void {{ function }}(const {{ src_t }} *in, {{ dst_t }} *out)
{
    const {{ real }}2 value = {{ "vload_half2(0, (const half *)in)" if src.is_half else "vload2(0, in)" }};
{% if PHASE %}
    // A negative zero loses its sign. Adding zero should do that too, but Mesa drops the addition.
    const {{ real }} angle = atan2(value.y == 0 ? 0 : value.y, value.x == 0 ? 0 : value.x);
    const {{ real }} result = angle < 0 ? angle + 2 * {{ "M_PI" if fp64 else "M_PI_F" }} : angle;
{% elif LOGARITHM %}
    // The greatest level would pass over a NaN.
    const {{ real }} result = fmin(log1p(hypot(value.x, value.y)), ({{ real }})INFINITY);
{% else %}
    const {{ real }} result = hypot(value.x, value.y);
{% endif %}
{% if dst.is_half %}
    vstore_half_rte(result, 0, (half *)out);
{% else %}
    *out = result;
{% endif %}
}
{% endblock %}
