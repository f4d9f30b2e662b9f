{# Reading the two images as RGBA at the deeper one's depth. Coordinates are the whole image's, of
   which only some rows may be held. #}
{{ fused.source }}typedef {{ "float" if FLOAT else "int" }} value_t;
typedef {{ "float4" if FLOAT else "int4" }} pixel_t;
#define FULL {{ full | literal(type="float" if FLOAT else "int") }}

typedef struct { __global const uchar *first; ulong pitch; } rows_t;

typedef struct {
    rows_t baseline, test{{ ", ignored" if IGNORING else "" }};
    int width, height, first_row, end_row;
{% if fused.source %}
    fused_t fused;
{% endif %}
} pair_t;

#define ROWS_OF(image) { image##_buffer + image##_layout.OFFSET, image##_layout.ROW_PITCH }
#define THE_PAIR { ROWS_OF(baseline), ROWS_OF(test), {{ "ROWS_OF(ignored), " if IGNORING else "" }}size.s0, size.s1, size.s2, size.s3{{ ", FUSED_FOR(0)" if fused.source else "" }} }
#define ROW(pair, image, y) ((pair).image.first + (uint)((y) - (pair).first_row) * (pair).image.pitch)

// Correctly rounded for a whole `value` up to `divisor`, which OpenCL's own division need not be.
INLINE float quotient(float value, float divisor)
{
    const float reciprocal = 1 / divisor, estimate = value * reciprocal;
    return fma(fma(-estimate, divisor, value), reciprocal, estimate);
}
{% if sides[0].format == "rgb565" or sides[1].format == "rgb565" %}

INLINE int channel_of_565(int bits, int c)
{
    const int width = c == 1 ? 6 : 5, value = bits >> (c == 0 ? 11 : c == 1 ? 5 : 0) & ((1 << width) - 1);
    return c == 3 ? 255 : value << (8 - width) | value >> (2 * width - 8);
}
{% endif %}
{% for side in sides %}
{% set image = side.name | upper %}

// Channel `c` of RGBA, from the values `v` of one pixel.
{% if side.format == "rgb565" %}
#define {{ image }}_STORED(v, c) channel_of_565((v)[0] | (v)[1] << 8, c)
{% elif side.format == "alpha" %}
#define {{ image }}_STORED(v, c) ((c) == 3 ? (v)[0] : 0)
{% elif side.channels == 1 or side.channels == 3 %}
#define {{ image }}_STORED(v, c) ((c) == 3 ? {{ side.full | literal(type="int") }} : (v)[{{ "c" if side.channels == 3 else "0" }}])
{% else %}
#define {{ image }}_STORED(v, c) (v)[{{ "c" if side.channels == 4 else "(c) == 3" }}]
{% endif %}
{% if side.full == full %}
#define {{ image }}_VALUE {{ image }}_STORED
{% elif FLOAT %}
#define {{ image }}_VALUE(v, c) quotient({{ image }}_STORED(v, c), {{ side.full | literal(type="float") }})
{% else %}
#define {{ image }}_VALUE(v, c) (257 * {{ image }}_STORED(v, c))
{% endif %}
#define {{ image }}_PIXEL(v) (pixel_t)({% for c in range(end=4) %}{{ image }}_VALUE(v, {{ c }}){{ "" if loop.last else ", " }}{% endfor %})

{% if fused.loads[loop.index0] %}
INLINE pixel_t {{ side.name }}_pixel(pair_t pair, int x, int y)
{
    const {{ side.storage }} values[] = { {% for c in range(end=side.channels) %}fused_value_{{ 0 if side.name == "baseline" else 1 }}(pair.fused, (uint)x * {{ side.channels }} + {{ c }}, y), {% endfor %}};
    return {{ image }}_PIXEL(values);
}

INLINE value_t {{ side.name }}_channel(pair_t pair, int x, int y, int c)
{
    const pixel_t p = {{ side.name }}_pixel(pair, x, y);
    return c == 0 ? p.s0 : c == 1 ? p.s1 : c == 2 ? p.s2 : p.s3;
}
{% else %}
INLINE __global const {{ side.storage }} *{{ side.name }}_at(pair_t pair, int x, int y)
{
    return (__global const {{ side.storage }} *)ROW(pair, {{ side.name }}, y) + (uint)x * {{ side.channels }};
}

INLINE pixel_t {{ side.name }}_pixel(pair_t pair, int x, int y) { return {{ image }}_PIXEL({{ side.name }}_at(pair, x, y)); }
INLINE value_t {{ side.name }}_channel(pair_t pair, int x, int y, int c) { return {{ image }}_VALUE({{ side.name }}_at(pair, x, y), c); }
{% endif %}
{% endfor %}

INLINE bool is_ignored(pair_t pair, int x, int y) { return {{ "ROW(pair, ignored, y)[x]" if IGNORING else "false" }}; }

// For sums of squares. NaN is 0.
INLINE float bounded(value_t value)
{
{% if FLOAT %}
    return isnan(value) ? 0 : clamp(value, -{{ float_limit | literal(type="float") }}, {{ float_limit | literal(type="float") }});
{% else %}
    return value;
{% endif %}
}

// As a display shows it, from 0 to 255.
INLINE float4 shown(pixel_t p)
{
{% if FLOAT %}
    return 255 * fmin(fmax(p, 0.0f), 1.0f);
{% elif WORDS %}
    return (float4)(quotient(p.s0, 257), quotient(p.s1, 257), quotient(p.s2, 257), quotient(p.s3, 257));
{% else %}
    return convert_float4(p);
{% endif %}
}
