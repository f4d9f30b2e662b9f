{% extends "fusion/step.cl" %}

{% block compute %}
INLINE void {{ function }}(const float *tensor, float *out{{ ", float k" if HARRIS else "" }})
{
    const float xx = tensor[0], xy = tensor[1], yy = tensor[2];
{% if HARRIS %}
    *out = xx * yy - xy * xy - k * (xx + yy) * (xx + yy);
{% else %}
    const float a = 0.5f * xx, c = 0.5f * yy;
    // The difference cancels, so a step of Newton's mends the last bit of a GPU's square root.
    const float square = (a - c) * (a - c) + xy * xy, root = sqrt(square);
    *out = a + c - (isnormal(square) ? fma(fma(-root, root, square), 0.5f / root, root) : root);
{% endif %}
}
{% endblock %}
