#pragma once

#include "formats/gif.h"

#include <cstdio>

namespace gpulab {

bool isAnimationFile(const std::string& path);
/// `f.png` gives `f0000.png`, `f0001.png` and so on, with more digits if `frames` needs them.
std::string numberedPath(const std::string& path, int frame, int frames);
/// Refuses what is neither `.gif` nor `.png`, and a rate that the format cannot play.
void checkAnimationFile(const std::string& path, double rate);

/// One GIF, or numbered PNGs. Frames go to the disk as they come, under other names until `commit`;
/// without that call, nothing is left and nothing is replaced.
class AnimationFile {
public:
    AnimationFile(std::string path, int frames, double rate);
    AnimationFile(const AnimationFile&) = delete;
    ~AnimationFile();

    /// RGBA Unorm8. A GIF shows it over black.
    void add(const Data& picture);
    void commit();

private:
    std::string target(int file) const;
    std::string draft(int file) const;
    void append(int file, const std::string& bytes);

    std::string path_;
    int frames_;
    double rate_;
    int added_ = 0;
    int drafts_ = 0;
    std::vector<std::string> madeFolders_; ///< The innermost first.
    std::optional<codecs::GifEncoder> gif_;
};

} // namespace gpulab
