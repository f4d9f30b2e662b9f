{# The bilateral filter. A group brings a tile into local memory as floats, once for each chunk of the window. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define CHANNELS {{ src.channels }}
#define ROWS {{ rows }} // for each work-item
#define GROUP_WIDTH {{ group_size[0] }}
#define GROUP_HEIGHT {{ group_size[1] }}
#define CHUNK {{ chunk }}
#define PITCH (GROUP_WIDTH + CHUNK - 1)
#define PLANE (PITCH * (GROUP_HEIGHT * ROWS + CHUNK - 1))

{% include "common/fold.cl" %}

{{ fused.source }}// ---- Load ----

{% include "common/pixels.cl" %}

// `size` holds the width, the height and the border.
INLINE void read_floats(source_t src, int4 size, int x, int y, float *floats)
{
    const long column = locate(x, size.s0, size.s2), row = locate(y, size.s1, size.s2);
    value_t pixel[CHANNELS] = { 0 };
    if (column != OUTSIDE && row != OUTSIDE)
        read_pixel(src, column, row, pixel);
    {% <pixel.each_channel channels="CHANNELS"> %}
        floats[c] = {{ <pixel.read type={src} values="pixel" index="c"/> }};
    {% </pixel.each_channel> %}
}

// ---- Compute ----

INLINE float power_of_two(float exponent)
{
#ifdef __NV_CL_C_VERSION // Its `exp2` spends instructions on denormal results.
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
    return power;
#else
    return exp2(exponent);
#endif
}

// `sums` ends with the total weight.
INLINE void add_tap(__local const float *tap, const float *own, float color, float distance, float *sums)
{
    float steps[CHANNELS], difference;
    {% <pixel.each_channel channels="CHANNELS"> %}
        steps[c] = tap[c * PLANE] - own[c], difference = c == 0 ? fabs(steps[c]) : difference + fabs(steps[c]);
    {% </pixel.each_channel> %}
    const float exponent = fma(difference * difference, color, distance), weight = power_of_two(exponent);
{% if src.is_float %}
    if (!(exponent > {{ least_exponent | literal(type="float") }}))
        return;
{% endif %}
    {% <pixel.each_channel channels="CHANNELS"> %}
        sums[c] = fma(steps[c], weight, sums[c]);
    {% </pixel.each_channel> %}
    sums[CHANNELS] += weight;
}

// ---- Kernel ----

// `size` ends with the radius. `gains` holds the factors of the squared difference and distance.
__kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size, float4 gains{{ fused.parameters }})
{
    const uint frame = get_global_id(2);
{% if fused.source %}
    const fused_t fused = FUSED_FOR(frame);
{% endif %}
    const source_t src = SOURCE;
    const int left = get_group_id(0) * GROUP_WIDTH, top = get_group_id(1) * GROUP_HEIGHT * ROWS, radius = size.s3;
    const int across = get_local_id(0), down = get_local_id(1) * ROWS;
    float own[ROWS][CHANNELS], sums[ROWS][CHANNELS + 1] = { { 0 } };
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        read_floats(src, size, min(left + across, size.s0 - 1), min(top + down + i, size.s1 - 1), own[i]);

    __local float tile[CHANNELS * PLANE];
    const int chunks = 2 * radius / CHUNK + 1;
    for (int chunk = 0; chunk < chunks * chunks; chunk++) {
        const int2 first = (int2)(chunk % chunks, chunk / chunks) * CHUNK - radius, last = min(first + CHUNK - 1, (int2)radius);
        const int width = GROUP_WIDTH + last.x - first.x, pixels = width * (GROUP_HEIGHT * ROWS + last.y - first.y);
        for (int at = get_local_id(1) * GROUP_WIDTH + across; at < pixels; at += GROUP_WIDTH * GROUP_HEIGHT) {
            float pixel[CHANNELS];
            read_floats(src, size, left + first.x + at % width, top + first.y + at / width, pixel);
            {% <pixel.each_channel channels="CHANNELS"> %}
                tile[c * PLANE + at / width * PITCH + at % width] = pixel[c];
            {% </pixel.each_channel> %}
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int dx = first.x; dx <= last.x; dx++) {
            const int reach = sqrt(radius * radius - dx * dx + 0.5f);
            for (int dy = max(first.y, -reach); dy <= min(last.y, reach); dy++) {
                __local const float *tap = tile + (down + dy - first.y) * PITCH + across + dx - first.x;
                #pragma unroll
                for (int i = 0; i < ROWS; i++)
                    add_tap(tap + i * PITCH, own[i], gains.x, gains.y * (dx * dx + dy * dy), sums[i]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
        const int x = left + across, y = top + down + i;
        value_t pixel[CHANNELS];
        #pragma unroll
        for (uint c = 0; c < CHANNELS; c++) {
            // Only NaN and infinity have no weight of their own.
            const float value = own[i][c] + sums[i][c] / fmax(sums[i][CHANNELS], 0.5f);
            {{ <pixel.write type={src} values="pixel" index="c" number="value"/> }};
        }
        if (x < size.s0 && y < size.s1) {
{% if fused.stores %}
            fused_store(fused, x, y, pixel);
{% else %}
            {% <pixel.each_channel channels="CHANNELS"> %}
                ((__global value_t *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }}))[x * CHANNELS + c] = pixel[c];
            {% </pixel.each_channel> %}
{% endif %}
        }
    }
}
