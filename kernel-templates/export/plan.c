{# The plans as data. Counted lists end in a spare entry, since C has no empty array. #}
/* {{ mark }} */
/* The probe makes a queue in the way of OpenCL 1.2, whatever version the build targets. */
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include "{{ prefix }}.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const unsigned char *bytes;
    size_t size;
} Blob;

typedef struct {
    const char *name;
    const char **lines;
    cl_uint line_count;
    const char *options;
} Program;

typedef struct {
    enum { IMAGE_BUFFER, IMAGE_LAYOUT, TABLE, SCRATCH, VALUE } kind;
    size_t number; /* of the image, the table or the blob */
} Argument;

typedef struct {
    size_t program;
    const char *kernel;
    cl_uint dimensions;
    size_t global_size[3], group_size[3];
    const Argument *arguments;
    cl_uint argument_count;
} Launch;

typedef struct {
    const char *driver;
    const size_t *blobs; /* one for each program */
} Binaries;

typedef struct {
    const char *architecture;
    int is_portable, needs_fp64, needs_ptx;
    size_t local_memory, group_size;
    const size_t *scratch_sizes;
    size_t scratch_count;
    const char *probe_options;
    const Program *programs;
    size_t program_count;
    const size_t *tables;
    size_t table_count;
    const Launch *launches;
    size_t launch_count;
    const Binaries *binaries;
    size_t driver_count;
} Variant;

typedef struct {
    size_t row_bytes, rows, frames, value_bytes;
} Shape;

/* The inputs, and then the outputs. */
static const Shape SHAPES[] = {
{% for images in [inputs, outputs] %}
{% for image in images %}
    { {{ image.row_bytes }}, {{ image.height }}, {{ image.batch }}, {{ image.value_bytes }} },
{% endfor %}
{% endfor %}
};
{% for lines in sources %}

static const char *SOURCE{{ loop.index0 }}[] = {
{% for line in lines %}
    {{ line }},
{% endfor %}
};
{% endfor %}

static const char *PROBE[] = {
{% for line in probe_source %}
    {{ line }},
{% endfor %}
};
{% for blob in blobs %}

static const unsigned char BLOB{{ loop.index0 }}[] = {
{{ blob }}
};
{% endfor %}

static const Blob BLOBS[] = {
{% for blob in blobs %}
    { BLOB{{ loop.index0 }}, sizeof BLOB{{ loop.index0 }} },
{% endfor %}
    { NULL, 0 }
};
{% for variant in plans %}
{% set v = loop.index0 %}

static const Program PROGRAMS{{ v }}[] = {
{% for program in variant.programs %}
    { {{ program[0] }}, SOURCE{{ program[1] }}, LENGTH(SOURCE{{ program[1] }}), {{ program[2] }} },
{% endfor %}
};

static const size_t TABLES{{ v }}[] = { {% for table in variant.tables %}{{ table }}, {% endfor %}0 };
static const size_t SCRATCH{{ v }}[] = { {% for bytes in variant.scratch_sizes %}{{ bytes }}, {% endfor %}0 };
{% for launch in variant.launches %}

static const Argument ARGUMENTS{{ v }}x{{ loop.index0 }}[] = {
{% for argument in launch.arguments %}
    { {{ argument.kind }}, {{ argument.number }} },
{% endfor %}
};
{% endfor %}

static const Launch LAUNCHES{{ v }}[] = {
{% for launch in variant.launches %}
    { {{ launch.program }}, {{ launch.kernel }}, {{ launch.dimensions }}, { {{ launch.global_size | join(sep=", ") }} }, { {{ launch.group_size | join(sep=", ") }} }, ARGUMENTS{{ v }}x{{ loop.index0 }}, {{ launch.arguments | length }} },
{% endfor %}
};

{% for built in variant.binaries %}
static const size_t BUILT{{ v }}x{{ loop.index0 }}[] = { {{ built[1] | join(sep=", ") }} };
{% endfor %}
static const Binaries BINARIES{{ v }}[] = {
{% for built in variant.binaries %}
    { {{ built[0] }}, BUILT{{ v }}x{{ loop.index0 }} },
{% endfor %}
    { NULL, NULL }
};
{% endfor %}

static const Variant VARIANTS[] = {
{% for variant in plans %}
{% set v = loop.index0 %}
    {
        .architecture = {{ variant.architecture }},
        .is_portable = {{ 1 if variant.is_portable else 0 }}, .needs_fp64 = {{ 1 if variant.fp64 else 0 }}, .needs_ptx = {{ 1 if variant.inline_ptx else 0 }},
        .local_memory = {{ variant.local_memory }}, .group_size = {{ variant.group_size }},
        .scratch_sizes = SCRATCH{{ v }}, .scratch_count = {{ variant.scratch_sizes | length }},
        .probe_options = {{ variant.probe_options }},
        .programs = PROGRAMS{{ v }}, .program_count = {{ variant.programs | length }},
        .tables = TABLES{{ v }}, .table_count = {{ variant.tables | length }},
        .launches = LAUNCHES{{ v }}, .launch_count = {{ variant.launches | length }},
        .binaries = BINARIES{{ v }}, .driver_count = {{ variant.binaries | length }},
    },
{% endfor %}
};

{% include "export/choose.c" %}

{% include "export/create.c" %}

{% include "export/enqueue.c" %}
