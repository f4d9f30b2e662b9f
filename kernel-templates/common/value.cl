{# Reading and writing one value at any depth. An f16's index goes into its address, since Intel's CPU runtime 2026.2
   vectorises an offset wrongly where work-items lie two values apart. #}

{# Value `index` of the `row` of bytes. An f16 comes as a float. #}
{% component value.read(type, row, index) %}
{% if type.is_half %}vload_half(0, (__global const half *)((__global const ushort *)({{ row }}) + ({{ index }}))){% else %}((__global const {{ type.storage }} *)({{ row }}))[{{ index }}]{% endif %}{% endcomponent %}

{# Writes `number`, which already has the type, or is a float for f16. #}
{% component value.write(type, row, index, number) %}
{% if type.is_half %}vstore_half_rte({{ number }}, 0, (__global half *)((__global ushort *)({{ row }}) + ({{ index }}))){% else %}((__global {{ type.storage }} *)({{ row }}))[{{ index }}] = {{ number }}{% endif %}{% endcomponent %}
