{# One operation on pixels, as a function for a kernel to call. Where a kernel has several, each name that a
   step declares gets the step's number.

   An operation extends this with one of:
   - `transform_pixel(inputs…, out, parameters…)`, on pixels in private memory;
   - `gather_pixel(fused, x, y, out, parameters…)`, which calls `fetch` for whichever pixels it needs;
   - `transform_run`, on a whole run of each plane. #}
// {{ summary }}
{% for input in inputs %}
typedef {{ input.storage }} src{{ loop.index0 or "" }}_t;
{% endfor %}
typedef {{ dst.storage }} dst_t;

{% block compute %}
{% endblock %}
