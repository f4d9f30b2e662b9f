{# A work-item folds one value of every frame. #}
// {{ summary }}
{% include "common/prelude.cl" %}

typedef {{ src.storage if EXTREME and not src.is_half else real }} work_t;

// `size` holds the values in a row, the height and the frames.
__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}({{ <image.parameters name="src" qualifier="const "/> }}, {{ <image.parameters name="dst"/> }}, int4 size)
{
    const uint x = get_global_id(0), y = get_global_id(1);
    if (x >= size.s0 || y >= size.s1)
        return;
    __global const uchar *from = src_buffer + {{ <image.row_start name="src" y="y" frame="0"/> }};
    __global uchar *to = dst_buffer + {{ <image.row_start name="dst" y="y" frame="0"/> }};
    work_t folded = {{ <value.read type={src} row="from" index="x"/> }}{{ "" if EXTREME else ", lost = 0" }};
    #pragma unroll 8
    for (uint frame = 1; frame < size.s2; frame++) {
        const work_t value = {{ <value.read type={src} row="from + frame * src_layout.BATCH_PITCH" index="x"/> }};
{% if EXTREME %}
        folded = {{ "f" if src.is_float else "" }}{{ statistic }}(folded, value);
    }
    {{ <value.write type={dst} row="to" index="x" number="folded"/> }};
{% else %}
        // Knuth's two-sum gives what each addition rounds away.
        const work_t sum = folded + value, taken = sum - folded;
        lost += (folded - (sum - taken)) + (value - taken);
        folded = sum;
    }
    const work_t total = (isfinite(folded) ? folded + lost : folded){{ " / size.s2" if statistic == "mean" else "" }};
    {{ dst.storage }} result[1];
    {{ <pixel.write type={dst} values="result" index="0" number="total"/> }};
    ((__global {{ dst.storage }} *)to)[x] = result[0];
{% endif %}
}
