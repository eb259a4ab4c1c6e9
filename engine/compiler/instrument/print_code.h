#pragma once

#include "compiler/instrument/print_check.h"

/// The GLSL behind `printf` and `assert`, and the layout of the buffer that it fills: a PrintHeader, a
/// PrintTally for each place, the failed asserts' records, and the prints' records.
namespace gpulab {

constexpr const char* printBlockName = "gpulab_Print";
constexpr const char* printDispatchUniform = "gpulab_print_dispatch";
constexpr const char* printPixelUniform = "gpulab_print_pixel";
constexpr std::size_t printRecords = 16384;
constexpr std::size_t assertRecords = 4096;

struct PrintHeader {
    std::uint32_t prints = 0; ///< Those that found no room too.
    std::uint32_t printsCarry = 0;
    std::uint32_t failures = 0; ///< Only those that took a record.
    std::uint32_t unused = 0;
};

struct PrintTally {
    std::uint32_t failures = 0;
    std::uint32_t carry = 0;
    /// Grows as the lowest failing thread's number falls. Only a thread that raises it takes a record.
    std::uint32_t rank = 0;
};

/// The values follow it.
struct PrintRecord {
    std::uint32_t dispatch = 0;
    std::array<std::uint32_t, 3> group{}; ///< Or the pixel.
    std::uint32_t thread = 0;             ///< 11 bits for each axis, from x up.
    std::uint32_t ticket = 0;             ///< The same in all prints of one thread.
    std::uint32_t place = 0;
    std::uint32_t values = 0;
    std::uint32_t format = 0;
};

struct PrintRecordValue {
    std::uint32_t type = 0; ///< Four times the base, plus the components after the first.
    std::array<std::array<std::uint32_t, 2>, 4> halves{}; ///< Only those that the type has are written.
};

/// What the host needs to read a kernel's print buffer.
struct PrintSites {
    enum class Threads { Grid, Pixels, Batch, Single }; ///< The last two are coalescing and thread launches.
    Threads threads = Threads::Grid;
    bool prints = false;
    bool asserts = false;
    std::vector<Location> places; ///< By call.
    Names conditions;             ///< By call, an assert's as it is written; empty where that would mislead.
    Names strings;
    std::size_t mostValues = 0;

    std::size_t recordBytes() const { return sizeof(PrintRecord) + mostValues * sizeof(PrintRecordValue); }
    std::size_t assertsOffset() const { return sizeof(PrintHeader) + places.size() * sizeof(PrintTally); }
    std::size_t printsOffset() const { return assertsOffset() + assertRecords * recordBytes(); }
    std::size_t bytes() const { return printsOffset() + (prints ? printRecords : 0) * recordBytes(); }
};

/// The text for the driver. `check` is of `original`, which is `source` without the loop guard. Fills in
/// `sites` if there are calls.
StageSource withPrinting(StageSource source, const StageSource& original, const PrintCheck& check,
                         PrintSites& sites);

} // namespace gpulab
