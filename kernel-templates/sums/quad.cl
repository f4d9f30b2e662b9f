{# Reading four neighbouring terms of an integral. Small ones stay packed in words until they are used,
   since unpacking would wait for the load. #}
typedef {{ "uint" if src.bytes == 1 else "uint2" if src.bytes == 2 else src.storage ~ "4" }} quad_t;
typedef {{ dst.storage }} sum_t;
typedef {{ dst.storage }}4 sums_t;

INLINE quad_t aligned_quad(__global const uchar *row, int x) { return *(__global const quad_t *)(row + x * sizeof({{ src.storage }})); }

// Values past the row's `columns` repeat its last.
INLINE quad_t quad_within(__global const uchar *row, int x, int columns)
{
    __global const {{ src.storage }} *values = (__global const {{ src.storage }} *)row;
    const int4 at = min(x + (int4)(0, 1, 2, 3), (int4)(columns - 1)); // Oclgrind misreads a scalar here
    const {{ src.storage }}4 quad = ({{ src.storage }}4)(values[at.s0], values[at.s1], values[at.s2], values[at.s3]);
    return {{ "as_uint(quad)" if src.bytes == 1 else "as_uint2(quad)" if src.bytes == 2 else "quad" }};
}

INLINE sums_t terms_of(quad_t quad)
{
    const sums_t values = convert_{{ dst.storage }}4({{ "vload_half4(0, (const half *)&quad)" if src.is_half else "as_" ~ src.storage ~ "4(quad)" }});
    return values{{ " * values" if SQUARED else "" }};
}
