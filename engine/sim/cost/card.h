#pragma once

#include "base/json.h"

#include <map>
#include <span>
#include <string>

namespace gpulab::sim {

/// What the timing model knows of a GPU. Times are in nanoseconds; docs/profile.md says what each is the time
/// of. The initial values are only where a fit starts.
struct Card {
    std::string name;      ///< For `--gpu`: its file's, without the ending.
    std::string device;    ///< As the driver calls it.
    double usualError = 0; ///< The median, as a share, on kernels that it was not fitted to; 0 if unknown.

    double units = 64; ///< Multiprocessors.
    double residentThreads = 2048, residentGroups = 32, sharedBytes = 65536;
    double l1Bytes = 131072, l2Bytes = 33554432, nearPagesBytes = 524288, farPagesBytes = 134217728;

    // How long one warp keeps a part of its multiprocessor busy.
    double issue = 0.15, integer = 0.3, multiply = 0.3, special = 1, fp64 = 1, shuffle = 0.6;
    double bank = 0.6, sharedAtomic = 1.5, texture = 4, image = 4, barrier = 1;

    // How long it waits for a result.
    double arithmeticLatency = 2, specialLatency = 10, fp64Latency = 5, shuffleLatency = 12,
           branchLatency = 10;
    double sharedLatency = 12, barrierLatency = 8, fenceLatency = 150, textureLatency = 50;
    double l1Latency = 20, l2Latency = 150, memoryLatency = 350;

    // Of the whole chip.
    double launch = 5000, indirectLaunch = 7000, groupStart = 0.6;
    double l2Read = 0.004, l2Write = 0.008, l2PartWrite = 0.012, l2Request = 0.006, nearPageMiss = 0.02,
           farPageMiss = 0.2;
    double memoryRead = 0.001, memoryWrite = 0.001, memoryCopy = 0.001, ownArray = 0.001;
    double atomic = 0.01, atomicSame = 0.7, atomicLines = 2;
    double clear = 0.01, copy = 0.01, imageClear = 0.01, imageCopy = 0.01;

    /// Limits combine as norms of these orders: 1 adds them up, and a high one takes the worst. First those
    /// of a multiprocessor's parts, and then that with the rest.
    double unitOverlap = 4, overlap = 3;

    std::map<std::string, double> measuredMs; ///< Of each microbenchmark.

    double peakOperations() const { return 2 * 32 * units / issue * 1e9; } ///< A second.
    double peakBytes() const { return 1e9 / memoryRead; }

    bool operator==(const Card&) const = default;
};

struct CardFigure {
    const char* name;
    double Card::*member;
    double low, high; ///< Any real card lies between.
    double step = 0;  ///< If given, real cards have multiples of it.
};
/// In the order of fitting: the microbenchmarks of each depend mostly on those before it.
std::span<const CardFigure> cardFigures();

constexpr const char* defaultCardName = "h200";
/// A shipped card's name, or a file's path.
Card loadCard(const std::string& nameOrPath);
Names shippedCards();
Json toJson(const Card& card);
/// Such as "predicted for NVIDIA H200, usually within 12%".
std::string labelOf(const Card& card);

} // namespace gpulab::sim
