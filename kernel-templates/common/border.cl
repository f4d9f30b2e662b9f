{# A source whose coordinates may lie outside it. #}
{% include "common/fold.cl" %}

typedef {{ real }} real_t;
typedef {{ real }}4 real4_t;

typedef struct {
    __global const uchar *origin;
    long pitch;
    int2 first, end; // the pixels that exist: a view's parent's
    int border;
    real4_t fill;
{% if fused.loads[0] %}
    fused_t fused;
{% endif %}
} source_t;

INLINE long locate_row(source_t src, long y) { return locate_between(y, src.first.y, src.end.y, src.border); }

typedef struct { long index; real_t fill; } column_t;

// A column is a value's place in a row: CHANNELS of them make a pixel.
INLINE column_t locate_column(source_t src, long column)
{
    const int channel = (column % CHANNELS + CHANNELS) % CHANNELS;
    const long x = locate_between((column - channel) / CHANNELS, src.first.x, src.end.x, src.border);
    const real_t fill = channel == 0 ? src.fill.s0 : channel == 1 ? src.fill.s1 : channel == 2 ? src.fill.s2 : src.fill.s3;
    return (column_t){ x == OUTSIDE ? OUTSIDE : x * CHANNELS + channel, fill };
}

INLINE real_t read_located(source_t src, column_t column, long y)
{
    return column.index == OUTSIDE || y == OUTSIDE ? column.fill : {% if fused.loads[0] %}fused_value_0(src.fused, column.index, y){% else %}{{ <value.read type={src} row="src.origin + y * src.pitch" index="column.index"/> }}{% endif %};
}

// `size` starts with the view's width and height, and ends with the border.
INLINE source_t source_of(__global const uchar *buffer, ulong4 layout, int4 margins, int4 size, real4_t fill)
{
    __global const uchar *origin = buffer + layout.OFFSET + get_global_id(2) * layout.BATCH_PITCH;
    return (source_t){ origin, layout.ROW_PITCH, -margins.lo, size.lo + margins.hi, size.s3, fill };
}
