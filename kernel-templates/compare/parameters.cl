{# The first parameters of every kernel that reads the pair. #}
    {{ <image.parameters name="baseline" qualifier="const "/> }},
    {{ <image.parameters name="test" qualifier="const "/> }},
{% if IGNORING %}
    {{ <image.parameters name="ignored" qualifier="const "/> }},
{% endif %}
    int4 size,
