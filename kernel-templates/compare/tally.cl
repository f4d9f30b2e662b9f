{# What a comparison adds up. `compare/tally.rs` in radixel-ops reads the same record. #}
#define ITEMS {{ group_size[0] * group_size[1] }}
#define MERGERS 16

// All zeros stand for no pixels.
typedef struct {
    uint4 counts;   // different, compared, windows, translucent
    uint4 extent;   // ~left, ~top, right, bottom, so that each only grows
    float4 largest;
    float4 loss;    // in the first lane
} tally_t;

#define NO_PIXELS { (uint4)0, (uint4)0, (float4)0, (float4)0 }

// Apart, so that neighbours use neighbouring banks.
typedef struct { uint4 counts[ITEMS], extent[ITEMS]; float4 largest[ITEMS], loss[ITEMS]; } shared_tallies_t;

INLINE tally_t merge(tally_t a, tally_t b)
{
    return (tally_t){ a.counts + b.counts, max(a.extent, b.extent), fmax(a.largest, b.largest), a.loss + b.loss };
}

INLINE void share(__local shared_tallies_t *shared, int i, tally_t tally)
{
    shared->counts[i] = tally.counts, shared->extent[i] = tally.extent;
    shared->largest[i] = tally.largest, shared->loss[i] = tally.loss;
}

INLINE tally_t merge_shared(__local const shared_tallies_t *shared, int first, int step, int end)
{
    tally_t tally = NO_PIXELS;
    for (int i = first; i < end; i += step)
        tally = merge(tally, (tally_t){ shared->counts[i], shared->extent[i], shared->largest[i], shared->loss[i] });
    return tally;
}

// Writes the tally of all the group's work-items. `to` may be aligned only for one value.
INLINE void store_for_group(__global uchar *to, tally_t own, __local shared_tallies_t *shared)
{
    const int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    share(shared, item, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < MERGERS)
        share(shared, item, merge_shared(shared, item, MERGERS, ITEMS));
    barrier(CLK_LOCAL_MEM_FENCE);
    // A zero that the compiler cannot see: with constant bounds, Mesa 25 on llvmpipe gets this merge wrong.
    const int first = get_global_offset(0);
    if (item == 0) {
        const tally_t all = merge_shared(shared, first, 1, first + MERGERS);
        vstore4(all.counts, 0, (__global uint *)to), vstore4(all.extent, 1, (__global uint *)to);
        vstore4(all.largest, 2, (__global float *)to), vstore4(all.loss, 3, (__global float *)to);
    }
}

// Where this group's tally goes.
#define OWN_TALLY (partial_buffer + partial_layout.OFFSET + (first_tally.s0 + get_group_id(1) * get_num_groups(0) + get_group_id(0)) * sizeof(tally_t))
