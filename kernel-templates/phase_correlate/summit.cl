{# The top of a volume's correlation, as a shift and a response. A work-item takes one point of each 3x3x3 grid. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define GROUP {{ group_size[0] }}
#define REACH {{ reach }}
#define SIDE (2 * REACH + 1)
#define GRIDS {{ grids }}
#define MIDDLE 13

// A sinc under a Hann window.
INLINE float weight(float distance)
{
    const float radius = REACH - 0.5f, taper = cospi(0.5f * distance / radius);
    const float sinc = distance == 0 ? 1 : sinpi(distance) / (M_PI_F * distance);
    return fabs(distance) < radius ? sinc * taper * taper : 0;
}

// From the middle of a grid. Along an axis that has no frequency left, only the interpolation's own ripple would count.
INLINE int3 step_to(int point, int3 sides) { return sides < 3 ? 0 : (int3)(point % 3, point / 3 % 3, point / 9) - 1; }

INLINE float vertex(__local const float *top, int stride)
{
    const float bend = (*top - top[-stride]) + (*top - top[stride]);
    return bend > 0 ? clamp((top[stride] - top[-stride]) / (2 * bend), -1.0f, 1.0f) : 0;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="heights" qualifier="const "/> }},
    {{ <image.parameters name="places" qualifier="const "/> }},
    {{ <image.parameters name="columns" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size)
{
    const int id = get_local_id(0);
    const int3 sides = size.xyz;
    __local float around[SIDE * SIDE * SIDE], weights[3][3][SIDE], grid[27];
#define HEIGHT(z) *(__global const float *)(heights_buffer + {{ <image.row_start name="heights" y="0" frame="z"/> }})
    uint frame = 0;
    for (uint z = 1; z < sides.z; z++)
        frame = HEIGHT(z) > HEIGHT(frame) ? z : frame;
    const uint2 place = vload2(0, (__global const uint *)(places_buffer + {{ <image.row_start name="places" y="0"/> }}));
    const int3 peak = convert_int3((uint3)(place, frame) % as_uint3(sides));
    for (int i = id; i < SIDE * SIDE * SIDE; i += GROUP) {
        const int3 at = ((peak + (int3)(i % SIDE, i / SIDE % SIDE, i / (SIDE * SIDE)) - REACH) % sides + sides) % sides;
        around[i] = ((__global const float *)(src_buffer + {{ <image.row_start name="src" y="at.y" frame="at.z"/> }}))[at.x];
    }

    const int3 own = step_to(min(id, 26), sides) + 1;
    float3 centre = 0;
    float spacing = 1;
    #pragma unroll 1
    for (int number = 1; number <= GRIDS; number++) {
        spacing /= 2;
        for (int i = id; i < 9 * SIDE; i += GROUP) {
            const int axis = i / (3 * SIDE), step = i / SIDE % 3;
            const float point = (axis == 0 ? centre.x : axis == 1 ? centre.y : centre.z) + spacing * (step - 1);
            weights[axis][step][i % SIDE] = weight(i % SIDE - REACH - point);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        float total = 0;
        for (int row = 0; row < SIDE * SIDE; row++) {
            float sum = 0;
            for (int i = 0; i < SIDE; i++)
                sum += weights[0][own.x][i] * around[row * SIDE + i];
            total += sum * weights[1][own.y][row % SIDE] * weights[2][own.z][row / SIDE];
        }
        if (id < 27)
            grid[id] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        int best = MIDDLE;
        for (int point = 0; point < 27 && number < GRIDS; point++)
            best = grid[point] > grid[best] ? point : best;
        centre += spacing * convert_float3(step_to(best, sides));
    }
    if (id > 0)
        return;

    // Every column of bins but the first stands for its mirror image too.
    __global const float *columns = (__global const float *)(columns_buffer + columns_layout.OFFSET);
    float most = columns[0];
    for (int k = 1; 2 * k <= sides.x; k++)
        most += 2 * columns[k];
    const float3 offset = (float3)(vertex(grid + MIDDLE, 1), vertex(grid + MIDDLE, 3), vertex(grid + MIDDLE, 9));
    const float3 shift = convert_float3(2 * peak > sides ? peak - sides : peak) + centre + spacing * offset;
    vstore4((float4)(shift, most > 0 ? clamp(grid[MIDDLE] / most, 0.0f, 1.0f) : 0), 0, (__global float *)(dst_buffer + dst_layout.OFFSET));
}
