{# Reading one pixel, or a run of them. #}
INLINE void load_pixel(src_t *pixel, __global const uchar *row, ulong x)
{
    #pragma unroll
    for (uint c = 0; c < SRC_CHANNELS; c++)
        pixel[c] = ((__global const src_t *)row)[x * SRC_CHANNELS + c];
}

INLINE void load_words(uint *run, __global const uchar *buffer, ulong start)
{
    if (start % 16 == 0) {
        #pragma unroll
        for (uint i = 0; i < SRC_VECTORS; i++) {
            const uint4 vector = ((__global const uint4 *)(buffer + start))[i];
            run[4 * i] = vector.s0, run[4 * i + 1] = vector.s1, run[4 * i + 2] = vector.s2, run[4 * i + 3] = vector.s3;
        }
        return;
    }
    // Aligned words, shifted into place. The last word may cross the end of the buffer, so only
    // its bytes that belong to the run are read.
    const uint skew = start % 4;
    __global const uint *words = (__global const uint *)(buffer + start - skew);
    __global const uchar *last_bytes = (__global const uchar *)(words + 4 * SRC_VECTORS);
    uint last = 0, low = words[0];
    #pragma unroll
    for (uint i = 0; i < 3; i++)
        last |= i < skew ? (uint)last_bytes[i] << (8 * i) : 0;
    #pragma unroll
    for (uint i = 0; i < 4 * SRC_VECTORS; i++) {
        const uint high = i + 1 < 4 * SRC_VECTORS ? words[i + 1] : last;
        run[i] = upsample(high, low) >> (8 * skew);
        low = high;
    }
}

{# Not through a union, which LLVM turns into 128-bit integers that some back ends lack. #}
INLINE void load_run(src_t *values, __global const uchar *buffer, ulong start)
{
    uint words[4 * SRC_VECTORS];
    load_words(words, buffer, start);
    #pragma unroll
    for (uint i = 0; i < RUN * SRC_CHANNELS; i++)
{% if src.bytes == 8 %}
        values[i] = as_{{ src.storage }}(upsample(words[2 * i + 1], words[2 * i]));
{% elif src.bytes == 4 %}
        values[i] = as_{{ src.storage }}(words[i]);
{% else %}
        values[i] = words[i / {{ 4 // src.bytes }}] >> (i % {{ 4 // src.bytes }} * {{ 8 * src.bytes }});
{% endif %}
}
