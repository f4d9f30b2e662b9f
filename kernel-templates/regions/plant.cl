{# A work-item packs a word of each row of a strip, and makes each segment a tree of its own. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define CHANNELS 1
#define RUN {{ run }}

{{ fused.source }}// ---- Load ----

{% include "common/runs.cl" %}
{% include "regions/forest.cl" %}

INLINE uint bit_of(uchar value, int bit) { return (uint)(value {{ "==" if FILLS_HOLES else "!=" }} 0) << bit; }

// ---- Kernel ----

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}({{ <image.parameters name="src" qualifier="const "/> }}, FOREST_PARAMETERS{{ fused.parameters }})
{
    const uint item = get_global_id(0), frame = get_global_id(2);
    const source_t src = SOURCE;
    const forest_t forest = FOREST;
    const int word = item % forest.words, left = 32 * word, top = item / forest.words * STRIP;
    const int count = min(32, forest.width - left);
    uint all = 0, seeds = 0;
    for (int y = top; y < min(top + STRIP, forest.height); y++) {
        uint bits = 0;
        int bit = 0;
        value_t pixels[RUN];
        for (; bit + RUN <= count; bit += RUN) {
            read_run(src, left + bit, y, pixels);
            #pragma unroll
            for (int i = 0; i < RUN; i++)
                bits |= bit_of(pixels[i], bit + i);
        }
        for (; bit < count; bit++) {
            read_pixel(src, left + bit, y, pixels);
            bits |= bit_of(pixels[0], bit);
        }
{% if FILLS_HOLES %}
        seeds = y == 0 || y == forest.height - 1 ? ~0u : (uint)(word == 0) | (uint)(word == forest.words - 1) << (count - 1);
{% endif %}
        forest.bits[y * forest.words + word] = bits;
        all |= bits;
    }
    plant(forest, all, seeds, left, top);
}
