#include "editor/built_ins.h"
#include "editor/completion.h"
#include "editor/editing.h"
#include "editor/vocabulary.h"
#include "support/temp_folder.h"

#include <gmock/gmock.h>

#include <random>

namespace gpulab {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

/// A file whose cursor is at the `$`.
struct Source {
    Source(const std::string& path, const std::string& marked)
        : buffer(replaceAll(marked, "$", "")), highlighter(languageOfFile(path)),
          glossary(path, languageOfFile(path)) {
        buffer.moveTo(marked.find('$'));
    }

    Names offered() {
        completion.ask(buffer, highlighter, glossary);
        return namesOf(completion.items());
    }

    Symbols meanings() {
        const TextSelection word = identifierAt(buffer.view(), buffer.cursor());
        return glossary.meanings(buffer.view(), word.begin(), word.end());
    }

    std::string meaning() {
        const Symbols found = meanings();
        return found.empty() ? "" : found[0].declaration + " | " + found[0].description;
    }

    /// One frame's keys. True if the list took the last one.
    bool press(const KeyEvents& keys) {
        bool taken = false;
        for (const KeyEvent& key : keys) {
            taken = completion.takeKey(key, buffer, highlighter, glossary);
            if (!taken && key.character != 0)
                typeCharacter(buffer, highlighter, key.character);
            if (!taken && key.key == Key::Backspace)
                eraseBackward(buffer, false);
        }
        completion.update(buffer, highlighter, glossary);
        return taken;
    }

    Names type(const std::string& text) {
        for (const char c : text)
            press({{Key{std::toupper(c)}}, {.character = static_cast<char32_t>(c)}});
        return namesOf(completion.items());
    }

    TextBuffer buffer;
    Highlighter highlighter;
    Glossary glossary;
    Completion completion;
};

constexpr const char* particles = R"(#define TILE 16 // Threads along a side.
struct Particle {
    vec2 place; // In texels.
    float mass, charge;
};
// All that move.
layout(std430) buffer Particles { Particle particles[]; };
layout(std140) uniform Setup { float gravity; } setup;
const uint first = max(1u, 2u), second = 3u;

// The pull between two.
// It is never negative.
float pull(Particle a,
           float softness) {
    float strength = a.mass * softness;
    return strength;
}
void main() {
    for (int round = 0; round < 3; ++round) { float inner = 1.0; }
    uint index = gl_GlobalInvocationID.x;
    @
    float later = 0.0;
}
)";

Source inMain(const std::string& code) {
    return {"a.comp", replaceAll(particles, "@", code)};
}

TEST(BuiltIns, EachHasANameAndAllButPlainKeywordsADescription) {
    for (const TextLanguage language : {TextLanguage::Glsl, TextLanguage::Hlsl, TextLanguage::OpenCl}) {
        EXPECT_GT(builtInsOf(language).size(), 150U);
        for (const Symbol& symbol : builtInsOf(language)) {
            EXPECT_TRUE(isIdentifier(symbol.name)) << symbol.declaration;
            EXPECT_LE(symbol.kind, Symbol::Kind::Attribute) << symbol.name;
            EXPECT_TRUE(symbol.kind == Symbol::Kind::Keyword || symbol.description.ends_with('.'))
                << symbol.name;
            EXPECT_EQ(symbol.kind == Symbol::Kind::Method || symbol.kind == Symbol::Kind::Member,
                      !symbol.owners.empty())
                << symbol.name;
            EXPECT_TRUE(symbol.kind != Symbol::Kind::Attribute || isHlslAttribute(symbol.name))
                << symbol.name;
        }
    }
}

TEST(BuiltIns, BelongToTheirLanguage) {
    EXPECT_THAT(Source("a.comp", "ler$").offered(), IsEmpty());
    EXPECT_THAT(Source("a.hlsl", "ler$").offered(), ElementsAre("lerp"));
    EXPECT_THAT(Source("a.cl", "get_gl$").offered(), ElementsAre("get_global_id", "get_global_size"));
    EXPECT_THAT(Source("a.md", "cla$").offered(), IsEmpty());
    EXPECT_EQ(Source("a.comp", "x = ce$il(y)").meaning(), "T ceil(T x) | Rounds up.");
    EXPECT_EQ(Source("a.comp", "ata$n").meanings().size(), 2U);
    EXPECT_THAT(Source("a.hlsl", "[NodeI$d(\"A\")]").meaning(), HasSubstr("[NodeID("));
}

TEST(BuiltIns, CoverTheGeometryStage) {
    EXPECT_THAT(Source("a.geom", "EmitV$").offered(), ElementsAre("EmitVertex"));
    EXPECT_THAT(Source("a.geom", "gl_in[0].$").offered(), ElementsAre("gl_Position", "gl_PointSize"));
    EXPECT_THAT(Source("a.geom", "layout(triangle$").offered(),
                IsSupersetOf({"triangles", "triangles_adjacency", "triangle_strip"}));
    EXPECT_EQ(Source("a.geom", "gl_MaxGeometry$").offered().size(), 9U);
    for (const char* name : {"gl_PrimitiveIDIn", "gl_InvocationID", "gl_PrimitiveID", "gl_Layer",
                             "EndPrimitive", "max_vertices", "invocations", "lines_adjacency"})
        EXPECT_THAT(Source("a.geom", std::string(name).insert(2, "$")).meaning(), HasSubstr("geometry stage"))
            << name;

    // These are good names for variables too.
    const auto syntaxAt = [](const std::string& line, std::size_t column) {
        bool inBlock = false;
        return highlightLine(languageOfFile("a.geom"), line, inBlock).at(column);
    };
    EXPECT_EQ(syntaxAt("layout(points, invocations = 2) in;", 8), Syntax::Keyword);
    EXPECT_EQ(syntaxAt("layout(points, invocations = 2) in;", 16), Syntax::Keyword);
    EXPECT_EQ(syntaxAt("layout(std430) buffer points {", 23), Syntax::Plain);
    EXPECT_EQ(syntaxAt("EmitVertex();", 0), Syntax::BuiltIn);
}

TEST(Glossary, ExplainsTheKernelsOwnNamesWithTheirComments) {
    const std::pair<const char*, const char*> expected[] = {
        {"TI$LE", "#define TILE 16 | Threads along a side."},
        {"pu$ll(", "float pull(Particle a, float softness) | The pull between two. It is never negative."},
        {"parti$cles", "Particle particles[] | All that move."},
        {"particles[index].pla$ce", "vec2 place | In texels."},
        {"particles[0].cha$rge", "float charge | "},
        {"setup.gra$vity", "float gravity | "},
        {"sec$ond", "const uint second = 3u | "},
        {"in$dex", "uint index = gl_GlobalInvocationID.x | "},
        {"Part$icle", "struct Particle { vec2 place; float mass, charge; } | "},
        {"float length = 2.0; len$gth", "float length = 2.0 | "},
        {"{ int index = 1; ind$ex; }", "int index = 1 | "},
        {"gra$vity", ""}};
    for (const auto& [code, meaning] : expected)
        EXPECT_EQ(inMain(code).meaning(), meaning) << code;
}

TEST(Glossary, OffersOnlyWhatIsInScopeAndTheNearestFirst) {
    const Names offered = inMain("$").offered();
    EXPECT_EQ(offered.at(0), "index");
    EXPECT_THAT(offered, IsSupersetOf({"TILE", "pull", "particles", "setup", "first", "barrier"}));
    for (const char* hidden : {"strength", "softness", "inner", "later", "mass", "gravity"})
        EXPECT_THAT(offered, Not(Contains(hidden)));
    EXPECT_THAT(inMain("particles[min(1, index)].$").offered(), ElementsAre("place", "mass", "charge"));
    EXPECT_THAT(inMain("particles[0].place.$").offered(), IsEmpty());
    EXPECT_THAT(inMain("localinv$").offered(),
                ElementsAre("gl_LocalInvocationID", "gl_LocalInvocationIndex"));
    EXPECT_THAT(inMain("index = pull(particles[ind$").offered(), Contains("index"));
}

TEST(Glossary, KnowsNodesAndTheirRecords) {
    const auto inNode = [](const std::string& code) {
        return Source("a.hlsl", R"(struct Job { uint2 corner; uint3 grid : SV_DispatchGrid; };
cbuffer Setup : register(b0) { float zoomLevel; };
[Shader("node")] [numthreads(8, 1, 1)]
void Split(DispatchNodeInputRecord<Job> input, uint me : SV_GroupIndex, [MaxRecords(4)] NodeOutput<Job> next) {
    ThreadNodeOutputRecords<Job> sent = next.GetThreadNodeOutputRecords(1);
)" + code + "\n}");
    };
    EXPECT_THAT(inNode("next.$").offered(),
                ElementsAre("GetThreadNodeOutputRecords", "GetGroupNodeOutputRecords", "IsValid"));
    EXPECT_THAT(inNode("sent.$").offered(), ElementsAre("Get", "OutputComplete"));
    EXPECT_THAT(inNode("input.Get().$").offered(), ElementsAre("corner", "grid"));
    EXPECT_THAT(inNode("sent[0].c$").offered(), ElementsAre("corner"));
    EXPECT_THAT(inNode("zoo$").offered(), ElementsAre("zoomLevel"));
    EXPECT_THAT(inNode("}\n[NodeMax$").offered(),
                ElementsAre("NodeMaxDispatchGrid", "NodeMaxRecursionDepth"));
    EXPECT_THAT(inNode("sent[NodeMax$").offered(), IsEmpty());
    EXPECT_EQ(inNode("m$e").meaning(), "uint me : SV_GroupIndex | ");
}

TEST(Glossary, KnowsPointersAndTypedefs) {
    const std::string start = "typedef struct { float heat; } Cell;\n"
                              "kernel void step(global const Cell* restrict cells, int n) {\n";
    EXPECT_THAT(Source("a.cl", start + "cells->$").offered(), ElementsAre("heat"));
    EXPECT_EQ(Source("a.cl", start + "cel$ls").meaning(), "global const Cell* restrict cells | ");
    EXPECT_EQ(Source("a.cl", start + "int a = n * oth$er;").meaning(), "");
}

TEST(Glossary, FollowsIncludesTheirUnsavedTextAndCycles) {
    const test::TempFolder folder;
    folder.write("lib/a.glsl", "#include \"b.glsl\"\n#include \"missing.glsl\"\n");
    const std::string b =
        folder.write("lib/b.glsl", "#include \"a.glsl\"\n/* Twice x. */\nint doubled(int x) {}");
    Source source(folder.path("solution/k.comp"), "#include \"lib/a.glsl\"\ndoubled$");
    EXPECT_EQ(source.meaning(), "int doubled(int x) | Twice x.");
    EXPECT_EQ(source.meanings().at(0).line, 3);
    const std::string unsaved = "float doubled;";
    source.glossary.openFiles = [&](const std::string& path) { return path == b ? &unsaved : nullptr; };
    EXPECT_EQ(source.meaning(), "float doubled | ");
    EXPECT_THAT(Source(folder.path("k.hlsl"), "#include \"Common.h\"\nFillCi$").offered(),
                Contains("FillCircle"));
}

TEST(Glossary, CopesWithAnyHalfTypedText) {
    const Names pieces =
        split("( ) [ ] { } < > ; , . : = * \n struct enum buffer for float a b // # define", ' ');
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        std::string text = "int certain;\n";
        for (int i = 0; i < 30; ++i)
            text += pieces[random() % pieces.size()] + " ";
        const char* path = std::array{"a.comp", "a.hlsl", "a.cl"}[round % 3];
        EXPECT_THAT(Source(path, text + "\n;certai$").offered(), ElementsAre("certain")) << text;
        EXPECT_THAT(Source(path, text.substr(12) + ".$").offered(), Not(Contains("clamp"))) << text;
    }
    EXPECT_THAT(Source("a.comp", std::string(20'000, '{') + "int deep; dee$").offered(), ElementsAre("deep"));
}

TEST(Completion, OpensAsYouTypeAndTabAcceptsInOneUndoStep) {
    Source source("a.comp", "x = $;");
    EXPECT_THAT(source.type("s"), IsEmpty());
    EXPECT_THAT(source.type("mo"), ElementsAre("smoothstep"));
    EXPECT_TRUE(source.press({{Key::Tab}}));
    EXPECT_EQ(source.buffer.text(), "x = smoothstep;");
    EXPECT_THAT(source.completion.items(), IsEmpty());
    source.buffer.undo();
    EXPECT_EQ(source.buffer.text(), "x = smo;");
}

TEST(Completion, TakesEnterOnlyAfterAChoice) {
    Source source("a.cl", "$");
    ASSERT_THAT(source.type("get_gl"), Not(IsEmpty()));
    EXPECT_FALSE(source.press({{Key::Enter}}));
    source.type("o");
    EXPECT_TRUE(source.press({{Key::Down}}));
    EXPECT_TRUE(source.press({{Key::Enter}}));
    EXPECT_EQ(source.buffer.text(), "get_global_size");

    source.type(" popc");
    EXPECT_TRUE(source.press({{Key::Escape}}));
    EXPECT_FALSE(source.press({{Key::Tab}}));
    source.offered();
    EXPECT_TRUE(source.press({{Key::Enter}}));
    EXPECT_EQ(source.buffer.text(), "get_global_size popcount");
}

TEST(Completion, FollowsFastTypingAndTakesNoKeyBeforeItIsSeen) {
    Source source("a.comp", "$");
    EXPECT_FALSE(source.press({{.character = 's'}, {.character = 'm'}, {Key::Tab}}));
    source.type(" atomic");
    EXPECT_TRUE(source.press({{.character = 'X'}, {Key::Tab}}));
    EXPECT_EQ(source.buffer.text(), "sm atomicXor");
    source.type(" atomicMa");
    source.press({{Key::Backspace}});
    EXPECT_THAT(namesOf(source.completion.items()), IsSupersetOf({"atomicMin", "atomicMax"}));
    source.buffer.moveTo(0);
    EXPECT_FALSE(source.press({{Key::Tab}}));
}

TEST(Completion, KeepsOutOfTheWay) {
    for (const char* text :
         {"// $", "/* a\n$", "printf(\"$\")", "float $", "#include <$", "#$", "1.0$", "$x"})
        EXPECT_THAT(Source("a.cl", text).type("cla"), IsEmpty()) << text;
    EXPECT_THAT(Source("a.comp", "/* a */ $").type("cla"), ElementsAre("clamp"));
    EXPECT_THAT(Source("a.cl", "// cla$").offered(), IsEmpty());
    EXPECT_THAT(Source("a.comp", "$").type("float"), IsEmpty());
    EXPECT_THAT(inMain("$").type("1."), IsEmpty());
    EXPECT_THAT(inMain("$").type("setup."), ElementsAre("gravity"));
}

} // namespace
} // namespace gpulab
