{# A mask as words of 32 pixels, and a union-find forest over the segments of set bits within each word.

   With diagonals a strip may be two rows, whose words then count as one. A segment's node is numbered by its strip and
   by half of its first column. A root is its tree's least node, which gives OpenCV's order of labels. #}
#define GROUP {{ group_size[0] }}
#define STRIP {{ strip }}

// The root of every tree that holds a seed.
#define SEEDED (-1)

typedef struct { int parent, value; } node_t;
typedef struct { __global uint *bits; __global node_t *nodes; int width, height, words, columns; } forest_t;

#define FOREST_PARAMETERS {{ <image.parameters name="bits"/> }}, {{ <image.parameters name="nodes"/> }}, int4 size
#define FOREST { (__global uint *)(bits_buffer + {{ <image.row_start name="bits" y="0"/> }}), (__global node_t *)(nodes_buffer + {{ <image.row_start name="nodes" y="0"/> }}), size.s0, size.s1, size.s2, size.s3 }

// Any value that a parent has had is still an ancestor. NVIDIA's volatile words are atomic, and far cheaper.
#ifdef __NV_CL_C_VERSION
#define LOAD(place) (*(volatile __global int *)&(place))
#define STORE(place, value) (LOAD(place) = (value))
#else
#define LOAD(place) atomic_or(&(place), 0)
#define STORE(place, value) atomic_xchg(&(place), value)
#endif

INLINE uint word_at(forest_t forest, int word, int y)
{
    return word >= 0 && word < forest.words && y >= 0 && y < forest.height ? forest.bits[y * forest.words + word] : 0;
}

// Of the strip that holds row `y`.
INLINE uint strip_word(forest_t forest, int word, int y)
{
    return forest.bits[y * forest.words + word]{{ " | word_at(forest, word, y ^ 1)" if strip == 2 else "" }};
}

INLINE uint starts_of(uint bits) { return bits & ~(bits << 1); }
INLINE int lowest(uint bits) { return 31 - clz(bits & -bits); }

// The carry runs through it.
INLINE uint lowest_segment(uint bits) { return bits & ~(bits + (bits & -bits)); }

INLINE int node_at(forest_t forest, uint x, uint y) { return y / STRIP * forest.columns + x / 2; }

INLINE void plant(forest_t forest, uint bits, uint seeds, int left, int y)
{
    for (; bits != 0; bits ^= lowest_segment(bits)) {
        const int node = node_at(forest, left + lowest(bits), y);
        forest.nodes[node] = (node_t){ lowest_segment(bits) & seeds ? SEEDED : node, 0 };
    }
}

// Of the segment that holds a set pixel.
INLINE int segment_at(forest_t forest, uint x, uint y)
{
    return node_at(forest, x - clz(starts_of(strip_word(forest, x / 32, y)) << (31 - x % 32)), y);
}

// It halves the path on its way, so that a spiral costs no more than a blob.
INLINE int root_of(forest_t forest, int node)
{
    for (int child = node; node != SEEDED;) {
        const int parent = LOAD(forest.nodes[node].parent);
        if (parent == node)
            break;
        if (child != node)
            STORE(forest.nodes[child].parent, parent);
        child = node, node = parent;
    }
    return node;
}
