{# Lab and Luv in OpenCV's fixed point. `cvt_color/tables.rs` in radixel-ops describes the tables. #}
{% if formula.kind != "bytes_to_luv" %}
INLINE int descale{{ scope }}(int value, int bits) { return (value + (1 << (bits - 1))) >> bits; }

INLINE int3 mix_light{{ scope }}(int3 v, int bits)
{
    return (int3)(
{% for row in formula.rows %}
        descale{{ scope }}({{ row[0] }} * v.x + {{ row[1] }} * v.y + {{ row[2] }} * v.z, bits){{ ");" if loop.last else "," }}
{% endfor %}
}

{% endif %}

INLINE int3 look_up{{ scope }}(__global const ushort *table, int3 at) { return (int3)(table[at.x], table[at.y], table[at.z]); }
{% if formula.kind == "bytes_to_luv" %}

INLINE float3 light_at{{ scope }}(__global const ushort *table, int3 node)
{
    const float3 root = convert_float3(look_up{{ scope }}(table, node)) * (1.0f / 65535);
    return root * root;
}
{% elif formula.kind == "bytes_from_lab" %}

INLINE int expand{{ scope }}(int f) { return f <= 3390 ? f * 108 / 841 - 290 : f * f / 16384 * f / 16384; }
{% elif formula.kind == "bytes_from_luv" %}

// OpenCL's own quotient may be 2.5 units off in its last place, which can move a colour by 3.
INLINE float divide{{ scope }}(float a, float b) { return fma(fma(-(a / b), b, a), 1 / b, a / b); }
{% endif %}

INLINE {{ pixel_t }} {{ formula.kind ~ scope }}({{ pixel_t }} p, __global const ushort *table)
{
{% if formula.kind == "bytes_to_lab" %}
    const int3 f = look_up{{ scope }}(table + 256, mix_light{{ scope }}(look_up{{ scope }}(table, p.xyz), 12));
    return ({{ pixel_t }})(descale{{ scope }}(296 * f.y - 1336934, 15), descale{{ scope }}(500 * (f.x - f.y), 15) + 128, descale{{ scope }}(200 * (f.y - f.z), 15) + 128, {{ FULL }});
{% elif formula.kind == "bytes_to_luv" %}
    // OpenCV interpolates in a grid of 33 colours a side. Computing a node is quicker than looking it up.
    const int3 cell = p.xyz / 8;
    const float3 upper = convert_float3(p.xyz % 8) * 0.125f, lower = 1 - upper;
    const float3 lights[] = { light_at{{ scope }}(table, cell), light_at{{ scope }}(table + 1, cell) };
    float3 sum = 0;
    #pragma unroll
    for (int corner = 0; corner < 8; corner++) {
        const int r = corner / 4, g = corner / 2 % 2, b = corner % 2;
        const float weight = (r ? upper.x : lower.x) * (g ? upper.y : lower.y) * (b ? upper.z : lower.z);
{% for row in formula.rows %}
        const float {{ ["x", "y", "total"][loop.index0] }} = fma({{ row[2] | literal(type="float") }}, lights[b].z, fma({{ row[1] | literal(type="float") }}, lights[g].y, {{ row[0] | literal(type="float") }} * lights[r].x));
{% endfor %}
        const float root = native_exp2(native_log2(fmax(y, 0x1p-7f)) * (1.0f / 3));
        const float lightness = weight * (y > 216.0f / 24389 ? fma(root, 116, -16) : y * (24389.0f / 27));
        const float share = lightness * native_recip(fmax(total, FLT_EPSILON));
        sum = (float3)(sum.x + lightness, fma(share, x, sum.y), fma(share, y, sum.z));
    }
    return ({{ pixel_t }})(
{% for row in formula.to_bytes %}
        convert_int_rte(fma({{ row[0] | literal(type="float") }}, sum.x, fma({{ row[1] | literal(type="float") }}, sum.s{{ loop.index0 }}, {{ row[2] | literal(type="float") }}))),
{% endfor %}
        {{ FULL }});
{% else %}
    const int y = table[p.x];
{% if formula.kind == "bytes_from_lab" %}
    const int fy = table[256 + p.x];
    const int x = expand{{ scope }}(fy + ((268435 * p.y + 128) >> 13) - 4194), z = expand{{ scope }}(fy - ((41943 * p.z + 16) >> 9) + 10484);
{% else %}
    const float lightness = divide{{ scope }}(p.x * 100, 255);
    const int u = convert_int_rte(144 * (divide{{ scope }}(p.y * 354, 255) - 134 + lightness * {{ luv_white[0] | literal(type="float") }}));
    const float v = divide{{ scope }}(p.z * 262, 255) - 140 + lightness * {{ luv_white[1] | literal(type="float") }};
    const int per_v = convert_int_rte(divide{{ scope }}(0x1p22f, copysign(fmax(fabs(v), 1), v)));
    const long ratio = (long)u * per_v, wide_z = y * ((249600L * per_v * p.x - 85 * ratio) / 16384 - 1275 * 16384) / 16384;
    const int x = clamp(y * (ratio / 16384) / 16384, 0L, 32768L), z = clamp(wide_z / 256 + wide_z / 65536, 0L, 32768L);
{% endif %}
    return ({{ pixel_t }})(look_up{{ scope }}(table + 512, clamp(mix_light{{ scope }}((int3)(x, y, z), 14), 0, 4095)), {{ FULL }});
{% endif %}
}
