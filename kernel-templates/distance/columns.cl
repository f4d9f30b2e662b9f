{# Each pixel's distance to the nearest zero in its column. A group cuts its columns into bands of rows. A work-item walks
   down one band, learns of the zeros in the others, and walks back up. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define CHANNELS 1
#define NO_ZERO 65535
#define COLUMNS {{ group_size[0] }}
#define BANDS {{ group_size[1] }}

// Rows are read this many at a time, since a load cannot pass a store.
#define RUN 16

{{ fused.source }}// ---- Load ----

{% include "common/pixels.cl" %}

// ---- Kernel ----

#define RISE(y) ((__global ushort *)(dst_buffer + {{ <image.row_start name="dst" y="(uint)(y)"/> }}))[x]

// `size` holds the width, the height, and a band's height.
__kernel __attribute__((reqd_work_group_size(COLUMNS, BANDS, 1)))
void {{ kernel }}({{ <image.parameters name="src" qualifier="const "/> }}, {{ <image.parameters name="dst"/> }}, int4 size{{ fused.parameters }})
{
    const uint x = get_global_id(0), column = get_local_id(0), band = get_local_id(1), frame = get_global_id(2);
    const source_t src = SOURCE;
    const int top = band * size.s2, end = x < size.s0 ? min(top + size.s2, size.s1) : 0;
    // The rows of zeros. Those that stand for none are too far away to count.
    int first = 2 * NO_ZERO, last = -NO_ZERO;
    for (int start = top; start < end; start += RUN) {
        value_t pixels[RUN];
        #pragma unroll
        for (int i = 0; i < RUN; i++)
            read_pixel(src, x, min(start + i, end - 1), pixels + i);
        #pragma unroll
        for (int i = 0; i < RUN; i++) {
            const int y = min(start + i, end - 1);
            if (pixels[i] == 0)
                first = min(first, y), last = y;
            RISE(y) = min(y - last, NO_ZERO);
        }
    }
    __local int2 ends[BANDS][COLUMNS];
    ends[band][column] = (int2)(first, last);
    barrier(CLK_LOCAL_MEM_FENCE);

    int above = -NO_ZERO, below = 2 * NO_ZERO;
    for (uint other = 0; other < BANDS; other++) {
        above = other < band ? max(above, ends[other][column].s1) : above;
        below = other > band ? min(below, ends[other][column].s0) : below;
    }
    for (int start = end - 1; start >= top; start -= RUN) {
        int rises[RUN];
        #pragma unroll
        for (int i = 0; i < RUN; i++)
            rises[i] = RISE(max(start - i, top));
        #pragma unroll
        for (int i = 0; i < RUN; i++) {
            const int y = max(start - i, top);
            below = rises[i] == 0 ? y : below;
            RISE(y) = min(rises[i], min(y - above, below - y));
        }
    }
}
