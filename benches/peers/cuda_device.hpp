// A device and its memory, through CUDA.
#pragma once

#include <cuda_runtime.h>

#include "peer.hpp"

struct CudaDevice {
    int index = 0;

    explicit CudaDevice(const std::string &name)
    {
        int count = 0;
        CHECK(cudaGetDeviceCount(&count));
        for (; index < count; index++) {
            cudaDeviceProp properties;
            CHECK(cudaGetDeviceProperties(&properties, index));
            if (name == properties.name) {
                CHECK(cudaSetDevice(index));
                return;
            }
        }
        throw std::runtime_error("CUDA has no device named " + name);
    }

    void wait() { CHECK(cudaDeviceSynchronize()); }

    struct Buffer {
        void *memory = nullptr;

        Buffer(CudaDevice &, size_t bytes) { CHECK(cudaMalloc(&memory, bytes)); }
        Buffer(const Buffer &) = delete;
        ~Buffer() { cudaFree(memory); }

        void upload(const std::vector<char> &host) { CHECK(cudaMemcpy(memory, host.data(), host.size(), cudaMemcpyHostToDevice)); }
        void download(std::vector<char> &host) { CHECK(cudaMemcpy(host.data(), memory, host.size(), cudaMemcpyDeviceToHost)); }
    };
};
