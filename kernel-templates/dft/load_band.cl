{# A convolution's columns. Each line is one bin of one strip, in one band of rows. #}
// `bands` holds the pitch of the strips, the bins in each, the bands' step and where the first starts.
INLINE void aim_source(source_t *src, uint line, int4 bands)
{
    const uint band = line / src->width, column = line % src->width;
    src->start = (int)band * bands.s2 + bands.s3;
    src->direction = bands.s2;
    src->frame += column * sizeof(complex_t);
    if (column % bands.s0 >= bands.s1)
        src->nonzero_rows = 0;
}

INLINE complex_t load_band(source_t src, int n)
{
    const int y = {{ "rolled(src.start + src.direction * n, LENGTH)" if ROLLED else "src.start + n" }};
    return (uint)y < src.nonzero_rows ? read_pair(src, 0, y) : 0;
}
