#pragma once

#include "runtime/runtime.h"
#include "support/temp_folder.h"

#include <cstring>
#include <random>

namespace gpulab::test {

using Params = std::map<std::string, std::string>;

enum class Version { Starter, Solution };

/// A process has one, since a second would take over its GL context.
Devices& sharedDevice();
bool deviceHasOpenCl();

/// A texture's numbers, four to a texel, row by row.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<double> numbers;

    /// Past the border, the nearest texel inside.
    double at(int x, int y, int channel) const;
};

/// 8 x centre - the 8 neighbours, clamped to 0..1, with alpha 1.
Picture laplacian(const Picture& picture);
/// Names the first number that is further off than `absolute + relative * |expected|`; "" if none is.
std::string firstDifference(const Picture& found, const Picture& expected, double absolute,
                            double relative = 0);

/// A shipped lesson on the device that all tests share.
class LessonRun {
public:
    LessonRun(const std::string& name, Version version);

    /// Give data for later loads.
    void setPicture(const std::string& resource, const Picture& picture, Scalar stored);
    void setBytes(const std::string& resource, const std::string& bytes);

    /// Loads the lesson and runs its first frame. Throws if the load has anything to say, even a warning.
    LessonInfo start(const Params& params = {});

    Picture picture(const Probe& probe);
    template <class T>
    std::vector<T> buffer(const std::string& resource, const std::string& after = "", int iteration = -1) {
        const std::shared_ptr<const Data> data = runtime.read({resource, after, iteration});
        std::vector<T> values(data->bytes.size() / sizeof(T));
        std::memcpy(values.data(), data->bytes.data(), data->bytes.size());
        return values;
    }

    LoadRequest request;
    Runtime runtime;

private:
    TempFolder folder_;
    int files_ = 0;
};

} // namespace gpulab::test
