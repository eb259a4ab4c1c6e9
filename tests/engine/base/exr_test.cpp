#include "support/expect_error.h"

#include "base/text.h"
#include "formats/codecs.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputFile.h>

#include <bit>

namespace gpulab::test {
namespace {

const Imath::Box2i exrWindow({-3, 5}, {-3, 7});

/// One column of three rows. Channel `c` holds `10 * c + row + 1`.
std::string exrOf(const Names& channels, Imf::PixelType type,
                  Imf::Compression compression = Imf::ZIP_COMPRESSION,
                  Imf::LineOrder order = Imf::INCREASING_Y, bool tiled = false) {
    Imf::Header header(exrWindow, exrWindow, 1, {0, 0}, 1, order, compression);
    std::vector<std::array<std::uint32_t, 3>> planes(channels.size());
    Imf::FrameBuffer buffer;
    for (std::size_t c = 0; c < channels.size(); ++c) {
        for (std::size_t row = 0; row < 3; ++row) {
            const auto value = static_cast<float>(10 * c + row + 1);
            planes[c][row] = type == Imf::UINT   ? static_cast<std::uint32_t>(value)
                             : type == Imf::HALF ? half(value).bits()
                                                 : std::bit_cast<std::uint32_t>(value);
        }
        header.channels().insert(channels[c], Imf::Channel(type));
        buffer.insert(channels[c], Imf::Slice::Make(type, planes[c].data(), exrWindow, 4, 4));
    }
    Imf::StdOSStream stream;
    if (tiled) {
        header.setTileDescription(Imf::TileDescription(2, 2));
        Imf::TiledOutputFile file(stream, header);
        file.setFrameBuffer(buffer);
        file.writeTiles(0, 0, 0, 1);
    } else {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(buffer);
        file.writePixels(3);
    }
    return stream.str();
}

std::string texelsOf(const std::string& exr) {
    Diagnostics doubts;
    const std::string json = toJson(codecs::decodeExr(exr, "a.exr", doubts));
    return doubts.empty() ? json : json + " " + doubts[0].message;
}

TEST(Exr, EveryLineOrderPixelTypeAndCompressionIsRead) {
    for (const Imf::PixelType type : {Imf::UINT, Imf::HALF, Imf::FLOAT})
        for (int compression = 0; compression < Imf::NUM_COMPRESSION_METHODS; ++compression)
            for (const Imf::LineOrder order : {Imf::INCREASING_Y, Imf::DECREASING_Y})
                for (const bool tiled : {false, true})
                    EXPECT_EQ(texelsOf(exrOf({"B", "R"}, type, static_cast<Imf::Compression>(compression),
                                             order, tiled)),
                              "[[11,0,1,1],[12,0,2,1],[13,0,3,1]]")
                        << type << " " << compression << " " << order << " " << tiled;
}

TEST(Exr, EveryChannelSetIsRead) {
    using testing::StartsWith;
    const auto read = [](const Names& channels) { return texelsOf(exrOf(channels, Imf::FLOAT)); };
    for (const char* grey : {"Y", "Z", "A", "depth.V"})
        EXPECT_THAT(read({grey}), StartsWith("[[1,1,1,1],[2,2,2,1]"));
    EXPECT_THAT(read({"Y", "A"}), StartsWith("[[1,1,1,11],"));
    EXPECT_THAT(read({"N.X", "N.Y", "N.Z"}), StartsWith("[[1,11,21,1],"));
    EXPECT_THAT(read({"Layer.Combined.R", "Layer.Combined.G", "Layer.Combined.B"}),
                StartsWith("[[1,11,21,1],"));
    EXPECT_THAT(read({"R", "G", "Z"}), testing::EndsWith("the channels G, R are read, and Z left out"));
}

TEST(Exr, LuminanceAndChromaGiveTheColour) {
    const std::vector<Imf::Rgba> pixels(16, Imf::Rgba(0.5F, 0.25F, 0.125F));
    Imf::StdOSStream stream;
    {
        Imf::RgbaOutputFile file(stream, Imf::Header(4, 4), Imf::WRITE_YC);
        file.setFrameBuffer(pixels.data(), 1, 4);
        file.writePixels(4);
    }
    Diagnostics doubts;
    const Data image = codecs::decodeExr(stream.str(), "a.exr", doubts);
    const auto near = [](float value) { return testing::FloatNear(value, 0.02F); };
    EXPECT_THAT((loadAs<std::array<float, 4>>(image.at(5))),
                testing::ElementsAre(near(0.5F), near(0.25F), near(0.125F), 1));
    EXPECT_THAT(doubts, testing::IsEmpty());
}

} // namespace
} // namespace gpulab::test
