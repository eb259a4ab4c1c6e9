#include "formats/codecs.h"

#include <libexif/exif-data.h>

#include <climits>
#include <memory>

namespace gpulab::codecs {

int exifOrientation(const std::string& jpeg) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(jpeg.data()),
                                static_cast<unsigned>(std::min<std::size_t>(jpeg.size(), INT_MAX))),
        exif_data_unref);
    // The second directory describes the thumbnail.
    const ExifEntry* entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2)
        return 1;
    return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

Data turnUpright(Data image, int orientation) {
    if (orientation < 2 || orientation > 8)
        return image;
    const bool transposed = orientation >= 5;
    const bool fromRight = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool fromBottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const std::size_t width = image.shape.width;
    const std::size_t height = image.shape.height;
    Data upright(image.shape);
    if (transposed)
        std::swap(upright.shape.width, upright.shape.height);
    for (std::size_t row = 0; row < height; ++row)
        for (std::size_t column = 0; column < width; ++column) {
            const std::size_t x = fromRight ? width - 1 - column : column;
            const std::size_t y = fromBottom ? height - 1 - row : row;
            std::memcpy(upright.at(transposed ? x * height + y : y * width + x),
                        image.at(row * width + column), image.shape.element.size);
        }
    return upright;
}

} // namespace gpulab::codecs
