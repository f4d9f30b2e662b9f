{# A volume under a Hann window that spans what it has in common with another. #}
// {{ summary }}
{% include "common/prelude.cl" %}

// `size` holds the sides, and whether this is the volume that has moved.
__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="shift" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size)
{
    const uint x = get_global_id(0), y = get_global_id(1), frame = get_global_id(2);
    if (x >= size.s0 || y >= size.s1)
        return;
    const float3 shift = (size.s3 ? 1.0f : -1.0f) * vload3(0, (__global const float *)(shift_buffer + shift_layout.OFFSET));
    const float3 place = convert_float3((uint3)(x, y, frame)) + 0.5f - fmax(shift, 0.0f);
    const float3 sines = sinpi(clamp(place / fmax(convert_float3(size.xyz) - fabs(shift), 1.0f), 0.0f, 1.0f));
    const float root = sines.x * sines.y * sines.z;
    ((__global float *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }}))[x] =
        ((__global const float *)(src_buffer + {{ <image.row_start name="src" y="y"/> }}))[x] * (root * root);
}
