{# Reading and writing quads. A column is a value's place in a row: CHANNELS of them make a pixel. #}
{% include "common/fold.cl" %}

typedef struct {
    __global const uchar *origin;
    ulong pitch;
    int width, height, border;
    ulong4 fill;
    bool is_aligned;
{% if fused.loads[0] %}
    fused_t fused;
{% endif %}
} source_t;

// `size` holds the width, the height and the border.
INLINE source_t source_of(__global const uchar *buffer, ulong4 layout, int4 size, ulong4 fill)
{
    const ulong start = layout.OFFSET + get_global_id(2) * layout.BATCH_PITCH;
    const bool is_aligned = (start | layout.ROW_PITCH) % sizeof(quad_t) == 0;
    return (source_t){ buffer + start, layout.ROW_PITCH, size.s0, size.s1, size.s2, fill, is_aligned };
}

INLINE int channel_of(int column) { return (column % CHANNELS + CHANNELS) % CHANNELS; }

INLINE bits_t fill_at(source_t src, int column)
{
    const int channel = channel_of(column);
    return channel == 0 ? src.fill.s0 : channel == 1 ? src.fill.s1 : channel == 2 ? src.fill.s2 : src.fill.s3;
}

INLINE bits_t read_inside(source_t src, uint column, uint y)
{
{% if fused.loads[0] %}
    return as_bits(fused_value_0(src.fused, column, y));
{% else %}
    return ((__global const bits_t *)(src.origin + y * src.pitch))[column];
{% endif %}
}

INLINE quad_t read_quad(source_t src, int column, int y)
{
    const long row = locate(y, src.height, src.border);
    if (row != OUTSIDE && column >= 0 && column + 4 <= src.width * CHANNELS) {
{% if not fused.loads[0] %}
        if (src.is_aligned && column % 4 == 0)
            return ((__global const quad_t *)(src.origin + row * src.pitch))[column >> 2];
{% endif %}
        return quad_of({% for i in range(end=4) %}{{ ", " if i else "" }}read_inside(src, column + {{ i }}, row){% endfor %});
    }
    bits_t a = 0, b = 0, c = 0, d = 0;
    #pragma unroll 1
    for (int at = column; at < column + 4; at++) {
        const long x = locate((at - channel_of(at)) / CHANNELS, src.width, src.border);
        a = b, b = c, c = d;
        d = x == OUTSIDE || row == OUTSIDE ? fill_at(src, at) : read_inside(src, x * CHANNELS + channel_of(at), row);
    }
    return quad_of(a, b, c, d);
}

// The four words from `column` on, whose bands lie `apart`.
INLINE void read_words(source_t src, int column, int y, int apart, bits_t flip, word_t *words)
{
    quad_t quads[BANDS];
    #pragma unroll
    for (int band = 0; band < BANDS; band++)
        quads[band] = read_quad(src, column, y + band * apart);
    words_of(quads, flip, words);
}

// Writes as much of ROWS times four words as lies within `size`.
INLINE void write_words(
    {{ "fused_t fused" if fused.stores else "__global uchar *buffer, ulong4 layout" }}, int2 size,
    int column, int top, int apart, bits_t flip, const word_t *words)
{
    const int count = size.x * CHANNELS - column;
{% if not fused.stores %}
    const ulong start = layout.OFFSET + get_global_id(2) * layout.BATCH_PITCH + top * layout.ROW_PITCH + column * sizeof(bits_t);
    const bool is_plain = (start | layout.ROW_PITCH) % sizeof(quad_t) == 0 && layout.ROW_PITCH <= UINT_MAX;
    if (is_plain && count >= 4 && top + (BANDS - 1) * apart + ROWS <= size.y) {
        #pragma unroll
        for (int i = 0; i < ROWS; i++) {
            quad_t quads[BANDS];
            quads_of(words + 4 * i, flip, quads);
            #pragma unroll
            for (int band = 0; band < BANDS; band++)
                *(__global quad_t *)(buffer + start + (ulong)(i + band * apart) * (uint)layout.ROW_PITCH) = quads[band];
        }
        return;
    }
{% endif %}
    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
        quad_t quads[BANDS];
        quads_of(words + 4 * i, flip, quads);
        #pragma unroll
        for (int band = 0; band < BANDS; band++) {
            const int down = i + band * apart, end = top + down < size.y ? min(count, 4) : 0;
            #pragma unroll 1
{% if fused.stores %}
            for (int at = 0; at < end; at += CHANNELS) {
                {{ src.storage }} pixel[CHANNELS];
                for (int c = 0; c < CHANNELS; c++)
                    pixel[c] = as_{{ src.storage }}(part_of(quads[band], at + c));
                fused_store(fused, (column + at) / CHANNELS, top + down, pixel);
            }
{% else %}
            for (int at = 0; at < end; at++)
                ((__global bits_t *)(buffer + start + down * layout.ROW_PITCH))[at] = part_of(quads[band], at);
{% endif %}
        }
    }
}
