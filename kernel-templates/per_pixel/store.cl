{# Runs meet in local memory, so that neighbours write neighbouring aligned vectors. #}
{% for plane in outputs %}
INLINE uint word_of_{{ plane.name }}(const {{ plane.storage }} *values, uint i)
{
{% if plane.bytes == 8 %}
    return as_ulong(values[i / 2]) >> (i % 2 * 32);
{% elif plane.bytes == 4 %}
    return as_uint(values[i]);
{% elif plane.bytes == 2 %}
    return (ushort)values[2 * i] | (uint)(ushort)values[2 * i + 1] << 16;
{% else %}
    const {{ plane.storage }} *bytes = values + 4 * i;
    return (uchar)bytes[0] | (uchar)bytes[1] << 8 | (uchar)bytes[2] << 16 | (uint)(uchar)bytes[3] << 24;
{% endif %}
}
{% set vectors = plane.words // plane.vector_words %}

INLINE void stage_{{ plane.name }}(const {{ plane.storage }} *values, __local uint4 *tile)
{
    #pragma unroll
    for (uint i = 0; i < {{ vectors }}; i++)
        ((__local {{ plane.vector }} *)tile)[{{ vectors }} * get_local_id(0) + i] = ({{ plane.vector }})(
{% for part in range(end=plane.vector_words) %}
            word_of_{{ plane.name }}(values, {{ plane.vector_words }} * i + {{ part }}){{ ");" if loop.last else "," }}
{% endfor %}
}

{% endfor %}
// The 16 bytes that start `skew` bytes into `pair[0]`.
INLINE uint4 shifted(__local const uint4 *pair, uint skew)
{
    const uint8 both = (uint8)(pair[0], pair[1]);
    const uint8 near = skew & 8 ? both.s23456777 : both;
    const uint4 low = skew & 4 ? near.s1234 : near.s0123, high = skew & 4 ? near.s2345 : near.s1234;
    return convert_uint4(upsample(high, low) >> (8 * (skew % 4)));
}

// A row of the group writes its tile's first `bytes`: at most `rounds` vectors for each work-item.
INLINE void store_span(__local const uint4 *tile, uint rounds, __global uchar *buffer, ulong start, uint bytes)
{
    const uint item = get_local_id(0), head = min((0 - (uint)start) % 16, bytes), vectors = (bytes - head) / 16;
    __global uint4 *aligned = (__global uint4 *)(buffer + start + head);
    #pragma unroll
    for (uint round = 0; round < rounds; round++) {
        const uint i = item + round * GROUP_WIDTH;
        if (i < vectors)
            aligned[i] = head == 0 ? tile[i] : shifted(tile + i, head);
    }
    #pragma unroll 1
    for (uint i = item; i < bytes - 16 * vectors; i += GROUP_WIDTH) {
        const uint byte = i < head ? i : i + 16 * vectors;
        buffer[start + byte] = ((__local const uchar *)tile)[byte];
    }
}
