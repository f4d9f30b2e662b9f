{# Keys in memory and in registers. A quad is four neighbours in a row. A word is what one instruction compares. #}
{% include "common/keys.cl" %}

{% if src.bytes > 2 %}
#define BANDS 1
typedef {{ "uint" if src.bytes == 4 else "ulong" }}4 quad_t;
typedef bits_t word_t;

INLINE quad_t quad_of(bits_t a, bits_t b, bits_t c, bits_t d) { return (quad_t)(a, b, c, d); }
INLINE bits_t part_of(quad_t quad, int i) { return i == 0 ? quad.s0 : i == 1 ? quad.s1 : i == 2 ? quad.s2 : quad.s3; }

INLINE void words_of(const quad_t *quads, bits_t flip, word_t *words)
{
    #pragma unroll
    for (int i = 0; i < 4; i++)
        words[i] = key_of(part_of(*quads, i), flip);
}

INLINE void quads_of(const word_t *words, bits_t flip, quad_t *quads)
{
    *quads = (quad_t)({% for i in range(end=4) %}{{ ", " if i else "" }}value_of(words[{{ i }}], flip){% endfor %});
}

INLINE word_t lesser(word_t a, word_t b) { return min(a, b); }
#ifdef cl_intel_vec_len_hint // Intel's CPU runtime 2026.2 crashes on a network of `min` and `max`.
INLINE word_t greater(word_t a, word_t b) { return a < b ? b : a; }
#else
INLINE word_t greater(word_t a, word_t b) { return max(a, b); }
#endif
{% else %}
// A word's halves hold the same place in two bands of rows, so that its neighbours are whole words.
#define BANDS 2
typedef uint{{ "" if src.bytes == 1 else "2" }} quad_t;
typedef uint word_t;

// Each hexadecimal digit of `choice` names one of the eight bytes.
INLINE uint permute(uint low, uint high, uint choice)
{
    uint result = 0;
#ifdef __NV_CL_C_VERSION
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(choice));
#else
    #pragma unroll
    for (uint i = 0; i < 4; i++)
        result |= ((choice >> (4 * i) & 4 ? high : low) >> (8 * (choice >> (4 * i) & 3)) & 0xff) << (8 * i);
#endif
    return result;
}

#define LOW_HALVES 0x5410
#define HIGH_HALVES 0x7632

{% if src.bytes == 1 %}
INLINE quad_t quad_of(uint a, uint b, uint c, uint d) { return a | b << 8 | c << 16 | d << 24; }
INLINE bits_t part_of(quad_t quad, int i) { return quad >> (8 * i); }

// A byte fills its half twice over, which keeps the order.
INLINE void words_of(const quad_t *quads, uint flip, word_t *words)
{
    #pragma unroll
    for (int i = 0; i < 4; i++)
        words[i] = permute(quads[0] ^ flip * 0x01010101, quads[1] ^ flip * 0x01010101, 0x4400 + 0x1111 * i);
}

INLINE void quads_of(const word_t *words, uint flip, quad_t *quads)
{
    const uint left = permute(words[0], words[1], 0x7351), right = permute(words[2], words[3], 0x7351);
    quads[0] = permute(left, right, LOW_HALVES) ^ flip * 0x01010101;
    quads[1] = permute(left, right, HIGH_HALVES) ^ flip * 0x01010101;
}
{% else %}
INLINE quad_t quad_of(uint a, uint b, uint c, uint d) { return (quad_t)(a | b << 16, c | d << 16); }
INLINE bits_t part_of(quad_t quad, int i) { return (i < 2 ? quad.lo : quad.hi) >> (i % 2 * 16); }

INLINE void words_of(const quad_t *quads, uint flip, word_t *words)
{
    #pragma unroll
    for (int i = 0; i < 4; i++) {
        const uint upper = i < 2 ? quads[0].lo : quads[0].hi, lower = i < 2 ? quads[1].lo : quads[1].hi;
        words[i] = permute(upper, lower, i % 2 ? HIGH_HALVES : LOW_HALVES) ^ flip * 0x10001;
    }
}

INLINE void quads_of(const word_t *words, uint flip, quad_t *quads)
{
    #pragma unroll
    for (int band = 0; band < BANDS; band++) {
        const uint choice = band ? HIGH_HALVES : LOW_HALVES;
        quads[band] = (quad_t)(permute(words[0], words[1], choice), permute(words[2], words[3], choice)) ^ flip * 0x10001;
    }
}
{% endif %}
{% for rule in ["min", "max"] %}

INLINE word_t {{ "lesser" if loop.first else "greater" }}(word_t a, word_t b)
{
{% if COMPARES_PAIRS %}
    word_t result;
    asm("{{ rule }}.u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
    return result;
{% else %}
    return as_uint({{ rule }}(as_ushort2(a), as_ushort2(b)));
{% endif %}
}
{% endfor %}
{% endif %}
