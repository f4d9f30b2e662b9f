{# Loops and branches that several parts of the kernel share. #}

{# Runs the body for each of this work-item's butterflies: `j` is its number, `b` its place in `v`. #}
{% component dft.each_butterfly(stage) %}
    #pragma unroll
    for (uint b = 0; b < {{ stage.per_item }}; b++) {
        const uint j = item + b * ITEMS;
{% if stage.ragged %}
        if (j >= {{ stage.butterflies }})
            continue;
{% endif %}
{{ body }}    }
{% endcomponent %}

{# Runs the body for each value of those butterflies: `i` is its index in the line before the stage
   (and after it, for the last stage), `slot` its place in `v`. #}
{% component dft.each_value(stage) %}
    {% <dft.each_butterfly stage> %}
        #pragma unroll
        for (uint k = 0; k < {{ stage.radix }}; k++) {
            const uint i = j + k * {{ stage.butterflies }}, slot = b * {{ stage.radix }} + k;
{{ body }}        }
    {% </dft.each_butterfly> %}
{% endcomponent %}

{# Runs the body with `image.aligned` a constant, so that no single access has to test it. #}
{% component dft.by_alignment(image, access, is_half = false) %}
{% if access == "pairs" %}
    if ({{ <image.is_aligned name={image} type={"uint" if is_half else "complex_t"}/> }}) {
        {{ image }}.aligned = true;
        {{ body }}
    } else {
        {{ body }}
    }
{% else %}
{% if access == "aligned_pairs" %}
    {{ image }}.aligned = true;
{% endif %}
    {{ body }}
{% endif %}
{% endcomponent %}

{# A line through the frames is taken for a column of one long row. This is the padding before its own row. #}
{% component dft.to_own_row(image, end, line) %}
(uint){{ line }} / counts.s1 * ({{ image }}_layout.ROW_PITCH - counts.s1 * {{ end.channels * end.bytes }}UL){% endcomponent %}
