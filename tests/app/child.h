#pragma once

#include "support/temp_folder.h"

#include <functional>
#include <optional>
#include <vector>

namespace gpulab::test {

using Words = std::vector<std::string>;

/// Polls until the condition holds. False if it never does within a generous limit.
bool eventually(const std::function<bool()>& condition);

/// A program that a test started. It sees no display, and only `home` for its working, data, settings and
/// state folders. It ends with this object.
class Child {
public:
    /// `environment` holds NAME=VALUE entries.
    Child(const Words& command, const std::string& home, const Words& environment = {});
    Child(const Child&) = delete;
    ~Child();

    /// Empty while it runs; 128 plus the signal if one ended it.
    std::optional<int> status();
    std::string out() const;
    std::string err() const;

private:
    TempFolder logs_;
    int id_;
    std::optional<int> status_;
};

struct Outcome {
    int status;
    std::string out;
    std::string err;
};

Outcome runToEnd(const Words& command, const std::string& home, const Words& environment = {});

} // namespace gpulab::test
