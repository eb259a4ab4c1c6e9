#include "editor/code_editor.h"
#include "headless_ui.h"

#include <gtest/gtest.h>
#include <imgui_internal.h>

namespace gpulab {
namespace {

KeyEvent ctrl(char key) {
    return {.key = Key{key}, .ctrl = true};
}
KeyEvent ctrl(Key key) {
    return {.key = key, .ctrl = true};
}
KeyEvent shift(Key key) {
    return {.key = key, .shift = true};
}

std::string numberedLines(int count) {
    std::string text;
    for (int line = 1; line <= count; ++line)
        text += "line " + std::to_string(line) + "\n";
    return text;
}

class Editor : public testing::Test {
protected:
    void open(const std::string& text) {
        editor.buffer() = TextBuffer(text);
        editor.focus();
        press({});
        press({});
    }

    void press(const KeyEvents& keys) {
        ui.frame({600, 400}, [&] { editor.draw(ui.theme, keys, diagnostics); });
    }

    void type(std::u32string_view text) {
        KeyEvents keys;
        for (const char32_t c : text)
            keys.push_back(c == '\n'   ? KeyEvent{Key::Enter}
                           : c == '\t' ? KeyEvent{Key::Tab}
                                       : KeyEvent{.character = c});
        press(keys);
    }

    /// Where a cell starts in an unscrolled file of under 100 lines, whose gutter is seven cells wide.
    ImVec2 cell(float line, float column) const {
        return {(7 + column) * glyphWidth(ui.theme.mono, '0'),
                4 + (line + 0.5F) * (fontSize(ui.theme.mono) + 3)};
    }

    void mouse(ImVec2 position, bool down, const KeyEvents& keys = {}) {
        compat::setMousePosition(ImGui::GetIO(), position);
        compat::setMouseButton(ImGui::GetIO(), 0, down);
        press(keys);
    }

    void click(ImVec2 position) {
        for (const bool down : {false, true, false})
            mouse(position, down);
    }

    std::string text() const { return editor.buffer().text(); }
    std::string_view selected() const { return editor.buffer().selectedText(); }

    HeadlessUi ui;
    CodeEditor editor{"kernel.comp", ""};
    Diagnostics diagnostics;
};

TEST_F(Editor, TakesOneFramesTypingInOrder) {
    open("");
    type(U"void f() {\nx = 1; // é\n}");
    EXPECT_EQ(text(), "void f() {\n    x = 1; // é\n}");
    press({ctrl('Z'), ctrl('Z')});
    EXPECT_EQ(text(), "void f() {\n    x = 1; // é");
    EXPECT_EQ(editor.column(), 16);
    press({ctrl('Y'), {.key = Key{'Z'}, .ctrl = true, .shift = true}});
    EXPECT_EQ(text(), "void f() {\n    x = 1; // é\n}");
}

TEST_F(Editor, IgnoresKeysWithoutTheFocus) {
    open("ab");
    click({700, 100});
    type(U"x");
    EXPECT_FALSE(editor.focused());
    mouse(cell(0, 1), false);
    mouse(cell(0, 1), true, {{.character = 'y'}});
    mouse(cell(0, 1), true);
    mouse(cell(0, 1), false, {{.character = 'z'}});
    EXPECT_EQ(text(), "ayzb");
}

TEST_F(Editor, MovesAndSelectsByKeyboard) {
    open("    first line\nx\n\tthird line");
    press({{Key::End}, {Key::Down}, {Key::Down}, {.key = Key::Left, .ctrl = true, .shift = true}});
    EXPECT_EQ(selected(), "line");
    press({{Key::Left}, shift(Key::Home)});
    EXPECT_EQ(selected(), "third ");
    press({shift(Key::Home)});
    EXPECT_EQ(selected(), "\tthird ");
    press({ctrl(Key::Home), {.key = Key::Down, .alt = true}, ctrl('/')});
    EXPECT_EQ(text(), "x\n    // first line\n\tthird line");
}

TEST_F(Editor, UsesTheClipboard) {
    open("one\ntwo");
    press({ctrl('X'), {Key::End}, ctrl('V'), ctrl('V')});
    EXPECT_EQ(text(), "one\none\ntwo");
    press({ctrl('A'), ctrl('C')});
    EXPECT_STREQ(ImGui::GetClipboardText(), "one\none\ntwo");
    ImGui::SetClipboardText("a\r\nb\rc");
    editor.run(EditCommand::Paste);
    EXPECT_EQ(text(), "a\nb\nc");
}

TEST_F(Editor, SelectsByMouse) {
    open("alpha beta\n\tgamma\nend");
    click(cell(0, 2));
    compat::setModifiers(ImGui::GetIO(), {.shift = true});
    click(cell(1, 6));
    compat::setModifiers(ImGui::GetIO(), {.shift = false});
    EXPECT_EQ(selected(), "pha beta\n\tga");
    click(cell(0, 9.8F));
    click(cell(0, 9.8F));
    EXPECT_EQ(selected(), "beta");
    click(cell(0, 9.8F));
    EXPECT_EQ(selected(), "alpha beta\n");
    mouse(cell(2, 1), true);
    mouse(cell(1, 7), true);
    mouse(cell(1, 7), false);
    EXPECT_EQ(selected(), "ma\ne");
}

TEST_F(Editor, DragScrollsPastTheEdge) {
    open(numberedLines(90));
    mouse(cell(0, 0), false);
    mouse(cell(0, 0), true);
    for (int frame = 0; frame < 120; ++frame)
        mouse({200, 480}, true);
    EXPECT_EQ(selected(), numberedLines(90));
}

TEST_F(Editor, FindsAsYouTypeAndWraps) {
    open("sum\nSum\nsummary");
    press({ctrl('F')});
    type(U"sum\n");
    EXPECT_EQ(selected(), "Sum");
    press({{Key::F3}, {Key::F3}});
    EXPECT_EQ(editor.line(), 1);
    press({{.key = Key{'C'}, .alt = true}, {Key::F3}});
    EXPECT_EQ(editor.line(), 3);
    press({shift(Key::F3), {Key::Escape}, {.character = 'x'}});
    EXPECT_EQ(text(), "x\nSum\nsummary");
}

TEST_F(Editor, ReplacesOneThenAllAsOneStep) {
    open("a a a");
    press({ctrl('H')});
    type(U"a\taa\n");
    EXPECT_EQ(text(), "aa a a");
    press({{.key = Key::Enter, .alt = true}});
    EXPECT_EQ(text(), "aaaa aa aa");
    press({ctrl('Z')});
    EXPECT_EQ(text(), "aa a a");
}

TEST_F(Editor, GoesToALineAndDrawsOnlyWhatShows) {
    open(numberedLines(10000));
    press({ctrl('G')});
    type(U"nowhere\n7000:3\n");
    EXPECT_EQ(editor.line(), 7000);
    EXPECT_EQ(editor.column(), 3);
    EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 3000);
    click({300, 200});
    EXPECT_NEAR(editor.line(), 7000, 1);
    const int before = editor.line();
    press({{Key::PageDown}});
    EXPECT_EQ(editor.line(), before + 20);
    editor.goTo(20000, 50);
    EXPECT_EQ(editor.line(), 10001);
}

TEST_F(Editor, MarksADiagnosticAndExplainsItOnHover) {
    open("x = colour;\ny = 2;");
    EXPECT_EQ(ui.verticesOf(ui.theme.colours.error), 0);
    diagnostics = {{Severity::Error, {"kernel.comp", 1, 5}, "undeclared"},
                   {Severity::Note, {"kernel.comp", 99, 99}, "stale"}};
    const auto tooltipAt = [&](ImVec2 position) {
        mouse(position, false);
        const ImGuiWindow* tooltip = ImGui::FindWindowByName("##Tooltip_00");
        return tooltip && tooltip->Active;
    };
    EXPECT_FALSE(tooltipAt(cell(0, 1)));
    EXPECT_GT(ui.verticesOf(ui.theme.colours.error), 0);
    EXPECT_TRUE(tooltipAt(cell(0, 7)));
    EXPECT_TRUE(tooltipAt(cell(0, -5)));
}

TEST_F(Editor, AsksForTheGlyphsItShows) {
    open("// λ");
    EXPECT_TRUE(hasGlyph(ui.theme.mono, 0x3BB));
    EXPECT_FALSE(ui.theme.glyphsPending());
    EXPECT_FALSE(ui.theme.update(false, 1));
    EXPECT_TRUE(ui.theme.update(false, 2));
    EXPECT_EQ(fontSize(ui.theme.body), 32);
}

} // namespace
} // namespace gpulab
