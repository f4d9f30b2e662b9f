// NPP as a peer.
#include <npp.h>

#include <functional>

#include "cuda_device.hpp"

struct PixelJob {
    int width, height;
    std::string code;

    explicit PixelJob(const std::string &order)
    {
        char name[32];
        if (sscanf(order.c_str(), "prepare color %dx%d %31s", &width, &height, name) != 3)
            throw std::runtime_error("unknown order: " + order);
        code = name;
    }

    size_t pixels() const { return size_t(width) * height; }
    size_t input_bytes() const { return code == "YUV2RGB_NV12" ? pixels() * 3 / 2 : pixels() * 3; }
    size_t output_bytes() const { return code == "RGB2GRAY" ? pixels() : pixels() * 3; }
};

static NppStreamContext default_stream(int device)
{
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceProperties(&properties, device));
    NppStreamContext stream = {};
    stream.nCudaDeviceId = device;
    stream.nMultiProcessorCount = properties.multiProcessorCount;
    stream.nMaxThreadsPerMultiProcessor = properties.maxThreadsPerMultiProcessor;
    stream.nMaxThreadsPerBlock = properties.maxThreadsPerBlock;
    stream.nSharedMemPerBlock = properties.sharedMemPerBlock;
    stream.nCudaDevAttrComputeCapabilityMajor = properties.major;
    stream.nCudaDevAttrComputeCapabilityMinor = properties.minor;
    return stream;
}

static const Npp32f TO_YCRCB[3][4] = {
    {0.299f, 0.587f, 0.114f, 0}, {0.5f, -0.4187f, -0.0813f, 128}, {-0.1687f, -0.3313f, 0.5f, 128}};
// NPP adds this one's last column to its inputs.
static const Npp32f FROM_VIDEO[3][4] = {
    {1.164f, 0, 1.596f, -16}, {1.164f, -0.391f, -0.813f, -128}, {1.164f, 2.018f, 0, -128}};

// Where NPP's function of that name has other constants than OpenCV's, it is a second way.
struct NppPlan {
    using Job = PixelJob;
    std::vector<std::function<NppStatus()>> calls;

    NppPlan(CudaDevice &device, const Job &job, CudaDevice::Buffer &input, CudaDevice::Buffer &output)
    {
        const auto *from = static_cast<const Npp8u *>(input.memory);
        auto *to = static_cast<Npp8u *>(output.memory);
        const NppStreamContext stream = default_stream(device.index);
        const NppiSize size = {job.width, job.height};
        const int width = job.width, row = 3 * width;
        const Npp8u *planes[] = {from, from + job.pixels()};
        int steps[] = {width, width};
        if (job.code == "RGB2GRAY")
            calls = {[=] { return nppiRGBToGray_8u_C3C1R_Ctx(from, row, to, width, size, stream); }};
        else if (job.code == "RGB2YUV")
            calls = {[=] { return nppiRGBToYUV_8u_C3R_Ctx(from, row, to, row, size, stream); }};
        else if (job.code == "RGB2YCrCb")
            calls = {[=] { return nppiColorTwist32f_8u_C3R_Ctx(from, row, to, row, size, TO_YCRCB, stream); },
                     [=] { return nppiRGBToYCbCr_8u_C3R_Ctx(from, row, to, row, size, stream); }};
        else if (job.code == "YUV2RGB_NV12")
            calls = {[=]() mutable { return nppiNV12ToRGB_8u_ColorTwist32f_P2C3R_Ctx(planes, steps, to, row, size, FROM_VIDEO, stream); },
                     [=] { return nppiNV12ToRGB_8u_P2C3R_Ctx(planes, width, to, row, size, stream); }};
        else
            throw NotTimed();
    }

    size_t ways() const { return calls.size(); }
    void run(size_t way) { CHECK(calls[way]()); }
};

int main(int, char **arguments)
{
    const NppLibraryVersion *version = nppGetLibVersion();
    return serve<CudaDevice, NppPlan>(arguments[1], std::to_string(version->major) + "." + std::to_string(version->minor));
}
