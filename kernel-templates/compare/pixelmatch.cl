{# pixelmatch's verdict on a changed pixel: version 8's with OKLAB, and version 7's with YIQ. #}
// What shows through a translucent pixel.
INLINE float3 background_at(pair_t pair, int x, int y)
{
    const ulong index = (ulong)y * pair.width + x;
{% if OKLAB %}
    const uint hash = (uint)index * {{ pixelmatch.index_hash }};
    const int3 is_light = (int3)(hash >> 31, hash >> 30 & 1, hash >> 29 & 1);
{% else %}
    const int3 is_light = (int3)(0, index * {{ pixelmatch.index_parities[0] }} >> 63, index * {{ pixelmatch.index_parities[1] }} >> 63);
{% endif %}
    return is_light != 0 ? (float3){{ pixelmatch.background[1] | literal(type="float") }} : (float3){{ pixelmatch.background[0] | literal(type="float") }};
}

// `a` less `b` as they show over `background`, times 255. For bytes it is exact.
INLINE float3 change_over(float4 a, float4 b, float3 background)
{
    return a.s012 * a.s3 - b.s012 * b.s3 - background * (a.s3 - b.s3);
}

{{ <compare.transform name="to_yiq" matrix={pixelmatch.to_yiq}/> }}
{% if OKLAB %}

{{ <compare.transform name="to_lms" matrix={pixelmatch.to_lms}/> }}

{{ <compare.transform name="to_oklab" matrix={pixelmatch.to_oklab}/> }}

INLINE float interpolate(__global const float *table, float place)
{
    const int i = place;
    return table[i] + (table[i + 1] - table[i]) * (place - i);
}

INLINE float cube_root(__global const float *tables, float value)
{
    const float place = value * {{ pixelmatch.root_steps }};
    return place < {{ pixelmatch.first_root_step }} ? cbrt(value) : interpolate(tables + {{ pixelmatch.light_entries }}, place);
}

// Oklab, with a toe in its lightness.
static float3 oklab_over(float4 pixel, float3 background, __global const float *tables)
{
    const float3 blend = pixel.s3 == 255 ? pixel.s012 : (pixel.s012 * pixel.s3 + background * (255 - pixel.s3)) * (1.0f / 255);
    const float3 cones = to_lms((float3)(interpolate(tables, blend.s0), interpolate(tables, blend.s1), interpolate(tables, blend.s2)));
    const float3 lab = to_oklab((float3)(cube_root(tables, cones.s0), cube_root(tables, cones.s1), cube_root(tables, cones.s2)));
    const float scaled = {{ pixelmatch.toe[2] | literal(type="float") }} * lab.s0, shifted = scaled - {{ pixelmatch.toe[0] | literal(type="float") }};
    return (float3)(0.5f * (shifted + sqrt(shifted * shifted + 4 * {{ pixelmatch.toe[1] | literal(type="float") }} * scaled)), lab.s12);
}
{% endif %}

INLINE float distance_between(float4 a, float4 b, float3 background, __global const float *tables)
{
{% if OKLAB %}
    const float3 change = oklab_over(a, background, tables) - oklab_over(b, background, tables);
    return fabs(change.s0) + sqrt(change.s1 * change.s1 + change.s2 * change.s2);
{% else %}
    const float3 change = to_yiq(change_over(a, b, background) * (1.0f / 255)), squares = change * change;
    return {{ <compare.dot row={pixelmatch.yiq_weights} vector="squares"/> }};
{% endif %}
}

// Only its sign and its order among others matter.
INLINE float brighter_by(float4 a, float4 b, float3 background)
{
{% if OKLAB %}
    const float luma = to_yiq(change_over(a, b, (float3)255)).s0;
    return luma != 0 ? luma : 127.5f * (a.s3 - b.s3);
{% else %}
    return to_yiq(change_over(a, b, background)).s0;
{% endif %}
}

INLINE float4 shown_at(pair_t pair, bool in_test, int x, int y)
{
    return shown(in_test ? test_pixel(pair, x, y) : baseline_pixel(pair, x, y));
}

#define FOR_NEIGHBOURS(x, y) \
    for (int nx = max(x - 1, 0); nx <= min(x + 1, pair.width - 1); nx++) \
        for (int ny = max(y - 1, 0); ny <= min(y + 1, pair.height - 1); ny++) \
            if (nx != x || ny != y)

// The edge counts as one equal neighbour.
INLINE int is_on_edge(pair_t pair, int x, int y) { return x == 0 || y == 0 || x == pair.width - 1 || y == pair.height - 1; }

// Whether the pixel has three neighbours like itself, in both images.
static bool is_in_flat_area(pair_t pair, int x, int y)
{
    for (int in_test = 0; in_test < 2; in_test++) {
        const float4 centre = shown_at(pair, in_test, x, y);
        int equal = is_on_edge(pair, x, y);
        FOR_NEIGHBOURS(x, y)
            equal += all(shown_at(pair, in_test, nx, ny) == centre);
        if (equal < 3)
            return false;
    }
    return true;
}

// Whether the pixel lies on a slope whose top or foot is flat.
static bool is_anti_aliased(pair_t pair, bool in_test, int x, int y, float3 background)
{
    const float4 centre = shown_at(pair, in_test, x, y);
    int equal = is_on_edge(pair, x, y);
    float least = 0, most = 0;
    int2 brightest = 0, darkest = 0;
    FOR_NEIGHBOURS(x, y) {
        const float step = brighter_by(centre, shown_at(pair, in_test, nx, ny), background);
        equal += step == 0;
        if (step < least)
            least = step, brightest = (int2)(nx, ny);
        if (step > most)
            most = step, darkest = (int2)(nx, ny);
    }
    return equal < 3 && least < 0 && most > 0
        && (is_in_flat_area(pair, brightest.x, brightest.y) || is_in_flat_area(pair, darkest.x, darkest.y));
}

// `settings` starts with the largest distance that passes, and whether anti-aliasing counts.
INLINE bool is_noticeable(pair_t pair, int x, int y, float4 a, float4 b, __global const float *tables, float4 settings)
{
    const float3 background = background_at(pair, x, y);
    bool counts = distance_between(a, b, background, tables) > settings.s0;
    for (int in_test = 0; in_test < 2 && counts && settings.s1 == 0; in_test++)
        counts = !is_anti_aliased(pair, in_test, x, y, background);
    return counts;
}
