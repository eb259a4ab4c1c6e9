#include "support/expect_error.h"

#include "base/files.h"
#include "formats/codecs.h"
#include "formats/data_file.h"
#include "support/temp_folder.h"

#include <png.h>

#include <array>
#include <random>

namespace gpulab::test {
namespace {

using namespace std::string_literals;

/// 16x8, made with Pillow: (200, 40, 10) on the left and (20, 90, 250) on the right.
constexpr std::string_view progressiveJpeg =
    "ffd8ffe000104a46494600010100000100010000ffdb00430001010101010101010101010101010101010101010101010101"
    "010101010101010101010101010101010101010101010101010101010101010101010101010101ffdb004301010101010101"
    "0101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101"
    "0101010101010101ffc20011080008001003011100021101031101ffc4001500010100000000000000000000000000000408"
    "ffc4001601010101000000000000000000000000000a0809ffda000c0301000210031000000193e57d4862183eff00ffc400"
    "14100100000000000000000000000000000010ffda00080101000105023fffc4001411010000000000000000000000000000"
    "0010ffda0008010301013f013fffc40014110100000000000000000000000000000010ffda0008010201013f013fffc40014"
    "100100000000000000000000000000000010ffda0008010100063f023fffc400141001000000000000000000000000000000"
    "10ffda0008010100013f213fffda000c0301000200030000001003ffc40014110100000000000000000000000000000010ff"
    "da0008010301013f103fffc40014110100000000000000000000000000000010ffda0008010201013f103fffc40014100100"
    "000000000000000000000000000010ffda0008010100013f103fffd9";
/// Likewise: cyan on the left, and full magenta and yellow with half black on the right.
constexpr std::string_view cmykJpeg =
    "ffd8ffee000e41646f626500640000000000ffdb004300010101010101010101010101010101010101010101010101010101"
    "01010101010101010101010101010101010101010101010101010101010101010101010101ffc00014080008001004431100"
    "4d11005911004b1100ffc4001500010100000000000000000000000000000a0bffc400141001000000000000000000000000"
    "00000000ffda000e0443004d0059004b00003f009ff9fc1fc1fc2ff0803a00e00effd9";

std::string fromHex(std::string_view digits) {
    std::string bytes;
    for (; !digits.empty(); digits.remove_prefix(2))
        bytes += static_cast<char>(std::stoi(std::string(digits.substr(0, 2)), nullptr, 16));
    return bytes;
}

struct PngKind {
    int colours;
    int channels;
    int bits;
    bool transparency = false;
};
constexpr int pngWidth = 11;
constexpr int pngHeight = 9;

unsigned pngSample(int pixel, int channel, int bits) {
    return (pixel * 4099U + channel * 12345U + 1) % (1U << bits);
}

/// Written by libpng; the product reads with stb. Palette entry i is (i, 255 - i, 7) with alpha i / 2.
std::string pngOf(const PngKind& kind, int interlace) {
    std::string bytes;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + size);
    };
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
    png_set_IHDR(png, info, pngWidth, pngHeight, kind.bits, kind.colours, interlace, 0, 0);
    std::vector<png_color> palette;
    std::vector<png_byte> alphas;
    for (int i = 0; kind.colours == PNG_COLOR_TYPE_PALETTE && i < 1 << kind.bits; ++i) {
        palette.push_back({static_cast<png_byte>(i), static_cast<png_byte>(255 - i), 7});
        alphas.push_back(i / 2);
    }
    if (!palette.empty())
        png_set_PLTE(png, info, palette.data(), static_cast<int>(palette.size()));
    png_color_16 key{.gray = 1};
    if (kind.transparency)
        png_set_tRNS(png, info, palette.empty() ? nullptr : alphas.data(), static_cast<int>(alphas.size()),
                     palette.empty() ? &key : nullptr);
    std::vector<png_byte> samples;
    for (int pixel = 0; pixel < pngWidth * pngHeight; ++pixel)
        for (int channel = 0; channel < kind.channels; ++channel)
            for (int shift = kind.bits == 16 ? 8 : 0; shift >= 0; shift -= 8)
                samples.push_back(pngSample(pixel, channel, kind.bits) >> shift & 255);
    std::vector<png_bytep> rows(pngHeight);
    for (std::size_t y = 0; y < rows.size(); ++y)
        rows[y] = &samples[y * samples.size() / pngHeight];
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, PNG_TRANSFORM_PACKING, nullptr);
    png_destroy_write_struct(&png, &info);
    return bytes;
}

/// As the PNG specification says, scaled to 8 or 16 bits.
std::array<unsigned, 4> pngPixel(const PngKind& kind, int pixel) {
    const unsigned full = kind.bits == 16 ? 65535 : 255;
    const unsigned first = pngSample(pixel, 0, kind.bits);
    if (kind.colours == PNG_COLOR_TYPE_PALETTE)
        return {first, 255 - first, 7, kind.transparency ? first / 2 : 255};
    const auto scaled = [&](int channel) {
        return pngSample(pixel, channel, kind.bits) * (full / ((1U << kind.bits) - 1));
    };
    const unsigned alpha = kind.channels % 2 == 0            ? scaled(kind.channels - 1)
                           : kind.transparency && first == 1 ? 0
                                                             : full;
    const int step = kind.channels >= 3 ? 1 : 0;
    return {scaled(0), scaled(step), scaled(2 * step), alpha};
}

std::string withOrientation(std::string jpeg, char orientation, bool bigEndian) {
    const std::string tiff = bigEndian ? "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + orientation + "\0\0"s
                                       : "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + "\0\0\0"s;
    const std::string exif = "\xFF\xE1\0\x22"s + "Exif\0\0"s + tiff + "\0\0\0\0"s;
    // Photo editors put XMP in a segment of the same number.
    const std::string xmp = "\xFF\xE1\0\x23http://ns.adobe.com/xap/1.0/\0<x/>"s;
    return jpeg.insert(2, bigEndian ? xmp + exif : exif);
}

class ImageFiles : public testing::Test {
protected:
    Data load(const std::string& name, const std::string& bytes, Scalar scalar = Scalar::U8,
              int channels = 4) {
        doubts.clear();
        return readDataFile(folder.write(name, bytes), vectorLayout(scalar, channels), Destination::Texture,
                            &doubts);
    }
    std::string refusal(const std::string& name, const std::string& bytes) {
        return errorOf([&] { load(name, bytes, Scalar::F32); });
    }
    std::string saved(const std::string& name, const Data& image) {
        writeDataFile(folder.path(name), image);
        return readFile(folder.path(name));
    }

    TempFolder folder;
    Diagnostics doubts;
};

TEST_F(ImageFiles, EveryKindOfPngIsReadExactly) {
    std::vector<PngKind> kinds;
    for (const bool transparency : {false, true}) {
        for (const int bits : {1, 2, 4, 8})
            kinds.push_back({PNG_COLOR_TYPE_PALETTE, 1, bits, transparency});
        for (const int bits : {1, 2, 4, 8, 16})
            kinds.push_back({PNG_COLOR_TYPE_GRAY, 1, bits, transparency});
    }
    for (const int bits : {8, 16})
        kinds.insert(
            kinds.end(),
            {{PNG_COLOR_TYPE_GA, 2, bits}, {PNG_COLOR_TYPE_RGB, 3, bits}, {PNG_COLOR_TYPE_RGBA, 4, bits}});
    for (const PngKind& kind : kinds)
        for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
            SCOPED_TRACE(fmt::format("type {}, {} bits, tRNS {}, interlace {}", kind.colours, kind.bits,
                                     kind.transparency, interlace));
            const Data colours =
                load("A.PNG", pngOf(kind, interlace), kind.bits == 16 ? Scalar::Unorm16 : Scalar::Unorm8);
            const Data image = convertImage(colours, Scalar::U32, 4);
            ASSERT_EQ(image.shape, imageShape(Scalar::U32, 4, pngWidth, pngHeight));
            const Data samples = load("A.PNG", pngOf(kind, interlace), Scalar::U32, kind.channels);
            for (int i = 0; i < pngWidth * pngHeight * kind.channels; ++i)
                ASSERT_EQ(loadAs<unsigned>(samples.at(0) + 4 * i),
                          pngSample(i / kind.channels, i % kind.channels, kind.bits));
            for (int pixel = 0; pixel < pngWidth * pngHeight; ++pixel)
                ASSERT_EQ((loadAs<std::array<unsigned, 4>>(image.at(pixel))), pngPixel(kind, pixel));
        }
}

TEST_F(ImageFiles, SixteenBitsStayWhereTheyFit) {
    const std::string png = pngOf({PNG_COLOR_TYPE_GRAY, 1, 16}, PNG_INTERLACE_NONE);
    EXPECT_EQ(loadAs<std::uint16_t>(load("a.png", png, Scalar::Unorm16, 1).at(1)), 4100);
    EXPECT_EQ(loadAs<float>(load("a.png", png, Scalar::F32, 1).at(1)), static_cast<float>(4100 / 65535.0));
    EXPECT_EQ(loadAs<std::uint8_t>(load("a.png", png, Scalar::Unorm8, 1).at(1)), 16);
    EXPECT_THAT(errorOf([&] { load("a.png", png, Scalar::U8, 1); }),
                says("a.png", "16-bit image holds 4100"));
}

TEST_F(ImageFiles, LoadingWarnsOfWhatTheResourceCannotHold) {
    const auto told = [&](const std::string& name, const std::string& bytes, Scalar scalar, int channels) {
        load(name, bytes, scalar, channels);
        return doubts.empty() ? "" : doubts[0].message;
    };
    const std::string deep = pngOf({PNG_COLOR_TYPE_GRAY, 1, 16}, PNG_INTERLACE_NONE);
    EXPECT_THAT(told("a.png", deep, Scalar::Unorm8, 4), testing::HasSubstr("precision is lost"));
    EXPECT_EQ(told("a.png", deep, Scalar::F32, 1), "");
    const std::string colour = pngOf({PNG_COLOR_TYPE_RGB, 3, 8}, PNG_INTERLACE_NONE);
    EXPECT_THAT(told("a.png", colour, Scalar::Unorm8, 1), testing::HasSubstr("green and blue are left out"));
    EXPECT_THAT(told("a.png", colour, Scalar::I8, 4), testing::HasSubstr("out of range"));
    Data bright(imageShape(Scalar::F32, 1, 1, 1));
    storeAs(bright.at(0), 2.5F);
    EXPECT_THAT(told("a.exr", saved("a.exr", bright), Scalar::Unorm8, 4),
                testing::HasSubstr("cannot hold 2.5"));
}

TEST_F(ImageFiles, ProgressiveAndCmykJpegsGiveTheirColours) {
    const auto expectColour = [](const Data& image, int pixel, const std::array<int, 4>& colour) {
        for (std::size_t c = 0; c < 4; ++c)
            EXPECT_NEAR(loadAs<std::uint8_t>(image.at(pixel) + c), colour.at(c), 2);
    };
    const Data progressive = load("a.JPEG", fromHex(progressiveJpeg));
    expectColour(progressive, 0, {200, 40, 10, 255});
    expectColour(progressive, 127, {20, 90, 250, 255});
    const Data cmyk = load("a.jpg", fromHex(cmykJpeg));
    expectColour(cmyk, 0, {0, 255, 255, 255});
    expectColour(cmyk, 127, {128, 0, 0, 255});
}

TEST_F(ImageFiles, AJpegIsTurnedAsItsExifSays) {
    // Flat blocks numbered 123 over 456, and how the Exif standard shows them.
    constexpr std::array upright{"123/456/",  "321/654/",  "654/321/",  "456/123/",
                                 "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/"};
    Data blocks(imageShape(Scalar::Unorm8, 1, 24, 16));
    for (std::size_t i = 0; i < blocks.shape.count; ++i)
        *blocks.at(i) = static_cast<char>(20 * (1 + i % 24 / 8 + 3 * (i / 24 / 8)));
    const std::string jpeg = saved("a.jpg", blocks);
    for (char orientation = 1; orientation <= 8; ++orientation)
        for (const bool bigEndian : {false, true}) {
            const Data image = load("a.jpg", withOrientation(jpeg, orientation, bigEndian));
            std::string seen;
            for (int y = 0; y < image.shape.height; y += 8, seen += '/')
                for (int x = 0; x < image.shape.width; x += 8)
                    seen += std::to_string((*image.at(y * image.shape.width + x) + 10) / 20);
            EXPECT_EQ(seen, upright.at(orientation - 1)) << +orientation << (bigEndian ? " MM" : " II");
        }
}

TEST_F(ImageFiles, ACutFileIsAlwaysRefused) {
    std::mt19937 random(5);
    Data image(imageShape(Scalar::Unorm8, 4, 9, 18));
    std::ranges::generate(image.bytes, [&] { return static_cast<char>(random()); });
    std::vector<std::pair<std::string, std::string>> files{
        {"b.jpg", fromHex(progressiveJpeg)},
        {"b.tga", "\0\0\3\0\0\0\0\0\0\0\0\0\x09\0\x20\0\x08\0"s + image.bytes.substr(0, 9 * 32)}};
    for (const char* name : {"a.png", "a.jpg", "a.bmp", "a.tga", "a.hdr", "a.exr"})
        files.emplace_back(name, saved(name, image));
    for (const auto& [name, whole] : files) {
        EXPECT_EQ(refusal(name, whole), "no error");
        const auto decode = [&](const std::string& bytes, const std::string& file) {
            return file == "a.exr" ? codecs::decodeExr(bytes, file, doubts) : codecs::decodeStb(bytes, file);
        };
        // The last four bytes of a PNG are the checksum of an empty chunk.
        for (int size = static_cast<int>(whole.size()) - (name == "a.png" ? 5 : 1); size >= 0; --size)
            ASSERT_THAT(errorOf([&, &bytes = whole, &file = name] { decode(bytes.substr(0, size), file); }),
                        says(name, "cut short"))
                << size << " bytes";
    }
    EXPECT_THAT(refusal("a.bin", std::string(20, 'x')), says("a.bin", "cut short"));
}

TEST_F(ImageFiles, ARunLengthBmpIsNotCalledDamaged) {
    std::string bmp = saved("a.bmp", Data(imageShape(Scalar::Unorm8, 3, 2, 2)));
    bmp[30] = 1;
    EXPECT_THAT(refusal("a.bmp", bmp), says("a.bmp", "save it uncompressed"));
}

TEST_F(ImageFiles, HugeSizesAreRefusedFromTheHeader) {
    const std::string png = "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR"s;
    EXPECT_THAT(refusal("a.png", png + "\0\1\0\0\0\0\0\1"s),
                says("a.png", "65536x1; each side must be from 1 to"));
    EXPECT_THAT(refusal("a.png", png + "\0\0\x80\0\0\0\x80\0"s), says("a.png", "needs 4.00 GiB; the limit"));
    EXPECT_THAT(refusal("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 20000\n"),
                says("a.hdr", "20000x20000 and needs"));
    EXPECT_THAT(refusal("a.tga", "\0\0\3\0\0\0\0\0\0\0\0\0\0\x50\0\x50\x08\0x"s), says("a.tga", "cut short"));

    std::string exr = saved("a.exr", Data(imageShape(Scalar::F32, 4, 2, 2)));
    exr.append(1 << 20, '\1'); // Room for a larger table of offsets.
    // After the attribute's name, type and length come the first column and row, and the last.
    char* last = &exr[exr.find("dataWindow") + sizeof "dataWindow" + sizeof "box2i" + 12];
    storeAs(last, std::array{29999, 29999});
    EXPECT_THAT(refusal("a.exr", exr), says("a.exr", "limit for one resource"));
    storeAs(last, std::array{99999, 1});
    EXPECT_THAT(refusal("a.exr", exr), says("a.exr", "100000x2"));
}

} // namespace
} // namespace gpulab::test
