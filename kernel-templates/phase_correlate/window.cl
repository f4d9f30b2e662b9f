{# Both images as windowed floats, the first's frames and then the second's. Each is taken from its middle
   pixel, so that a flat image is exactly zero. #}
{% include "phase_correlate/common.cl" %}

__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="first" qualifier="const "/> }},
    {{ <image.parameters name="second" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size, __global const float *weights)
{
    const uint x = get_global_id(0), y = get_global_id(1);
    if (x >= size.s0 || y >= size.s1)
        return;
    uint frame = get_global_id(2);
    __global float *row = (__global float *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }});
    float value;
    if (frame < size.s2) {
        __global const uchar *from = first_buffer + {{ <image.row_start name="first" y="y"/> }};
        __global const uchar *middle = first_buffer + {{ <image.row_start name="first" y="size.s1 / 2"/> }};
        value = (float){{ <value.read type={src} row="from" index="x"/> }} - (float){{ <value.read type={src} row="middle" index="size.s0 / 2"/> }};
    } else {
        frame -= size.s2;
        __global const uchar *from = second_buffer + {{ <image.row_start name="second" y="y"/> }};
        __global const uchar *middle = second_buffer + {{ <image.row_start name="second" y="size.s1 / 2"/> }};
        value = (float){{ <value.read type={dst} row="from" index="x"/> }} - (float){{ <value.read type={dst} row="middle" index="size.s0 / 2"/> }};
    }
    row[x] = value * (weights[x] * weights[size.s0 + y]);
}
