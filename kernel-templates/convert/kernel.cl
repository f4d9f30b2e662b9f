{% extends "per_pixel/kernel.cl" %}

{% block compute %}
INLINE void transform_pixel(const src_t *in, dst_t *out{{ ", " ~ work ~ "4 scale, " ~ work ~ "4 offset" if SCALED else "" }})
{
{% if SCALED %}
    const {{ work }} scales[] = { scale.s0, scale.s1, scale.s2, scale.s3 };
    const {{ work }} offsets[] = { offset.s0, offset.s1, offset.s2, offset.s3 };
{% endif %}
    #pragma unroll
    for (uint c = 0; c < {{ src.channels }}; c++) {
{% set value = "vload_half(c, (const half *)in)" if src.is_half else "in[c]" %}
{% if SCALED %}
        const {{ work }} value = fma(({{ work }}){{ value }}, scales[c], offsets[c]);
{% else %}
        const {{ "float" if src.is_half else "src_t" }} value = {{ value }};
{% endif %}
{% if dst.is_half %}
        vstore_half_rte((float)value, c, (half *)out);
{% elif dst.is_float %}
        out[c] = (dst_t)value;
{% elif SCALED or src.is_float %}
        // OpenCL only recommends that NaN become 0.
        out[c] = isnan(value) ? 0 : convert_{{ dst.storage }}_sat_rte(value);
{% else %}
        out[c] = convert_{{ dst.storage }}_sat(value);
{% endif %}
    }
}
{% endblock %}

{% block parameters %}{% if SCALED %}, {{ work }}4 scale, {{ work }}4 offset{% endif %}{% endblock %}

{% block arguments %}{% if SCALED %}, scale, offset{% endif %}{% endblock %}
