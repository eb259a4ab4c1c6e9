#pragma once

#include "base/data.h"
#include "base/diagnostic.h"

/// Image and array files, told apart by extension.
namespace gpulab {

bool isImageFile(const std::string& path);
bool isDataFile(const std::string& path);

/// An RGBA image, in a type that holds the file's values.
Data readImage(const std::string& path);

/// The texture format that holds an image file's values: rgba8, rgba16 or rgba32f. rgba8 for any other file.
const char* textureFormatFor(const std::string& path);

/// A texture lets channel counts differ, and reads a table of single numbers as rows of texels.
enum class Destination { Buffer, Texture, HalfTexture };

/// Reads any data file as elements of the given type. The result has a width and a height if the file does.
/// `doubts` gets a warning for whatever is rounded, left out, or could also be read in another way.
Data readDataFile(const std::string& path, const Layout& element, Destination into,
                  Diagnostics* doubts = nullptr);

/// Refuses, by name, an extension that `writeDataFile` does not know.
void checkWritable(const std::string& path);
/// Returns a warning if the format could not hold the data exactly, else "".
std::string writeDataFile(const std::string& path, const Data& data);

/// Text that a spreadsheet, or our own reader, would take for something else gets a leading apostrophe.
std::string csvCell(const std::string& name);

} // namespace gpulab
