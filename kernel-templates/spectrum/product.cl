{# Two spectra multiplied or divided. A work-item takes one bin. #}
// {{ summary }}
{% include "common/prelude.cl" %}

{% include "common/complex.cl" %}

// ---- Load ----

// A bin's parts are values `x` and `x + right` of a row and of the one `down` rows below it.
// A real bin has no second part.
typedef struct { int x, right, down; } bin_t;

INLINE complex_t load(__global const uchar *row, ulong pitch, bin_t bin)
{
    const real_t re = {{ <value.read type={src} row="row" index="bin.x"/> }};
    const real_t im = {{ <value.read type={src} row="row + bin.down * pitch" index="bin.x + bin.right"/> }};
    return (complex_t)(re, bin.right || bin.down ? im : 0);
}
{% if DIVIDE %}

// ---- Compute ----

INLINE complex_t scaled(complex_t a, int exponent) { return (complex_t)(ldexp(a.x, exponent), ldexp(a.y, exponent)); }

// Scaling both by a power of two keeps the divisor's square in range, and costs no precision.
INLINE complex_t divide(complex_t a, complex_t b, real_t damping)
{
    const real_t largest = fmax(fmax(fabs(b.x), fabs(b.y)), damping);
    if (b.x == 0 && b.y == 0)
        return 0;
    const int exponent = isfinite(largest) && largest > 0 ? ilogb(largest) + 2 : 0;
    const complex_t unit = scaled(b, -exponent);
    const real_t floor = ldexp(damping, -exponent);
    const real_t power = unit.x * unit.x + unit.y * unit.y + floor * floor;
    return scaled(unit.x * a - unit.y * times_i(a), -exponent) / power;
}
{% endif %}

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size({{ group_size | join(sep=", ") }})))
void {{ kernel }}(
    {{ <image.parameters name="first" qualifier="const "/> }},
    {{ <image.parameters name="second" qualifier="const "/> }},
    {{ <image.parameters name="dst"/> }},
    int4 size, int4 options{{ ", real_t damping" if DIVIDE else "" }})
{
    const int width = size.s0, height = size.s1, k = get_global_id(0), y = get_global_id(1);
    const uint frame = get_global_id(2);
{% if CCS %}
    // The edge columns are real in each row, or else packed downwards.
    const bool is_edge = k == 0 || 2 * k == width, is_packed = is_edge && !options.s1 && y > 0;
    if (2 * k > width || y >= height || (is_packed && y % 2 == 0))
        return;
    const bin_t bin = { max(2 * k - 1, 0), !is_edge, is_packed && y + 1 < height };
{% else %}
    if (k >= width || y >= height)
        return;
    const bin_t bin = { 2 * k, 1, 0 };
{% endif %}
    const ulong second_row = second_layout.OFFSET + (size.s2 > 1 ? frame : 0) * second_layout.BATCH_PITCH + y * second_layout.ROW_PITCH;
    const complex_t a = load(first_buffer + {{ <image.row_start name="first" y="y"/> }}, first_layout.ROW_PITCH, bin);
    const complex_t read = load(second_buffer + second_row, second_layout.ROW_PITCH, bin);
    const complex_t b = options.s0 ? conjugate(read) : read;
    const complex_t result = {{ "divide(a, b, damping)" if DIVIDE else "multiply(a, b)" }};

    __global uchar *row = dst_buffer + {{ <image.row_start name="dst" y="y"/> }};
    {{ <value.write type={dst} row="row" index="bin.x" number="result.x"/> }};
    if (bin.right || bin.down)
        {{ <value.write type={dst} row="row + bin.down * dst_layout.ROW_PITCH" index="bin.x + bin.right" number="result.y"/> }};
}
