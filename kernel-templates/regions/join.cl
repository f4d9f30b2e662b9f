{# A work-item joins a word's segments with those that touch them from the left and from above. #}
// {{ summary }}
{% include "common/prelude.cl" %}

{% include "regions/forest.cl" %}

// An exchange fails only because another has succeeded, so nothing waits.
INLINE void unite(forest_t forest, int one, int other)
{
    one = root_of(forest, one), other = root_of(forest, other);
    while (one != other) {
        const int later = max(one, other), earlier = min(one, other);
        const int parent = atomic_cmpxchg(&forest.nodes[later].parent, later, earlier);
        one = parent == later ? earlier : root_of(forest, parent), other = earlier;
    }
}

// Each of those pixels with its neighbour at an offset.
INLINE void unite_each(forest_t forest, uint pixels, int left, int y, int across, int down)
{
    for (int2 last = 0; pixels != 0; pixels &= pixels - 1) {
        const int x = left + lowest(pixels);
        const int2 pair = (int2)(segment_at(forest, x, y), segment_at(forest, x + across, y + down));
        if (pair.s0 != pair.s1 && any(pair != last))
            unite(forest, pair.s0, pair.s1);
        last = pair;
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(FOREST_PARAMETERS)
{
    const uint item = get_global_id(0), frame = get_global_id(2);
    const forest_t forest = FOREST;
    const int word = item % forest.words, left = 32 * word, y = item / forest.words;
    const uint own = word_at(forest, word, y);
    if (own == 0)
        return;
    const uint west = upsample(own, word_at(forest, word - 1, y)) >> 31, north = word_at(forest, word, y - 1);
    const uint north_west = upsample(north, word_at(forest, word - 1, y - 1)) >> 31;
    unite_each(forest, own & west & 1, left, y, -1, 0);
    // A contact that the pixel to the west has too is left to that.
    unite_each(forest, own & north & ~(west & north_west), left, y, 0, -1);
{% if HAS_DIAGONALS %}
    const uint east = upsample(word_at(forest, word + 1, y), own) >> 1;
    const uint north_east = upsample(word_at(forest, word + 1, y - 1), north) >> 1;
    unite_each(forest, own & north_west & ~north & ~west, left, y, -1, -1);
    unite_each(forest, own & north_east & ~north & ~east, left, y, 1, -1);
{% endif %}
}
