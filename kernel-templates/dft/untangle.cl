{# From the transform of a real row's pairs to the row's own spectrum. #}
{% set stage = stages | last %}
// Leaves the two real bins, 0 and LENGTH, together in the place of bin 0.
INLINE void untangle_line(complex_t *v, __local {{ "real_t" if SPLIT_EXCHANGE else "complex_t" }} *shared, uint lane, uint item, __global const complex_t *rotations)
{
    __local {{ "real_t" if SPLIT_EXCHANGE else "complex_t" }} *line = shared + lane * {{ untangle_pitch }};
    complex_t mirrors[VALUES];
{% for part in [".x", ".y"] if SPLIT_EXCHANGE else [""] %}
    barrier(CLK_LOCAL_MEM_FENCE);
    {% <dft.each_value stage> %}
            line[i] = v[slot]{{ part }};
    {% </dft.each_value> %}
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    {% <dft.each_value stage> %}
            mirrors[slot]{{ part }} = line[i == 0 ? 0 : LENGTH - i];
    {% </dft.each_value> %}
{% endfor %}
    {% <dft.each_value stage> %}
            const complex_t bin = v[slot];
            v[slot] = i == 0 ? 2 * (complex_t)(bin.x + bin.y, bin.x - bin.y)
                             : untangle(bin, mirrors[slot], rotations[i]);
    {% </dft.each_value> %}
}
