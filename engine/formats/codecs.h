#pragma once

#include "base/data.h"
#include "base/diagnostic.h"
#include "formats/cast.h"

/// The formats behind data_file.h. `file` only serves to name the file in errors.
namespace gpulab::codecs {

/// PNG, JPEG, BMP, TGA, GIF and Radiance HDR.
Data decodeStb(const std::string& bytes, const std::string& file);
/// What `decodeStb` would give, from the header alone.
Scalar scalarOfImage(const std::string& bytes);
/// 1, for upright, if the JPEG does not say.
int exifOrientation(const std::string& jpeg);
Data turnUpright(Data image, int orientation);
/// JPEG, BMP and TGA take Unorm8; HDR takes F32.
std::string encodeStb(const Data& image, const std::string& extension);
/// Gives a decoded PNG the numbers that the file stores, for a resource of integers with that many channels:
/// a palette's indices, and samples of 1, 2 or 4 bits unscaled.
void restorePngSamples(const std::string& bytes, int channels, Data& image, const std::string& file);
/// Takes Unorm8 or Unorm16 in 1, 3 or 4 channels.
std::string encodePng(const Data& image);
/// Takes RGB Unorm8. Exact up to 256 colours.
std::string encodeGif(const Data& image);

/// Gives RGBA of F32, U32 or F64, and warns of the channels and parts that it leaves out.
Data decodeExr(const std::string& bytes, const std::string& file, Diagnostics& doubts);
/// Takes F32 or U32.
std::string encodeExr(const Data& image);

/// Numbers in C order, and the array's dimensions.
struct Array {
    Data numbers;
    std::vector<std::size_t> dimensions;
    Diagnostics doubts; ///< Warnings that the file could also be read in another way.
};
Array decodeNpy(const std::string& bytes, const std::string& file);
std::string encodeNpy(const Data& data);

/// Checks each number against `element`, so that errors can name the line.
Array decodeCsv(const std::string& text, const Layout& element, bool asImage, const std::string& file,
                Losses& losses);
std::string encodeCsv(const Data& data);

/// These refuse what a header claims, before any memory is taken for it.
void checkImageSize(long long width, long long height, const std::string& file);
void checkDataSize(std::size_t count, const Layout& element, const std::string& file);

} // namespace gpulab::codecs
