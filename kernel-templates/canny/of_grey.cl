{# `canny/ridges.cl` straight from grey bytes, with Sobel's 3x3 filters. A work-item walks down RUN columns. Every value
   is a whole number that a float holds exactly. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define RUN {{ run }}
#define ROWS {{ rows }}

// The magnitudes reach one pixel further on each side, and the pixels two.
#define WIDE (RUN + 2)
#define WORDS (RUN / 4 + 2)

{% include "common/bytes.cl" %}

// ---- Load ----

// The pixels from four before `left` to four after the run, as words. `ends` holds the first and the last column that exist.
INLINE void read_row(__global const uchar *row, int left, int2 ends, bool is_plain, uint *words)
{
    if (is_plain) {
        #pragma unroll
        for (int i = 0; i < WORDS; i++)
            words[i] = ((__global const uint *)(row + left))[i - 1];
        return;
    }
    #pragma unroll
    for (int i = 0; i < WORDS; i++)
        words[i] = 0;
    #pragma unroll
    for (int i = 2; i < RUN + 6; i++)
        words[i / 4] |= (uint)row[clamp(left - 4 + i, ends.s0, ends.s1)] << i % 4 * 8;
}

// ---- Compute ----

// Each pointer is to the magnitude in the pixel's own column.
INLINE uint mark(float2 gradient, const float *above, const float *level, const float *below, float4 thresholds)
{
    const float run = fabs(gradient.x), rise = fabs(gradient.y), own = *level;
    const bool is_level = fma({{ tangents[0] }} * 0x1p-15f, run, -rise) > 0;
    const bool is_steep = fma({{ tangents[1] }} * 0x1p-15f, run, -rise) < 0;
    // Neighbouring pixels seldom agree, so nothing here may branch.
    const float falling = fmax(above[-1], below[1]), rising = fmax(above[1], below[-1]);
    const float across = fmax(level[-1], level[1] - 1), down = fmax(*above, *below - 1);
    const float diagonal = select(rising, falling, gradient.x * gradient.y >= 0);
    const float rival = select(select(diagonal, down, (int)is_steep), across, (int)is_level);
    return select(0, select(1, 2, own > thresholds.s1), own > fmax(rival, thresholds.s0));
}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size({{ group_size[0] }}, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 margins, int4 size, float4 thresholds)
{
    const uint item = get_global_id(0), frame = get_global_id(2), runs = (size.s0 + RUN - 1) / RUN;
    const int left = item % runs * RUN, top = item / runs * ROWS;
    if (top >= size.s1)
        return;
    const bool is_inner = left > 0 && left + RUN + 4 <= size.s0;
    const bool reads_words = is_inner && {{ <image.is_aligned name="src" type="uint"/> }};
    __global const uchar *origin = src_buffer + {{ <image.row_start name="src" y="0"/> }};

    const int2 ends = (int2)(-margins.s0, size.s0 + margins.s2 - 1);
#define ROW(y) (origin + clamp(y, -margins.s1, size.s1 + margins.s3 - 1) * (long)src_layout.ROW_PITCH)

    // Of the two rows before: each pixel's difference and sum across, and its magnitude.
    float2 older[WIDE] = { 0 }, old[WIDE] = { 0 }, gradients[WIDE] = { 0 };
    float above[WIDE] = { 0 }, level[WIDE] = { 0 };
    uint words[WORDS];
    read_row(ROW(top - 2), left, ends, reads_words, words);
    #pragma unroll 3
    for (int step = -4; step < ROWS; step++) {
        const int y = top + step;
        float pixels[WIDE + 2], below[WIDE];
        float2 next[WIDE];
        #pragma unroll
        for (int i = 0; i < WIDE + 2; i++)
            pixels[i] = as_float(byte_in(as_uint(BYTE_BIAS), words[(i + 2) / 4], (i + 2) % 4)) - BYTE_BIAS;
        // The next rows arrive while this one is worked on.
#ifdef __NV_CL_C_VERSION
        asm volatile("prefetch.global.L1 [%0];" : : "l"(ROW(y + 6) + left));
#endif
        read_row(ROW(y + 3), left, ends, reads_words, words);
        #pragma unroll
        for (int i = 0; i < WIDE; i++) {
            const float2 own = (float2)(pixels[i + 2] - pixels[i], fma(2, pixels[i + 1], pixels[i] + pixels[i + 2]));
            next[i] = (float2)(fma(2, old[i].x, older[i].x + own.x), own.y - older[i].y);
            below[i] = {{ "fma(next[i].x, next[i].x, next[i].y * next[i].y)" if EUCLIDEAN else "fabs(next[i].x) + fabs(next[i].y)" }};
            older[i] = old[i], old[i] = own;
        }
        if (!is_inner || (uint)(y + 1) >= size.s1) {
            #pragma unroll
            for (int i = 0; i < WIDE; i++)
                below[i] = (uint)(y + 1) < size.s1 && (uint)(left - 1 + i) < size.s0 ? below[i] : 0;
        }
        if (step >= 0 && y < size.s1) {
            uint marks[RUN / 4] = { 0 };
            #pragma unroll
            for (int i = 1; i <= RUN; i++)
                marks[(i - 1) / 4] |= mark(gradients[i], above + i, level + i, below + i, thresholds) << (i - 1) % 4 * 8;
            __global uchar *row = dst_buffer + {{ <image.row_start name="dst" y="y"/> }} + left;
            if (left + RUN <= size.s0 && {{ <image.is_aligned name="dst" type="uint"/> }}) {
                #pragma unroll
                for (int i = 0; i < RUN / 4; i++)
                    ((__global uint *)row)[i] = marks[i];
            } else {
                #pragma unroll
                for (int i = 0; i < RUN; i++) {
                    if (left + i < size.s0)
                        row[i] = marks[i / 4] >> i % 4 * 8;
                }
            }
        }
        #pragma unroll
        for (int i = 0; i < WIDE; i++)
            above[i] = level[i], level[i] = below[i], gradients[i] = next[i];
    }
}
