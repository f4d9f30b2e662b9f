{# The sums of the columns of each band of ROWS rows. A work-item takes four columns of one band, and
   the rows of the result are whole quads. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define ROWS {{ rows }}

{{ fused.source }}// ---- Load ----

{% include "sums/quad.cl" %}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size({{ group_size[0] }}, {{ group_size[1] }}, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size{{ fused.parameters }})
{
    const int x = 4 * get_global_id(0), band = get_global_id(1), frame = get_global_id(2);
    const int columns = size.s0, rows = min(size.s1 - band * ROWS, ROWS);
    if (x >= columns || rows <= 0)
        return;
    const band_t source = BAND_FROM(band * ROWS);
    sums_t sums = 0;
    if (x + 4 <= columns && rows == ROWS && is_aligned(source)) {
        #pragma unroll
        for (int i = 0; i < ROWS; i++)
            sums += terms_of(aligned_quad(source, i, x));
    } else {
        for (int i = 0; i < rows; i++)
            sums += terms_of(quad_within(source, i, x, columns));
    }
    ((__global sums_t *)(dst_buffer + {{ <image.row_start name="dst" y="band"/> }}))[x / 4] = sums;
}
