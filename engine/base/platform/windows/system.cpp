#include "base/files.h"
#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

#include <shlobj.h>
#include <shlwapi.h>

namespace gpulab::platform {
namespace {

std::string knownFolder(const KNOWNFOLDERID& id) {
    wchar_t* path = nullptr;
    const std::string folder = SUCCEEDED(SHGetKnownFolderPath(id, 0, nullptr, &path)) ? narrow(path) : "/";
    CoTaskMemFree(path);
    return absolutePath(folder);
}

} // namespace

std::string environment(const char* name) {
    return narrow(textFrom(
        [&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(wide(name).c_str(), text, size); }));
}

void setEnvironment(const char* name, const std::string& value) {
    _wputenv_s(wide(name).c_str(), wide(value).c_str());
}

std::string homeFolder() {
    return knownFolder(FOLDERID_Profile);
}

std::string userFolder(UserFolder kind) {
    return knownFolder(kind == UserFolder::State ? FOLDERID_LocalAppData : FOLDERID_RoamingAppData);
}

Names fontFolders() {
    return {knownFolder(FOLDERID_Fonts), knownFolder(FOLDERID_LocalAppData) + "/Microsoft/Windows/Fonts"};
}

char listSeparator() {
    return ';';
}

Names pathsMeantBy(const std::string& word) {
    const std::string path = withSlashes(word.substr(0, word.find_last_not_of('"') + 1)),
                      pattern = fileNameOf(path);
    Names found;
    if (pattern.find_first_of("*?") != std::string::npos)
        for (const std::string& name : listFolder(folderOf(path)))
            if (!name.starts_with('.') && PathMatchSpecW(wide(name).c_str(), wide(pattern).c_str()))
                found.push_back(joinPath(folderOf(path), name));
    return found.empty() ? Names{path} : found;
}

std::string quotedForShell(const std::string& word) {
    const bool plain = std::ranges::all_of(
        word, [](char c) { return isIdentifierChar(c) || contains(std::string_view("/.-:"), c); });
    return plain ? word : '"' + word + '"';
}

// Windows resets any GPU that does not answer for two seconds, whether it lights a screen or not.
bool drivesDisplay(const std::string&) {
    return true;
}

std::string systemName() {
    // The manifest's list of systems makes this tell the truth.
    OSVERSIONINFOW version{sizeof version};
    GetVersionExW(&version);
    const bool isWine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
    return fmt::format("Windows {}.{}.{} x86_64{}", version.dwMajorVersion, version.dwMinorVersion,
                       version.dwBuildNumber, isWine ? ", under Wine" : "");
}

void* libraryFunction(Library library, const char* name) {
    // A lesson's folder may be the current one, and must not supply a driver.
    const HMODULE module = library == Library::X11
                               ? nullptr
                               : LoadLibraryExW(library == Library::OpenCl ? L"OpenCL.dll" : L"nvcuda.dll",
                                                nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return module ? reinterpret_cast<void*>(GetProcAddress(module, name)) : nullptr;
}

} // namespace gpulab::platform
