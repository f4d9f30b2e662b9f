/* {{ mark }}
 *
 * Plans for {{ targets }}. They need OpenCL 1.2 and nothing else.
 *
 * Images. Rows hold interleaved channels. Any offset and pitches will do that are multiples of the
 * size of one value. An output overlaps no other image, from its first byte to its last, and is
 * not in a sub-buffer or the parent of another's buffer. But if {{ upper }}_IN_PLACE is 1, the output
 * may be exactly the input. Kernels may read their outputs, so no buffer is CL_MEM_WRITE_ONLY.
 * Memory given with CL_MEM_USE_HOST_PTR starts on a multiple of {{ buffer_alignment }}.
 *
 * Ownership. A plan owns its programs, its tables and its scratch memory, which take at most
 * {{ upper }}_SCRATCH_BYTES on the device. The caller owns the context, the queues and the images.
 *
 * Threads. Different plans are independent. Calls on one plan must not be made at the same time.
 * Its runs share its scratch memory, so they must not overlap on the device either: use one
 * in-order queue, or make each run wait for the event of the one before.
 */
#ifndef {{ upper }}_RADIXEL_H
#define {{ upper }}_RADIXEL_H

#include <stddef.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define {{ upper }}_INPUTS {{ inputs | length }}
#define {{ upper }}_OUTPUTS {{ outputs | length }}
#define {{ upper }}_IN_PLACE {{ 1 if in_place else 0 }}
#define {{ upper }}_SCRATCH_BYTES {{ scratch_bytes }}
{% for role in ["INPUT", "OUTPUT"] %}
{% for image in inputs if role == "INPUT" else outputs %}
{% set name = upper ~ "_" ~ role ~ "_" ~ loop.index0 %}

/* {{ image.in_words }}. The sizes in bytes are without padding. */
#define {{ name }}_WIDTH {{ image.width }}
#define {{ name }}_HEIGHT {{ image.height }}
#define {{ name }}_CHANNELS {{ image.channels }}
#define {{ name }}_FRAMES {{ image.batch }}
#define {{ name }}_ROW_BYTES {{ image.row_bytes }}
#define {{ name }}_BYTES {{ image.bytes }}
{% endfor %}
{% endfor %}

/* A status is one of these, or else it is negative and OpenCL's own. */
enum {
    {{ upper }}_SUCCESS = 0,
    {{ upper }}_NULL_ARGUMENT = 1,
    {{ upper }}_UNSUPPORTED_DEVICE = 2,
    {{ upper }}_BAD_BUFFER = 3,
    {{ upper }}_BAD_LAYOUT = 4,
    {{ upper }}_BUFFER_TOO_SMALL = 5,
    {{ upper }}_IMAGES_OVERLAP = 6,
    {{ upper }}_FOREIGN_QUEUE = 7
};

typedef struct {{ prefix }}_plan {{ prefix }}_plan;

/* Where an image lies, in bytes. A pitch of 0 means no padding. */
typedef struct {{ prefix }}_image {
    cl_mem buffer;
    size_t offset;
    size_t row_pitch;
    size_t frame_pitch;
} {{ prefix }}_image;

/* Makes the best plan for the device ready to run. On failure *plan is NULL.
 * Unless log is NULL, *log becomes the compiler's log if a build failed, for the caller to free(),
 * and otherwise NULL. */
cl_int {{ prefix }}_create(cl_context context, cl_device_id device, {{ prefix }}_plan **plan, char **log);

/* Starts a run, once the events in the wait list have completed. It neither blocks nor flushes.
 * The queue may be out of order. Unless done is NULL, *done becomes an event for the end of the run,
 * for the caller to release, or NULL on failure. A positive status means that nothing was enqueued. */
cl_int {{ prefix }}_enqueue({{ prefix }}_plan *plan, cl_command_queue queue,
    const {{ prefix }}_image *inputs, const {{ prefix }}_image *outputs,
    cl_uint wait_count, const cl_event *wait_list, cl_event *done);

/* Runs that have been enqueued still finish. The plan may be NULL. */
void {{ prefix }}_destroy({{ prefix }}_plan *plan);

/* The architecture that the chosen plan was made for. */
const char *{{ prefix }}_architecture(const {{ prefix }}_plan *plan);

/* How many programs were compiled from source: 0 if binaries for this driver served. */
unsigned {{ prefix }}_builds(const {{ prefix }}_plan *plan);

/* A status in words. */
const char *{{ prefix }}_status_text(cl_int status);

#ifdef __cplusplus
}
#endif

#endif
