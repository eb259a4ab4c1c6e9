#pragma once

#include "base/limits.h"
#include "base/text.h"
#include "base/text_encoding.h"

/// Paths are UTF-8 strings, and come back with `/` on every system. Failures throw an Error that names the
/// file and the cause.
namespace gpulab {

std::string readFile(const std::string& path, std::size_t maxBytes = limits::dataFileBytes);
/// Replaces the file in one step, so that a crash leaves the old contents or the new. Follows links.
void writeFile(const std::string& path, std::string_view bytes);
void makeFolders(const std::string& path);
/// A new one that only the user can read.
std::string makeTemporaryFolder(const std::string& prefix);
/// As much as it can. Links are removed, not followed.
void removeAll(const std::string& path);

TextFile readText(const std::string& path, std::size_t maxBytes = limits::textFileBytes);
void writeText(const std::string& path, const std::string& text, const TextStyle& style);
/// The default style if the file cannot be read as text.
TextStyle styleOf(const std::string& path);

bool isFile(const std::string& path);
bool isFolder(const std::string& path);
/// Whether anything has this name, if only a link to nothing.
bool isTaken(const std::string& path);
/// Whether both lead to one file, by any links. It need not exist yet.
bool isSameFile(const std::string& first, const std::string& second);
/// Sorted names of a folder's entries; empty if it cannot be read.
Names listFolder(const std::string& path);
/// Sorted paths of all files below a folder, relative to it.
Names listFilesBelow(const std::string& path);

/// The path of a folder's file of this name, or else of one whose name differs only in letter case.
/// As given if there is neither.
std::string fileInAnyCase(const std::string& folder, const std::string& name);

/// Such as `/` or `C:/`; empty for a relative path.
std::string rootOf(const std::string& path);
/// Joins and tidies. An absolute `name` wins.
std::string joinPath(const std::string& folder, const std::string& name);
std::string absolutePath(const std::string& path);
/// Absolute, and with links followed as far as the path exists.
std::string realPath(const std::string& path);
std::string relativePath(const std::string& path, const std::string& folder);
std::string folderOf(const std::string& path);
std::string fileNameOf(const std::string& path);
/// In lower case, with the dot.
std::string extensionOf(const std::string& path);

} // namespace gpulab
