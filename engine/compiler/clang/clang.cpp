#include "compiler/clang/clang.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/platform/child_process.h"
#include "base/platform/platform.h"
#include "compiler/source/lexer.h"
#include "compiler/source/plain_words.h"

#include <fmt/format.h>

#include <cstdio>

namespace gpulab {
namespace {

/// What the virtual GPU claims. Code for later cards tends to use inline PTX.
constexpr int virtualArchitecture = 75;

Names operator+(Names flags, std::string_view more) {
    std::ranges::copy(split(more, ' '), std::back_inserter(flags));
    return flags;
}

/// nvcc takes these where clang would not.
Names cudaFlags(int architecture) {
    return Names{"-isystem", shippedPath("shaders/cuda"),
                 fmt::format("--cuda-gpu-arch=sm_{}", architecture)} +
           "-std=c++17 --cuda-path=/nonexistent -nocudainc -nocudalib -Xclang -target-sdk-version=11.0 "
           "-D__CUDACC__ "
           "-include cuda_runtime.h -fno-math-errno -Wno-c++11-narrowing -Wno-writable-strings -Wno-register "
           "-Wno-unknown-cuda-version -Wno-pass-failed -x cuda";
}

constexpr std::string_view forDevice = "--cuda-device-only -Xclang -target-feature -Xclang +ptx70";
constexpr std::string_view forSimulator =
    "-O0 -g -Xclang -debug-info-kind=standalone -fdebug-compilation-dir=. -Xclang "
    "-disable-llvm-passes -ffp-contract=on -emit-llvm -S -o -";

/// For the parts of CUDA that gpulab leaves out, of which clang only knows that they are missing.
std::string withCause(std::string message) {
    constexpr std::pair<const char*, const char*> causes[] = {
        {"'tex1D 'tex2D 'tex3D 'texCubemap 'texture' 'surf1D 'surf2D 'surf3D 'cudaTexture 'cudaSurface "
         "'cudaArray "
         "'cudaChannelFormat 'cudaResourceDesc 'cudaMallocArray 'cudaCreateChannel 'cudaExtent",
         "gpulab has no textures, surfaces or arrays in CUDA; take the texels as a pointer"},
        {"'mma.h 'nvcuda 'wmma", "gpulab has no tensor cores"},
        {"'cudaGraph 'cudaStreamBeginCapture", "gpulab has no CUDA graphs"},
        {"'cudaLaunchCooperative 'cudaLaunchConfig '__cluster",
         "gpulab has no cooperative launches or clusters"},
        {"'cublas 'cufft 'curand 'cusparse 'cusolver 'cudnn 'npp 'nvrtc 'nvtx 'nvTools 'thrust/ 'cub/ 'cuda/ "
         "'cuda_bf16 "
         "'cuda_pipeline 'cooperative_groups/ 'cuda_gl_interop",
         "gpulab has none of NVIDIA's libraries"},
        {"'CUdevice 'CUresult 'CUcontext 'CUfunction 'CUmodule 'cuInit",
         "gpulab has the runtime API, not the driver API"},
        {"'block_tile_memory", "in gpulab a tile has at most 32 threads"},
        {"_rd' _ru' _rz'", "gpulab's arithmetic only rounds to nearest"},
        {"'__shfl' '__shfl_up' '__shfl_down' '__shfl_xor' '__ballot' '__any' '__all'",
         "current cards have only the form that ends in _sync, which takes a mask of lanes first"},
        {"'cudaIpc 'cudaMemPool 'cudaMemLocation 'cudaAccessPolicy PeerAccess'",
         "gpulab's runtime does not have that part of CUDA"}};
    if (message.starts_with("reference to __global__ function") ||
        message.starts_with("kernel launch from __device__"))
        return message + ": gpulab has no launches from the device";
    if (std::ranges::any_of(std::array{"undeclared", "unknown type", "not found", "no template named"},
                            [&](const char* words) { return message.find(words) != std::string::npos; }))
        for (const auto& [names, cause] : causes)
            for (const std::string& name : split(names, ' '))
                if (message.find(name) != std::string::npos)
                    return message.substr(0, message.find("; did you")) + ": " + cause;
    return message;
}

/// An error inside a header goes to the user's line that a note leads back to.
Diagnostics diagnosticsOf(const std::string& log, const std::string& file) {
    const Language language = extensionOf(file) == ".cl" ? Language::OpenCl : Language::Cuda;
    Diagnostics found;
    for (const std::string& line : split(replaceAll(log, "\r", ""), '\n')) {
        const std::size_t error = line.find("error: "), warning = line.find("warning: "),
                          note = line.find("note: ");
        const std::size_t label = std::min({error, warning, note});
        if (label == std::string::npos)
            continue;
        Location where{file};
        int length = 0;
        for (std::size_t colon = line.find(':'); colon < label && length == 0;
             colon = line.find(':', colon + 1))
            if (int row = 0, column = 0;
                std::sscanf(&line[colon], ":%d:%d:%n", &row, &column, &length) == 2 && length > 0)
                where = {platform::withSlashes(line.substr(0, colon)), row, column};
        if (label != note)
            found.push_back({label == error ? Severity::Error : Severity::Warning, where,
                             plainClangError(withCause(line.substr(line.find(": ", label) + 2)), language)});
        else if (!found.empty() && !isUsersFile(found.back().where.file) && where.line > 0 &&
                 isUsersFile(where.file))
            found.back().where = where;
        if (label == note && !found.empty())
            addClangNote(found.back().message, line, language);
    }
    Diagnostics distinct;
    addUnique(distinct, found);
    std::ranges::stable_partition(distinct,
                                  [](const Diagnostic& each) { return each.severity == Severity::Error; });
    return distinct;
}

} // namespace

const std::string& clangPath() {
    static const std::string path = [] {
        const std::string chosen = platform::environment("GPULAB_CLANG");
        std::string found = platform::findProgram(chosen);
        // Debian's plain `clang` may be older than one with a number.
        for (int version = 15; chosen.empty() && version < 40 && !isFile(found); ++version)
            found = platform::findProgram(fmt::format("clang-{}", version));
        return isFile(found) ? found : chosen.empty() ? platform::findProgram("clang") : "";
    }();
    return path;
}

Names cudaFlagsForHost() {
    return cudaFlags(virtualArchitecture) + "--cuda-host-only";
}

Names flagsForPlainHost(bool isC) {
    return Names{"-isystem", shippedPath("shaders/cuda")} +
           (isC ? "-x c" : "-std=c++17 -Wno-c++11-narrowing -Wno-writable-strings -Wno-register -x c++");
}

Names cudaFlagsForSimulator() {
    return cudaFlags(virtualArchitecture) + forDevice + "-DGPULAB_VIRTUAL" + forSimulator;
}

// The driver compiles PTX for any later card.
Names cudaFlagsForPtx(int architecture) {
    return cudaFlags(architecture >= 80 ? 80 : 70) + forDevice +
           "-O3 -gline-tables-only -fdebug-compilation-dir=. -S -o -";
}

Names openClFlagsForSimulator() {
    return Names{} +
           "-x cl -cl-std=CL1.2 -Xclang -fgnu89-inline -target spir64 -Wno-spir-compat -Xclang "
           "-cl-ext=-all,+cl_khr_fp64,+cl_khr_3d_image_writes,+cl_khr_byte_addressable_store,+cl_khr_int64_"
           "base_atomics,"
           "+cl_khr_int64_extended_atomics,+cl_khr_global_int32_base_atomics,+cl_khr_local_int32_base_"
           "atomics,"
           "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_extended_atomics "
           "-D__OPENCL_VERSION__=120" +
           forSimulator;
}

std::string runClang(const Names& flags, std::string_view input, const std::string& file,
                     Diagnostics& notes) {
    if (clangPath().empty())
        throw Error(Fault::Device, {file},
                    "this needs clang, and there is none. On Debian or Ubuntu: sudo apt install clang. On "
                    "Windows: winget install LLVM.LLVM");
    Names command{clangPath(),
                  "--driver-mode=g++",
                  "-fno-caret-diagnostics",
                  "-fno-color-diagnostics",
                  "-fno-diagnostics-show-option",
                  "-fno-crash-diagnostics",
                  "-Wno-unused-command-line-argument"};
    command.insert(command.end(), flags.begin(), flags.end());
    const platform::ProgramResult result = platform::runProgram(command, input);
    Diagnostics found = diagnosticsOf(result.err, file);
    if (result.status == 0) {
        addUnique(notes, found);
        return replaceAll(result.out, "\r\n", "\n");
    }
    if (!hasErrors(found) || found[0].where.line == 0)
        found = {{Severity::Error, {file}, "clang failed: " + std::string(trim(result.err).substr(0, 1000))}};
    throw Error(Fault::Kernel, found);
}

std::string withTightLaunches(std::string text) {
    const std::string original = text;
    const Tokens tokens = tokenize(original);
    bool isOpen = false;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i)
        if (const char* mark = isOpen ? ">" : "<";
            tokens[i] == mark && tokens[i + 1] == mark && tokens[i + 2] == mark &&
            tokens[i].end() == tokens[i + 1].offset && tokens[i].line == tokens[i + 2].line) {
            std::swap(text[tokens[i + 1].end()], text[tokens[i + 2].offset]);
            isOpen = !isOpen;
        }
    return text;
}

bool isUsersFile(const std::string& written) {
    const std::string path = platform::withSlashes(written);
    const std::string ofClang = folderOf(folderOf(clangPath())) + "/include/";
    return !path.starts_with(shippedPath("shaders/cuda")) && !path.starts_with('<') &&
           !path.starts_with(ofClang) && !path.starts_with("/usr/include/") &&
           !path.starts_with("/usr/lib/") && !path.starts_with("/usr/bin/") &&
           std::ranges::none_of(std::array{"/lib/clang/", "/Microsoft Visual Studio/", "/Windows Kits/"},
                                [&](const char* part) { return path.find(part) != std::string::npos; });
}

} // namespace gpulab
