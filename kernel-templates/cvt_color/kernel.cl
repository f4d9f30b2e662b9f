{% extends "per_pixel/kernel.cl" %}

{% block compute %}
typedef struct { char none; } parameters_t;

// Three channels, red first if they are colours, and alpha.
typedef {{ "float" if src.is_float else "int" }}4 pixel_t;
#define FULL {{ full }}
#define MIDDLE {{ middle }}

{% include "cvt_color/channels.cl" %}

{% if formula.kind in ["to_hsv", "from_hsv", "to_hls", "from_hls"] %}
{% include "cvt_color/hue.cl" %}
{% else %}
{% include "cvt_color/linear.cl" %}
{% endif %}

INLINE void transform_pixel(const src_t *in, dst_t *out, parameters_t parameters)
{
    write_channels({{ formula.kind }}(read_channels(in)), out);
}
{% endblock %}

{% block parameter_values %}0{% endblock %}
