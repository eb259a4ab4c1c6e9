#include "export/animation_file.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/platform/platform.h"
#include "formats/codecs.h"

#include <cmath>

namespace gpulab {
namespace {

/// Browsers slow a delay of under two hundredths of a second down to ten.
constexpr double fastestGif = 50;
constexpr double fastestRate = 1000;
constexpr double slowestRate = 0.01;

bool isGif(const std::string& path) {
    return extensionOf(path) == ".gif";
}

Data overBlack(const Data& picture) {
    Data rgb(imageShape(Scalar::Unorm8, 3, picture.shape.width, picture.shape.height));
    const auto* in = reinterpret_cast<const std::uint8_t*>(picture.at(0));
    char* out = rgb.at(0);
    for (std::size_t i = 0; i < picture.shape.count; ++i, in += 4)
        for (int c = 0; c < 3; ++c)
            *out++ = static_cast<char>((in[c] * in[3] + 127) / 255);
    return rgb;
}

} // namespace

bool isAnimationFile(const std::string& path) {
    return isOneOf(extensionOf(path), {".gif", ".png"});
}

std::string numberedPath(const std::string& path, int frame, int frames) {
    const std::size_t dot = path.rfind('.');
    const std::size_t digits = std::max<std::size_t>(4, std::to_string(frames - 1).size());
    return fmt::format("{}{:0{}}{}", path.substr(0, dot), frame, digits, path.substr(dot));
}

void checkAnimationFile(const std::string& path, double rate) {
    if (!isAnimationFile(path))
        failInput({path}, "an animation's name must end in .gif, or in .png for numbered pictures");
    if (!(rate >= slowestRate && rate <= fastestRate))
        failInput({}, fmt::format("the rate must be from {} to {} frames a second, not {}", slowestRate,
                                  fastestRate, rate));
    if (isGif(path) && rate > fastestGif)
        failInput({path}, fmt::format("a GIF plays at most {} frames a second, not {}; PNGs take any rate",
                                      fastestGif, rate));
}

AnimationFile::AnimationFile(std::string path, int frames, double rate)
    : path_(std::move(path)), frames_(frames), rate_(rate) {
    checkAnimationFile(path_, rate);
    for (std::string folder = folderOf(absolutePath(path_)); !isTaken(folder) && folder != rootOf(folder);
         folder = folderOf(folder))
        madeFolders_.push_back(folder);
    makeFolders(folderOf(path_));
}

AnimationFile::~AnimationFile() {
    for (int file = 0; file < drafts_; ++file)
        platform::removeEntry(draft(file));
    // A folder that holds anything stays.
    for (const std::string& folder : madeFolders_)
        platform::removeEntry(folder);
}

std::string AnimationFile::target(int file) const {
    return isGif(path_) ? path_ : numberedPath(path_, file, frames_);
}

std::string AnimationFile::draft(int file) const {
    return fmt::format("{}.{}.tmp", target(file), platform::processId());
}

void AnimationFile::append(int file, const std::string& bytes) {
    std::FILE* stream = platform::openFile(draft(file), file < drafts_ ? platform::FileMode::Append
                                                                       : platform::FileMode::Write)
                            .release();
    drafts_ = file + 1;
    const bool written = stream && std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
    if (!stream || std::fclose(stream) != 0 || !written)
        failInput({target(file)}, fmt::format("cannot write the file: {}", platform::lastError()));
}

void AnimationFile::add(const Data& picture) {
    const int frame = added_++;
    if (!isGif(path_))
        return append(frame, codecs::encodePng(picture));
    if (!gif_)
        gif_.emplace(picture.shape.width, picture.shape.height, true);
    // Rounding the moments rather than the delays keeps the rate right on average.
    const auto moment = [&](int index) { return std::llround(index * 100.0 / rate_); };
    append(0, gif_->add(overBlack(picture), static_cast<int>(moment(frame + 1) - moment(frame))));
}

void AnimationFile::commit() {
    if (gif_)
        append(0, gif_->finish());
    for (int file = 0; file < drafts_; ++file)
        if (isFolder(target(file)))
            failInput({target(file)}, "cannot write the file: it is a folder");
    for (int file = 0; file < drafts_; ++file)
        if (!platform::renameFile(draft(file), target(file)))
            failInput({target(file)}, fmt::format("cannot write the file: {}", platform::lastError()));
    drafts_ = 0;
}

} // namespace gpulab
