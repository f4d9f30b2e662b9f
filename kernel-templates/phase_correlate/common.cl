{# What the kernels of a phase correlation start with. Their `size` holds the width, the height, the first
   image's frames and the number of partial results. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define GROUP {{ group_size[0] }}
#define UPSAMPLING {{ upsampling }}
#define SIDE (2 * UPSAMPLING) // of the fine grid, whose last row and column are spare
#define MIDDLE (UPSAMPLING - 1)

{% include "common/complex.cl" %}
