{% extends "fusion/step.cl" %}

{% block compute %}
INLINE void {{ function }}(const {{ src_t }} *bin, {{ dst_t }} *out) { *out = bin[0] * bin[0] + bin[1] * bin[1]; }
{% endblock %}
