{# Reading the input image's memory. With COLUMNS the rest of the kernel takes columns for rows, and these
   functions alone know better. #}
{% set coordinates = "int y, int x" if COLUMNS else "int x, int y" %}
typedef {{ "half" if source.is_half else source.storage }} src_t;

typedef struct {
    __global const uchar *frame;
    ulong row_pitch;
    int {{ breadth }};
    int nonzero_rows;
    bool aligned; // for pairs of values
{% if fused.loads[0] %}
    fused_t fused;
{% endif %}
{% if UNTANGLE_INPUT %}
    __global const complex_t *rotations;
{% endif %}
{% if COSINE_INPUT %}
    __global const complex_t *turns;
{% elif TILE_INPUT %}
    int start, direction, end, needed, border; // in pixels of the row that `frame` has moved to
    real_t fill;
{% elif BAND_INPUT %}
    int start, direction;
{% endif %}
} source_t;

INLINE __global const src_t *source_row(source_t src, int y)
{
    return (__global const src_t *)(src.frame + (uint)y * src.row_pitch);
}

INLINE real_t read_value(source_t src, {{ coordinates }}) { return {{ "fused_value_0(src.fused, x, y)" if fused.loads[0] else "vload_half(x, source_row(src, y))" if source.is_half else "source_row(src, y)[x]" }}; }
{% if source.access != "values" %}

INLINE complex_t read_pair(source_t src, {{ coordinates }})
{
{% if fused.loads[0] %}
    return (complex_t)(fused_value_0(src.fused, 2 * (uint)x, y), fused_value_0(src.fused, 2 * (uint)x + 1, y));
{% elif source.is_half %}
    return src.aligned ? vloada_half2(x, source_row(src, y)) : vload_half2(x, source_row(src, y));
{% else %}
    if (!src.aligned)
        return vload2(x, source_row(src, y));
    __global const complex_t *pair = (__global const complex_t *)source_row(src, y) + x;
{% if source.qualifiers %}
    // Left to itself, LLVM may split the load in two.
    real_t re, im;
    asm volatile("ld.{{ source.qualifiers }}.v2.{{ ptx.type }} {{ "{" }}%0, %1}, [%2];" : "={{ ptx.register }}"(re), "={{ ptx.register }}"(im) : "l"(pair));
    return (complex_t)(re, im);
{% else %}
    return *pair;
{% endif %}
{% endif %}
}
{% endif %}
{% if prefetch %}

// A group this large has its compute unit to itself, so memory would idle while it computes.
// Each run of {{ prefetch.sharers }} groups therefore pulls the columns of a later run into the cache.
INLINE void prefetch_columns(source_t src, uint id, uint columns, uint rows)
{
    const uint group = get_group_id(0), share = group % {{ prefetch.sharers }};
    const uint first = (group - share + {{ prefetch.groups_ahead }}) * LINES;
    #pragma unroll
    for (uint step = 0; step < {{ prefetch.steps }}; step++) {
        const uint sector = (share * {{ prefetch.steps }} + step) * (ITEMS * LINES) + id;
        const uint x = first + sector % {{ prefetch.sectors_in_row }} * {{ prefetch.sector_pairs }}, y = sector / {{ prefetch.sectors_in_row }};
        if (x < columns && y < rows)
            asm volatile("prefetch.global.L2 [%0];" : : "l"(source_row(src, y) + 2 * x));
    }
}
{% endif %}
