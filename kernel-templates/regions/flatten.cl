{# A work-item points the nodes of a strip's word at their roots. A root's value becomes its area, or its rank. #}
// {{ summary }}
{% include "common/prelude.cl" %}

{% include "regions/forest.cl" %}
{% if LABELS %}

{% include "common/scan.cl" %}
{% endif %}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(FOREST_PARAMETERS, {% if LABELS %}{{ <image.parameters name="totals"/> }}{% else %}int4 least_area{% endif %})
{
    const uint item = get_global_id(0), frame = get_global_id(2);
    const forest_t forest = FOREST;
    const int word = item % forest.words, left = 32 * word, top = item / forest.words * STRIP;
    uint roots = 0;
    for (uint bits = top < forest.height ? strip_word(forest, word, top) : 0; bits != 0; bits ^= lowest_segment(bits)) {
        const int node = node_at(forest, left + lowest(bits), top), root = root_of(forest, node);
        STORE(forest.nodes[node].parent, root);
        roots |= (uint)(root == node) << lowest(bits) / 2;
{% if REMOVES_SMALL %}
        // Or all of a large region's segments would queue for one word.
        if (LOAD(forest.nodes[root].value) < least_area.s0)
            atomic_add(&forest.nodes[root].value, (int)popcount(lowest_segment(bits)));
{% endif %}
    }
{% if LABELS %}
    // A rank holds the group's number, and the root's place among that group's.
    __local int sums[GROUP];
    int rank = get_group_id(0) * 16 * GROUP + sum_before(sums, popcount(roots));
    for (; roots != 0; roots &= roots - 1)
        forest.nodes[node_at(forest, left + 2 * lowest(roots), top)].value = rank++;
    if (get_local_id(0) == 0)
        ((__global int *)(totals_buffer + {{ <image.row_start name="totals" y="0"/> }}))[get_group_id(0)] = sums[GROUP - 1];
{% endif %}
}
