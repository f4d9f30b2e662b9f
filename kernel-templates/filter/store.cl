{# Scaling, rounding and writing a work-item's sums. #}
typedef {{ dst.storage }} dst_t;
typedef {{ "float" if dst.is_half else dst.storage }}4 result_t;

// `finish` holds the scale and the delta.
INLINE result_t result_of(sum_t sum, real4_t finish)
{
{% if ROUNDS_EXACTLY %}
    // The scale is a power of two. Twice the sum has a bit for the half even where that is 1.
    const int shift = 1 - ilogb(finish.s0);
    const sum_t twice = 2 * sum + (convert_long(finish.s1) << shift);
    return convert_{{ dst.storage }}4_sat((twice + ((1L << (shift - 1)) - 1) + ((twice >> shift) & 1)) >> shift);
{% else %}
    const real4_t values = fma(convert_{{ real }}4(sum), finish.s0, finish.s1);
{% if dst.is_float %}
    return convert_{{ "float" if dst.is_half else dst.storage }}4(values);
{% else %}
    // OpenCL only recommends that NaN become 0.
    return convert_{{ dst.storage }}4_sat_{{ "rtz" if ROUNDS_DOWN else "rte" }}({{ "select(values, (real4_t)0, isnan(values))" if src.is_float or TAPS_INPUT else "values" }});
{% endif %}
{% endif %}
}

{% if fused.stores %}
// The block starts at pixel (x, y), and holds whole pixels.
INLINE void store_block(const sum_t *sums, real4_t finish, fused_t fused, int x, int y, int width, int height)
{
    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
        const result_t result = result_of(sums[i], finish);
        const {{ "float" if dst.is_half else "dst_t" }} values[] = { result.s0, result.s1, result.s2, result.s3 };
        #pragma unroll
        for (int j = 0; j < 4 / CHANNELS; j++) {
            if (x + j < width && y + i < height)
                fused_store(fused, x + j, y + i, values + j * CHANNELS);
        }
    }
}
{% else %}
// Writes as much of the block as there are `columns` and `rows` left for.
INLINE void store_block(const sum_t *sums, real4_t finish, __global uchar *buffer, ulong start, ulong pitch, int columns, int rows)
{
    const bool is_plain = (start | pitch) % (4 * sizeof(dst_t)) == 0 && columns >= 4 && rows >= ROWS;
    result_t results[ROWS];
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        results[i] = result_of(sums[i], finish);
    if (is_plain) {
        #pragma unroll
        for (int i = 0; i < ROWS; i++)
{% if dst.is_half %}
            vstorea_half4_rte(results[i], 0, (__global half *)(buffer + start + i * pitch));
{% else %}
            *(__global result_t *)(buffer + start + i * pitch) = results[i];
{% endif %}
        return;
    }
    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
{% for part in range(end=4) %}
        if (i < rows && columns > {{ part }})
            {{ <value.write type={dst} row="buffer + start + i * pitch" index={part} number={"results[i].s" ~ part}/> }};
{% endfor %}
    }
}
{% endif %}
