{# Reading four neighbouring terms of an integral. Small ones stay packed in words until they are used,
   since unpacking would wait for the load. #}
typedef {{ "uint" if src.bytes == 1 else "uint2" if src.bytes == 2 else src.storage ~ "4" }} quad_t;
typedef {{ dst.storage }} sum_t;
typedef {{ dst.storage }}4 sums_t;

// Some rows of the input, from one on.
typedef struct { {{ "fused_t fused; int top;" if fused.loads[0] else "__global const uchar *first; ulong pitch;" }} } band_t;
#define BAND_FROM(y) { {% if fused.loads[0] %}FUSED_FOR(frame), y{% else %}src_buffer + {{ <image.row_start name="src" y="(y)"/> }}, src_layout.ROW_PITCH{% endif %} }

INLINE bool is_aligned(band_t band) { return {{ "true" if fused.loads[0] else "((ulong)band.first | band.pitch) % sizeof(quad_t) == 0" }}; }

INLINE quad_t quad_at(band_t band, int row, int4 at)
{
{% if fused.loads[0] %}
    const {{ src.storage }}4 four = ({{ src.storage }}4)({% for i in range(end=4) %}{{ ", " if i else "" }}fused_value_0(band.fused, at.s{{ i }}, band.top + row){% endfor %});
{% else %}
    __global const {{ src.storage }} *values = (__global const {{ src.storage }} *)(band.first + row * band.pitch);
    const {{ src.storage }}4 four = ({{ src.storage }}4)(values[at.s0], values[at.s1], values[at.s2], values[at.s3]);
{% endif %}
    return {{ "as_uint(four)" if src.bytes == 1 else "as_uint2(four)" if src.bytes == 2 else "four" }};
}

INLINE quad_t aligned_quad(band_t band, int row, int x)
{
    return {{ "quad_at(band, row, x + (int4)(0, 1, 2, 3))" if fused.loads[0] else "*(__global const quad_t *)(band.first + row * band.pitch + x * sizeof(" ~ src.storage ~ "))" }};
}

// Values past the row's `columns` repeat its last.
INLINE quad_t quad_within(band_t band, int row, int x, int columns)
{
    return quad_at(band, row, min(x + (int4)(0, 1, 2, 3), (int4)(columns - 1))); // Oclgrind misreads a scalar here
}

INLINE sums_t terms_of(quad_t four)
{
    const sums_t values = convert_{{ dst.storage }}4({{ "vload_half4(0, (const half *)&four)" if src.is_half else "as_" ~ src.storage ~ "4(four)" }});
    return values{{ " * values" if SQUARED else "" }};
}
