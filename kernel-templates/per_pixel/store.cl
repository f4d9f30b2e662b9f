{# Writing one pixel, or an aligned run of them. #}
INLINE void store_pixel(const dst_t *pixel, __global uchar *row, ulong x)
{
    #pragma unroll
    for (uint c = 0; c < DST_CHANNELS; c++)
        ((__global dst_t *)row)[x * DST_CHANNELS + c] = pixel[c];
}

INLINE uint word_of(const dst_t *values, uint i)
{
{% if dst.bytes == 8 %}
    return as_ulong(values[i / 2]) >> (i % 2 * 32);
{% elif dst.bytes == 4 %}
    return as_uint(values[i]);
{% elif dst.bytes == 2 %}
    return (ushort)values[2 * i] | (uint)(ushort)values[2 * i + 1] << 16;
{% else %}
    const dst_t *bytes = values + 4 * i;
    return (uchar)bytes[0] | (uchar)bytes[1] << 8 | (uchar)bytes[2] << 16 | (uint)(uchar)bytes[3] << 24;
{% endif %}
}

INLINE void store_run(const dst_t *values, __global uchar *row, ulong x)
{
    #pragma unroll
    for (uint i = 0; i < DST_VECTORS; i++)
        ((__global uint4 *)(row + x * DST_CHANNELS * sizeof(dst_t)))[i] = (uint4)(
            word_of(values, 4 * i), word_of(values, 4 * i + 1), word_of(values, 4 * i + 2), word_of(values, 4 * i + 3));
}

// The first pixel at a multiple of 16 bytes, in a row that starts at a multiple of {{ dst.grain }}.
INLINE uint pixels_to_alignment(ulong start)
{
    return (0 - (uint)start) / {{ dst.grain }} * {{ dst.pixels_per_grain }} % {{ 16 // dst.grain }};
}
