#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace gpulab {

/// A place in a user's file. Lines and columns count from 1; 0 means unknown.
struct Location {
    std::string file;
    int line = 0;
    int column = 0;
    bool operator==(const Location&) const = default;
};

enum class Severity { Error, Warning, Note };

struct Diagnostic {
    Severity severity = Severity::Error;
    Location where;
    std::string message;
    bool operator==(const Diagnostic&) const = default;
};
using Diagnostics = std::vector<Diagnostic>;

/// Who is to blame. The values are the command line's exit statuses.
/// `Unchecked` is for a run in which nothing failed, so it is never weighed against the others.
enum class Fault { None = 0, Kernel = 1, Input = 2, Device = 3, Unchecked = 4 };

/// What a kernel did, where there is more to do about it than to tell.
enum class Symptom {
    None,
    LoopStopped, ///< By the guard's clock, so more time may let it end.
    BadAccess,   ///< It crashed, or wrote outside a buffer. The sanitizer may find the line.
};

class Error : public std::runtime_error {
public:
    Error(Fault fault, Diagnostics diagnostics, Symptom symptom = Symptom::None);
    Error(Fault fault, Location where, std::string message, Symptom symptom = Symptom::None);

    Fault fault() const { return fault_; }
    Symptom symptom() const { return symptom_; }
    const Diagnostics& diagnostics() const { return diagnostics_; }

private:
    Fault fault_;
    Diagnostics diagnostics_;
    Symptom symptom_;
};

[[noreturn]] void failInput(Location where, std::string message);
[[noreturn]] void failKernel(Location where, std::string message);
[[noreturn]] void failDevice(std::string message);

const char* toString(Severity severity);
/// `file:line:column: error: message`, without the parts that are unknown.
std::string toString(const Diagnostic& diagnostic);
bool hasErrors(const Diagnostics& diagnostics);
void addUnique(Diagnostics& list, const Diagnostics& more);

} // namespace gpulab
