#include "base/files.h"
#include "base/json.h"
#include "child.h"
#include "formats/data_file.h"
#include "lesson/new_lesson.h"
#include "lesson/recovery.h"
#include "lesson/workspace.h"
#include "model/document.h"

#include <gmock/gmock.h>

namespace gpulab::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

/// As Notepad's "Unicode" stores Latin-1 text.
std::string asUtf16(std::string_view latin1, bool bigEndian = false) {
    std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : replaceAll(std::string(latin1), "\n", "\r\n"))
        bytes += bigEndian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

class SavedFiles : public testing::Test {
protected:
    Outcome gpulab(Words arguments) const {
        arguments.insert(arguments.begin(), GPULAB_BINARY);
        return runToEnd(arguments, home.path());
    }

    TempFolder home;
};

TEST_F(SavedFiles, ALessonRunsWhateverItsEncodingsAndNames) {
    const std::string folder = "my Übung 課題/";
    home.write(folder + "LESSON.JSON", asUtf16(R"({ "format": 1,
  "resources": { "v": { "buffer": "float", "file": "\u0434 1.CSV" } },
  "passes": [{ "compute": "A.COMP", "threads": [2] }, { "compute": "B.HLSL", "threads": [2] },
             { "compute": "C c.CL", "threads": [2] }] })",
                                               true));
    home.write(folder + "д 1.CSV", asUtf16("sep=;\nGr\xF6\xDF"
                                           "e\n1,5\n\n4"));
    home.write(folder + "A.COMP",
               "\xEF\xBB\xBF#version 450\r\n#include \"Inc\\Step.glsl\"\nlayout(local_size_x = 2) in;\r\n"
               "buffer V { float v[]; };\rvoid main() { v[gl_GlobalInvocationID.x] += STEP; }");
    home.write(folder + "inc/step.GLSL", asUtf16("// \xE9\n#define STEP \\\n 1.0"));
    home.write(folder + "B.HLSL", asUtf16("RWStructuredBuffer<float> v; // \xB5\n[numthreads(2, 1, 1)]\n"
                                          "void main(uint i : SV_DispatchThreadID) { v[i] *= 2; }"));
    home.write(folder + "C c.CL", "// \xE9\r\nkernel void k(global float* v) { v[get_global_id(0)] -= 3; }");
    const Outcome outcome = gpulab({"run", folder, "--print", "v", "--save", "v=" + folder + "OUT.CSV"});
    EXPECT_EQ(outcome.out, "[2,7]\n") << outcome.err;
    EXPECT_EQ(readFile(home.path(folder + "OUT.CSV")), "2\n7\n");
}

TEST_F(SavedFiles, ErrorsNameThePlaceInAnyPath) {
    for (const auto& [name, code] :
         {std::pair{"K 1.COMP", "layout(local_size_x = 1) in; void main() { oops; }"},
          {"K 1.HLSL", "[numthreads(1, 1, 1)] void main() { oops; }"},
          {"K 1.CL", "kernel void k(global int* v) { oops; }"}}) {
        const std::string first = extensionOf(name) == ".comp" ? "#version 450\n" : "\n";
        const std::string path = home.write("a: b 課題 \xE9/"s + name, asUtf16(first + "// \xE9\n" + code));
        const Outcome outcome = gpulab({"run", path, "--json"});
        EXPECT_EQ(outcome.status, 1) << outcome.err;
        EXPECT_THAT(Json::parse(outcome.out, "stdout").dump(false), HasSubstr("a: b 課題 \uFFFD/"s + name));
        EXPECT_THAT(gpulab({"run", path}).err, HasSubstr("\xE9/"s + name + ":3:"));
    }
}

TEST_F(SavedFiles, ABareKernelGetsAllSixteenBits) {
    writeDataFile(home.path("deep.png"), fromPackedBytes("\x01\x80", imageShape(Scalar::Unorm16, 1, 1, 1)));
    home.write(
        "a.comp",
        "#version 450\nlayout(local_size_x = 1) in; uniform sampler2D source; buffer B { uint got; };\n"
        "void main() { got = uint(round(65535 * texelFetch(source, ivec2(0), 0).r)); }");
    const Outcome outcome = gpulab({"run", "a.comp", "--input", "source=deep.png", "--print", "got"});
    EXPECT_THAT(outcome.out, HasSubstr("32769")) << outcome.err;
}

TEST_F(SavedFiles, ACommaInOneNumberIsExplained) {
    const auto refusal = [&](const std::string& value) {
        home.write("lesson.json", R"({ "format": 1, "params": { "n": { "type": "float", "value": 1 } },
                                       "resources": {}, "passes": [] })");
        return gpulab({"run", "lesson.json", "--set", "n=" + value}).err;
    };
    EXPECT_THAT(refusal("1,000"), HasSubstr("thousands or be a decimal comma; write 1000 or 1.000"));
    EXPECT_THAT(refusal("1,000,000"), HasSubstr("thousands separators, as in 1000000"));
    EXPECT_THAT(refusal("0,125"), HasSubstr("decimal point, as in 0.125"));
}

TEST_F(SavedFiles, TheEditorKeepsEncodingAndLineEnds) {
    Document document(home.write("a.comp", asUtf16("// \xE9\nold")));
    EXPECT_EQ(document.text(), "// é\nold");
    document.editor().buffer().replaceText("// é\nnew\nü");
    EXPECT_EQ(document.save(), "");
    EXPECT_EQ(readFile(document.path()), asUtf16("// \xE9\nnew\n\xFC"));
}

TEST_F(SavedFiles, TheEditorSaysWhenLatin1IsNotEnough) {
    Document document(home.write("a.comp", "// \xE9\r\n"));
    document.editor().buffer().replaceText("// é ü\n");
    EXPECT_EQ(document.save(), "");
    EXPECT_EQ(readFile(document.path()), "// \xE9 \xFC\r\n");
    document.editor().buffer().replaceText("// é λ\n");
    EXPECT_THAT(document.save(), HasSubstr("a.comp is now saved as UTF-8"));
    EXPECT_EQ(readFile(document.path()), "// é λ\r\n");
    EXPECT_EQ(document.save(), "");
}

TEST_F(SavedFiles, RecoveredTextKeepsItsStyleThoughTheFileIsGone) {
    const std::string path = home.write("a.comp", asUtf16("\xE9\n", true));
    Journal(home.path("recovery")).record({"", {{path, "é\n", "é\nü\n", styleOf(path)}}});
    std::remove(path.c_str());
    const UnsavedText unsaved = Journal(home.path("recovery")).abandoned().at(0).work.unsaved.at(0);
    Document(unsaved.path, unsaved.saved, unsaved.text, unsaved.style).save();
    EXPECT_EQ(readFile(path), asUtf16("\xE9\n\xFC\n", true));
}

TEST_F(SavedFiles, AnEarlierReleasesJournalOfALatin1FileOpens) {
    home.write("recovery/1-0.json", R"({ "format": 1, "lesson": "",
        "unsaved": [{ "path": "/a", "saved_hex": "e9", "text_hex": "e9fc" }] })");
    EXPECT_THAT(Journal(home.path("recovery")).abandoned().at(0).work.unsaved,
                testing::ElementsAre(UnsavedText{"/a", "é", "éü"}));
}

TEST_F(SavedFiles, CopiesAndBackupsKeepTheStyle) {
    const std::string kernel = home.write("original/a.comp", asUtf16("\xE9\n"));
    const std::string header = home.write("original/a.h", "\xE9\r\n");
    saveAsLesson(home.path("lesson"), {"{}", {kernel, header}, {{kernel, "ü\n"}}});
    EXPECT_EQ(readFile(home.path("lesson/a.comp")), asUtf16("\xFC\n"));
    EXPECT_EQ(readFile(home.path("lesson/a.h")), "\xE9\r\n");

    syncWorkspace(home.path("original"), home.path("copy"));
    EXPECT_EQ(readFile(home.path("copy/a.comp")), asUtf16("\xE9\n"));
    const std::string backup = resetWorkspace(home.path("original"), home.path("copy"), {"a.h"},
                                              {{home.path("copy/a.h"), "ü\n"}}, home.path("backups"));
    EXPECT_EQ(readFile(backup + "/a.h.unsaved"), "\xFC\r\n");
}

} // namespace
} // namespace gpulab::test
