{# Running sums down the columns of a band of rows, or with TOTALS only its last. A group walks down in
   slabs: each work-item sums ROWS rows in registers, and learns from local memory what lies above them. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define LANES {{ group_size[0] }} // columns in a group
#define ITEMS {{ group_size[1] }} // work-items down each
#define ROWS {{ rows }}

{{ fused.source }}// ---- Load ----

typedef {{ dst.storage }} sum_t;

// A work-item's rows of column `x`, from row `y` on. Those from `end` on are zero.
{% set source = "fused" if fused.loads[0] else "src_buffer, src_layout" %}
INLINE void load_column(sum_t *terms, {{ "fused_t fused" if fused.loads[0] else "__global const uchar *buffer, ulong4 layout" }}, int x, int y, int end)
{
{% if not fused.loads[0] %}
    __global const uchar *row = buffer + layout.OFFSET + get_global_id(2) * layout.BATCH_PITCH + y * layout.ROW_PITCH;
{% endif %}
    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        terms[i] = y + i < end ? {% if fused.loads[0] %}fused_value_0(fused, x, y + i){% else %}{{ <value.read type={src} row="row + i * layout.ROW_PITCH" index="x"/> }}{% endif %} : 0;
}

INLINE __global sum_t *sums_in_row(__global uchar *buffer, ulong4 layout, int y)
{
    return (__global sum_t *)(buffer + layout.OFFSET + get_global_id(2) * layout.BATCH_PITCH + y * layout.ROW_PITCH);
}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size(LANES, ITEMS, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
{% if BANDS %}
    {{ <image.parameters name="above"/> }},
{% endif %}
    int4 size{{ fused.parameters }})
{
{% if fused.source %}
    const fused_t fused = FUSED_FOR(get_global_id(2));
{% endif %}
    const int columns = size.s0, height = size.s1, band_rows = size.s2;
    const int x = get_global_id(0), lane = get_local_id(0), item = get_local_id(1), band = get_group_id(1);
    const int top = band * band_rows, bottom = min(top + band_rows, height), end = x < columns ? bottom : 0;
    // One slab's are written while the last one's may still be read.
    __local sum_t partial[2][ITEMS][LANES];

    sum_t carry = {{ "band > 0 && x < columns ? sums_in_row(above_buffer, above_layout, band - 1)[x] : 0" if BANDS else "0" }};
    sum_t lost = 0; // to rounding in the carry
    sum_t next[ROWS];
    load_column(next, {{ source }}, x, top + item * ROWS, end);
    #pragma unroll 1
    for (int slab = top, turn = 0; slab < bottom; slab += ITEMS * ROWS, turn ^= 1) {
        const int y = slab + item * ROWS;
        sum_t sums[ROWS];
        #pragma unroll
        for (int i = 0; i < ROWS; i++)
            sums[i] = i == 0 ? next[0] : sums[i - 1] + next[i];
        load_column(next, {{ source }}, x, y + ITEMS * ROWS, end);
        partial[turn][item][lane] = sums[ROWS - 1];
        barrier(CLK_LOCAL_MEM_FENCE);

        sum_t before = lost, total = lost;
        #pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            total += partial[turn][i][lane];
            before = i < item ? total : before;
        }
{% if not TOTALS %}
        #pragma unroll
        for (int i = 0; i < ROWS; i++) {
            const sum_t sum = carry + (before + sums[i]);
            if (y + i < end)
                {{ "fused_store(fused, x, y + i, &sum)" if fused.stores else "sums_in_row(dst_buffer, dst_layout, y + i)[x] = sum" }};
        }
{% endif %}
{% if dst.is_float %}
        const sum_t rounded = carry + total;
        lost = isfinite(rounded) ? total - (rounded - carry) : 0;
{% endif %}
        carry += total;
    }
{% if TOTALS %}
    if (item == 0 && x < columns)
        sums_in_row(dst_buffer, dst_layout, band)[x] = carry;
{% endif %}
}
