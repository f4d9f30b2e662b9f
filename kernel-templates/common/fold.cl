{# Coordinates beyond an image's edges. `border/mod.rs` in radixel-ops has the same rules. #}
enum { CONSTANT, REPLICATE, REFLECT, REFLECT_101, WRAP };
#define OUTSIDE LONG_MIN

// Where coordinate `i` comes from, when it is outside an axis of `length`.
static long fold(long i, long length, int border)
{
    if (border == REPLICATE || length == 1)
        return clamp(i, 0L, length - 1);
    const long period = border == WRAP ? length : border == REFLECT ? 2 * length : 2 * length - 2;
    const long phase = (i % period + period) % period;
    return phase < length ? phase : period - phase - (border == REFLECT);
}

// One unsigned comparison tests both ends. rusticl 22.3 also takes `0 <= i` for true where `i` is a widened int.
INLINE long locate(long i, int length, int border)
{
    return (ulong)i < (ulong)length ? i : border == CONSTANT ? OUTSIDE : fold(i, length, border);
}

INLINE long locate_between(long i, int first, int end, int border)
{
    return first <= i && i < end ? i : border == CONSTANT ? OUTSIDE : first + fold(i - first, end - first, border);
}
