{# How an image reaches a kernel: its buffer, then its layout in bytes. #}

{% component image.parameters(name, qualifier = "") %}
__global {{ qualifier }}uchar *{{ name }}_buffer, ulong {{ name }}_offset, ulong {{ name }}_row_pitch, ulong {{ name }}_batch_pitch{% endcomponent %}

{# The first pixel of this work-item's frame. Frames lie along the grid's second dimension. #}
{% component image.frame(name) %}
{{ name }}_buffer + {{ name }}_offset + get_group_id(1) * {{ name }}_batch_pitch{% endcomponent %}

{# Whether every row starts at a multiple of the size of `type`. #}
{% component image.is_aligned(name, type) %}
({{ name }}_offset | {{ name }}_row_pitch | {{ name }}_batch_pitch) % sizeof({{ type }}) == 0{% endcomponent %}
