#include "editor/editing.h"
#include "editor/text_view.h"
#include "editor/utf8.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace gpulab {
namespace {

/// `|` marks the cursor, and `^` the anchor if there is a selection.
TextBuffer marked(std::string text) {
    std::size_t anchor = text.find('^');
    if (anchor != std::string::npos)
        text.erase(anchor, 1);
    const std::size_t cursor = text.find('|');
    text.erase(cursor, 1);
    anchor = anchor == std::string::npos ? cursor : anchor > cursor ? anchor - 1 : anchor;
    TextBuffer buffer(text);
    buffer.select({anchor, cursor});
    return buffer;
}

std::string marks(const TextBuffer& buffer) {
    const auto [anchor, cursor] = buffer.selection();
    std::string text = buffer.text().insert(cursor, "|");
    return anchor == cursor ? text : text.insert(anchor > cursor ? anchor + 1 : anchor, "^");
}

/// Also checks that one undo restores the text and the selection.
std::string after(const std::string& before, const std::function<void(TextBuffer&)>& edit) {
    TextBuffer buffer = marked(before);
    edit(buffer);
    std::string result = marks(buffer);
    buffer.undo();
    EXPECT_EQ(marks(buffer), before);
    return result;
}

void type(TextBuffer& buffer, std::string_view text) {
    Highlighter highlighter(TextLanguage::Glsl);
    for (const char c : text)
        typeCharacter(buffer, highlighter, c);
}

TEST(TextBuffer, KeepsAnyBytes) {
    const std::string bytes("a\r\n\xFF\xC3\0b\n", 8);
    const TextBuffer buffer(bytes);
    EXPECT_EQ(buffer.text(), bytes);
    EXPECT_EQ(buffer.lineCount(), 3);
    EXPECT_EQ(buffer.line(0), "a");
    EXPECT_EQ(buffer.line(2), "");
}

TEST(TextBuffer, StepsOverWholeCharacters) {
    const TextBuffer buffer("aé€😀\x80\r\nz");
    const std::size_t stops[] = {0, 1, 3, 6, 10, 11, 13, 14};
    for (std::size_t i = 1; i < std::size(stops); ++i) {
        EXPECT_EQ(buffer.next(stops[i - 1]), stops[i]);
        EXPECT_EQ(buffer.previous(stops[i]), stops[i - 1]);
    }
    EXPECT_EQ(toUtf8(U'é') + toUtf8(U'€') + toUtf8(U'😀'), "é€😀");
    EXPECT_EQ(cellCount("a\té漢\t"), 8);
    EXPECT_EQ(offsetAtCell("\téx", 4.8F), 3U);
}

TEST(TextBuffer, UndoesTypingAWordAtATime) {
    TextBuffer buffer;
    type(buffer, "int count");
    buffer.undo();
    EXPECT_EQ(marks(buffer), "int|");
    buffer.undo();
    EXPECT_EQ(marks(buffer), "|");
    buffer.redo();
    type(buffer, "x");
    EXPECT_FALSE(buffer.canRedo());
    buffer.undo();
    EXPECT_EQ(marks(buffer), "int|");
}

TEST(TextBuffer, OutsideSaveKeepsTheCursorNearItsPlace) {
    const auto saved = [](const char* text) { return [=](TextBuffer& buffer) { buffer.replaceText(text); }; };
    EXPECT_EQ(after("one\ntw|o\n", saved("zero\none\ntwo\n")), "zero\none\ntw|o\n");
    EXPECT_EQ(after("o|ne\ntwo", saved("one\n2")), "o|ne\n2");
    EXPECT_EQ(after("a\nbb|b\nc", saved("xx\nbbb\ny")), "xx\nbb|b\ny");
    EXPECT_EQ(after("a\nbb|b\nc", saved("")), "|");
    TextBuffer same("text");
    same.replaceText("text");
    EXPECT_EQ(same.revision(), 0U);
}

TEST(Editing, Erases) {
    const auto back = [](TextBuffer& buffer) { eraseBackward(buffer, false); };
    EXPECT_EQ(after("aé|", back), "a|");
    EXPECT_EQ(after("a\r\n|b", back), "a|b");
    EXPECT_EQ(after("      |x", back), "    |x");
    EXPECT_EQ(after("|x", back), "|x");
    EXPECT_EQ(after("abc|d", [&](TextBuffer& b) { back(b), back(b), eraseForward(b, false); }), "a|");
    EXPECT_EQ(after("a.my_name |b", [](TextBuffer& b) { eraseBackward(b, true); }), "a.|b");
    EXPECT_EQ(after("a| += b", [](TextBuffer& b) { eraseForward(b, true); }), "a| b");
}

TEST(Editing, IndentsNewLinesAndClosingBraces) {
    EXPECT_EQ(after("  a;|", breakLine), "  a;\n  |");
    EXPECT_EQ(after("if (a) {|", breakLine), "if (a) {\n    |");
    EXPECT_EQ(after("\t{|}", breakLine), "\t{\n\t\t|\n\t}");
    EXPECT_EQ(after("    |", breakLine), "\n    |");
    const auto brace = [](TextBuffer& buffer) { type(buffer, "}"); };
    EXPECT_EQ(after("  f() {\n    {} // {\n      |", brace), "  f() {\n    {} // {\n  }|");
    EXPECT_EQ(after("    |", brace), "    }|");
    EXPECT_EQ(after("|", [](TextBuffer& b) { type(b, "({["); }), "({[|");
}

TEST(Editing, IndentsSelections) {
    EXPECT_EQ(after("a|b", insertTab), "a   |b");
    EXPECT_EQ(after("^a\n\nb\n|c", insertTab), "^    a\n\n    b\n|c");
    EXPECT_EQ(after("^      a\n\tb\n c\nd|", unindentLines), "^  a\nb\nc\nd|");
    EXPECT_EQ(after("  |  a", unindentLines), "|a");
}

TEST(Editing, TogglesComments) {
    const auto glsl = [](TextBuffer& buffer) { toggleComment(buffer, TextLanguage::Glsl); };
    EXPECT_EQ(after("^  a\n\n    b|", glsl), "^  // a\n\n  //   b|");
    EXPECT_EQ(after("^  // a\n\n  //b|", glsl), "^  a\n\n  b|");
    EXPECT_EQ(after("^// a\nb|", glsl), "^// // a\n// b|");
    const auto markdown = [](TextBuffer& buffer) { toggleComment(buffer, TextLanguage::Markdown); };
    EXPECT_EQ(after("a|b", markdown), "<!-- a|b -->");
    EXPECT_EQ(after("<!-- a|b -->", markdown), "a|b");
}

TEST(Editing, MovesAndDuplicatesLines) {
    const auto up = [](TextBuffer& buffer) { moveLines(buffer, true); };
    const auto down = [](TextBuffer& buffer) { moveLines(buffer, false); };
    EXPECT_EQ(after("one\nt|wo", up), "t|wo\none");
    EXPECT_EQ(after("o|ne\ntwo", up), "o|ne\ntwo");
    EXPECT_EQ(after("^a\r\nb|\r\nccc", down), "ccc\r\n^a\r\nb|");
    EXPECT_EQ(after("a|b", duplicateLines), "ab\na|b");
}

TEST(Editing, FindsAndReplaces) {
    EXPECT_EQ(findAll("aaA aa", "aa", true), (std::vector<TextSelection>{{0, 2}, {4, 6}}));
    EXPECT_EQ(findAll("Sum sum", "SUM", false).size(), 2U);
    EXPECT_TRUE(findAll("a", "", false).empty());
    EXPECT_EQ(after("x + x|;", [](TextBuffer& b) { replaceMatches(b, findAll(b.view(), "x", true), "xx"); }),
              "xx + xx|;");
}

void editAtRandom(TextBuffer& buffer, std::mt19937& random) {
    const char* pieces[] = {"a",    " ",    "\n",   "é",  "\t",        "{",  "}",
                            "\xC3", "\xA9", "\r\n", "\r", "// x\n  y", "/*", "*/"};
    const std::string piece = pieces[random() % std::size(pieces)];
    switch (random() % 14) {
    case 0: buffer.select({random() % (buffer.size() + 2), random() % (buffer.size() + 2)}); break;
    case 1: buffer.moveTo(random() % (buffer.size() + 1)); break;
    case 2: eraseBackward(buffer, random() % 2 == 0); break;
    case 3: eraseForward(buffer, random() % 2 == 0); break;
    case 4: breakLine(buffer); break;
    case 5: (random() % 2 == 0 ? insertTab : unindentLines)(buffer); break;
    case 6: toggleComment(buffer, random() % 2 == 0 ? TextLanguage::Glsl : TextLanguage::Markdown); break;
    case 7: moveLines(buffer, random() % 2 == 0); break;
    case 8: buffer.replaceText(piece + buffer.text().substr(buffer.size() / 4) + piece); break;
    case 9: duplicateLines(buffer); break;
    case 10: type(buffer, "}"); break;
    default: buffer.insert(piece, TextBuffer::Grouping::Typing); break;
    }
}

TEST(TextBuffer, UndoAndRedoRetraceRandomEdits) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        TextBuffer buffer("void main() {\n    x = 1;\n}\n");
        std::vector<std::string> states{buffer.text()};
        for (int step = 0; step < 80; ++step) {
            const std::uint64_t revision = buffer.revision();
            editAtRandom(buffer, random);
            const std::string text = buffer.text();
            ASSERT_EQ(buffer.revision() != revision, text != states.back());
            ASSERT_LE(buffer.selection().end(), text.size());
            ASSERT_EQ(buffer.lineCount(), std::count(text.begin(), text.end(), '\n') + 1);
            for (int line = 1; line < buffer.lineCount(); ++line)
                ASSERT_EQ(buffer.lineStart(line), text.find('\n', buffer.lineStart(line - 1)) + 1);
            states.push_back(text);
        }
        std::vector<std::string> undone;
        for (auto state = states.rbegin(); buffer.canUndo();) {
            undone.push_back(buffer.text());
            buffer.undo();
            state = std::find(state, states.rend(), buffer.text());
            ASSERT_TRUE(state != states.rend());
        }
        ASSERT_EQ(buffer.text(), states.front());
        for (; !undone.empty(); undone.pop_back()) {
            buffer.redo();
            ASSERT_EQ(buffer.text(), undone.back());
        }
    }
}

std::string letters(const LineSyntax& syntax) {
    std::string text;
    for (const Syntax kind : syntax)
        text += ".ktbnscd"[static_cast<int>(kind)];
    return text;
}

std::string colours(const char* path, const char* text, int line = 0) {
    return letters(Highlighter(languageOfFile(path, text)).line(TextBuffer(text), line));
}

TEST(Highlighter, ColoursEachLanguage) {
    EXPECT_EQ(colours("a.comp", "in uvec3 step = min(gl_X, 1e-3); // if"),
              "kk.ttttt........bbb.bbbb..nnnn...ccccc");
    EXPECT_EQ(colours("a.glsl", "#include \"x\""), "dddddddd.sss");
    EXPECT_EQ(colours("a.cl", "kernel float4 vec2"), "kkkkkk.tttttt.....");
    EXPECT_EQ(colours("lesson.json", R"("a": ["b", true] // c)"), "bbb...sss..kkkk..cccc");
    EXPECT_EQ(colours("a.md", "- `x` [a](b)"), "n.sss....bbb");
    EXPECT_EQ(colours("a.md", "```\n# a\n```\n# b", 1), "sss");
    EXPECT_EQ(colours("a.md", "```\n# a\n```\n# b", 3), "kkk");
    EXPECT_EQ(colours("notes.txt", "if 1"), "....");
}

TEST(Highlighter, ColoursHlsl) {
    EXPECT_EQ(colours("a.hlsl", "[NodeId(\"A\")] inout float2x3 vec2"), ".dddddd.sss...kkkkk.tttttttt.....");
    EXPECT_EQ(colours("a.hlsli", "RWBuffer<int5> a : SV_X"), "tttttttt...........bbbb");
    EXPECT_EQ(colours("a.hlsl", "lerp(frac, 1.#INF) mix()"), "bbbb.......nnnnnn.......");
    EXPECT_EQ(colours("a.hlsl", R"('"' '\'' /*'*/ "\"" if // ')"), "sss.ssss.ccccc.ssss.kk.cccc");
}

TEST(Highlighter, TellsTheLanguageOfAHeaderFromItsWords) {
    EXPECT_EQ(languageOfFile("a.h", "cbuffer Constants { float Time; };"), TextLanguage::Hlsl);
    EXPECT_EQ(languageOfFile("a.h", "// no cbuffer\nfloat4 load(global float4* p);"), TextLanguage::OpenCl);
}

TEST(Highlighter, FollowsBlockCommentsThroughEdits) {
    TextBuffer buffer("/*/\nif\n*/ if // /*\nif");
    Highlighter highlighter(TextLanguage::Glsl);
    EXPECT_EQ(letters(highlighter.line(buffer, 3)), "kk");
    EXPECT_EQ(letters(highlighter.line(buffer, 2)), "cc.kk.ccccc");
    EXPECT_EQ(letters(highlighter.line(buffer, 1)), "cc");
    eraseForward(buffer, false);
    EXPECT_EQ(letters(highlighter.line(buffer, 1)), "kk");
}

TEST(Highlighter, MatchesBracketsInCodeOnly) {
    const auto brackets = [](const char* text) {
        return Highlighter(TextLanguage::Glsl).bracketsAtCursor(marked(text));
    };
    EXPECT_EQ(brackets("f|(a(), /* ) */\n\")\")"), (TextSelection{1, 18}));
    EXPECT_EQ(brackets("[[]]|"), (TextSelection{3, 0}));
    EXPECT_FALSE(brackets("// |()"));
    EXPECT_FALSE(brackets("|(()"));
}

TEST(Diagnostics, UnderlineTheTokenOrTheLine) {
    EXPECT_EQ(underlinedRange("  x = colour;", 9), (TextSelection{6, 12}));
    EXPECT_EQ(underlinedRange("  x = colour; ", 0), (TextSelection{2, 13}));
    EXPECT_EQ(underlinedRange("x = y", 99), (TextSelection{4, 5}));
    EXPECT_EQ(underlinedRange("a é", 3), (TextSelection{2, 4}));
    EXPECT_EQ(underlinedRange("", 5), (TextSelection{0, 0}));
}

} // namespace
} // namespace gpulab
