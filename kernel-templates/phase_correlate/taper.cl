{# Both images as windowed floats without the sensor's defects. Each is taken from its middle pixel, so that a flat
   image is exactly zero. #}
{% include "phase_correlate/common.cl" %}

#define DEFECT_MARGIN {{ defect_margin | literal(type="float") }}
#define DEFECT_REMAINDER {{ defect_remainder | literal(type="float") }}
#define WITNESSES {{ witnesses }}

// A 3x3 window's middle value, brought within reach of its neighbours but for their highest and lowest.
INLINE float clamped(const float *window)
{
    float2 high = -INFINITY, low = INFINITY; // the extreme, and the next
    #pragma unroll
    for (int i = 0; i < 9; i++) {
        if (i != 4) {
            high = (float2)(fmax(high.s0, window[i]), fmax(high.s1, fmin(high.s0, window[i])));
            low = (float2)(fmin(low.s0, window[i]), fmin(low.s1, fmax(low.s0, window[i])));
        }
    }
    const float margin = DEFECT_MARGIN * (high.s1 - low.s1), most = high.s1 + margin, least = low.s1 - margin;
    return window[4] > most ? most : window[4] < least ? least : window[4];
}
{% for image in ["first", "second"] %}
{% set type = src if image == "first" else dst %}

INLINE float {{ image }}_at(__global const uchar *frame, ulong pitch, uint x, uint y)
{
    return {{ <value.read type={type} row="frame + y * pitch" index="x"/> }};
}

// The window wraps around the edges, as the transform does.
INLINE float {{ image }}_clamped(__global const uchar *frame, ulong pitch, uint x, uint y, int4 size)
{
    const uint columns[] = { (x > 0 ? x : size.s0) - 1, x, x + 1 < size.s0 ? x + 1 : 0 };
    const uint rows[] = { (y > 0 ? y : size.s1) - 1, y, y + 1 < size.s1 ? y + 1 : 0 };
    float window[9];
    #pragma unroll
    for (int i = 0; i < 9; i++)
        window[i] = {{ image }}_at(frame, pitch, columns[i % 3], rows[i / 3]);
    return clamped(window);
}
{% endfor %}

INLINE bool have_one_sign(float a, float b) { return (a > 0 && b > 0) || (a < 0 && b < 0); }

// `size` holds the width, the height, the number of pairs and the first input's frames. Unless they are volumes, the two
// outputs are one stack.
__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="first" qualifier="const "/> }},
    {{ <image.parameters name="second" qualifier="const "/> }},
    {{ <image.parameters name="first_dst"/> }},
    {{ <image.parameters name="second_dst"/> }},
    int4 size, int4 is_volume, __global const float *weights)
{
    const uint x = get_global_id(0), y = get_global_id(1), frame = get_global_id(2);
    if (x >= size.s0 || y >= size.s1)
        return;
    const bool is_shared = size.s3 < size.s2;
#define FIRST(frame) first_buffer + {{ <image.row_start name="first" y="0" frame="(is_shared ? 0 : frame)"/> }}, first_layout.ROW_PITCH
#define SECOND(frame) second_buffer + {{ <image.row_start name="second" y="0" frame="(frame)"/> }}, second_layout.ROW_PITCH
    float2 pair = (float2)(first_at(FIRST(frame), x, y), second_at(SECOND(frame), x, y));
    const uint centre = is_volume.s0 ? size.s2 / 2 : frame;
    const float2 middle = (float2)(
        first_at(FIRST(centre), size.s0 / 2, size.s1 / 2), second_at(SECOND(centre), size.s0 / 2, size.s1 / 2));

    float2 mended = (float2)(first_clamped(FIRST(frame), x, y, size), pair.s1);
    if (mended.s0 != pair.s0) {
        const uint witnesses = is_shared ? min(WITNESSES, size.s2) : 1;
        uint agreeing = 0;
        // The last round is for this frame itself.
        #pragma unroll 1
        for (uint i = 0; i <= witnesses; i++) {
            const uint other = is_shared && i < witnesses ? (ulong)i * size.s2 / witnesses : frame;
            mended.s1 = second_clamped(SECOND(other), x, y, size);
            agreeing += i < witnesses && have_one_sign(pair.s0 - mended.s0, second_at(SECOND(other), x, y) - mended.s1);
        }
        const float2 excess = pair - mended, rest = mended + DEFECT_REMAINDER * excess;
        if (4 * agreeing >= 3 * witnesses)
            pair = (float2)(rest.s0, have_one_sign(excess.s0, excess.s1) ? rest.s1 : pair.s1);
    }

    pair = (pair - middle) * (weights[x] * weights[size.s0 + y]);
    if (frame < size.s3)
        ((__global float *)(first_dst_buffer + {{ <image.row_start name="first_dst" y="y"/> }}))[x] = pair.s0;
    const uint place = is_volume.s0 ? frame : size.s3 + frame;
    ((__global float *)(second_dst_buffer + {{ <image.row_start name="second_dst" y="y" frame="place"/> }}))[x] = pair.s1;
}
