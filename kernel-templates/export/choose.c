{# Which plan a device gets. It follows `Context::load_file` of radixel-runtime. #}
#define TRY(call) do { const cl_int tried = (call); if (tried != CL_SUCCESS) return tried; } while (0)
#define ASK(function, object, query, place) TRY(function(object, query, sizeof(place), &(place), NULL))

enum { PROBE_GROUP_SIZE = {{ probe_group_size }}, CAPABILITY_MAJOR_NV = 0x4000, CAPABILITY_MINOR_NV = 0x4001 };

typedef struct {
    char driver[1024], architecture[40];
    int has_fp64, takes_ptx;
    cl_ulong local_memory;
    size_t group_size;
} Device;

/* Adds a line without the spaces round it. */
static void add_line(char *text, const char *line)
{
    size_t length;
    line += strspn(line, " \t\r\n");
    for (length = strlen(line); length > 0 && strchr(" \t\r\n", line[length - 1]); length--) {}
    if (*text)
        strcat(text, "\n");
    strncat(text, line, length);
}

static cl_int describe(cl_device_id id, Device *device)
{
    char names[4][255] = { "", "", "", "" }, version[255] = "";
    cl_bool is_little_endian;
    cl_platform_id platform;
    cl_device_type type;
    cl_device_fp_config doubles = 0;
    cl_uint major, minor, i;

    ASK(clGetDeviceInfo, id, CL_DEVICE_PLATFORM, platform);
    ASK(clGetDeviceInfo, id, CL_DEVICE_TYPE, type);
    ASK(clGetDeviceInfo, id, CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory);
    ASK(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->group_size);
    ASK(clGetDeviceInfo, id, CL_DEVICE_ENDIAN_LITTLE, is_little_endian);
    TRY(clGetDeviceInfo(id, CL_DEVICE_OPENCL_C_VERSION, sizeof version - 1, version, NULL));
    if (!is_little_endian || strcmp(version, "OpenCL C 1.2") < 0)
        return {{ upper }}_UNSUPPORTED_DEVICE;
    /* If one of these fails, the device only goes without doubles or binaries. */
    clGetDeviceInfo(id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof *names - 1, names[0], NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof *names - 1, names[1], NULL);
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof *names - 1, names[2], NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof *names - 1, names[3], NULL);

    device->has_fp64 = doubles != 0;
    device->driver[0] = '\0';
    for (i = 0; i < 4; i++)
        add_line(device->driver, names[i]);
    device->takes_ptx = strncmp(names[0], "NVIDIA", 6) == 0
        && clGetDeviceInfo(id, CAPABILITY_MAJOR_NV, sizeof major, &major, NULL) == CL_SUCCESS
        && clGetDeviceInfo(id, CAPABILITY_MINOR_NV, sizeof minor, &minor, NULL) == CL_SUCCESS;
    if (device->takes_ptx)
        snprintf(device->architecture, sizeof device->architecture, "nvidia-sm%u%u", (unsigned)major, (unsigned)minor);
    else
        snprintf(device->architecture, sizeof device->architecture, "%s", (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU) ? "gpu" : "cpu");
    return CL_SUCCESS;
}

static const size_t *binaries_for(const Variant *variant, const Device *device)
{
    size_t i;
    for (i = 0; i < variant->driver_count; i++)
        if (strcmp(variant->binaries[i].driver, device->driver) == 0)
            return variant->binaries[i].blobs;
    return NULL;
}

/* NVIDIA's driver runs kernels with more local memory than it reports. That is undocumented, so it
 * is relied on only after a kernel has filled the larger size and read it back. */
static int passes_probe(const Variant *variant, cl_context context, cl_device_id id)
{
    unsigned char verdicts[PROBE_GROUP_SIZE] = { 0 };
    const size_t size = sizeof verdicts;
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, verdicts, NULL);
    cl_program program = clCreateProgramWithSource(context, LENGTH(PROBE), PROBE, NULL, NULL);
    cl_kernel kernel = NULL;
    const int has_run = queue && buffer && program
        && clBuildProgram(program, 1, &id, variant->probe_options, NULL, NULL) == CL_SUCCESS
        && (kernel = clCreateKernel(program, "local_memory_probe", NULL)) != NULL
        && clSetKernelArg(kernel, 0, sizeof buffer, &buffer) == CL_SUCCESS
        && clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL) == CL_SUCCESS
        && clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, verdicts, 0, NULL, NULL) == CL_SUCCESS;
    if (kernel)
        clReleaseKernel(kernel);
    if (program)
        clReleaseProgram(program);
    if (buffer)
        clReleaseMemObject(buffer);
    if (queue)
        clReleaseCommandQueue(queue);
    return has_run && memchr(verdicts, 0, size) == NULL;
}

/* The first that fits with this driver's binaries, else for this architecture, else portable, else any. */
static const Variant *choose(const Device *device, cl_context context, cl_device_id id, unsigned *builds)
{
    int rank;
    size_t i;
    for (rank = 0; rank < 8; rank++) {
        for (i = 0; i < LENGTH(VARIANTS); i++) {
            const Variant *variant = &VARIANTS[i];
            const int is_built = binaries_for(variant, device) != NULL;
            const int is_own = strcmp(variant->architecture, device->architecture) == 0;
            if (4 * !is_built + 2 * !is_own + !variant->is_portable != rank)
                continue;
            if (is_built)
                return variant;
            if (variant->needs_fp64 > device->has_fp64 || variant->needs_ptx > device->takes_ptx || variant->group_size > device->group_size)
                continue;
            if (variant->local_memory <= device->local_memory)
                return variant;
            if (is_own && device->takes_ptx) {
                ++*builds;
                if (passes_probe(variant, context, id))
                    return variant;
            }
        }
    }
    return NULL;
}
