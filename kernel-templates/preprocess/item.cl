{# One picture of the batch, as `preprocess/batcher.rs` in radixel-ops writes it into the table. #}
typedef struct {
    __global const uchar *pixels, *chroma;
    ulong pitch, chroma_pitch;
    int4 area;   // in the picture: its corner, and its size
    int4 placed; // the same in the result
    int4 method, finish;
} item_t;

// In two levels, since Mesa nests a switch's cases, and so many would overflow its stack.
INLINE __global const uchar *buffer_of(int index{% for i in range(end=buffers) %}, __global const uchar *buffer{{ i }}{% endfor %})
{
    switch (index >> 3) {
{% for first in range(end=buffers, step_by=8) %}
    {{ "default" if loop.first else "case " ~ loop.index0 }}:
        switch (index & 7) {
{% for i in range(start=1, end=8) %}
{% if first + i < buffers %}
        case {{ i }}: return buffer{{ first + i }};
{% endif %}
{% endfor %}
        default: return buffer{{ first }};
        }
{% endfor %}
    }
}

// The coordinates count from the area's corner, and are clamped to the area.
INLINE void fetch(const item_t *item, int2 at, int *pixel)
{
    const uint2 place = convert_uint2(item->area.lo + clamp(at, (int2)0, item->area.hi - 1));
{% if decoder %}
    __global const uchar *pair = item->chroma + place.y / 2 * item->chroma_pitch + place.x / 2 * 2;
    const int luma = {{ decoder.gain }} * (max((int)item->pixels[place.y * item->pitch + place.x], {{ decoder.floor }}) - {{ decoder.black }});
    const int u = pair[0] - {{ decoder.middle }}, v = pair[1] - {{ decoder.middle }};
{% for row in decoder.rows %}
    pixel[{{ loop.index0 }}] = clamp((luma + ({{ row[0] }} * u + {{ row[1] }} * v + (1 << {{ decoder.shift - 1 }}))) >> {{ decoder.shift }}, 0, 255);
{% endfor %}
{% else %}
    __global const uchar *values = item->pixels + place.y * item->pitch + (ulong)place.x * CHANNELS;
    #pragma unroll
    for (uint c = 0; c < CHANNELS; c++)
        pixel[c] = values[c];
{% endif %}
}
