// MinGW's own fma rounds twice, so these take its place and call Windows's.
#include "base/platform/windows/win32.h"

#include <cmath>

namespace {

template <class Real>
Real fusedBySystem(const char* name, Real a, Real b, Real c) {
    static const auto function = gpulab::platform::functionOf<Real(Real, Real, Real)>(
        LoadLibraryExW(L"ucrtbase.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32), name);
    return function(a, b, c);
}

} // namespace

extern "C" double fma(double x, double y, double z) {
    return fusedBySystem("fma", x, y, z);
}

extern "C" float fmaf(float x, float y, float z) {
    return fusedBySystem("fmaf", x, y, z);
}
