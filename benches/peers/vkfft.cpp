// VkFFT as a peer, on CUDA (VKFFT_BACKEND 1) or OpenCL (3).
#define CL_TARGET_OPENCL_VERSION 120
#include <vkFFT.h>

#include "fft_job.hpp"

#if VKFFT_BACKEND == 1
#include "cuda_device.hpp"

using Device = CudaDevice;

static void attach(Device &device, VkFFTConfiguration &configuration, VkFFTLaunchParams &)
{
    static CUdevice handle;
    CHECK(cuDeviceGet(&handle, device.index));
    configuration.device = &handle;
}
#else
struct Device {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;

    explicit Device(const std::string &name)
    {
        find(name);
        cl_int status;
        context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status);
        CHECK(status);
        queue = clCreateCommandQueue(context, id, 0, &status);
        CHECK(status);
    }

    void find(const std::string &name)
    {
        cl_platform_id platforms[16];
        cl_uint platform_count = 0;
        CHECK(clGetPlatformIDs(16, platforms, &platform_count));
        for (cl_uint p = 0; p < std::min(platform_count, 16u); p++) {
            platform = platforms[p];
            cl_device_id ids[16];
            cl_uint count = 0;
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 16, ids, &count);
            for (cl_uint d = 0; d < std::min(count, 16u); d++) {
                char found[256] = "";
                clGetDeviceInfo(id = ids[d], CL_DEVICE_NAME, sizeof found, found, nullptr);
                if (std::string(found).find(name) != std::string::npos)
                    return;
            }
        }
        throw std::runtime_error("OpenCL has no device named " + name);
    }

    void wait() { CHECK(clFinish(queue)); }

    struct Buffer {
        cl_command_queue queue;
        cl_mem memory;

        Buffer(Device &device, size_t bytes) : queue(device.queue)
        {
            cl_int status;
            memory = clCreateBuffer(device.context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
            CHECK(status);
        }
        Buffer(const Buffer &) = delete;
        ~Buffer() { clReleaseMemObject(memory); }

        void upload(const std::vector<char> &host) { CHECK(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, host.size(), host.data(), 0, nullptr, nullptr)); }
        void download(std::vector<char> &host) { CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, host.size(), host.data(), 0, nullptr, nullptr)); }
    };
};

static void attach(Device &device, VkFFTConfiguration &configuration, VkFFTLaunchParams &launch)
{
    configuration.platform = &device.platform;
    configuration.device = &device.id;
    configuration.context = &device.context;
    launch.commandQueue = &device.queue;
}
#endif

struct VkfftPlan {
    using Job = FftJob;
    bool inverse;
    uint64_t input_bytes, main_bytes;
    VkFFTLaunchParams launch = {};
    VkFFTApplication application = {};

    // VkFFT goes from its "input" buffer to its main one, except that a real inverse goes back.
    VkfftPlan(Device &device, const Job &job, Device::Buffer &from, Device::Buffer &to)
        : inverse(job.inverse), input_bytes(job.signal_bytes()), main_bytes(job.spectrum_bytes())
    {
        const bool goes_back = job.real && job.inverse;
        VkFFTConfiguration configuration = {};
        attach(device, configuration, launch);
        configuration.FFTdim = job.rows ? 1 : 2;
        configuration.size[0] = job.width;
        (job.rows ? configuration.numberBatches : configuration.size[1]) = job.height;
        configuration.performR2C = job.real;
        (job.inverse ? configuration.makeInversePlanOnly : configuration.makeForwardPlanOnly) = 1;
        configuration.isInputFormatted = 1;
        configuration.inverseReturnToInputBuffer = goes_back;
        configuration.inputBuffer = &(goes_back ? to : from).memory;
        configuration.inputBufferSize = &input_bytes;
        configuration.inputBufferStride[0] = job.width;
        configuration.buffer = &(goes_back ? from : to).memory;
        configuration.bufferSize = &main_bytes;
        configuration.bufferStride[0] = job.bins();
        CHECK(initializeVkFFT(&application, configuration));
    }

    ~VkfftPlan() { deleteVkFFT(&application); }

    size_t ways() const { return 1; }
    void run(size_t) { CHECK(VkFFTAppend(&application, inverse ? 1 : -1, &launch)); }
};

int main(int, char **arguments)
{
    const int version = VkFFTGetVersion();
    const auto part = [&](int unit) { return std::to_string(version / unit % 100); };
    return serve<Device, VkfftPlan>(arguments[1], part(10000) + "." + part(100) + "." + part(1));
}
