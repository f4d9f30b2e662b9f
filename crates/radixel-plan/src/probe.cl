// Fills WORDS of local memory, then has each work-item say whether it finds what others wrote.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void local_memory_probe(__global uchar *verdicts)
{
    __local volatile uint words[WORDS];
    const uint item = get_local_id(0);
    for (uint i = item; i < WORDS; i += GROUP_SIZE)
        words[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    bool are_right = true;
    for (uint i = item; i < WORDS; i += GROUP_SIZE)
        are_right &= words[WORDS - 1 - i] == WORDS - 1 - i;
    verdicts[item] = are_right;
}
