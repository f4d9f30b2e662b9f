{% extends "fusion/step.cl" %}

{% block compute %}
{% set place = "x, first + i" if DOWN else "first + i, y" %}
// `bands` holds two numbers for each result: the first value that it reads, and where its weights start.
INLINE void {{ function }}(fused_t fused, int x, int y, {{ dst_t }} *out, __global const int *bands,
                         __global const {{ dst_t }} *weights)
{
    bands += 2 * {{ "y" if DOWN else "x" }};
    const int first = bands[0], start = bands[1], count = bands[3] - start;
    {{ dst_t }} pixel[{{ src.channels }}], sum = 0;
    for (int i = 0; i < {{ "1" if SINGLE else "count" }}; i++) {
        {{ src.fetch }}(fused, {{ place }}, pixel);
        sum += pixel[{{ channel }}] * weights[start + i];
    }
    *out = count > 0 ? sum : 0;
}
{% endblock %}
