#include "base/diagnostic.h"
#include "base/text.h"
#include "formats/codecs.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

#include <array>
#include <map>

namespace gpulab::codecs {
namespace {

/// The file's channel for each of red, green, blue and alpha; empty where it has none.
using ChannelChoice = std::array<std::string, 4>;

/// The channels of one layer, whose names all start with `prefix`, if they are colours.
ChannelChoice coloursOf(const Names& names, const std::string& prefix) {
    const auto named = [&](std::string_view letter, std::string_view word) {
        const auto found = std::ranges::find_if(names, [&](const std::string& name) {
            return name.starts_with(prefix) && isOneOf(toLower(name.substr(prefix.size())), {letter, word});
        });
        return found == names.end() ? "" : *found;
    };
    ChannelChoice choice{named("r", "red"), named("g", "green"), named("b", "blue"), named("a", "alpha")};
    const std::string luminance = named("y", "luminance");
    if ((choice[0] + choice[1] + choice[2]).empty() && named("x", "x").empty())
        choice = {luminance, luminance, luminance, choice[3]};
    return choice;
}

/// The unnamed layer's colours; else the first layer's that has any; else the channels in their order.
ChannelChoice chooseChannels(Names names) {
    const auto hasColour = [](const ChannelChoice& choice) {
        return !(choice[0] + choice[1] + choice[2]).empty();
    };
    ChannelChoice choice = coloursOf(names, "");
    for (std::size_t i = 0; i < names.size() && !hasColour(choice); ++i)
        choice = coloursOf(names, names[i].substr(0, names[i].rfind('.') + 1));
    if (hasColour(choice))
        return choice;
    if (names.size() == 1)
        return {names[0], names[0], names[0], ""};
    // The file lists them by name, which puts W before X.
    std::ranges::stable_partition(
        names, [](const std::string& name) { return !("." + toLower(name)).ends_with(".w"); });
    choice = {};
    std::copy_n(names.begin(), std::min(names.size(), choice.size()), choice.begin());
    return choice;
}

/// Luminance with chroma takes filters that only the RGBA interface has. It is always half floats.
Data readLuminanceAndChroma(Imf::IStream& stream, const Imath::Box2i& window, Shape shape) {
    stream.seekg(0);
    Imf::RgbaInputFile input(stream);
    std::vector<Imf::Rgba> pixels(shape.count);
    input.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, shape.width);
    input.readPixels(window.min.y, window.max.y);
    Data image(std::move(shape));
    for (std::size_t i = 0; i < pixels.size(); ++i)
        storeAs(image.at(i), std::array<float, 4>{pixels[i].r, pixels[i].g, pixels[i].b, pixels[i].a});
    return image;
}

/// Integers stay integers. Beside floats, both become doubles, which hold either exactly.
Data readChannels(Imf::InputPart& input, const ChannelChoice& choice, int width, int height) {
    const Imath::Box2i& window = input.header().dataWindow();
    const Imf::ChannelList& channels = input.header().channels();
    std::map<std::string, Data> planes;
    Imf::FrameBuffer buffer;
    std::optional<Scalar> scalar;
    for (const std::string& name : choice) {
        if (name.empty() || planes.contains(name))
            continue;
        const Imf::Channel& channel = channels[name];
        const Scalar own = channel.type == Imf::UINT ? Scalar::U32 : Scalar::F32;
        scalar = scalar.value_or(own) == own ? own : Scalar::F64;
        Data& plane = planes[name] =
            Data(imageShape(own, 1, width / channel.xSampling, height / channel.ySampling));
        buffer.insert(name,
                      Imf::Slice::Make(own == Scalar::U32 ? Imf::UINT : Imf::FLOAT, plane.at(0), window, 4,
                                       4UL * plane.shape.width, channel.xSampling, channel.ySampling));
    }
    input.setFrameBuffer(buffer);
    input.readPixels(window.min.y, window.max.y);

    Data image(imageShape(scalar.value_or(Scalar::F32), 4, width, height));
    const Scalar type = image.shape.element.scalar;
    for (std::size_t c = 0; c < choice.size(); ++c) {
        const Data* plane = choice[c].empty() ? nullptr : &planes.at(choice[c]);
        const Imf::Channel channel = plane ? channels[choice[c]] : Imf::Channel();
        for (std::size_t i = 0; i < image.shape.count; ++i) {
            const std::size_t x = i % width / channel.xSampling;
            const std::size_t y = i / width / channel.ySampling;
            storeScalar(type, image.at(i) + c * sizeOf(type),
                        plane ? loadScalar(plane->shape.element.scalar, plane->at(y * plane->shape.width + x))
                              : c == 3);
        }
    }
    return image;
}

Data readExr(Imf::IStream& stream, const std::string& file, Diagnostics& doubts) {
    // Without a whole table of offsets the file is refused, rather than pieced together.
    Imf::MultiPartInputFile parts(stream, 0, false);
    const Imf::Header& header = parts.header(0);
    const Imath::Box2i window = header.dataWindow();
    const long long width = 1LL + window.max.x - window.min.x;
    const long long height = 1LL + window.max.y - window.min.y;
    checkImageSize(width, height, file);
    const Shape shape = imageShape(Scalar::F32, 4, static_cast<int>(width), static_cast<int>(height));
    checkDataSize(shape.count, shape.element, file);
    if (header.hasType() && header.type().starts_with("deep"))
        failInput({file}, "this is a deep EXR image, with many samples to a pixel; flatten it first");

    Names names;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
        names.emplace_back(channel.name());
    const ChannelChoice choice = chooseChannels(names);
    const bool chroma = choice[0] == "Y" && contains(names, "RY") && contains(names, "BY") &&
                        header.channels()["RY"].xSampling == 2;
    Names read = names;
    std::erase_if(names, [&](const std::string& name) {
        return contains(choice, name) || (chroma && isOneOf(name, {"RY", "BY"}));
    });
    std::erase_if(read, [&](const std::string& name) { return contains(names, name); });
    if (!names.empty())
        doubts.push_back(
            {Severity::Warning,
             {file},
             fmt::format("the channels {} are read, and {} left out", join(read, ", "), join(names, ", "))});
    if (parts.parts() > 1)
        doubts.push_back({Severity::Warning,
                          {file},
                          fmt::format("only the first of its {} parts is read", parts.parts())});
    if (chroma)
        return readLuminanceAndChroma(stream, window, shape);
    Imf::InputPart input(parts, 0);
    return readChannels(input, choice, shape.width, shape.height);
}

} // namespace

Data decodeExr(const std::string& bytes, const std::string& file, Diagnostics& doubts) {
    Imf::StdISStream stream;
    stream.str(bytes);
    try {
        return readExr(stream, file, doubts);
    } catch (const Iex::BaseExc& error) {
        failInput({file}, fmt::format("cannot read the EXR image: it is damaged or cut short ({})",
                                      replaceAll(error.message(), " \"(string)\"", "")));
    }
}

std::string encodeExr(const Data& image) {
    const Shape& shape = image.shape;
    const int count = channelsOf(shape);
    const Imf::PixelType type = shape.element.scalar == Scalar::U32 ? Imf::UINT : Imf::FLOAT;
    Imf::Header header(shape.width, shape.height);
    Imf::FrameBuffer buffer;
    for (int c = 0; c < count; ++c) {
        const std::string name(1, count == 1 ? 'Y' : "RGBA"[c]);
        header.channels().insert(name, Imf::Channel(type));
        buffer.insert(name, Imf::Slice::Make(type, image.at(0) + 4L * c, header.dataWindow(),
                                             shape.element.size, shape.element.size * shape.width));
    }
    Imf::StdOSStream stream;
    {
        // Closing it writes the table of offsets.
        Imf::OutputFile output(stream, header);
        output.setFrameBuffer(buffer);
        output.writePixels(shape.height);
    }
    return stream.str();
}

} // namespace gpulab::codecs
