{# A work-item writes four pixels, by the roots of their segments. #}
// {{ summary }}
{% include "common/prelude.cl" %}

{% include "regions/forest.cl" %}

typedef {{ dst.storage }} result_t;
typedef {{ dst.storage }}4 quad_t;

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(FOREST_PARAMETERS, {% if LABELS %}{{ <image.parameters name="totals" qualifier="const "/> }}{% else %}int4 least_area{% endif %}, {{ <image.parameters name="dst"/> }})
{
    const uint frame = get_global_id(2);
    const forest_t forest = FOREST;
    const uint item = get_global_id(0), quads = (forest.width + 3) / 4, left = item % quads * 4, y = item / quads;
    if (y >= forest.height)
        return;
    const uint bits = word_at(forest, left / 32, y) >> left % 32;
    result_t results[4], result = 0;
    #pragma unroll
    for (int i = 0; i < 4; i++) {
        if (starts_of(bits) >> i & 1) {
            // A late halving may have left a node a step short of its root.
            int root = segment_at(forest, left + i, y);
            while (root != SEEDED && forest.nodes[root].parent != root)
                root = forest.nodes[root].parent;
{% if LABELS %}
            const uint rank = forest.nodes[root].value;
            result = 1 + ((__global const int *)(totals_buffer + {{ <image.row_start name="totals" y="0"/> }}))[rank / (16 * GROUP)] + rank % (16 * GROUP);
{% elif REMOVES_SMALL %}
            result = forest.nodes[root].value >= least_area.s0 ? 255 : 0;
{% else %}
            result = root != SEEDED ? 255 : 0;
{% endif %}
        }
        results[i] = bits >> i & 1 ? result : {{ 255 if FILLS_HOLES else 0 }};
    }
    __global result_t *row = (__global result_t *)(dst_buffer + {{ <image.row_start name="dst" y="y"/> }});
    if (left + 4 <= forest.width && {{ <image.is_aligned name="dst" type="quad_t"/> }}) {
        *(__global quad_t *)(row + left) = (quad_t)(results[0], results[1], results[2], results[3]);
        return;
    }
    #pragma unroll
    for (int i = 0; i < 4; i++) {
        if (left + i < forest.width)
            row[left + i] = results[i];
    }
}
