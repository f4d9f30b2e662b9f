{# A user's expression of each input's pixel. #}
{% extends "fusion/step.cl" %}

{% block compute %}
{% set result = work ~ (dst.channels if dst.channels > 1 else "") %}
// As an argument, an expression of the wrong type is an error in its own line.
INLINE {{ result }} checked_result({{ result }} value) { return value; }

INLINE void transform_pixel({% for input in inputs %}const src{{ loop.index0 or "" }}_t *in{{ loop.index0 }}, {% endfor %}dst_t *out)
{
{% for input in inputs %}
{% set values = "in" ~ loop.index0 %}
{% set vector = work ~ (input.channels if input.channels > 1 else "") %}
    const {{ vector }} {{ ["a", "b", "c", "d"][loop.index0] }} = ({{ vector }})({% for c in range(end=input.channels) %}{{ ", " if c else "" }}({{ work }}){{ <pixel.read type={input} values index={c}/> }}{% endfor %});
{% endfor %}
    const {{ result }} value = checked_result(
#line 1 "{{ name }}"
{{ expression }}
#line 1 "radixel"
    );
{% for c in range(end=dst.channels) %}
    {{ <pixel.write type={dst} values="out" index={c} number={"value.s" ~ c if dst.channels > 1 else "value"}/> }};
{% endfor %}
}
{% endblock %}
