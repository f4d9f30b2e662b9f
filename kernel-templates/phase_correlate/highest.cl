{# Finding the highest of a group's values. #}
typedef struct { float value; int x, y, rank; } peak_t;

// Ties go to the lower rank and then to the earlier place, so that no order of work matters.
INLINE peak_t higher(peak_t a, peak_t b)
{
    const bool is_earlier = b.rank != a.rank ? b.rank < a.rank : b.y != a.y ? b.y < a.y : b.x < a.x;
    return b.value > a.value || (b.value == a.value && is_earlier) ? b : a;
}

INLINE peak_t highest(peak_t own, __local peak_t *shared)
{
    const uint id = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[id] = own;
    #pragma unroll
    for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < reach)
            shared[id] = higher(shared[id], shared[id + reach]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[0];
}

// Of the partial results of `phase_correlate_peak`.
INLINE peak_t whole_peak(__global const uchar *peaks, uint count, __local peak_t *shared)
{
    return highest(((__global const peak_t *)peaks)[min((uint)get_local_id(0), count - 1)], shared);
}
