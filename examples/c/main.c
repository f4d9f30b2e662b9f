/* An exported FFT in a C program.
 *
 *     radixel gen-kernels plans.toml --out generated
 *     cc -std=c99 -Igenerated main.c generated/fft.c -lOpenCL -o example
 */
#include <stdio.h>
#include <stdlib.h>

#include "fft.h"

static void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s (%d)\n", fft_status_text(status), status);
        exit(1);
    }
}

int main(void)
{
    float signal[FFT_INPUT_0_WIDTH], bins[FFT_OUTPUT_0_WIDTH][2];
    for (int i = 0; i < FFT_INPUT_0_WIDTH; i++)
        signal[i] = i % 2 ? 1.0f : 3.0f;

    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status);
    fft_image input = { .buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof signal, signal, &status) };
    check(status);
    fft_image output = { .buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof bins, NULL, &status) };
    check(status);

    fft_plan *plan;
    char *log;
    status = fft_create(context, device, &plan, &log);
    if (log)
        fputs(log, stderr);
    free(log);
    check(status);
    check(fft_enqueue(plan, queue, &input, &output, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, output.buffer, CL_TRUE, 0, sizeof bins, bins, 0, NULL, NULL));
    printf("first bin %.1f, last bin %.1f, %u compiled from source\n", bins[0][0], bins[FFT_OUTPUT_0_WIDTH - 1][0], fft_builds(plan));

    fft_destroy(plan);
    clReleaseMemObject(input.buffer);
    clReleaseMemObject(output.buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
