#pragma once

#include "base/platform/file_system.h"
#include <cstdint>
#include <cstdio>
#include <string>
#include <system_error>

/// The calls to the operating system. Each system has a folder that defines what this folder's headers
/// declare.
namespace gpulab::platform {

int processId();
std::string executablePath();
/// The variable's value, or "".
std::string environment(const char* name);
void setEnvironment(const char* name, const std::string& value);
/// HOME; without a usable one, the account's own folder, or else the root.
std::string homeFolder();
/// Where programs keep this kind of file, unless an XDG variable says otherwise.
enum class UserFolder { Data, Config, State };
std::string userFolder(UserFolder kind);
Names fontFolders();
/// What stands between the folders in a variable such as PATH.
char listSeparator();
/// The paths that a word of the command line stands for. Linux's shells have seen to that; Windows's leave
/// wildcards alone, and may turn a folder's last backslash into a quote.
Names pathsMeantBy(const std::string& word);
/// As the user would type it into the system's shell.
std::string quotedForShell(const std::string& word);
/// The distribution, the kernel and the processor's architecture.
std::string systemName();

/// Whether a screen is lit by the GPU with this device file, such as `/dev/dri/card0`. If the file tells
/// nothing, any desktop counts as being on it.
bool drivesDisplay(const std::string& deviceFile);
/// Lets this process run only when no other wants the CPU.
void runInBackground();

/// A closed pipe or the limit on file size then fails the write, rather than ending the program. Standard
/// streams that are closed get stand-ins, so that no file of ours takes their numbers.
void prepareStreams();
/// Shows the message in a box, if a double click started the program and so nobody sees its streams.
void alertIfUnseen(const std::string& message);

/// From now on, Ctrl+C, a hang-up or a plain kill gives the program some seconds to tidy up.
void catchEndingSignals();
/// The one that came, or 0.
int caughtSignal();
[[noreturn]] void endBySignal(int number);
/// Ends quietly if this error of a write says that the output's reader, such as `head`, has had enough.
void endIfBrokenPipe(std::error_code error);

/// While this lives, whatever the process writes to its standard error is dropped.
class SilencedErrors {
public:
    SilencedErrors();
    SilencedErrors(const SilencedErrors&) = delete;
    ~SilencedErrors();

private:
    int kept_;
};

enum class Library { OpenCl, Cuda, X11 };
/// A function of a shared library, which stays loaded; null if either is missing.
void* libraryFunction(Library library, const char* name);

} // namespace gpulab::platform
