// cuFFT as a peer.
#include <cufft.h>

#include <optional>
#include <utility>

#include "cuda_device.hpp"
#include "fft_job.hpp"

// Each thread takes two bins, which is what reaches the rate of a copy.
__global__ void multiply(float4 *bins, const float4 *by, size_t pairs)
{
    const size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (i >= pairs)
        return;
    const float4 a = bins[i], b = by[i];
    bins[i] = {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x, a.z * b.z - a.w * b.w, a.z * b.w + a.w * b.z};
}

// Moves a kernel's middle to its start, and scales it for the way back.
__global__ void centre(const float *kernel, float *rolled, size_t width, size_t height)
{
    const size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (i < width * height)
        rolled[i] = kernel[(i / width + (height - 1) / 2) % height * width + (i + (width - 1) / 2) % width] / (width * height);
}

// Forward, multiply and inverse. The kernel's spectrum is made on the first run, which is not timed.
struct Convolution {
    CudaDevice::Buffer bins, spectrum;
    cufftHandle inverse;
    bool has_spectrum = false;

    Convolution(CudaDevice &device, const FftJob &job) : bins(device, job.spectrum_bytes()), spectrum(device, job.spectrum_bytes())
    {
        CHECK(cufftPlan2d(&inverse, job.height, job.width, CUFFT_C2R));
    }

    ~Convolution() { cufftDestroy(inverse); }

    void run(const FftJob &job, cufftHandle forward, cufftReal *image, cufftReal *result)
    {
        const size_t pixels = job.width * job.height, pairs = job.spectrum_bytes() / sizeof(float4);
        if (!std::exchange(has_spectrum, true)) {
            centre<<<(pixels + 255) / 256, 256>>>(image + pixels, result, job.width, job.height);
            CHECK(cufftExecR2C(forward, result, (cufftComplex *)spectrum.memory));
        }
        CHECK(cufftExecR2C(forward, image, (cufftComplex *)bins.memory));
        multiply<<<(pairs + 255) / 256, 256>>>((float4 *)bins.memory, (float4 *)spectrum.memory, pairs);
        CHECK(cufftExecC2R(inverse, (cufftComplex *)bins.memory, result));
    }
};

struct CufftPlan {
    using Job = FftJob;
    Job job;
    void *input, *output;
    cufftHandle handle;
    std::optional<Convolution> convolution;

    CufftPlan(CudaDevice &device, const Job &job, CudaDevice::Buffer &from, CudaDevice::Buffer &to)
        : job(job), input(from.memory), output(to.memory)
    {
        const cufftType type = !job.real ? CUFFT_C2C : job.inverse ? CUFFT_C2R : CUFFT_R2C;
        CHECK(job.rows ? cufftPlan1d(&handle, job.width, type, job.height) : cufftPlan2d(&handle, job.height, job.width, type));
        if (job.convolves)
            convolution.emplace(device, job);
    }

    ~CufftPlan() { cufftDestroy(handle); }

    size_t ways() const { return 1; }

    void run(size_t)
    {
        if (convolution)
            convolution->run(job, handle, (cufftReal *)input, (cufftReal *)output);
        else if (!job.real)
            CHECK(cufftExecC2C(handle, (cufftComplex *)input, (cufftComplex *)output, job.inverse ? CUFFT_INVERSE : CUFFT_FORWARD));
        else if (job.inverse)
            CHECK(cufftExecC2R(handle, (cufftComplex *)input, (cufftReal *)output));
        else
            CHECK(cufftExecR2C(handle, (cufftReal *)input, (cufftComplex *)output));
    }
};

int main(int, char **arguments)
{
    int version = 0;
    cufftGetVersion(&version);
    return serve<CudaDevice, CufftPlan>(arguments[1], std::to_string(version / 1000) + "." + std::to_string(version / 100 % 10));
}
