{# One radix stage: twiddles, then butterflies. #}
// Joins transforms of length `span`, {{ stage.radix }} at a time.
INLINE void fft_radix{{ stage.radix }}_B{{ stage.per_item }}(complex_t *v, uint item, uint span, __global const complex_t *twiddles{{ ", uint repeats" if outer > 1 else "" }})
{
    {% <dft.each_butterfly stage> %}
        complex_t *inputs = v + b * {{ stage.radix }};
        if (span > 1) {
            __global const complex_t *powers = twiddles + {{ "j / repeats" if outer > 1 else "j" }} % span;
            #pragma unroll
            for (uint k = 1; k < {{ stage.radix }}; k++) {
{% if DERIVED_TWIDDLES %}
                // Most powers are the product of two others, which costs less than a load.
                const uint low = k % 4, high = k - low;
                const complex_t twiddle = low && high
                    ? multiply(powers[low * span], powers[high * span])
                    : powers[k * span];
                inputs[k] = multiply(twiddle, inputs[k]);
{% else %}
                inputs[k] = multiply(powers[k * span], inputs[k]);
{% endif %}
            }
        }
        butterfly{{ stage.radix }}(inputs);
    {% </dft.each_butterfly> %}
}
