{# Each row of the tile is read once, and added to every output row that it reaches. #}
INLINE sum_t add_tap(sum_t sum, tap_t tap, sum_t values)
{
{% if WHOLE_NUMBERS %}
    return sum + tap * values;
{% elif src.is_float and (CHUNKED or TAPS_INPUT) %}
    // A tap of zero must not spread a NaN.
    return tap == 0 ? sum : fma(tap, values, sum);
{% else %}
    return fma(tap, values, sum);
{% endif %}
}

{% if not dots %}
// The four values under tap `x` of a row.
INLINE sum_t under(const {{ "int" if WHOLE_NUMBERS else real }} *window, int x)
{
    const int i = SKEW + x * CHANNELS;
    return (sum_t)(window[i], window[i + 1], window[i + 2], window[i + 3]);
}

{% endif %}
INLINE void add_chunk(sum_t *sums, __local const quad_t *corner, const tap_t *taps)
{
    #pragma unroll
    for (int r = 0; r < ROWS + CHUNK_HEIGHT - 1; r++) {
{% if dots %}
        uint window[HALO_QUADS + 1];
        #pragma unroll
        for (int i = 0; i <= HALO_QUADS; i++)
            window[i] = corner[r * TILE_QUADS + i];
{% for outputs in dots.terms %}
{% set biased = "biased" ~ loop.index0 %}
        int4 {{ biased }} = as_int(SUM_BIAS);
{% for output in outputs %}
{% set part = biased ~ ".s" ~ loop.index0 %}
{% for dot in output %}
        {{ part }} = add_dot({{ part }}, taps[{{ dot.taps }}], window[{{ dot.word }}]);
{% endfor %}
{% endfor %}
        const sum_t term{{ loop.index0 }} = as_float4({{ biased }}) - SUM_BIAS;
{% endfor %}
{% else %}
        {{ "int" if WHOLE_NUMBERS else real }} window[4 * (HALO_QUADS + 1)];
        #pragma unroll
        for (int i = 0; i <= HALO_QUADS; i++) {
            const quad_t four = corner[r * TILE_QUADS + i];
            window[4 * i] = four.s0, window[4 * i + 1] = four.s1, window[4 * i + 2] = four.s2, window[4 * i + 3] = four.s3;
        }
{% for term in stencil.terms %}
        sum_t term{{ loop.index0 }} = {{ "0" if term.kind == "weighed" else "under(window, " ~ term.x ~ ")" }}{{ " + under(window, " ~ term.mirror ~ ")" if term.kind == "sum" else " - under(window, " ~ term.mirror ~ ")" if term.kind == "difference" else "" }};
{% if term.kind == "weighed" %}
{% for product in term.products %}
        term0 = add_tap(term0, taps[{{ product.tap }}], under(window, {{ product.of }}));
{% endfor %}
{% endif %}
{% endfor %}
{% endif %}
{% for products in stencil.rows %}
{% set y = loop.index0 %}
{% if products %}
        if (r >= {{ y }} && r - {{ y }} < ROWS) {
{% for product in products %}
            sums[r - {{ y }}] = add_tap(sums[r - {{ y }}], taps[{{ product.tap }}], term{{ product.of }});
{% endfor %}
        }
{% endif %}
{% endfor %}
    }
}
