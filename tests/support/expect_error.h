#pragma once

#include "base/diagnostic.h"

#include <gmock/gmock.h>

namespace gpulab::test {

/// The first diagnostic that `action` throws, as the user reads it.
template <class Action>
std::string errorOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

/// Matches a diagnostic at `place`, such as `a.comp:3`, that mentions `cause`.
inline auto says(const std::string& place, const std::string& cause) {
    return testing::AllOf(testing::HasSubstr(place + ":"), testing::HasSubstr(cause));
}

} // namespace gpulab::test
