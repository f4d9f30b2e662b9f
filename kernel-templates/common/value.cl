{# Reading and writing one value at any depth. #}

{# Value `index` of the `row` of bytes. An f16 comes as a float. #}
{% component value.read(type, row, index) %}
{% if type.is_half %}vload_half({{ index }}, (__global const half *)({{ row }})){% else %}((__global const {{ type.storage }} *)({{ row }}))[{{ index }}]{% endif %}{% endcomponent %}

{# Writes `number`, which already has the type, or is a float for f16. #}
{% component value.write(type, row, index, number) %}
{% if type.is_half %}vstore_half_rte({{ number }}, {{ index }}, (__global half *)({{ row }})){% else %}((__global {{ type.storage }} *)({{ row }}))[{{ index }}] = {{ number }}{% endif %}{% endcomponent %}
