{# The skeleton of every operation in which a run of output pixels comes from the same run of input.
   An operation extends it with `transform_pixel`. One with several planes also says, in the block
   `transform_run`, how its pixels lie in them. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define RUN {{ run }} // pixels for each work-item
#define GROUP_WIDTH {{ group_size[0] }}
#define GROUP_HEIGHT {{ group_size[1] }}

typedef {{ src.storage }} src_t;
typedef {{ dst.storage }} dst_t;

// ---- Load ----

{% include "per_pixel/load.cl" %}

// ---- Compute ----

{% block compute %}
{% endblock %}

// ---- Store ----

{% include "per_pixel/store.cl" %}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1)))
void {{ kernel }}(
{% for name in input_images %}
    {{ <image.parameters name qualifier="const "/> }},
{% endfor %}
{% for name in output_images %}
    {{ <image.parameters name/> }},
{% endfor %}
    int4 size{% block parameters %}{% endblock %})
{
    const uint width = size.s0, height = size.s1;
    const uint x = get_global_id(0) * RUN, y = get_global_id(1), frame = get_global_id(2);
{% for plane in outputs %}
    __local uint4 {{ plane.name }}_tile[GROUP_HEIGHT][GROUP_WIDTH * {{ plane.words }} / 4 + 1];
{% endfor %}

    if (x < width && y < height) {
        const uint pixels = min(width - x, (uint)RUN);
{% for plane in inputs %}
        src_t {{ plane.name }}[{{ plane.values }}];
        const ulong {{ plane.name }}_row = {{ <plane.row_start plane/> }};
        load_{{ plane.name }}({{ plane.name }}, {{ plane.image }}_buffer, {{ plane.name }}_row + {{ <plane.bytes plane pixels="x"/> }}, {{ <plane.bytes plane pixels="pixels"/> }});
{% endfor %}

{% for plane in outputs %}
        dst_t {{ plane.name }}[{{ plane.values }}];
{% endfor %}
{% block transform_run %}
        #pragma unroll
        for (uint i = 0; i < RUN; i++)
            transform_pixel(src + {{ src.channels }} * i, dst + {{ dst.channels }} * i{% block arguments %}{% endblock %});
{% endblock %}

{% for plane in outputs %}
        stage_{{ plane.name }}({{ plane.name }}, {{ plane.name }}_tile[get_local_id(1)]);
{% endfor %}
    }

    // In place, a work-item overwrites what its neighbours have read.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    if (y < height) {
        const uint left = get_group_id(0) * GROUP_WIDTH * RUN, pixels = min(width - left, (uint)(GROUP_WIDTH * RUN));
{% for plane in outputs %}
        const ulong {{ plane.name }}_row = {{ <plane.row_start plane/> }};
        {{ "if (y % 2 == 0) " if plane.is_half_height else "" }}store_span({{ plane.name }}_tile[get_local_id(1)], {{ (plane.words + 3) // 4 }}, {{ plane.image }}_buffer, {{ plane.name }}_row + {{ <plane.bytes plane pixels="left"/> }}, {{ <plane.bytes plane pixels="pixels"/> }});
{% endfor %}
    }
}
