{# Values of a pixel in private memory. An f16 lies there as its bits. #}

{% component pixel.read(type, values, index) %}
{{ "vload_half(" ~ index ~ ", (const half *)" ~ values ~ ")" if type.is_half else values ~ "[" ~ index ~ "]" }}{% endcomponent %}

{# Rounds and saturates. OpenCL only recommends that NaN become 0. #}
{% component pixel.write(type, values, index, number, is_float = true) %}
{% if type.is_half %}vstore_half_rte((float){{ number }}, {{ index }}, (half *){{ values }}){% elif type.is_float %}{{ values }}[{{ index }}] = ({{ type.storage }}){{ number }}{% elif is_float %}{{ values }}[{{ index }}] = isnan({{ number }}) ? 0 : convert_{{ type.storage }}_sat_rte({{ number }}){% else %}{{ values }}[{{ index }}] = convert_{{ type.storage }}_sat({{ number }}){% endif %}{% endcomponent %}

{% component pixel.each_channel(channels) %}
    #pragma unroll
    for (uint c = 0; c < {{ channels }}; c++)
{{ body }}{% endcomponent %}
