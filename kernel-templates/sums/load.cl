{# Reading the terms of a sum. #}
typedef {{ dst.storage }} sum_t;

// A work-item's rows of column `x`, from row `y` on. Those from `end` on are zero.
INLINE void load_column(sum_t *terms, __global const uchar *buffer, ulong4 layout, int x, int y, int end)
{
    __global const uchar *row = buffer + layout.OFFSET + get_global_id(2) * layout.BATCH_PITCH + y * layout.ROW_PITCH;
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        terms[i] = y + i < end ? {{ <value.read type={src} row="row + i * layout.ROW_PITCH" index="x"/> }} : 0;
{% if SQUARED %}
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        terms[i] *= terms[i];
{% endif %}
}

INLINE __global sum_t *sums_in_row(__global uchar *buffer, ulong4 layout, int y)
{
    return (__global sum_t *)(buffer + layout.OFFSET + get_global_id(2) * layout.BATCH_PITCH + y * layout.ROW_PITCH);
}
