#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

/// The folders that the user has let lessons read. They are kept among the user's settings, by each lesson's
/// real folder, and never in a lesson: it could then allow itself.
namespace gpulab {

Names rememberedFolders(const std::string& lessonFolder, Diagnostics& notices);
/// Throws if it cannot be stored.
void rememberFolder(const std::string& lessonFolder, const std::string& folder, Diagnostics& notices);

} // namespace gpulab
