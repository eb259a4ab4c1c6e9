// libFuzzer's entry for each parser that gpulab has of its own; scripts/fuzz runs it. A parser may refuse its
// input with an Error. Any other exception, a crash, a hang or a sanitizer's report is a fault.
#include "base/files.h"
#include "base/platform/platform.h"
#include "compiler/clang/opencl_screen.h"
#include "compiler/clang/opencl_source.h"
#include "compiler/hlsl/module.h"
#include "compiler/hlsl/unity.h"
#include "compiler/instrument/loop_guard.h"
#include "formats/data_file.h"
#include "lesson/lesson.h"
#include "lesson/write_lesson.h"
#include "runtime/shadertoy/toy.h"

#include <fstream>

namespace gpulab {
namespace {

/// In the working folder. Going through a file also tries the decoding of its text.
std::string saved(const std::string& name, std::string_view bytes) {
    std::ofstream(name, std::ios::binary) << bytes;
    return absolutePath(name);
}

Sources confinedSources() {
    return {absolutePath("."), false, {}, Boundary(absolutePath("."), {})};
}

void mayRefuse(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        if (error.diagnostics().empty() || error.diagnostics()[0].message.empty())
            std::abort();
    }
}

class AnyName final : public Scope {
public:
    std::optional<Value> lookup(const std::string& name) const override {
        if (name.size() > 12)
            return std::nullopt;
        return Value{static_cast<double>(name.size() - 1), name == "op" ? &options_ : nullptr};
    }
    std::optional<double> element(const std::string&, std::size_t index) const override {
        return static_cast<double>(index);
    }
    Names names() const override { return options_; }

private:
    Names options_{"add", "min", "max"};
};

void readLesson(const std::string& bytes) {
    const std::string file = saved("lesson.json", bytes);
    parseLesson(readText(file).text, file, folderOf(file));
}

void readExport(const std::string& bytes) {
    const std::string file = saved("toy.json", bytes);
    Sources sources = confinedSources();
    Toy toy = readToyExport(Json::parse(readText(file).text, file), sources);
    parseLesson(lessonText(lessonOf(toy)), file, "");
}

void readExpression(const std::string& text) {
    const Expression expression = Expression::parse(text, {"lesson.json", 1});
    expression.checkNames(AnyName());
    expression.whole(AnyName(), "it", -1000, 1'000'000'000);
}

/// Form feeds part a kernel from the two files that it can include.
void readIncludes(const std::string& bytes) {
    Names parts = split(bytes, '\f');
    parts.resize(3);
    saved("a.glsl", parts[1]);
    saved("b.glsl", parts[2]);
    Sources sources = confinedSources();
    const std::string file = saved("k.glsl", parts[0]);
    std::vector<Location> loops;
    mayRefuse([&] {
        Diagnostics warnings;
        const MappedSource source = loadOpenClSource(
            file, sources, {}, [](const std::string&) { return ""; }, warnings);
        withOpenClGuard(withoutCompilerIncludes(withoutNativeCode(source)), {}, loops);
    });
    withLoopGuard(loadGlsl(file, sources, {}), static_cast<GuardStyle>(bytes.size() % 3), loops);
}

void readHlsl(const std::string& bytes) {
    Sources sources = confinedSources();
    const hlsl::Module module(saved("k.hlsl", bytes), sources,
                              hlsl::UnityPragmas(bytes).definesFor("main", {}));
    const hlsl::Target target{.flushesDenormals = bytes.size() % 2 == 0};
    for (std::size_t node = 0; node < module.nodes().size(); ++node)
        mayRefuse([&] { module.translateNode(node, target); });
    for (const std::string& name : module.kernelNames())
        mayRefuse([&] { module.translateKernel(name, target); });
}

void readData(const std::string& file) {
    for (const char* type : {"uint", "vec3", "double"})
        mayRefuse([&] { readDataFile(file, *layoutOfType(type), Destination::Buffer); });
    mayRefuse([&] { readDataFile(file, vectorLayout(Scalar::Unorm8, 4), Destination::Texture); });
}

void readTable(const std::string& bytes) {
    const TextFile file = decodeText(bytes, "data.csv");
    if (encodeText(file.text, file.style) != bytes)
        std::abort(); // Saving an unchanged text must not change its file.
    readData(saved("data.csv", bytes));
}

const std::map<std::string, void (*)(const std::string&)> parsers{
    {"lesson", readLesson},
    {"shadertoy", readExport},
    {"expression", readExpression},
    {"includes", readIncludes},
    {"hlsl", readHlsl},
    {"csv", readTable},
    {"npy", [](const std::string& bytes) { readData(saved("data.npy", bytes)); }}};

} // namespace
} // namespace gpulab

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const auto parser = gpulab::parsers.at(gpulab::platform::environment("GPULAB_PARSER"));
    gpulab::mayRefuse([&] { parser({data, size}); });
    return 0;
}
