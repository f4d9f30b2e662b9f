{# What the kernels of hysteresis start with. Beside the forest's own words, `settled` has those of the pixels that stay. #}
// {{ summary }}
{% include "common/prelude.cl" %}

{% include "regions/forest.cl" %}

#define PARAMETERS FOREST_PARAMETERS, {{ <image.parameters name="settled"/> }}
#define SETTLED ((__global uint *)(settled_buffer + {{ <image.row_start name="settled" y="0"/> }}))

INLINE uint widened(uint bits) { return bits | bits << 1 | bits >> 1; }
