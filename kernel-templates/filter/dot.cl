{# Dot products of packed taps with a row of bytes. `filter/dot_products.rs` in radixel-ops packs the taps. #}
// A whole sum that starts from this float's bits is that float plus the sum, so it needs no conversion.
#define SUM_BIAS 0x1.8p23f

INLINE int add_dot(int sum, tap_t taps, uint bytes)
{
{% if INLINE_PTX %}
    asm("dp4a.{{ "s32" if dots.is_signed else "u32" }}.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(as_uint(taps)), "r"(bytes));
    return sum;
{% else %}
    const int4 products = convert_int4(as_{{ "char4" if dots.is_signed else "uchar4" }}(taps)) * convert_int4(as_uchar4(bytes));
    return sum + products.s0 + products.s1 + products.s2 + products.s3;
{% endif %}
}
