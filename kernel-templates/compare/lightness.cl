{# The first level of Yee's metric. Where a pixel is ignored, the test takes the baseline's. #}
// {{ summary }}
{% include "common/prelude.cl" %}

// ---- Load ----

{% include "compare/pair.cl" %}

// ---- Compute ----

{% include "compare/lab.cl" %}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size({{ group_size[0] }}, {{ group_size[1] }}, 1)))
void {{ kernel }}(
{% include "compare/parameters.cl" %}
    {{ <image.parameters name="levels"/> }},
    int4 rows{{ fused.parameters }}) // the first and the end, then the levels' first
{
    const pair_t pair = THE_PAIR;
    const int x = get_global_id(0), y = rows.s0 + get_global_id(1);
    if (x >= pair.width || y >= rows.s1)
        return;
    const float baseline = lightness_of(baseline_pixel(pair, x, y));
    const float test = is_ignored(pair, x, y) ? baseline : lightness_of(test_pixel(pair, x, y));
    *(__global float2 *)LEVELS_AT(x, y - rows.s2) = (float2)(baseline, test);
}
