{# Whether an FFT's results may stand in a tile. `filter/guard.rs` in radixel-ops has the rule. #}
#define CELL (int2)({{ guard.cell[0] }}, {{ guard.cell[1] }})
#define TRUSTED_RANGE {{ guard.trusted_range }}u
#define LARGEST_PEAK {{ guard.largest_peak }}u

// What the windows of some outputs have shown. With both, their sums must be made.
enum { UNTRUSTED = 1, NOT_ZERO = 2 };

typedef struct { __global const uchar *first; ulong pitch; } cells_t;

INLINE bool any_cell_reaches(cells_t cells, int2 first, int2 end, uint least)
{
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            if (((__global const uint *)(cells.first + y * cells.pitch))[x * CHANNELS] >= least)
                return true;
        }
    }
    return false;
}

// For one channel of the outputs in cell `at`. `size` is the image's, and `extent` the kernel's.
INLINE int judge_cell(cells_t cells, uint frame_peak, int2 at, int2 size, int2 extent)
{
    const uint least = frame_peak > LARGEST_PEAK ? UINT_MAX : max(sub_sat(frame_peak, TRUSTED_RANGE), 1u);
    // The cells inside all of their windows, and then those that any of them touches.
    if (frame_peak == 0 || any_cell_reaches(cells, at + min(CELL - 1, 1), at + extent / CELL, least))
        return NOT_ZERO;
    const int2 end = (min((at + 1) * CELL, size) + extent - 2) / CELL + 1;
    return any_cell_reaches(cells, at, end, 1) ? UNTRUSTED | NOT_ZERO : UNTRUSTED;
}

// The same for the group's tile, which starts at value `left` of row `top`.
INLINE int judge_tile(cells_t cells, __global const uint *frame_peaks, int left, int top, int2 size, int2 extent, __local int *shared)
{
    const int item = get_local_id(1) * GROUP_WIDTH + get_local_id(0);
    const int2 last_pixel = min((int2)((left + GROUP_WIDTH * 4 - 1) / CHANNELS, top + GROUP_HEIGHT * ROWS - 1), size - 1);
    const int2 first = (int2)(left / CHANNELS, top) / CELL, count = last_pixel / CELL + 1 - first;
    if (item == 0)
        *shared = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int found = 0;
    for (int job = item; job < count.x * count.y * CHANNELS; job += GROUP_WIDTH * GROUP_HEIGHT) {
        const int channel = job % CHANNELS, cell = job / CHANNELS;
        const cells_t own = { cells.first + channel * sizeof(uint), cells.pitch };
        found |= judge_cell(own, frame_peaks[channel], first + (int2)(cell % count.x, cell / count.x), size, extent);
    }
    if (found)
        atomic_or(shared, found);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *shared;
}
