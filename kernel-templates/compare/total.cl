{# Merges the groups' tallies, always in the same order. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define AT_ONCE 8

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
    // Several loads at once, since one group alone has nothing else to hide their latency.
    for (int first = get_local_id(0); first < count.s0; first += AT_ONCE * ITEMS) {
        tally_t next[AT_ONCE];
        #pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            next[i] = partial[min(first + i * ITEMS, count.s0 - 1)];
        #pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            if (first + i * ITEMS < count.s0)
                tally = merge(tally, next[i]);
        }
    }
    store_for_group(dst_buffer + dst_layout.OFFSET, tally, &shared);
}
