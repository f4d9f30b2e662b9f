{# What stands before a user's own source. #}
// {{ name }}, a custom operation.
{% if fp64 %}
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
{% endif %}

// The two parameters of an image: its buffer, then its offset, row pitch and frame pitch in bytes.
#define INPUT(name) __global const uchar *name##_buffer, ulong4 name##_layout
#define OUTPUT(name) __global uchar *name##_buffer, ulong4 name##_layout
// The values of row `y` of this work-item's frame.
#define ROW(type, name, y) ((__global type *)(name##_buffer + name##_layout.s0 + (y) * name##_layout.s1 + get_global_id(2) * name##_layout.s2))

{% for define in defines %}
#define {{ define[0] }} {{ define[1] }}
{% endfor %}

#line 1 "{{ name }}"
{{ source }}
