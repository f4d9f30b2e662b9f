// NPP's calls for some cases of src/problem/statistics.rs, on one channel.
#pragma once

#include <npp.h>

#include <functional>

#include "cuda_device.hpp"

struct StatisticsCase {
    std::string kind;
    int side;
    NppiSize size;
    bool is_bytes;

    StatisticsCase(const std::string &name, const std::string &depth, int width, int height)
        : kind(name.substr(0, name.find_first_of("0123456789F"))), side(atoi(name.c_str() + kind.size())), size{width, height}, is_bytes(depth == "u8")
    {
    }

    // At 7680x4320, NPP 13's median of 15x15 makes an illegal access, which fails every later call.
    bool is_timed() const
    {
        if (!is_bytes)
            return kind == "minMaxLoc";
        return kind == "erode" || (kind == "median" && side <= 7) || kind == "histogram" || is_of_words() || kind == "canny";
    }

    bool is_of_words() const { return kind == "match" || kind == "maskDistance" || kind == "maskLabels"; }
    static size_t area(NppiSize size) { return size_t(size.width) * size.height; }
    NppiSize scores() const { return {size.width + 1 - side, size.height + 1 - side}; }
    size_t input_bytes() const { return is_bytes ? area(size) + (kind == "match" ? side * side : 0) : area(size) * sizeof(Npp32f); }

    size_t output_bytes() const
    {
        if (is_of_words())
            return area(kind == "match" ? scores() : size) * sizeof(Npp32f);
        return kind == "histogram" ? 256 * sizeof(Npp32s) : is_bytes ? area(size) : sizeof(Npp32f);
    }

    // `allocate` gives device memory that outlives the call.
    std::function<NppStatus()> call(const Npp8u *source, Npp8u *result, NppStreamContext stream, std::function<Npp8u *(size_t)> allocate) const
    {
        const NppiSize size = this->size, window = {side, side};
        const NppiPoint corner = {0, 0}, anchor = {side / 2, side / 2};
        const NppiBorderType border = NPP_BORDER_REPLICATE;
        const int step = size.width;
        if (kind == "erode" && side == 3)
            return [=] { return nppiErode3x3Border_8u_C1R_Ctx(source, step, size, corner, result, step, size, border, stream); };
        if (kind == "erode") {
            Npp8u *element = allocate(side * side);
            CHECK(cudaMemset(element, 1, side * side));
            return [=] { return nppiErodeBorder_8u_C1R_Ctx(source, step, size, corner, result, step, size, element, window, anchor, border, stream); };
        }
        if (kind == "median") {
            Npp32u bytes = 0;
            CHECK(nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx(size, window, &bytes, border, stream));
            Npp8u *work = allocate(bytes + 1);
            return [=] { return nppiFilterMedianBorder_8u_C1R_Ctx(source, step, size, corner, result, step, size, window, anchor, work, border, stream); };
        }
        if (kind == "canny") {
            int bytes = 0;
            CHECK(nppiFilterCannyBorderGetBufferSize(size, &bytes));
            Npp8u *work = allocate(bytes);
            return [=] { return nppiFilterCannyBorder_8u_C1R_Ctx(source, step, size, corner, result, step, size, NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, 50, 150, nppiNormL1, border, work, stream); };
        }
        if (kind == "maskLabels") {
            int bytes = 0;
            CHECK(nppiLabelMarkersUFGetBufferSize_32u_C1R(size, &bytes));
            Npp8u *work = allocate(bytes), *mask = const_cast<Npp8u *>(source);
            const NppiNorm reach = side == 4 ? nppiNormL1 : nppiNormInf;
            return [=] { return nppiLabelMarkersUF_8u32u_C1R_Ctx(mask, step, (Npp32u *)result, 4 * step, size, reach, work, stream); };
        }
        size_t bytes = 0;
        if (kind == "histogram") {
            CHECK(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(size, 257, &bytes, stream));
            Npp8u *work = allocate(bytes);
            return [=] { return nppiHistogramEven_8u_C1R_Ctx(source, step, size, (Npp32s *)result, 257, 0, 256, work, stream); };
        }
        if (kind == "maskDistance") {
            CHECK(nppiDistanceTransformPBAGetBufferSize(size, &bytes));
            Npp8u *work = allocate(bytes), *mask = const_cast<Npp8u *>(source);
            return [=] { return nppiDistanceTransformPBA_8u32f_C1R_Ctx(mask, step, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0, (Npp32f *)result, 4 * step, size, work, stream); };
        }
        if (kind == "match") {
            CHECK(nppiValidNormLevelGetBufferHostSize_8u32f_C1R_Ctx(size, &bytes, stream));
            Npp8u *work = allocate(bytes);
            const int scores_step = 4 * scores().width;
            return [=] { return nppiCrossCorrValid_NormLevel_8u32f_C1R_Ctx(source, step, size, source + area(size), window.width, window, (Npp32f *)result, scores_step, work, stream); };
        }
        CHECK(nppiMinMaxIndxGetBufferHostSize_32f_C1R_Ctx(size, &bytes, stream));
        Npp8u *work = allocate(bytes);
        auto *most = (Npp32f *)allocate(sizeof(Npp32f));
        auto *places = (NppiPoint *)allocate(2 * sizeof(NppiPoint));
        return [=] { return nppiMinMaxIndx_32f_C1R_Ctx((const Npp32f *)source, 4 * step, size, (Npp32f *)result, most, places, places + 1, work, stream); };
    }
};
