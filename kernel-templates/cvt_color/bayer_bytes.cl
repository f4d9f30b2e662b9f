{# Bilinear demosaicing of bytes to colours, two pixels at a time in the halves of a word. `bayer.cl` has the rule. #}
{% extends "cvt_color/step.cl" %}

{% block convert %}
{% include "common/bytes.cl" %}

// A run as words, between one that ends with the two bytes before it and one that starts with the byte after.
INLINE void pack{{ scope }}(uint *words, const uchar *run, __global const uchar *row, uint x, uint width)
{
    words[0] = x > 0 ? row[x - 2] << 16 | (uint)row[x - 1] << 24 : 0;
    #pragma unroll
    for (uint i = 0; i < RUN; i += 4)
        words[1 + i / 4] = run[i] | run[i + 1] << 8 | run[i + 2] << 16 | (uint)run[i + 3] << 24;
    words[1 + RUN / 4] = row[min(x + RUN, width - 1)];
}

// Bytes `byte` and `byte + 2`, from -1 to 2, of the word `at`.
INLINE uint halves{{ scope }}(const uint *at, int byte)
{
    return (byte < 0 ? word_from(at[-1], at[0], 3) : byte < 2 ? at[0] >> 8 * byte : word_from(at[0], at[1], 2)) & 0x00FF00FF;
}

// Red, green and blue words for the pixels of one word of `level`.
INLINE uint3 demosaic{{ scope }}(const uint *above, const uint *level, const uint *below, bool is_red_row)
{
    const int green = is_red_row == ({{ mosaic.red_column }} == 0), other = 1 - green;
    uint middle[4], upright[4]; // from byte -1 on
    #pragma unroll
    for (int i = 0; i < 4; i++)
        middle[i] = halves{{ scope }}(level, i - 1), upright[i] = halves{{ scope }}(above, i - 1) + halves{{ scope }}(below, i - 1);
    // The row's own colour, green, and the other rows' colour.
    const uint3 at_green = (uint3)(
        (middle[green] + middle[green + 2] + 0x10001) >> 1, middle[green + 1], (upright[green + 1] + 0x10001) >> 1);
    const uint3 at_other = (uint3)(
        middle[other + 1], (middle[other] + middle[other + 2] + upright[other + 1] + 0x20002) >> 2,
        (upright[other] + upright[other + 2] + 0x20002) >> 2);
    const uint3 colours = bitselect((green ? at_green : at_other) << 8, green ? at_other : at_green, (uint3)0x00FF00FF);
    return is_red_row ? colours : colours.zyx;
}

INLINE void {{ function }}(
    const uchar *above, __global const uchar *above_row, const uchar *level, __global const uchar *level_row,
    const uchar *below, __global const uchar *below_row, uint x, uint y, uint width, uint height, uchar *dst)
{
    uint words[3][RUN / 4 + 3] = { { 0 } };
    pack{{ scope }}(words[0] + 1, above, above_row, x, width);
    pack{{ scope }}(words[1] + 1, level, level_row, x, width);
    pack{{ scope }}(words[2] + 1, below, below_row, x, width);
    uint3 colours[RUN / 4];
    // Each kind of row has code of its own, in which every pixel's colour is known beforehand.
    const bool is_red_row = min(max(y, 1u), height - 2) % 2 == {{ mosaic.red_row }};
{% for is_red in [true, false] %}
    {{ "if (is_red_row)" if is_red else "else" }} {
        #pragma unroll
        for (int i = 0; i < RUN / 4; i++)
            colours[i] = demosaic{{ scope }}(words[0] + 2 + i, words[1] + 2 + i, words[2] + 2 + i, {{ is_red }});
    }
{% endfor %}

    // The outermost pixels copy their neighbours.
    if (x == 0)
        colours[0] = bitselect(colours[0], colours[0] >> 8, (uint3)0xFF);
    if (x + RUN >= width) {
        uint3 before = is_red_row
            ? demosaic{{ scope }}(words[0] + 1, words[1] + 1, words[2] + 1, true)
            : demosaic{{ scope }}(words[0] + 1, words[1] + 1, words[2] + 1, false);
        const uint last = width - 1 - x;
        #pragma unroll
        for (uint i = 0; i < RUN / 4; i++) {
            const uint3 moved = bitselect(colours[i] << 8, before >> 24, (uint3)0xFF); // Oclgrind lacks the funnel shift that `|` becomes
            before = colours[i];
            colours[i] = bitselect(before, moved, (uint3)(last / 4 == i ? 0xFFu << last % 4 * 8 : 0));
        }
    }
    const uint kept = min(width, height) < 3 ? 0 : ~0u;
    #pragma unroll
    for (uint i = 0; i < RUN; i++) {
        const uint4 pixel = ((uint4)(colours[i / 4], ~0u) & kept) >> i % 4 * 8 & 0xFF;
        write_channels{{ scope }}(as_int4(pixel), dst + {{ dst.channels }} * i);
    }
}
{% endblock %}
