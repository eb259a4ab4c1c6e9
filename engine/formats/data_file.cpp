#include "formats/data_file.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "formats/codecs.h"
#include "formats/columns.h"

namespace gpulab {
namespace {

constexpr const char* knownExtensions = ".png .jpg .bmp .tga .gif .hdr .exr .npy .csv .bin";

Data readRaw(const std::string& path, const Layout& element) {
    const std::string bytes = readFile(path);
    const std::size_t size = packedSize(element);
    if (bytes.size() % size != 0)
        failInput(
            {path},
            fmt::format(
                "{} bytes do not divide into elements of {}, which take {} each; is the file cut short?",
                formatCount(bytes.size()), element.typeName, size));
    codecs::checkDataSize(bytes.size() / size, element, path);
    return fromPackedBytes(bytes, arrayShape(element, bytes.size() / size));
}

/// The order in which a record's numbers fill an element, if its names tell. A CSV is in order already.
std::vector<std::size_t> recordOrder(codecs::Array& array, const Layout& element, const std::string& path) {
    const Layout& record = array.numbers.shape.element;
    if (record.kind != Layout::Kind::Struct || extensionOf(path) != ".npy")
        return {};
    return codecs::matchColumns(namesOf(record.children), element, {path}, array.doubts);
}

/// Opaque alpha, zeros, and the copies of a grey are not missed.
void warnOfDroppedChannels(const Data& image, int kept, const std::string& path, Diagnostics& doubts) {
    const Scalar scalar = image.shape.element.scalar;
    Names dropped;
    for (int c = kept; c < channelsOf(image.shape); ++c)
        for (std::size_t i = 0; i < image.shape.count; ++i) {
            const double value = loadScalar(scalar, image.at(i) + c * sizeOf(scalar));
            const bool grey = std::memcmp(image.at(i), image.at(i) + c * sizeOf(scalar), sizeOf(scalar)) == 0;
            if (c == 3 ? value != 1 : value != 0 && !grey) {
                dropped.emplace_back(std::array{"red", "green", "blue", "alpha"}.at(c));
                break;
            }
        }
    if (!dropped.empty())
        doubts.push_back(
            {Severity::Warning,
             {path},
             fmt::format("the resource has {} channel{}, so the file's {} {} left out", kept,
                         kept == 1 ? "" : "s", join(dropped, " and "), dropped.size() == 1 ? "is" : "are")});
}

/// Reads (height, width), (height, width, channels) or (layers, height, width, channels).
Data arrayAsImage(codecs::Array& array, const Layout& element, const std::string& path,
                  codecs::Losses& losses) {
    const std::vector<std::size_t> order = recordOrder(array, element, path);
    std::vector<std::size_t> sides = array.dimensions;
    const int wanted = channelsOf(arrayShape(element, 0));
    int channels = 1;
    if (const std::size_t members = scalarsOf(array.numbers.shape.element).size(); members > 1) {
        // A record's members are the channels.
        sides.insert(sides.begin(), sides.size() < 2 ? 2 - sides.size() : 0, 1);
        sides.push_back(order.empty() ? members : order.size());
    }
    if (extensionOf(path) == ".csv" && sides[1] % wanted == 0) {
        channels = wanted;
        sides[1] /= wanted;
    } else if (sides.size() >= 3 && sides.back() <= 4) {
        channels = static_cast<int>(sides.back());
        sides.pop_back();
    }
    if (sides.size() > 3)
        failInput({path}, "a texture needs the shape (height, width), (height, width, channels) or "
                          "(layers, height, width, channels), with at most 4 channels");
    sides.insert(sides.begin(), 3 - sides.size(), 1);
    codecs::checkImageSize(sides[2], sides[1], path);
    codecs::checkDataSize(sides[0] * sides[1] * sides[2],
                          vectorLayout(element.scalar, std::max(channels, wanted)), path);
    Data image =
        codecs::castNumbers(array.numbers, vectorLayout(element.scalar, channels), order, path, losses);
    image.shape.layers = static_cast<int>(sides[0]);
    image.shape.height = static_cast<int>(sides[1]);
    image.shape.width = static_cast<int>(sides[2]);
    warnOfDroppedChannels(image, wanted, path, array.doubts);
    return convertImage(image, element.scalar, wanted);
}

Data arrayAsElements(codecs::Array& array, const Layout& element, const std::string& path,
                     codecs::Losses& losses) {
    const std::vector<std::size_t> order = recordOrder(array, element, path);
    const std::size_t members = order.empty() ? scalarsOf(array.numbers.shape.element).size() : order.size();
    const std::size_t wanted = scalarsOf(element).size();
    codecs::checkDataSize(array.numbers.shape.count * members / wanted, element, path);
    const bool table = array.dimensions.size() > 1 && (members == 1 || extensionOf(path) == ".csv");
    if (const std::size_t row = table ? array.dimensions.back() : members;
        row % wanted != 0 && wanted % row != 0)
        array.doubts.push_back(
            {Severity::Warning,
             {path},
             fmt::format("a row has {} numbers, and an element ({}) has {}; the rows are run together", row,
                         element.typeName, wanted)});
    return codecs::castNumbers(array.numbers, element, order, path, losses);
}

/// Integers take a pixel's stored value, and clamping it would whiten the picture.
void checkPixelsFit(const Data& image, const Field& target, const std::string& path) {
    if (image.shape.element.scalar != Scalar::Unorm16 || !isInteger(target.scalar) ||
        sizeOf(target.scalar) > 1)
        return;
    for (std::size_t i = 0; i < image.shape.count; ++i)
        for (int c = 0; c < std::min(target.components, 3); ++c)
            if (const auto value = loadAs<std::uint16_t>(image.at(i) + 2 * c); value > 255)
                failInput({path}, fmt::format("this 16-bit image holds {}, which a {} cannot hold; use a "
                                              "16-bit format, or one such as rgba8 that runs from 0 to 1",
                                              value, toString(target.scalar)));
}

Data decodeImage(const std::string& bytes, const std::string& path, Diagnostics& doubts) {
    return extensionOf(path) == ".exr" ? codecs::decodeExr(bytes, path, doubts)
                                       : codecs::decodeStb(bytes, path);
}

Data imageAsElements(const std::string& path, const Layout& element, codecs::Losses& losses,
                     Diagnostics& doubts) {
    const std::vector<Field> fields = fieldsOf(element);
    if (fields.size() != 1)
        failInput({path}, fmt::format("an image cannot fill elements of type {}", element.typeName));
    const std::string bytes = readFile(path);
    Data image = decodeImage(bytes, path, doubts);
    codecs::checkDataSize(image.shape.count, element, path);
    if (isInteger(fields[0].scalar))
        codecs::restorePngSamples(bytes, fields[0].components, image, path);
    checkPixelsFit(image, fields[0], path);
    warnOfDroppedChannels(image, fields[0].components, path, doubts);
    image = codecs::castImage(image, fields[0].scalar, fields[0].components, path, losses);
    if (image.shape.element == element)
        return image;
    Shape padded = image.shape;
    padded.element = element;
    return fromPackedBytes(image.bytes, padded);
}

std::string encodeImage(const Data& data, const std::string& path, std::string& warning) {
    const Shape& shape = data.shape;
    if (shape.width == 0 || fieldsOf(shape.element).size() != 1)
        failInput({path},
                  "only a texture, or a buffer of scalars or vectors with a \"width\", can be saved as an "
                  "image; use .npy, .csv or .bin");
    // Layers go one below another, and a buffer's last row is filled up.
    const Scalar from = shape.element.scalar;
    const int have = channelsOf(shape);
    Data source(imageShape(from, have, shape.width, shape.height * shape.layers));
    packedBytes(data).copy(source.bytes.data(), source.bytes.size());

    const std::string extension = extensionOf(path);
    const bool jpeg = isOneOf(extension, {".jpg", ".jpeg"});
    const bool deep = from == Scalar::Unorm16 || from == Scalar::U16;
    const Scalar scalar = extension == ".exr" && from == Scalar::U32 ? Scalar::U32
                          : isOneOf(extension, {".exr", ".hdr"})     ? Scalar::F32
                          : extension == ".png" && deep              ? Scalar::Unorm16
                                                                     : Scalar::Unorm8;
    const bool opaque = jpeg || isOneOf(extension, {".hdr", ".gif"});
    const int channels = opaque || (have == 2 && extension != ".exr") ? 3 : have;
    // Small integers are stored as they are, not scaled.
    const Scalar stored =
        isInteger(from) && isUnorm(scalar) ? (scalar == Scalar::Unorm16 ? Scalar::U16 : Scalar::U8) : scalar;
    Data image = convertImage(source, stored, channels);
    image.shape.element = vectorLayout(scalar, channels);
    std::string bytes = extension == ".png"   ? codecs::encodePng(image)
                        : extension == ".exr" ? codecs::encodeExr(image)
                        : extension == ".gif" ? codecs::encodeGif(image)
                                              : codecs::encodeStb(image, extension);

    // Of the formats that lose nothing more, reading back would only take time.
    const Data back = isOneOf(extension, {".png", ".exr"}) ? image : codecs::decodeStb(bytes, path);
    if (convertImage(back, from, have).bytes != source.bytes)
        warning = fmt::format("{} does not hold this data exactly; .npy does", extension);
    else if (shape.count < source.shape.count)
        warning = fmt::format("{} zeros fill up the last row; .npy holds the data exactly",
                              formatCount(source.shape.count - shape.count));
    return bytes;
}

} // namespace

void codecs::checkImageSize(long long width, long long height, const std::string& file) {
    if (width < 1 || height < 1 || width > limits::imageSide || height > limits::imageSide)
        failInput({file}, fmt::format("the image is {}x{}; each side must be from 1 to {}", width, height,
                                      limits::imageSide));
}

void codecs::checkDataSize(std::size_t count, const Layout& element, const std::string& file) {
    if (count > limits::resourceBytes / std::max<std::size_t>(element.size, 1))
        failInput({file}, fmt::format("{} elements of {} bytes are more than the limit for one resource, {}",
                                      formatCount(count), element.size, formatBytes(limits::resourceBytes)));
}

bool isImageFile(const std::string& path) {
    return isOneOf(extensionOf(path), {".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif", ".hdr", ".exr"});
}

bool isDataFile(const std::string& path) {
    return isImageFile(path) || isOneOf(extensionOf(path), {".npy", ".csv", ".bin"});
}

Data readImage(const std::string& path) {
    Diagnostics doubts;
    return decodeImage(readFile(path), path, doubts);
}

const char* textureFormatFor(const std::string& path) {
    if (isOneOf(extensionOf(path), {".hdr", ".exr"}))
        return "rgba32f";
    const bool png = extensionOf(path) == ".png" && isFile(path);
    return png && codecs::scalarOfImage(readFile(path)) == Scalar::Unorm16 ? "rgba16" : "rgba8";
}

Data readDataFile(const std::string& path, const Layout& element, Destination into, Diagnostics* doubts) {
    const std::string extension = extensionOf(path);
    if (!isDataFile(path))
        failInput({path}, fmt::format("cannot read '{}' files; use one of {}", extension, knownExtensions));
    const bool asImage = into != Destination::Buffer;
    codecs::Losses losses(into == Destination::HalfTexture);
    codecs::Array array;
    Data data;
    if (isImageFile(path)) {
        data = imageAsElements(path, element, losses, array.doubts);
    } else if (extension == ".bin") {
        data = readRaw(path, element);
        if (losses.halves())
            data = codecs::castNumbers(data, element, {}, path, losses);
    } else {
        array = extension == ".npy" ? codecs::decodeNpy(readFile(path), path)
                                    : codecs::decodeCsv(readText(path, limits::dataFileBytes).text, element,
                                                        asImage, path, losses);
        if (array.numbers.shape.count > 0)
            data = (asImage ? arrayAsImage : arrayAsElements)(array, element, path, losses);
    }
    if (doubts) {
        addUnique(*doubts, array.doubts);
        addUnique(*doubts, losses.warnings());
    }
    if (data.shape.count == 0)
        failInput({path}, "the file holds no numbers");
    return data;
}

void checkWritable(const std::string& path) {
    if (!isDataFile(path))
        failInput({path},
                  fmt::format("cannot write '{}' files; use one of {}", extensionOf(path), knownExtensions));
}

std::string writeDataFile(const std::string& path, const Data& data) {
    checkWritable(path);
    const std::string extension = extensionOf(path);
    std::string warning;
    if (extension == ".npy")
        writeFile(path, codecs::encodeNpy(data));
    else if (extension == ".csv")
        writeFile(path, codecs::encodeCsv(data));
    else if (extension == ".bin")
        writeFile(path, packedBytes(data));
    else
        writeFile(path, encodeImage(data, path, warning));
    if (data.shape.header)
        warning =
            fmt::format("the file holds the array '{}' but not the members before it; --print gives both",
                        data.shape.arrayName);
    return warning;
}

} // namespace gpulab
