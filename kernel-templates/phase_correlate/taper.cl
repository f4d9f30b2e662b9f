{# Both images as windowed floats without the sensor's defects. Each is taken from its middle pixel, so that a flat
   image is exactly zero. #}
{% include "phase_correlate/common.cl" %}

#define DEFECT_MARGIN {{ defect_margin | literal(type="float") }}
#define DEFECT_REMAINDER {{ defect_remainder | literal(type="float") }}
#define ROWS {{ taper_rows }} // for each work-item
#define WITNESSES {{ witnesses }}

// The least, the middle and the greatest of a row's three. Its ends are ordered first, which its own window needs too.
INLINE float3 sorted(float3 row)
{
    const float low = fmin(row.s0, row.s2), high = fmax(row.s0, row.s2);
    return (float3)(fmin(low, row.s1), fmax(low, fmin(high, row.s1)), fmax(high, row.s1));
}

// A 3x3 window's middle value, brought within reach of its neighbours but for their highest and lowest.
INLINE float clamped(float3 above, float3 level, float3 below)
{
    const float3 a = sorted(above), b = sorted(below);
    const float2 sides = (float2)(fmin(level.s0, level.s2), fmax(level.s0, level.s2));
    const float high = fmax(fmax(fmax(a.s1, b.s1), fmax(fmin(a.s2, b.s2), sides.lo)), fmin(fmax(a.s2, b.s2), sides.hi));
    const float low = fmin(fmin(fmin(a.s1, b.s1), fmin(fmax(a.s0, b.s0), sides.hi)), fmax(fmin(a.s0, b.s0), sides.lo));
    const float margin = DEFECT_MARGIN * (high - low), most = high + margin, least = low - margin;
    return level.s1 > most ? most : level.s1 < least ? least : level.s1;
}

// Windows wrap around the edges, as the transform does.
INLINE uint3 around(uint i, uint length) { return (uint3)((i > 0 ? i : length) - 1, i, i + 1 < length ? i + 1 : 0); }
{% for image in ["first", "second"] %}
{% set type = src if image == "first" else dst %}

INLINE float {{ image }}_at(__global const uchar *frame, ulong pitch, uint x, uint y)
{
    return {{ <value.read type={type} row="frame + y * pitch" index="x"/> }};
}

INLINE float3 {{ image }}_three(__global const uchar *frame, ulong pitch, uint3 x, uint y)
{
    return (float3)({{ image }}_at(frame, pitch, x.s0, y), {{ image }}_at(frame, pitch, x.s1, y), {{ image }}_at(frame, pitch, x.s2, y));
}

INLINE float {{ image }}_clamped(__global const uchar *frame, ulong pitch, uint3 x, uint3 y)
{
    return clamped({{ image }}_three(frame, pitch, x, y.s0), {{ image }}_three(frame, pitch, x, y.s1), {{ image }}_three(frame, pitch, x, y.s2));
}
{% endfor %}

INLINE bool have_one_sign(float a, float b) { return (a > 0 && b > 0) || (a < 0 && b < 0); }

// A column of both outputs. A shared first image is written by one frame's work-items, and is null for the others.
typedef struct {
    __global uchar *first, *second;
    ulong first_pitch, second_pitch;
    float2 middle;
    float weight;
    __global const float *row_weights;
} output_t;

INLINE void store_pair(output_t output, uint y, float2 pair)
{
    pair = (pair - output.middle) * (output.weight * output.row_weights[y]);
    if (output.first)
        *(__global float *)(output.first + y * output.first_pitch) = pair.s0;
    *(__global float *)(output.second + y * output.second_pitch) = pair.s1;
}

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
    const uint x = get_global_id(0), top = get_global_id(1) * ROWS, frame = get_global_id(2), last = size.s1 - 1;
    if (x >= size.s0 || top > last)
        return;
    const bool is_shared = size.s3 < size.s2;
#define FIRST(frame) first_buffer + {{ <image.row_start name="first" y="0" frame="(is_shared ? 0 : frame)"/> }}, first_layout.ROW_PITCH
#define SECOND(frame) second_buffer + {{ <image.row_start name="second" y="0" frame="(frame)"/> }}, second_layout.ROW_PITCH
    const uint centre = is_volume.s0 ? size.s2 / 2 : frame, place = is_volume.s0 ? frame : size.s3 + frame;
    const float2 middle = (float2)(
        first_at(FIRST(centre), size.s0 / 2, size.s1 / 2), second_at(SECOND(centre), size.s0 / 2, size.s1 / 2));
    const output_t output = {
        frame < size.s3 ? first_dst_buffer + {{ <image.row_start name="first_dst" y="0"/> }} + x * sizeof(float) : 0,
        second_dst_buffer + {{ <image.row_start name="second_dst" y="0" frame="place"/> }} + x * sizeof(float),
        first_dst_layout.ROW_PITCH, second_dst_layout.ROW_PITCH, middle, weights[x], weights + size.s0 };

    const uint3 columns = around(x, size.s0);
    float3 firsts[ROWS + 2];
    float seconds[ROWS];
    firsts[0] = first_three(FIRST(frame), columns, around(top, size.s1).s0);
    #pragma unroll
    for (uint i = 0; i <= ROWS; i++) {
        const uint y = top + i <= last ? top + i : 0;
        firsts[i + 1] = first_three(FIRST(frame), columns, y);
        if (i < ROWS)
            seconds[i] = second_at(SECOND(frame), x, y);
    }
    uint suspects = 0;
    #pragma unroll
    for (uint i = 0; i < ROWS; i++) {
        if (top + i <= last) {
            suspects |= (clamped(firsts[i], firsts[i + 1], firsts[i + 2]) != firsts[i + 1].s1) << i;
            store_pair(output, top + i, (float2)(firsts[i + 1].s1, seconds[i]));
        }
    }

    // Few pixels stand out in the first image, and only those are looked at again.
    for (uint y = top; suspects != 0; y++, suspects >>= 1) {
        if (suspects % 2 == 0)
            continue;
        const uint3 rows = around(y, size.s1);
        const float2 pair = (float2)(first_at(FIRST(frame), x, y), second_at(SECOND(frame), x, y));
        float2 mended = (float2)(first_clamped(FIRST(frame), columns, rows), pair.s1);
        const uint witnesses = is_shared ? min(WITNESSES, size.s2) : 1;
        uint agreeing = 0;
        // The last round is for this frame itself.
        #pragma unroll 1
        for (uint i = 0; i <= witnesses; i++) {
            const uint other = is_shared && i < witnesses ? (ulong)i * size.s2 / witnesses : frame;
            mended.s1 = second_clamped(SECOND(other), columns, rows);
            agreeing += i < witnesses && have_one_sign(pair.s0 - mended.s0, second_at(SECOND(other), x, y) - mended.s1);
        }
        const float2 excess = pair - mended, rest = mended + DEFECT_REMAINDER * excess;
        if (4 * agreeing >= 3 * witnesses)
            store_pair(output, y, (float2)(rest.s0, have_one_sign(excess.s0, excess.s1) ? rest.s1 : pair.s1));
    }
}
