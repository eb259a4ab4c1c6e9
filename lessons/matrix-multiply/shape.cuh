#pragma once

// A block of threads makes one tile of the product,
// TERMS terms at a time. Each thread makes 8 x 8 sums.
constexpr int TILE = 128, TERMS = 16, BLOCK = 8;
constexpr int THREADS = TILE / BLOCK * TILE / BLOCK;
