/* The system's OpenCL as a GPU with a driver that radixel has not met. Whatever is not defined here comes from
 * the loader that this is linked to. These variables give it faults:
 *
 *   ODD_DRIVER_FIND, ODD_DRIVER_PUT  it compiles sources with the one text in place of the other
 *   ODD_DRIVER_SIGNAL                it raises this instead, at a source that holds ODD_DRIVER_FIND
 *   ODD_DRIVER_SPARE                 it leaves the first source alone, however often that comes
 *   ODD_DRIVER_MAX_ALLOC             the bytes of its largest buffer
 *   ODD_DRIVER_LOG                   it tells standard error of each launch
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static cl_ulong largest_buffer(void)
{
    const char *bytes = getenv("ODD_DRIVER_MAX_ALLOC");
    return bytes ? strtoull(bytes, NULL, 10) : 1 << 30;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_uint query, size_t size, void *value, size_t *needed)
{
    const cl_int status = REAL(clGetDeviceInfo)(device, query, size, value, needed);
    if (status != CL_SUCCESS || !value)
        return status;
    if (query == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (query == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        *(cl_ulong *)value = largest_buffer();
    if (query == CL_DRIVER_VERSION)
        strncpy(value, "odd", size);
    return status;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    return REAL(clCreateBuffer)(context, flags, size > largest_buffer() ? 0 : size, host, status);
}

/* radixel gives one string, which ends in NUL. */
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *status)
{
    const char *find = getenv("ODD_DRIVER_FIND"), *put = getenv("ODD_DRIVER_PUT"), *signal = getenv("ODD_DRIVER_SIGNAL");
    static const char *_Atomic spared;
    if (!spared && getenv("ODD_DRIVER_SPARE"))
        spared = strdup(texts[0]);
    const char *found = find && !(spared && strcmp(spared, texts[0]) == 0) ? strstr(texts[0], find) : NULL;
    if (found && signal && atoi(signal) == SIGSEGV)
        *(volatile int *)NULL = 0;
    if (found && signal)
        raise(atoi(signal));
    if (!found || !put)
        return REAL(clCreateProgramWithSource)(context, count, texts, lengths, status);
    const char *parts[] = { texts[0], put, found + strlen(find) };
    const size_t sizes[] = { found - texts[0], strlen(put), strlen(parts[2]) };
    return REAL(clCreateProgramWithSource)(context, 3, parts, sizes, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset, const size_t *all,
    const size_t *group, cl_uint count, const cl_event *list, cl_event *event)
{
    if (getenv("ODD_DRIVER_LOG"))
        fprintf(stderr, "launch of %zu\n", all[0] * (axes > 1 ? all[1] : 1));
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, all, group, count, list, event);
}
