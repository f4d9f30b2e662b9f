// cuFFT as a peer.
#include <cufft.h>

#include "cuda_device.hpp"
#include "fft_job.hpp"

struct CufftPlan {
    using Job = FftJob;
    Job job;
    void *input, *output;
    cufftHandle handle;

    CufftPlan(CudaDevice &, const Job &job, CudaDevice::Buffer &from, CudaDevice::Buffer &to)
        : job(job), input(from.memory), output(to.memory)
    {
        const cufftType type = !job.real ? CUFFT_C2C : job.inverse ? CUFFT_C2R : CUFFT_R2C;
        CHECK(job.rows ? cufftPlan1d(&handle, job.width, type, job.height) : cufftPlan2d(&handle, job.height, job.width, type));
    }

    ~CufftPlan() { cufftDestroy(handle); }

    size_t ways() const { return 1; }

    void run(size_t)
    {
        if (!job.real)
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
