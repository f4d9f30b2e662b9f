{# A convolution's rows. Each line is one channel of one tile of a row, with its border. #}
{% if not ROLLED %}
{% include "common/fold.cl" %}

{% endif %}
// `size` holds the width, the height, the border and the end of the pixels that any result needs.
// `tiles` holds their number, their step, and where the first line starts.
INLINE void aim_source(source_t *src, uint line, int4 margins, int4 size, int4 tiles, {{ real }}4 fill)
{
    const int channel = line % {{ source.channels }}, strip = line / {{ source.channels }};
    const int tile = (uint)strip % tiles.s0, y = (uint)strip / tiles.s0 + tiles.s3;
{% if ROLLED %}
    const long row = y;
    src->direction = tiles.s1;
    src->end = size.s0;
{% else %}
    const long located = locate_between(y, -margins.s1, size.s1 + margins.s3, size.s2);
    const long row = located == OUTSIDE ? 0 : located;
    src->needed = margins.s0 + size.s3;
    src->end = margins.s0 + size.s0 + margins.s2;
    src->border = size.s2;
{% if CONSTANT_BORDER %}
    src->end = located == OUTSIDE ? 0 : min(src->end, src->needed);
    src->fill = channel == 0 ? fill.s0 : channel == 1 ? fill.s1 : channel == 2 ? fill.s2 : fill.s3;
{% endif %}
{% endif %}
    src->start = margins.s0 + tile * tiles.s1 + tiles.s2;
    src->frame += row * (long)src->row_pitch + (channel - {{ source.channels }}L * margins.s0) * {{ source.bytes }};
}

// Nothing here branches around a read, so that all of a work-item's reads can be under way at once.
INLINE real_t sample(source_t src, int n, int line)
{
{% if ROLLED %}
    const int x = rolled(src.start + src.direction * n, WIDTH);
{% else %}
    const int x = src.start + n;
{% endif %}
{% if ROLLED or CONSTANT_BORDER %}
    const bool is_inside = (uint)x < src.end;
    const real_t value = read_value(src, (is_inside ? x : 0) * {{ source.channels }}, 0);
    return is_inside ? value : src.fill;
{% else %}
{% if NEAR_BORDER %}
    // One reflection or one wrap reaches all that is needed.
    const int slope = src.border == WRAP ? 1 : src.border == REPLICATE ? 0 : -1;
    const int left = src.border == WRAP ? src.end : src.border == REFLECT ? -1 : 0;
    const int right = src.border == WRAP ? 0 : src.border == REFLECT_101 ? src.end - 2 : src.end - 1;
    const int folded = x < 0 ? left + slope * x : x >= src.end ? right + slope * (x - src.end) : x;
{% else %}
    const int folded = locate(x, src.end, src.border);
{% endif %}
    const real_t value = read_value(src, (x < src.needed ? folded : 0) * {{ source.channels }}, 0);
    return x < src.needed ? value : 0;
{% endif %}
}
