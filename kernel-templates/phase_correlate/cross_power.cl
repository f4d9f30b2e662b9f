{# The difference of two spectra's phases, weighted by how far both stand above their usual level. #}
{% include "phase_correlate/common.cl" %}

#define DAMPING {{ damping | literal(type="float") }}

// A bin's direction, and the frame's level over its magnitude.
INLINE float3 direction(__global const uchar *spectra, ulong4 layout, float level, uint frame, uint x, uint y)
{
    const ulong row = layout.OFFSET + frame * layout.BATCH_PITCH + y * layout.ROW_PITCH;
    const complex_t bin = vload2(x, (__global const float *)(spectra + row));
    const float size = hypot(bin.x, bin.y);
    return size > 0 && isfinite(size) ? (float3)(bin, level) / size : 0;
}

// `size` holds the bins across and down, the number of pairs, and the lowest frequency that counts. Those below it
// along every axis hold the window's own spectrum. So many `firsts` come before the second spectra, and with none the
// inputs are volumes.
__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="first" qualifier="const "/> }},
    {{ <image.parameters name="second" qualifier="const "/> }},
    {{ <image.parameters name="first_levels" qualifier="const "/> }},
    {{ <image.parameters name="second_levels" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size, int4 firsts)
{
    const uint x = get_global_id(0), y = get_global_id(1), frame = get_global_id(2);
    if (x >= size.s0 || y >= size.s1)
        return;
    const bool is_volume = firsts.s0 == 0;
{% for image in ["first", "second"] %}
    const uint {{ image }}_frame = {{ "firsts.s0 == 1 ? 0 : frame" if image == "first" else "firsts.s0 + frame" }};
    const ulong {{ image }}_level = {{ <image.row_start name={image ~ "_levels"} y="0" frame={"(is_volume ? 0 : " ~ image ~ "_frame)"}/> }};
    const float3 {{ image }} = direction(
        {{ image }}_buffer, {{ image }}_layout, *(__global const float *)({{ image }}_levels_buffer + {{ image }}_level), {{ image }}_frame, x, y);
{% endfor %}
    const uint down = min(y, size.s1 - y), deep = is_volume ? min(frame, size.s2 - frame) : 0;
    // A volume's peak is interpolated from a few values, which is precise up to three quarters of the highest frequency.
    const bool is_too_fine = is_volume && (4 * x > 3 * (size.s0 - 1) || 8 * down > 3 * size.s1 || 8 * deep > 3 * size.s2);
    const bool counts = max(x, max(down, deep)) >= size.s3 && !is_too_fine;
    const float weakness = DAMPING * first.z * second.z;
    const complex_t weighted = multiply(second.xy, conjugate(first.xy)) / (1 + weakness * weakness);
    vstore2(counts ? weighted : 0, x, (__global float *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }}));
}
