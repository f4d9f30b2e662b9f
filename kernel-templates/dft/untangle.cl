{# From the transform of a real row's pairs to the row's own spectrum. #}
{% set stage = stages | last %}
// Leaves the two real bins, 0 and LENGTH, together in the place of bin 0.
{% if UNTANGLES_PAIRS %}
// A butterfly's lower half makes its own bins and their mirrors, which take the upper half's places.
{% endif %}
INLINE void untangle_line(complex_t *v, __local {{ "real_t" if SPLIT_EXCHANGE else "complex_t" }} *shared, uint lane, uint item, __global const complex_t *rotations)
{
    __local {{ "real_t" if SPLIT_EXCHANGE else "complex_t" }} *line = shared + lane * {{ untangle_pitch }};
    const uint upper = {{ stage.radix // 2 if UNTANGLES_PAIRS else 0 }}, untangled = {{ stage.radix }} - upper;
    complex_t mirrors[VALUES];
{% for part in [".x", ".y"] if SPLIT_EXCHANGE else [""] %}
    barrier(CLK_LOCAL_MEM_FENCE);
    {% <dft.each_value stage> %}
            if (k >= upper)
                line[i] = v[slot]{{ part }};
    {% </dft.each_value> %}
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    {% <dft.each_value stage> %}
            if (k < untangled)
                mirrors[slot]{{ part }} = line[i == 0 ? LENGTH / 2 : LENGTH - i];
    {% </dft.each_value> %}
{% endfor %}
    {% <dft.each_value stage> %}
            if (k >= untangled)
                continue;
            const complex_t bin = v[slot], mirror = mirrors[slot];
            v[slot] = i == 0 ? 2 * (complex_t)(bin.x + bin.y, bin.x - bin.y) : untangle(bin, mirror, rotations[i]);
{% if UNTANGLES_PAIRS %}
            // Bin 0 has no mirror, and makes the middle bin instead.
            v[slot + upper] = conjugate(i == 0 ? 2 * mirror : untangle(bin, mirror, -rotations[i]));
{% endif %}
    {% </dft.each_value> %}
}
