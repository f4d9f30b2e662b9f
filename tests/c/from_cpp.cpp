// Two headers in one unit of C++, one of them twice.
#include "blend.h"
#include "fft.h"
#include "fft.h"

static_assert(FFT_INPUT_0_BYTES == 20 * 12 * 4 * 2 && FFT_IN_PLACE && FFT_SCRATCH_BYTES > 0, "fft");
static_assert(BLEND_INPUTS == 2 && BLEND_OUTPUT_0_ROW_BYTES == 37 * 12 && !BLEND_IN_PLACE, "blend");

extern "C" cl_int create_nothing_from_cpp()
{
    fft_plan *plan = nullptr;
    blend_destroy(nullptr);
    return fft_create(nullptr, nullptr, &plan, nullptr);
}
