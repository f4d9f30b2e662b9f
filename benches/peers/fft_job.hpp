// An order for a Fourier transform, or for a circular convolution with a kernel of the image's size.
#pragma once

#include "peer.hpp"

struct FftJob {
    size_t width, height;
    bool rows, real, inverse, convolves;

    explicit FftJob(const std::string &order)
    {
        char shape[16], spectrum[16], direction[16] = "";
        if (sscanf(order.c_str(), "prepare %15s %zux%zu %15s %15s", shape, &width, &height, spectrum, direction) < 4)
            throw std::runtime_error("unknown order: " + order);
        convolves = std::string(shape) == "convolve";
        rows = !convolves && std::string(shape) != "2d";
        real = std::string(spectrum) != "complex";
        inverse = std::string(direction) == "inverse";
    }

    size_t bins() const { return real ? width / 2 + 1 : width; }
    size_t signal_bytes() const { return width * height * (real ? 4 : 8); }
    size_t spectrum_bytes() const { return bins() * height * 8; }
    size_t input_bytes() const { return convolves ? 2 * signal_bytes() : inverse ? spectrum_bytes() : signal_bytes(); }
    size_t output_bytes() const { return inverse || convolves ? signal_bytes() : spectrum_bytes(); }
};
