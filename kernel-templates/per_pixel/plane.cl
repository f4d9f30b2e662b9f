{# Where a plane's values lie. `per_pixel/plane.rs` in radixel-codegen has the same rules. #}

{# Bytes from the start of the buffer to the plane's values for row `y` of frame `frame`. #}
{% component plane.row_start(plane) %}
{% set rows = plane.rows %}
{% if rows.kind == "in_halves" %}
{% set half_row = "(2 * height + " ~ ("height / 2 + " if rows.second else "") ~ "y / 2)" %}
{{ <image.row_start name={plane.image} y={half_row ~ " / 2"}/> }} + {{ half_row }} % 2 * (width / 2)
{%- elif rows.kind == "inner" %}
{{ <image.row_start name={plane.image} y={"(height < 3 ? 0 : clamp(y, 1u, height - 2) + " ~ rows.step ~ ")"}/> }}
{%- else %}
{{ <image.row_start name={plane.image} y={"y" if rows.kind == "same" else "y / 2" if rows.kind == "halved" else "height + y / 2"}/> }}
{%- endif %}
{% endcomponent %}

{# What `pixels` pixels of a row take. #}
{% component plane.bytes(plane, pixels) %}
{{ "(" ~ pixels ~ " + 1) / 2" if plane.is_half_width else pixels }} * {{ plane.channels * plane.bytes }}UL{% endcomponent %}
