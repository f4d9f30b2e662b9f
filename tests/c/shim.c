/* An OpenCL library in front of the system's. It counts live objects and fails calls on demand.
 *
 * Built with SMALL_DEVICE, it makes each device as small as an integrated GPU, and holds programs to
 * that. Built with WITHOUT_FILL, it lacks a function of OpenCL 1.2.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { LOCAL_MEMORY = 32 << 10, GROUP_SIZE = 256 };

static atomic_long live, countdown;
static atomic_int failure, is_lasting;
static const char *_Atomic failed;
static atomic_size_t kernel_limit;

/* Fails the nth call from now, and if it lasts every later one. With 0, nothing fails. */
void shim_fail(long nth, int status, int lasts)
{
    failure = status;
    is_lasting = lasts;
    failed = NULL;
    countdown = nth;
}

/* The first function that has been failed since, or NULL. */
const char *shim_failed(void) { return failed; }

/* Lowers every kernel's largest group, as registers do on some GPUs. */
void shim_limit_kernels(size_t items) { kernel_limit = items; }

/* References taken, less those given up. */
long shim_live(void) { return live; }

static cl_int verdict(const char *name)
{
    if (failed)
        return is_lasting ? failure : CL_SUCCESS;
    if (--countdown != 0)
        return CL_SUCCESS;
    failed = name;
    return failure;
}

static void *lookup(const char *name) { return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name); }

#define REAL(name) ((__typeof__(name) *)lookup(#name))
#define LIST(...) __VA_ARGS__
#define WAITING cl_uint count, const cl_event *list, cl_event *event
#define ANSWER size_t size, void *value, size_t *needed

#define CALL(name, parameters, arguments, references) \
    cl_int name parameters { \
        cl_int status = verdict(#name); \
        if (status == CL_SUCCESS && (status = REAL(name) arguments) == CL_SUCCESS) \
            live += (references); \
        return status; \
    }
#define CREATE(type, name, parameters, arguments, references) \
    type name(LIST parameters, cl_int *place) { \
        cl_int status = verdict(#name); \
        type made = status == CL_SUCCESS ? REAL(name)(LIST arguments, &status) : NULL; \
        live += made ? (references) : 0; \
        if (place) \
            *place = status; \
        return made; \
    }
#define ENQUEUE(name, parameters, arguments) \
    CALL(name, (cl_command_queue queue, LIST parameters, WAITING), (queue, LIST arguments, count, list, event), event != NULL)
#define QUERY(name, type) CALL(name, (type object, cl_uint query, ANSWER), (object, query, size, value, needed), 0)
#define RETAIN(name, type) CALL(name, (type object), (object), 1)
#define RELEASE(name, type) cl_int name(type object) { live--; return REAL(name)(object); }
/* A wait reports the failure of commands that have ended. */
#define WAIT(name, parameters, arguments) \
    cl_int name parameters { \
        const cl_int status = REAL(name) arguments; \
        return status == CL_SUCCESS ? verdict(#name) : status; \
    }
#define RECTANGLE const size_t *at, const size_t *from, const size_t *extent, size_t a, size_t b, size_t c, size_t d

CALL(clGetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *count), (room, ids, count), 0)
CALL(clGetDeviceIDs, (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count), (platform, type, room, ids, count), 0)
QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetMemObjectInfo, cl_mem)
QUERY(clGetProgramInfo, cl_program)
QUERY(clGetKernelInfo, cl_kernel)
QUERY(clGetEventProfilingInfo, cl_event)
CALL(clGetProgramBuildInfo, (cl_program program, cl_device_id device, cl_uint query, ANSWER), (program, device, query, size, value, needed), 0)
CALL(clGetKernelArgInfo, (cl_kernel kernel, cl_uint index, cl_uint query, ANSWER), (kernel, index, query, size, value, needed), 0)

CREATE(cl_context, clCreateContext, (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices, void (*notify)(const char *, const void *, size_t, void *), void *data), (properties, count, devices, notify, data), 1)
CREATE(cl_command_queue, clCreateCommandQueue, (cl_context context, cl_device_id device, cl_command_queue_properties properties), (context, device, properties), 1)
CREATE(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void *host), (context, flags, size, host), 1)
CREATE(cl_program, clCreateProgramWithBinary, (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes, const unsigned char **binaries, cl_int *each), (context, count, devices, sizes, binaries, each), 1)
CREATE(cl_kernel, clCreateKernel, (cl_program program, const char *name), (program, name), 1)
CREATE(void *, clEnqueueMapBuffer, (cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size, WAITING), (queue, memory, blocks, flags, offset, size, count, list, event), event != NULL)
RETAIN(clRetainContext, cl_context)
RETAIN(clRetainCommandQueue, cl_command_queue)
RETAIN(clRetainMemObject, cl_mem)
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseEvent, cl_event)

CALL(clBuildProgram, (cl_program program, cl_uint count, const cl_device_id *devices, const char *options, void (*notify)(cl_program, void *), void *data), (program, count, devices, options, notify, data), 0)
CALL(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value), (kernel, index, size, value), 0)
CALL(clFlush, (cl_command_queue queue), (queue), 0)
CALL(clEnqueueMarkerWithWaitList, (cl_command_queue queue, WAITING), (queue, count, list, event), event != NULL)
CALL(clEnqueueBarrierWithWaitList, (cl_command_queue queue, WAITING), (queue, count, list, event), event != NULL)
ENQUEUE(clEnqueueReadBuffer, (cl_mem memory, cl_bool blocks, size_t offset, size_t size, void *host), (memory, blocks, offset, size, host))
ENQUEUE(clEnqueueWriteBuffer, (cl_mem memory, cl_bool blocks, size_t offset, size_t size, const void *host), (memory, blocks, offset, size, host))
ENQUEUE(clEnqueueReadBufferRect, (cl_mem memory, cl_bool blocks, RECTANGLE, void *host), (memory, blocks, at, from, extent, a, b, c, d, host))
ENQUEUE(clEnqueueWriteBufferRect, (cl_mem memory, cl_bool blocks, RECTANGLE, const void *host), (memory, blocks, at, from, extent, a, b, c, d, host))
ENQUEUE(clEnqueueCopyBuffer, (cl_mem from, cl_mem to, size_t start, size_t place, size_t size), (from, to, start, place, size))
ENQUEUE(clEnqueueUnmapMemObject, (cl_mem memory, void *mapped), (memory, mapped))
#ifndef WITHOUT_FILL
ENQUEUE(clEnqueueFillBuffer, (cl_mem memory, const void *pattern, size_t width, size_t offset, size_t size), (memory, pattern, width, offset, size))
#endif
WAIT(clFinish, (cl_command_queue queue), (queue))
WAIT(clWaitForEvents, (cl_uint count, const cl_event *list), (count, list))

/* Even a lost device says which of its commands have ended. */
cl_int clGetEventInfo(cl_event event, cl_uint query, ANSWER) { return REAL(clGetEventInfo)(event, query, size, value, needed); }

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_uint query, ANSWER)
{
    cl_int status = verdict("clGetKernelWorkGroupInfo");
    if (status == CL_SUCCESS)
        status = REAL(clGetKernelWorkGroupInfo)(kernel, device, query, size, value, needed);
    if (status == CL_SUCCESS && query == CL_KERNEL_WORK_GROUP_SIZE && kernel_limit)
        *(size_t *)value = kernel_limit;
    return status;
}

#ifndef SMALL_DEVICE
QUERY(clGetDeviceInfo, cl_device_id)
CREATE(cl_program, clCreateProgramWithSource, (cl_context context, cl_uint count, const char **texts, const size_t *lengths), (context, count, texts, lengths), 1)
#else
cl_int clGetDeviceInfo(cl_device_id device, cl_uint query, ANSWER)
{
    const cl_int status = REAL(clGetDeviceInfo)(device, query, size, value, needed);
    char *fp64;
    if (status != CL_SUCCESS || !value)
        return status;
    if (query == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)value = LOCAL_MEMORY;
    if (query == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)value = GROUP_SIZE;
    if (query == CL_DEVICE_DOUBLE_FP_CONFIG)
        *(cl_device_fp_config *)value = 0;
    if (query == CL_DEVICE_EXTENSIONS && (fp64 = strstr(value, "cl_khr_fp64")))
        memset(fp64, ' ', strlen("cl_khr_fp64"));
    return status;
}

/* A source that names a double does not build. */
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *status)
{
    const char **all = calloc(count + 1, sizeof *all);
    all[0] = "#define double no_f64\n#define double2 no_f64\n#define double3 no_f64\n#define double4 no_f64\n#line 1\n";
    memcpy(all + 1, texts, count * sizeof *all);
    cl_program made = lengths ? NULL : REAL(clCreateProgramWithSource)(context, count + 1, all, NULL, status);
    free(all);
    return made;
}
#endif

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset, const size_t *all, const size_t *group, WAITING)
{
    cl_int status = verdict("clEnqueueNDRangeKernel");
    size_t items = 1;
    for (cl_uint axis = 0; group && axis < axes; axis++)
        items *= group[axis];
    if (kernel_limit && items > kernel_limit)
        return CL_INVALID_WORK_GROUP_SIZE;
#ifdef SMALL_DEVICE
    cl_ulong local_memory = 0;
    REAL(clGetKernelWorkGroupInfo)(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, NULL);
    if (items > GROUP_SIZE || local_memory > LOCAL_MEMORY)
        return CL_OUT_OF_RESOURCES;
#endif
    if (status == CL_SUCCESS)
        status = REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, all, group, count, list, event);
    live += status == CL_SUCCESS && event;
    return status;
}
