{# One pass of a reduction: a group, or a work-item if it is SERIAL, makes one pixel from a tile. #}
// {{ summary }}
{% include "common/prelude.cl" %}

#define GROUP {{ group_size[0] }}
#define CHANNELS {{ src.channels }}
#define RUN {{ run }}
#define AT_ONCE {{ at_once }} // runs that a work-item reads before it needs the first

typedef {{ work.storage }} work_t;

{{ fused.source }}// ---- Load ----

{% include "common/masked_runs.cl" %}

// ---- Compute ----

{% if terms %}
{% include "reduce/sum.cl" %}
{% else %}
{% include "reduce/extremes.cl" %}
{% endif %}

// ---- Kernel ----

// `size` holds the image's width and height, and then a tile's. `tiles` holds their number across and down, and the
// mask's last frame.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void {{ kernel }}(
    {{ <image.parameters name="src" qualifier="const "/> }},
{% if MASKED %}
    {{ <image.parameters name="mask" qualifier="const "/> }},
{% elif MERGES %}
{% if parts | length > 1 %}
    {{ <image.parameters name="other" qualifier="const "/> }},
{% endif %}
{% if LOCATES %}
{% for part in parts %}
    {{ <image.parameters name={"given_" ~ part} qualifier="const "/> }},
{% endfor %}
{% endif %}
{% endif %}
{% for part in parts %}
    {{ <image.parameters name={part}/> }},
{% endfor %}
{% if LOCATES %}
{% for part in parts %}
    {{ <image.parameters name={"found_" ~ part}/> }},
{% endfor %}
{% endif %}
    int4 size, int4 tiles{{ fused.parameters }})
{
    const uint frame = get_global_id(2), last_mask = tiles.s2;
{% if SERIAL %}
    const size_t column = get_global_id(0) % tiles.s0, row = get_global_id(0) / tiles.s0;
    if (row >= tiles.s1)
        return;
{% else %}
    const size_t column = get_group_id(0), row = get_group_id(1);
{% endif %}
    const int left = column * size.s2, top = row * size.s3, width = min(size.s2, size.s0 - left), height = min(size.s3, size.s1 - top);
    const source_t src = SOURCE;
    partial_t own = nothing();

    // Pixels come last to first, so that of equal ones the first stays.
{% if SERIAL or MERGES %}
    #pragma unroll 4
    for (int at = width * height - 1{{ "" if SERIAL else " - get_local_id(0)" }}; at >= 0; at -= {{ "1" if SERIAL else "GROUP" }}) {
        const int x = left + at % width, y = top + at / width;
{% if MERGES %}
        partial_t given;
{% for part in parts %}
{% set from = "src" if loop.first else "other" %}
        {% <pixel.each_channel channels="CHANNELS"> %}
            given.{{ part }}[c] = {{ <value.read type={src} row={from ~ "_buffer + " ~ <image.row_start name={from} y="y"/>} index="x * CHANNELS + c"/> }};
        {% </pixel.each_channel> %}
{% if LOCATES %}
        const int2 {{ part }}_at = vload2(x, (__global const int *)(given_{{ part }}_buffer + {{ <image.row_start name={"given_" ~ part} y="y"/> }}));
        given.{{ part }}_at = upsample((uint){{ part }}_at.y, (uint){{ part }}_at.x);
{% endif %}
{% endfor %}
        own = merge(own, given);
{% else %}
        value_t pixel[CHANNELS];
        read_pixel(src, x, y, pixel);
        const bool is_chosen = IS_CHOSEN(x, y);
        take(&own, pixel, &is_chosen, 1, x, y);
{% endif %}
    }
{% else %}
    const int runs = width / RUN, rest = width % RUN;
    for (int last = runs * height - 1 - get_local_id(0); last >= 0; last -= AT_ONCE * GROUP) {
        value_t pixels[AT_ONCE][RUN * CHANNELS];
        int2 places[AT_ONCE];
        #pragma unroll
        for (int run = 0; run < AT_ONCE; run++) {
            const uint at = max(last - run * GROUP, 0);
            places[run] = (int2)(left + at % runs * RUN, top + at / runs);
            read_run(src, places[run].x, places[run].y, pixels[run]);
        }
        #pragma unroll
        for (int run = 0; run < AT_ONCE; run++) {
            const int x = places[run].x, y = places[run].y;
            if (last >= run * GROUP) {
                bool chosen[RUN];
                #pragma unroll
                for (int i = 0; i < RUN; i++)
                    chosen[i] = IS_CHOSEN(x + i, y);
                take(&own, pixels[run], chosen, RUN, x, y);
            }
        }
    }
    partial_t of_rest = nothing();
    #pragma unroll 1
    for (int at = rest * height - 1 - get_local_id(0); at >= 0; at -= GROUP) {
        const int x = left + runs * RUN + at % rest, y = top + at / rest;
        value_t pixel[CHANNELS];
        read_pixel(src, x, y, pixel);
        const bool is_chosen = IS_CHOSEN(x, y);
        take(&of_rest, pixel, &is_chosen, 1, x, y);
    }
    own = merge(own, of_rest);
{% endif %}
{% if not SERIAL %}

    __local partial_t partials[GROUP];
    const int id = get_local_id(0);
    partials[id] = own;
    for (int reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < reach)
            partials[id] = merge(partials[id], partials[id + reach]);
    }
    if (id > 0)
        return;
    own = partials[0];
{% if LOCATES and not MERGES %}
{% for part in parts %}
    // So far only its run is known. With no early exit, the loads wait together.
    if (own.{{ part }}_at != NOWHERE) {
        const int first = own.{{ part }}_at, y = own.{{ part }}_at >> 32;
        #pragma unroll 4
        for (int i = RUN - 1; i >= 0; i--) {
            const int x = first + min(i, size.s0 - 1 - first);
            value_t pixel[1];
            read_pixel(src, x, y, pixel);
            const bool is_it = (IS_CHOSEN(x, y)) & ({{ <pixel.read type={src} values="pixel" index="0"/> }} == own.{{ part }}[0]);
            own.{{ part }}_at = is_it ? upsample((uint)y, (uint)x) : own.{{ part }}_at;
        }
    }
{% endfor %}
{% endif %}
{% endif %}
{% for part in parts %}
{% set number = "own." ~ part ~ "[c]" %}
    {% <pixel.each_channel channels="CHANNELS"> %}
        {{ <value.write type={dst} row={part ~ "_buffer + " ~ <image.row_start name={part} y="row"/>} index="column * CHANNELS + c" number={"own." ~ part ~ "_at == NOWHERE ? NAN : " ~ number if LOCATES and src.is_float else number}/> }};
    {% </pixel.each_channel> %}
{% if LOCATES %}
    vstore2((int2)((int)own.{{ part }}_at, (int)(own.{{ part }}_at >> 32)), column, (__global int *)(found_{{ part }}_buffer + {{ <image.row_start name={"found_" ~ part} y="row"/> }}));
{% endif %}
{% endfor %}
}
