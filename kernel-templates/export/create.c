{# Making a plan ready, and letting it go. #}
struct {{ prefix }}_plan {
    const Variant *variant;
    cl_context context;
    cl_device_id device;
    unsigned builds;
    cl_mem *scratch;
    cl_program *programs;
    cl_mem *tables;
    cl_kernel *kernels;
};

/* The program's name, and what the compiler said of it. NULL if there is no memory for that. */
static char *log_of(cl_program built, cl_device_id device, const char *name)
{
    const size_t start = strlen(name) + 2;
    size_t size = 0;
    char *log;
    clGetProgramBuildInfo(built, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    log = (char *)calloc(start + size + 1, 1);
    if (log) {
        snprintf(log, start + 1, "%s:\n", name);
        clGetProgramBuildInfo(built, device, CL_PROGRAM_BUILD_LOG, size, log + start, NULL);
    }
    return log;
}

/* A binary that the driver refuses gives way to the source. */
static cl_int build({{ prefix }}_plan *plan, size_t number, const Blob *binary, char **log)
{
    const Program *program = &plan->variant->programs[number];
    cl_program *built = &plan->programs[number];
    cl_int status;
    if (binary) {
        const unsigned char *bytes = binary->bytes;
        *built = clCreateProgramWithBinary(plan->context, 1, &plan->device, &binary->size, &bytes, NULL, NULL);
        if (*built && clBuildProgram(*built, 1, &plan->device, program->options, NULL, NULL) == CL_SUCCESS)
            return CL_SUCCESS;
        if (*built)
            clReleaseProgram(*built);
    }
    plan->builds++;
    *built = clCreateProgramWithSource(plan->context, program->line_count, program->lines, NULL, &status);
    TRY(status);
    status = clBuildProgram(*built, 1, &plan->device, program->options, NULL, NULL);
    if (status != CL_SUCCESS && log)
        *log = log_of(*built, plan->device, program->name);
    return status;
}

/* Sets the arguments that are the same in every run. */
static cl_int bind_own(const {{ prefix }}_plan *plan, const Launch *launch, cl_kernel kernel)
{
    cl_uint i;
    for (i = 0; i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        if (argument->kind == TABLE)
            TRY(clSetKernelArg(kernel, i, sizeof(cl_mem), &plan->tables[argument->number]));
        if (argument->kind == SCRATCH)
            TRY(clSetKernelArg(kernel, i, sizeof(cl_mem), &plan->scratch[argument->number]));
        if (argument->kind == VALUE)
            TRY(clSetKernelArg(kernel, i, BLOBS[argument->number].size, BLOBS[argument->number].bytes));
    }
    return CL_SUCCESS;
}

static cl_int prepare({{ prefix }}_plan *plan, char **log)
{
    Device device;
    const Variant *variant;
    const size_t *binaries;
    cl_int status;
    size_t i, most_items;

    TRY(describe(plan->device, &device));
    variant = plan->variant = choose(&device, plan->context, plan->device, &plan->builds);
    if (!variant)
        return {{ upper }}_UNSUPPORTED_DEVICE;
    plan->programs = (cl_program *)calloc(variant->program_count, sizeof(cl_program));
    plan->tables = (cl_mem *)calloc(variant->table_count + 1, sizeof(cl_mem));
    plan->scratch = (cl_mem *)calloc(variant->scratch_count + 1, sizeof(cl_mem));
    plan->kernels = (cl_kernel *)calloc(variant->launch_count, sizeof(cl_kernel));
    if (!plan->programs || !plan->tables || !plan->scratch || !plan->kernels)
        return CL_OUT_OF_HOST_MEMORY;

    binaries = binaries_for(variant, &device);
    for (i = 0; i < variant->program_count; i++)
        TRY(build(plan, i, binaries ? &BLOBS[binaries[i]] : NULL, log));
    for (i = 0; i < variant->table_count; i++) {
        const Blob *table = &BLOBS[variant->tables[i]];
        plan->tables[i] = clCreateBuffer(plan->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, table->size, (void *)table->bytes, &status);
        TRY(status);
    }
    for (i = 0; i < variant->scratch_count; i++) {
        plan->scratch[i] = clCreateBuffer(plan->context, CL_MEM_READ_WRITE, variant->scratch_sizes[i], NULL, &status);
        TRY(status);
    }
    for (i = 0; i < variant->launch_count; i++) {
        const Launch *launch = &variant->launches[i];
        plan->kernels[i] = clCreateKernel(plan->programs[launch->program], launch->kernel, &status);
        TRY(status);
        /* A kernel's registers can lower the device's limit. NVIDIA's driver fits them to the group. */
        TRY(clGetKernelWorkGroupInfo(plan->kernels[i], plan->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most_items, &most_items, NULL));
        if (!device.takes_ptx && most_items < launch->group_size[0] * launch->group_size[1] * launch->group_size[2])
            return {{ upper }}_UNSUPPORTED_DEVICE;
        TRY(bind_own(plan, launch, plan->kernels[i]));
    }
    return CL_SUCCESS;
}

cl_int {{ prefix }}_create(cl_context context, cl_device_id device, {{ prefix }}_plan **plan, char **log)
{
    {{ prefix }}_plan *made;
    cl_int status;
    if (log)
        *log = NULL;
    if (plan)
        *plan = NULL;
    if (!context || !device || !plan)
        return {{ upper }}_NULL_ARGUMENT;
    made = ({{ prefix }}_plan *)calloc(1, sizeof *made);
    if (!made)
        return CL_OUT_OF_HOST_MEMORY;
    made->context = context;
    made->device = device;
    status = prepare(made, log);
    if (status == CL_SUCCESS)
        *plan = made;
    else
        {{ prefix }}_destroy(made);
    return status;
}

void {{ prefix }}_destroy({{ prefix }}_plan *plan)
{
    size_t i;
    if (!plan)
        return;
    for (i = 0; plan->kernels && i < plan->variant->launch_count && plan->kernels[i]; i++)
        clReleaseKernel(plan->kernels[i]);
    for (i = 0; plan->programs && i < plan->variant->program_count && plan->programs[i]; i++)
        clReleaseProgram(plan->programs[i]);
    for (i = 0; plan->tables && plan->tables[i]; i++)
        clReleaseMemObject(plan->tables[i]);
    for (i = 0; plan->scratch && plan->scratch[i]; i++)
        clReleaseMemObject(plan->scratch[i]);
    free(plan->kernels);
    free(plan->programs);
    free(plan->tables);
    free(plan->scratch);
    free(plan);
}

const char *{{ prefix }}_architecture(const {{ prefix }}_plan *plan)
{
    return plan ? plan->variant->architecture : "";
}

unsigned {{ prefix }}_builds(const {{ prefix }}_plan *plan)
{
    return plan ? plan->builds : 0;
}

const char *{{ prefix }}_status_text(cl_int status)
{
    switch (status) {
    case {{ upper }}_SUCCESS: return "success";
    case {{ upper }}_NULL_ARGUMENT: return "an argument or an image's buffer is NULL";
    case {{ upper }}_UNSUPPORTED_DEVICE: return "the device can run none of the plans, which are for {{ targets }}";
    case {{ upper }}_BAD_BUFFER: return "a buffer is of another context, is misaligned, or does not allow the access that kernels need";
    case {{ upper }}_BAD_LAYOUT: return "an image's rows or frames overlap, or its offset or a pitch is not in whole values";
    case {{ upper }}_BUFFER_TOO_SMALL: return "an image does not fit in its buffer";
    case {{ upper }}_IMAGES_OVERLAP: return "an output overlaps another image";
    case {{ upper }}_FOREIGN_QUEUE: return "the queue is of another context or device";
    case CL_BUILD_PROGRAM_FAILURE: return "a program does not build: see the log";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    default: return status < 0 ? "an OpenCL call failed: the status is its error code" : "an unknown status";
    }
}
