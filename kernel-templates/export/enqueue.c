{# Checking the caller's images, and launching. #}
typedef struct {
    cl_mem buffer;
    cl_ulong layout[4]; /* as kernels take it: offset, row pitch, frame pitch */
    cl_mem root;        /* the buffer, or the one that it is a sub-buffer of */
    size_t start, end;  /* in the root */
} Placed;

/* base + count * step, or the largest size if that would wrap. */
static size_t reach(size_t base, size_t count, size_t step)
{
    const size_t most = (size_t)-1;
    return count > 0 && step > (most - base) / count ? most : base + count * step;
}

static cl_int place(const {{ prefix }}_plan *plan, const {{ prefix }}_image *image, size_t number, Placed *placed)
{
    const Shape *shape = &SHAPES[number];
    const size_t row_pitch = image->row_pitch ? image->row_pitch : shape->row_bytes;
    const size_t frame_pitch = image->frame_pitch ? image->frame_pitch : reach(0, shape->rows, row_pitch);
    const size_t frame_span = reach(shape->row_bytes, shape->rows - 1, row_pitch);
    const size_t end = reach(reach(image->offset, shape->frames - 1, frame_pitch), 1, frame_span);
    const cl_mem_flags forbidden = CL_MEM_WRITE_ONLY | (number + 1 > {{ upper }}_INPUTS ? CL_MEM_READ_ONLY : 0);
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size, origin;
    void *host = NULL;

    if (!image->buffer)
        return {{ upper }}_NULL_ARGUMENT;
    ASK(clGetMemObjectInfo, image->buffer, CL_MEM_CONTEXT, context);
    ASK(clGetMemObjectInfo, image->buffer, CL_MEM_TYPE, type);
    ASK(clGetMemObjectInfo, image->buffer, CL_MEM_FLAGS, flags);
    ASK(clGetMemObjectInfo, image->buffer, CL_MEM_SIZE, size);
    ASK(clGetMemObjectInfo, image->buffer, CL_MEM_OFFSET, origin);
    ASK(clGetMemObjectInfo, image->buffer, CL_MEM_ASSOCIATED_MEMOBJECT, placed->root);
    if (flags & CL_MEM_USE_HOST_PTR)
        ASK(clGetMemObjectInfo, image->buffer, CL_MEM_HOST_PTR, host);
    if (context != plan->context || type != CL_MEM_OBJECT_BUFFER || (flags & forbidden) || (size_t)host % {{ buffer_alignment }} != 0)
        return {{ upper }}_BAD_BUFFER;
    if (end > size)
        return {{ upper }}_BUFFER_TOO_SMALL;
    if (row_pitch < shape->row_bytes || frame_pitch < frame_span || (image->offset | row_pitch | frame_pitch) % shape->value_bytes != 0)
        return {{ upper }}_BAD_LAYOUT;

    placed->buffer = image->buffer;
    placed->layout[0] = image->offset;
    placed->layout[1] = row_pitch;
    placed->layout[2] = frame_pitch;
    placed->layout[3] = 0;
    if (!placed->root)
        placed->root = image->buffer;
    placed->start = origin + image->offset;
    placed->end = origin + end;
    return CL_SUCCESS;
}

static int collide(const Placed *a, const Placed *b)
{
    const int is_in_place = {{ upper }}_IN_PLACE && a->buffer == b->buffer && memcmp(a->layout, b->layout, sizeof a->layout) == 0;
    /* OpenCL forbids writing a sub-buffer beside its parent, wherever their images lie. */
    const int is_with_parent = a->buffer != b->buffer && (a->buffer == a->root || b->buffer == b->root);
    return !is_in_place && a->root == b->root && (is_with_parent || (a->start < b->end && b->start < a->end));
}

static cl_int bind_images(const Launch *launch, cl_kernel kernel, const Placed *images)
{
    cl_uint i;
    for (i = 0; i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        if (argument->kind == IMAGE_BUFFER)
            TRY(clSetKernelArg(kernel, i, sizeof(cl_mem), &images[argument->number].buffer));
        if (argument->kind == IMAGE_LAYOUT)
            TRY(clSetKernelArg(kernel, i, sizeof images->layout, images[argument->number].layout));
    }
    return CL_SUCCESS;
}

cl_int {{ prefix }}_enqueue({{ prefix }}_plan *plan, cl_command_queue queue,
    const {{ prefix }}_image *inputs, const {{ prefix }}_image *outputs,
    cl_uint wait_count, const cl_event *wait_list, cl_event *done)
{
    const size_t input_count = {{ upper }}_INPUTS;
    Placed images[LENGTH(SHAPES)];
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties properties;
    cl_event previous = NULL;
    size_t i, j;

    if (done)
        *done = NULL;
    if (!plan || !queue || (!inputs && input_count > 0) || !outputs || (!wait_list && wait_count > 0))
        return {{ upper }}_NULL_ARGUMENT;
    ASK(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, context);
    ASK(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, device);
    ASK(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, properties);
    if (context != plan->context || device != plan->device)
        return {{ upper }}_FOREIGN_QUEUE;
    for (i = 0; i < LENGTH(SHAPES); i++) {
        TRY(place(plan, i < input_count ? &inputs[i] : &outputs[i - input_count], i, &images[i]));
        for (j = 0; i >= input_count && j < i; j++)
            if (collide(&images[i], &images[j]))
                return {{ upper }}_IMAGES_OVERLAP;
    }
    for (i = 0; i < plan->variant->launch_count; i++)
        TRY(bind_images(&plan->variant->launches[i], plan->kernels[i], images));

    for (i = 0; i < plan->variant->launch_count; i++) {
        const Launch *launch = &plan->variant->launches[i];
        /* An event costs time, so there is one only where the caller or the next launch needs it. */
        const int wants_event = i + 1 == plan->variant->launch_count ? done != NULL : (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
        const cl_uint count = i == 0 ? wait_count : previous != NULL;
        cl_event event = NULL;
        const cl_int status = clEnqueueNDRangeKernel(queue, plan->kernels[i], launch->dimensions, NULL, launch->global_size, launch->group_size,
            count, count == 0 ? NULL : i == 0 ? wait_list : &previous, wants_event ? &event : NULL);
        if (previous)
            clReleaseEvent(previous);
        TRY(status);
        previous = event;
    }
    if (done)
        *done = previous;
    return CL_SUCCESS;
}
