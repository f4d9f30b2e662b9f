{# How an image reaches a kernel: its buffer, then its layout in bytes. #}

{% component image.parameters(name, qualifier = "") %}
__global {{ qualifier }}uchar *{{ name }}_buffer, ulong4 {{ name }}_layout{% endcomponent %}

{# The first pixel of this work-item's frame. Frames lie along the grid's second dimension. #}
{% component image.frame(name) %}
{{ name }}_buffer + {{ name }}_layout.OFFSET + get_group_id(1) * {{ name }}_layout.BATCH_PITCH{% endcomponent %}

{# Whether every row starts at a multiple of the size of `type`. #}
{% component image.is_aligned(name, type) %}
({{ name }}_layout.OFFSET | {{ name }}_layout.ROW_PITCH | {{ name }}_layout.BATCH_PITCH) % sizeof({{ type }}) == 0{% endcomponent %}

{# Bytes from the start of the buffer to row `y` of frame `frame`. #}
{% component image.row_start(name, y, frame = "frame") %}
{{ name }}_layout.OFFSET + {{ frame }} * {{ name }}_layout.BATCH_PITCH + {{ y if y == "y" else "(" ~ y ~ ")" }} * {{ name }}_layout.ROW_PITCH{% endcomponent %}
