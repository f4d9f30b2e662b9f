{# The skeleton of every operation that makes each output pixel from one input pixel.
   An operation extends it with `transform_pixel`, and the parameters that it takes. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define RUN {{ run }} // pixels for each work-item: whole 16-byte vectors on both sides
#define SRC_CHANNELS {{ src.channels }}
#define DST_CHANNELS {{ dst.channels }}
#define SRC_VECTORS {{ src.vectors }}
#define DST_VECTORS {{ dst.vectors }}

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

INLINE void do_pixel(__global const uchar *src_row, __global uchar *dst_row, uint x, parameters_t parameters)
{
    src_t in[SRC_CHANNELS];
    dst_t out[DST_CHANNELS];
    load_pixel(in, src_row, x);
    transform_pixel(in, out, parameters);
    store_pixel(out, dst_row, x);
}

__kernel __attribute__((reqd_work_group_size({{ group_size[0] }}, {{ group_size[1] }}, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size{% block parameters %}{% endblock %})
{
    const uint width = size.s0, height = size.s1, item = get_global_id(0);
    const ulong y = get_global_id(1), frame = get_global_id(2);
    if (y >= height)
        return;
    const parameters_t parameters = { {%- block parameter_values %}{% endblock %}};
    const ulong src_start = {{ <image.row_start name="src"/> }};
    const ulong dst_start = {{ <image.row_start name="dst"/> }};
    __global const uchar *src_row = src_buffer + src_start;
    __global uchar *dst_row = dst_buffer + dst_start;

    // Runs start where the output is aligned: scattered stores cost far more than shifted loads.
    const bool aligns = dst_start % {{ dst.grain }} == 0;
    const uint head = aligns ? min(pixels_to_alignment(dst_start), width) : 0;
    const uint runs = (width - head) / RUN;

    // The pixels before and after the runs go one to a work-item.
    if (item < width - runs * RUN)
        do_pixel(src_row, dst_row, item < head ? item : item + runs * RUN, parameters);
    if (item >= runs)
        return;
    if (!aligns) {
        for (uint i = 0; i < RUN; i++)
            do_pixel(src_row, dst_row, item + i * runs, parameters);
        return;
    }

    const ulong x = head + item * RUN;
    src_t in[RUN * SRC_CHANNELS];
    dst_t out[RUN * DST_CHANNELS];
    load_run(in, src_buffer, src_start + x * SRC_CHANNELS * sizeof(src_t));
    #pragma unroll
    for (uint i = 0; i < RUN; i++)
        transform_pixel(in + i * SRC_CHANNELS, out + i * DST_CHANNELS, parameters);
    store_run(out, dst_row, x);
}
