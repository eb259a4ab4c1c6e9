#pragma once

#include <map>
#include <string>

namespace gpulab {

/// The bytes of each file, by its path in the archive.
using Archive = std::map<std::string, std::string>;

/// Refuses an archive that is too large, or has a path that would lead out of the folder it is unpacked in.
/// A link comes as a plain file.
Archive readZip(const std::string& path);
void writeZip(const std::string& path, const Archive& files);

} // namespace gpulab
