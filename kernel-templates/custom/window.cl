{# A user's expression of a window of each input. A group brings a tile of each into local memory, with its halo. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define RADIUS {{ radius }}
#define ROWS {{ rows }} // for each work-item
#define GROUP_WIDTH {{ group_size[0] }}
#define GROUP_HEIGHT {{ group_size[1] }}
#define PITCH (GROUP_WIDTH + 2 * RADIUS)
#define TILE_PIXELS (PITCH * (GROUP_HEIGHT * ROWS + 2 * RADIUS))

{% include "common/fold.cl" %}

{{ fused.source }}// ---- Compute ----

// It builds only if the offset is a constant within the radius.
#define WITHIN(d) ((d) + 0 * (int)sizeof(struct { char offset_in_window[-RADIUS <= (d) && (d) <= RADIUS ? 1 : -1]; }))
{% for input in inputs %}
{% set i = loop.index0 %}

INLINE {{ <custom.vector work type={input}/> }} neighbour{{ i }}(__local const {{ input.storage }} *tile, int at)
{
    {{ input.storage }} pixel[{{ input.channels }}];
    {% <pixel.each_channel channels={input.channels}> %}
        pixel[c] = tile[at * {{ input.channels }} + c];
    {% </pixel.each_channel> %}
    return {{ <custom.widened work type={input} values="pixel"/> }};
}
#define {{ "ABCD"[i] }}(dx, dy) neighbour{{ i }}(tile{{ i }}, centre + WITHIN(dy) * PITCH + WITHIN(dx))
{% endfor %}
{% set result = <custom.vector work type={dst}/> %}

INLINE {{ result }} checked_result({{ result }} value) { return value; }

INLINE {{ result }} evaluate(
{% for input in inputs %}
    __local const {{ input.storage }} *tile{{ loop.index0 }},
{% endfor %}
    int centre)
{
{% for input in inputs %}
    const {{ <custom.vector work type={input}/> }} {{ "abcd"[loop.index0] }} = {{ "ABCD"[loop.index0] }}(0, 0);
{% endfor %}
{{ <custom.evaluate work dst check="checked_result" file expression/> }}
    return value;
}

// ---- Kernel ----

// `size` holds the width, the height and the border.
__kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1)))
void {{ kernel }}(
{% for input in inputs %}
    {{ <image.parameters name={"src" ~ loop.index0} qualifier="const "/> }},
{% endfor %}
    {{ <image.parameters name="dst"/> }},
    int4 size{{ fused.parameters }})
{
    const int left = get_group_id(0) * GROUP_WIDTH, top = get_group_id(1) * GROUP_HEIGHT * ROWS;
    const uint frame = get_global_id(2);
{% if fused.source %}
    const fused_t fused = FUSED_FOR(frame);
{% endif %}
{% for input in inputs %}
    __local {{ input.storage }} tile{{ loop.index0 }}[TILE_PIXELS * {{ input.channels }}];
{% endfor %}
    for (int at = get_local_id(1) * GROUP_WIDTH + get_local_id(0); at < TILE_PIXELS; at += GROUP_WIDTH * GROUP_HEIGHT) {
        const long x = locate(left + at % PITCH - RADIUS, size.s0, size.s2);
        const long y = locate(top + at / PITCH - RADIUS, size.s1, size.s2);
{% for input in inputs %}
{% set i = loop.index0 %}
{% set row = <image.row_start name={"src" ~ i} y={"0" if input.is_scalar else "y"} frame={"0" if input.is_shared else "frame"}/> %}
        {{ input.storage }} pixel{{ i }}[{{ input.channels }}] = { 0 };
        if ({{ "true" if input.is_scalar else "x != OUTSIDE && y != OUTSIDE" }}) {
{% if input.fetch %}
            {{ input.fetch }}(fused, x, y, pixel{{ i }});
{% else %}
            __global const {{ input.storage }} *row = (__global const {{ input.storage }} *)(src{{ i }}_buffer + {{ row }});
            for (uint c = 0; c < {{ input.channels }}; c++)
                pixel{{ i }}[c] = row[{{ "0" if input.is_scalar else "x" }} * {{ input.channels }} + c];
{% endif %}
        }
        for (uint c = 0; c < {{ input.channels }}; c++)
            tile{{ i }}[at * {{ input.channels }} + c] = pixel{{ i }}[c];
{% endfor %}
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    #pragma unroll
    for (int i = 0; i < ROWS; i++) {
        const int down = get_local_id(1) * ROWS + i, x = left + get_local_id(0), y = top + down;
        const int centre = (down + RADIUS) * PITCH + get_local_id(0) + RADIUS;
        const {{ result }} value = evaluate({% for input in inputs %}tile{{ loop.index0 }}, {% endfor %}centre);
{# The steps after it take an f16 as a float. #}
{% set is_wide = dst.is_half and fused.stores %}
        {{ "float" if is_wide else dst.storage }} out[{{ dst.channels }}];
{% for c in range(end=dst.channels) %}
{% set number = "value.s" ~ c if dst.channels > 1 else "value" %}
        {% if is_wide %}out[{{ c }}] = {{ number }}{% else %}{{ <pixel.write type={dst} values="out" index={c} number/> }}{% endif %};
{% endfor %}
        if (x < size.s0 && y < size.s1) {
{% if fused.stores %}
            fused_store(fused, x, y, out);
{% else %}
            __global {{ dst.storage }} *row = (__global {{ dst.storage }} *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }});
            for (uint c = 0; c < {{ dst.channels }}; c++)
                row[x * {{ dst.channels }} + c] = out[c];
{% endif %}
        }
    }
}
