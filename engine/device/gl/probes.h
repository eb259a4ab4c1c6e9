#pragma once

/// What only a kernel can tell about the current context's driver.
namespace gpulab::gl {

bool endsLongLoops();
/// Whether arithmetic takes a 32-bit denormal for 0.
bool flushesDenormals();

} // namespace gpulab::gl
