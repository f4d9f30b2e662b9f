// Fills WORDS of local memory, then has each work-item hash words that others wrote.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void local_memory_probe(__global uint *sums)
{
    __local uint words[WORDS];
    const int item = get_local_id(0);
    for (int i = item; i < WORDS; i += GROUP_SIZE)
        words[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    for (int i = item; i < WORDS; i += GROUP_SIZE)
        sum = sum * 31 + words[WORDS - 1 - i];
    sums[item] = sum;
}
