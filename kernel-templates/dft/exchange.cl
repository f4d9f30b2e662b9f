{# Handing values from one stage's work-items to the next's, through local memory. #}
{% set from = stages[number - 1] %}
{% set to = stages[number] %}
{% set is_turning = exchange.skew is not none %}
{% set run_pitch = outer + exchange.skew if is_turning else 0 %}
{% set block_pitch = to.span // outer * run_pitch if is_turning else to.span + exchange.padding %}
// Finished transforms of length {{ to.span }} lie {{ block_pitch }} apart, to spread accesses over the banks.
INLINE void exchange_{{ number }}(complex_t *v, __local {{ "real_t" if SPLIT_EXCHANGE else "complex_t" }} *shared, uint lane, uint item)
{
    __local {{ "real_t" if SPLIT_EXCHANGE else "complex_t" }} *line = shared + lane{{ "" if lanes_adjacent else " * " ~ exchange.line_pitch }};
    const uint step = {{ "LINES" if lanes_adjacent else 1 }};
{% for part in [".x", ".y"] if SPLIT_EXCHANGE else [""] %}
{% if number > 1 or not loop.first %}
    barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
    {% <dft.each_butterfly stage={from}> %}
        const uint first = j / {{ from.span }} * {{ block_pitch }} + j % {{ from.span }}{{ " + j % " ~ from.span ~ " / OUTER * " ~ exchange.skew if is_turning else "" }};
        #pragma unroll
        for (uint k = 0; k < {{ from.radix }}; k++)
            line[(first + k * {{ from.span // outer * run_pitch if is_turning else from.span }}) * step] = v[b * {{ from.radix }} + k]{{ part }};
    {% </dft.each_butterfly> %}
{% if number == 1 and loop.first %}
    // The global fence puts every load before any store, for a transform in place.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
{% else %}
    barrier(CLK_LOCAL_MEM_FENCE);
{% endif %}
    {% <dft.each_butterfly stage={to}> %}
{% if is_turning %}
        const uint first = j % {{ to.span // outer }} * {{ run_pitch }} + j / {{ to.span // outer }};
{% else %}
        const uint first = j + j / {{ to.span }} * {{ exchange.padding }};
{% endif %}
        #pragma unroll
        for (uint k = 0; k < {{ to.radix }}; k++)
            v[b * {{ to.radix }} + k]{{ part }} = line[(first + k * {{ to.butterflies // to.span * block_pitch }}) * step];
    {% </dft.each_butterfly> %}
{% endfor %}
}
