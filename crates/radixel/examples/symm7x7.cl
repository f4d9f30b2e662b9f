// A symmetric 7x7 filter of bytes with a replicated border. A work-item makes one pixel.
__kernel void symm7x7(INPUT(src), OUTPUT(dst), int4 size, __global const int *taps)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= size.x || y >= size.y)
        return;
    int sum = 0;
    for (int dy = -3; dy <= 3; dy++) {
        __global const uchar *row = ROW(const uchar, src, clamp(y + dy, 0, size.y - 1));
        for (int dx = -3; dx <= 3; dx++)
            sum += taps[abs(dy) * 4 + abs(dx)] * row[clamp(x + dx, 0, size.x - 1)];
    }
    ROW(uchar, dst, y)[x] = convert_uchar_sat_rte(ldexp((float)sum, -SHIFT));
}
