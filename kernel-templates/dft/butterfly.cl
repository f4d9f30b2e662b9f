{# A whole DFT of a few values, as straight-line code. #}
INLINE void butterfly{{ butterfly.radix }}(complex_t *v)
{
{% for step in butterfly.steps %}
{% set term = "times_i(t" ~ step.term ~ ")" if step.times_i else "t" ~ step.term %}
{% if step.base is none %}
    const complex_t t{{ loop.index0 }} = v[{{ step.term }}];
{% elif step.factor == 1 or step.factor == -1 %}
    const complex_t t{{ loop.index0 }} = t{{ step.base }} {{ "+" if step.factor > 0 else "-" }} {{ term }};
{% else %}
    const complex_t t{{ loop.index0 }} = mul_add({{ step.factor | literal(type=real) }}, {{ term }}, t{{ step.base }});
{% endif %}
{% endfor %}
{% for output in butterfly.outputs %}
{% set term = "times_i(t" ~ output.step ~ ")" if output.times_i else "t" ~ output.step %}
{% if output.factor == 1 or output.factor == -1 %}
    v[{{ loop.index0 }}] = {{ "" if output.factor > 0 else "-" }}{{ term }};
{% else %}
    v[{{ loop.index0 }}] = {{ output.factor | literal(type=real) }} * {{ term }};
{% endif %}
{% endfor %}
}
