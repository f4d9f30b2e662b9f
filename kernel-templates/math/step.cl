{% extends "fusion/step.cl" %}

{% block compute %}
{% set has_other = inputs | length == 2 %}
{% set turn = "(2 * M_PI)" if work == "double" else "(2 * M_PI_F)" %}
INLINE void {{ function }}(const {{ src_t }} *in, {{ "const " ~ src_t ~ " *other, " if has_other else "" }}{{ dst_t }} *out{{ ", " ~ parameter ~ " parameter" if parameter else "" }})
{
    #pragma unroll
    for (uint c = 0; c < {{ src.channels }}; c++) {
        const {{ work }} a = {{ <pixel.read type={src} values="in" index="c"/> }}{% if has_other %}, b = {{ <pixel.read type={src} values="other" index="c"/> }}{% endif %};
{% if rule == "whole_pow" %}
        {{ work }} product = 1;
        for (int bit = 31 - (int)clz(abs(parameter)); bit >= 0; bit--)
            product = product * product * (abs(parameter) >> bit & 1 ? a : 1);
        const {{ work }} value = parameter >= 0 ? product : 1 / product;
{% elif rule == "pow" %}
        const {{ work }} value = pow(a, parameter);
{% elif rule == "length" %}
        const {{ work }} value = hypot(a, b);
{% elif rule == "angle" %}
        // A negative zero loses its sign. Adding zero should do that too, but Mesa drops the addition.
        const {{ work }} angle = atan2(b == 0 ? 0 : b, a == 0 ? 0 : a);
        const {{ work }} value = (b < 0 ? angle + {{ turn }} : angle) * (parameter / {{ turn }});
{% elif has_other %}
        const {{ work }} value = a * (parameter == 360 ? {{ rule }}pi(fmod(b, ({{ work }})360) / 180) : {{ rule }}(b));
{% else %}
        const {{ work }} value = {{ rule }}(a);
{% endif %}
        {{ <pixel.write type={dst} values="out" index="c" number="value"/> }};
    }
}
{% endblock %}
