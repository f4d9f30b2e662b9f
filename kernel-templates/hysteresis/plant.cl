{# A work-item plants the segments of a word that the floods have left. One that touches a settled pixel is a seed. #}
{% include "hysteresis/common.cl" %}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(PARAMETERS)
{
    const uint item = get_global_id(0), frame = get_global_id(2);
    const forest_t forest = FOREST;
    const int word = item % forest.words, y = item / forest.words;
    const uint bits = word_at(forest, word, y);
    if (bits == 0)
        return;
    forest_t settled = forest;
    settled.bits = SETTLED;
    uint seeds = 0;
    #pragma unroll
    for (int row = -1; row <= 1; row++)
        seeds |= widened(word_at(settled, word, y + row)) | word_at(settled, word - 1, y + row) >> 31 | word_at(settled, word + 1, y + row) << 31;
    plant(forest, bits, seeds, 32 * word, y);
}
