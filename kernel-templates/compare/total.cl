{# Merges the groups' tallies, always in the same order. #}
// {{ summary }}
{% include "common/prelude.cl" %}

{% include "compare/tally.cl" %}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="partial" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 count)
{
    __local shared_tallies_t shared;
    __global const tally_t *partial = (__global const tally_t *)(partial_buffer + partial_layout.OFFSET);
    tally_t tally = NO_PIXELS;
    for (int i = get_local_id(0); i < count.s0; i += ITEMS)
        tally = merge(tally, partial[i]);
    store_for_group(dst_buffer + dst_layout.OFFSET, tally, &shared);
}
