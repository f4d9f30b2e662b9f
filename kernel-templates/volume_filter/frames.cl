{# A filter through the frames. A work-item makes one value of RUN frames. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define RUN {{ run }}
#define TAPS {{ taps if UNROLLED else "size.s3" }}

typedef {{ real }} real_t;

// `size` holds the values in a row, the height, the frames and the taps. `sources` holds the frame under each result's
// first tap, or -1 in a constant border.
__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size, __global const int *restrict sources, __global const real_t *restrict taps, real_t fill)
{
    // Runs that share frames go side by side, so that those are still in the cache.
    const uint runs = (size.s2 + RUN - 1) / RUN, first = get_group_id(0) % runs * RUN;
    const uint x = get_group_id(0) / runs * {{ group_size[0] }} + get_local_id(0), y = get_global_id(1);
    if (x >= size.s0 || y >= size.s1)
        return;
    __global const uchar *from = src_buffer + {{ <image.row_start name="src" y="y" frame="0"/> }};
    real_t sums[RUN] = { 0 };
    #pragma unroll{{ "" if UNROLLED else " 4" }}
    for (int i = 0; i < RUN + TAPS - 1; i++) {
        const int frame = sources[first + i];
        const real_t read = {{ <value.read type={src} row="from + (uint)max(frame, 0) * src_layout.BATCH_PITCH" index="x"/> }};
        const real_t value = frame < 0 ? fill : read;
        #pragma unroll
        for (int k = 0; k < RUN; k++) {
            if ((uint)(i - k) < TAPS)
                sums[k] = fma(value, taps[i - k], sums[k]);
        }
    }
    #pragma unroll
    for (uint k = 0; k < RUN; k++) {
        {{ dst.storage }} result[1];
        {{ <pixel.write type={dst} values="result" index="0" number="sums[k]"/> }};
        if (first + k < size.s2)
            ((__global {{ dst.storage }} *)(dst_buffer + {{ <image.row_start name="dst" y="y" frame="(first + k)"/> }}))[x] = result[0];
    }
}
