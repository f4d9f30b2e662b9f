{# Reading a run of each plane: as vectors where it is whole and aligned, and otherwise as words. #}
{% if has_small_inputs %}
// Bytes `from` up to `to` of a word. The others may be another's, or outside the buffer.
INLINE uint part_of_word(__global const uint *word, uint from, uint to)
{
    uint part = 0;
    #pragma unroll
    for (uint i = 0; i < 4; i++)
        part |= from <= i && i < to ? (uint)((__global const uchar *)word)[i] << (8 * i) : 0;
    return part;
}

// Reads aligned words, and shifts them into place. Words past `bytes` are of no use.
INLINE void load_words(uint *run, uint count, __global const uchar *buffer, ulong start, uint bytes)
{
    const uint skew = start % 4, end = skew + bytes;
    __global const uint *words = (__global const uint *)(buffer + start - skew);
    const uint last = end < 4 ? 0 : part_of_word(words + end / 4, 0, end % 4);
    uint low = part_of_word(words, skew, end);
    #pragma unroll
    for (uint i = 0; i < {{ most_words }}; i++) {
        if (i < count) {
            const uint high = i + 1 < end / 4 ? words[i + 1] : last;
            run[i] = upsample(high, low) >> (8 * skew);
            low = high;
        }
    }
}
{% endif %}
{% if has_large_inputs %}
INLINE void load_whole_words(uint *run, uint count, __global const uchar *buffer, ulong start, uint bytes)
{
    #pragma unroll
    for (uint i = 0; i < {{ most_words }}; i++) {
        if (i < count)
            run[i] = ((__global const uint *)(buffer + start))[min(i, bytes / 4 - 1)];
    }
}
{% endif %}
{% for plane in inputs %}

INLINE void load_{{ plane.name }}({{ plane.storage }} *values, __global const uchar *buffer, ulong start, uint bytes)
{
    uint words[{{ plane.words }}];
    if (bytes == sizeof(words) && start % sizeof({{ plane.vector }}) == 0) {
        #pragma unroll
        for (uint i = 0; i < {{ plane.words // plane.vector_words }}; i++) {
            const {{ plane.vector }} vector = ((__global const {{ plane.vector }} *)(buffer + start))[i];
{% for part in range(end=plane.vector_words) %}
            words[{{ plane.vector_words }} * i + {{ part }}] = vector{{ ".s" ~ part if plane.vector_words > 1 else "" }};
{% endfor %}
        }
    } else {
        load_{{ "words" if plane.bytes < 4 else "whole_words" }}(words, {{ plane.words }}, buffer, start, bytes);
    }
{# Not through a union, which LLVM turns into 128-bit integers that some back ends lack. #}
    #pragma unroll
    for (uint i = 0; i < {{ plane.values }}; i++)
{% if plane.bytes == 8 %}
        values[i] = as_{{ plane.storage }}(upsample(words[2 * i + 1], words[2 * i]));
{% elif plane.bytes == 4 %}
        values[i] = as_{{ plane.storage }}(words[i]);
{% else %}
        values[i] = words[i / {{ 4 // plane.bytes }}] >> (i % {{ 4 // plane.bytes }} * {{ 8 * plane.bytes }});
{% endif %}
}
{% endfor %}
