// An order for a Fourier transform.
#pragma once

#include "peer.hpp"

struct FftJob {
    size_t width, height;
    bool rows, real, inverse;

    explicit FftJob(const std::string &order)
    {
        char shape[16], spectrum[16], direction[16];
        if (sscanf(order.c_str(), "prepare %15s %zux%zu %15s %15s", shape, &width, &height, spectrum, direction) != 5)
            throw std::runtime_error("unknown order: " + order);
        rows = std::string(shape) != "2d";
        real = std::string(spectrum) != "complex";
        inverse = std::string(direction) == "inverse";
    }

    size_t bins() const { return real ? width / 2 + 1 : width; }
    size_t signal_bytes() const { return width * height * (real ? 4 : 8); }
    size_t spectrum_bytes() const { return bins() * height * 8; }
    size_t input_bytes() const { return inverse ? spectrum_bytes() : signal_bytes(); }
    size_t output_bytes() const { return inverse ? signal_bytes() : spectrum_bytes(); }
};
