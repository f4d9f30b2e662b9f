{# What a larger kernel calls in place of reading or writing memory. An f16 passes as a float. #}
// ---- Fused steps ----

{{ chain }}
{% for load in loads %}
{% set number = "float" if load.is_half else load.storage %}
// Value `index` of row `y`, in which a pixel is {{ load.channels }}.
INLINE {{ number }} {{ load.name }}(fused_t fused, uint index, int y)
{
    {{ load.storage }} pixel[{{ load.channels }}];
    {{ load.fetch }}(fused, index / {{ load.channels }}, y, pixel);
    return {% for c in range(start=1, end=load.channels) %}index % {{ load.channels }} == {{ c }} ? {{ <pixel.read type={load} values="pixel" index={c}/> }} : {% endfor %}{{ <pixel.read type={load} values="pixel" index={0}/> }};
}

{% endfor %}
{% if store %}
INLINE void fused_store(fused_t fused, int x, int y, const {{ "float" if result.is_half else result.storage }} *pixel)
{
    {% <pixel.each_channel channels={result.channels}> %}
        {{ "vstore_half_rte(pixel[c], c, (half *)fused.result)" if result.is_half else "fused.result[c] = pixel[c]" }};
    {% </pixel.each_channel> %}
    {{ store.storage }} out[{{ store.channels }}];
    {{ store.fetch }}(fused, x, y, out);
    __global {{ store.storage }} *row = (__global {{ store.storage }} *)(fused.{{ store.name }}_buffer + {{ <image.row_start name={"fused." ~ store.name} y="y" frame="fused.frame"/> }});
    {% <pixel.each_channel channels={store.channels}> %}
        row[(uint)x * {{ store.channels }} + c] = out[c];
    {% </pixel.each_channel> %}
}

{% endif %}
#define FUSED_FOR(frame) { frame{% for name in fields %}, {{ name }}{% endfor %} }

