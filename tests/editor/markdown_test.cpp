#include "headless_ui.h"
#include "markdown/markdown_view.h"

#include <gtest/gtest.h>

#include <cmath>
#include <utility>

namespace gpulab::markdown {
namespace {

using Kind = Block::Kind;

TEST(MarkdownParser, ReadsStylesLinksAndEntities) {
    const Document document =
        parse("## Title\n\na ***b*** `&lt;`\n[c](x?a&amp;b) &times;&#955;&#x41;&nope; ![alt *text*](p.png)");
    ASSERT_EQ(document.root.children.size(), 2U);
    EXPECT_EQ(document.root.children[0].number, 2);
    const std::vector<Span>& spans = document.root.children[1].spans;
    ASSERT_EQ(spans.size(), 8U);
    EXPECT_TRUE(spans[1].bold && spans[1].italic);
    EXPECT_TRUE(spans[3].code);
    EXPECT_EQ(spans[3].text, "&lt;");
    EXPECT_EQ(document.links.at(spans[5].link), "x?a&b");
    EXPECT_EQ(spans[6].text, " ×λA&nope; ");
    EXPECT_EQ(spans[7].text, "alt text");
    EXPECT_EQ(document.images.at(spans[7].image), "p.png");
}

TEST(MarkdownParser, ReadsBlocks) {
    const Document document = parse(
        "3. a\n   - b\n4. c\n\n<!-- hidden\nnote -->\n\n|x|y|\n|---|--:|\n|1|2|\n\n```glsl\nint a;\n```\n");
    const std::vector<Block>& blocks = document.root.children;
    ASSERT_EQ(blocks.size(), 3U);
    EXPECT_EQ(blocks[0].number, 3);
    const Block& item = blocks[0].children.at(0);
    EXPECT_EQ(item.children.at(0).spans.at(0).text, "a");
    EXPECT_EQ(item.children.at(1).kind, Kind::List);
    EXPECT_EQ(blocks[1].children.at(1).children.at(1).align, Align::Right);
    EXPECT_EQ(blocks[2].language, "glsl");
    EXPECT_EQ(blocks[2].spans.at(0).text, "int a;\n");
}

class MarkdownPage : public testing::Test {
protected:
    Page page(const std::string& text, float width) const {
        return layOut(parse(text), ui.theme, width, {{800, 400}});
    }

    /// Pieces share a row only if they share a baseline.
    std::vector<std::string> rows(const Page& laidOut) const {
        std::vector<std::string> result;
        float baseline = -1;
        for (const Piece& piece : laidOut.pieces) {
            if (piece.kind != Piece::Kind::Text)
                continue;
            const float own = piece.min.y + std::round(fontAscent(ui.theme.*piece.font));
            if (std::exchange(baseline, own) != own)
                result.emplace_back();
            result.back() += piece.text;
        }
        return result;
    }

    HeadlessUi ui;
};

TEST_F(MarkdownPage, WrapsAtSpacesOnly) {
    using Rows = std::vector<std::string>;
    EXPECT_EQ(rows(page("one **two** `three`,\nfour  \nfive", 600)), (Rows{"one two three, four", "five"}));
    const float width = ui.theme.body->CalcTextSizeA(16, 1000, 0, "mmmm mmmm").x + 4;
    EXPECT_EQ(rows(page("mmmm mmmm mmmm mm**mmm**m", width)), (Rows{"mmmm mmmm", "mmmm", "mmmmmm"}));
}

TEST_F(MarkdownPage, KeepsEverythingInsideThePane) {
    const std::string word = "imageStore(destination,ivec2(gl_GlobalInvocationID.xy),vec4(sum/9.0));";
    const std::string text = "# A long title for a pane\n\n" + word + " `" + word +
                             "`\n\n> - a\n>   1. b c d\n\n```glsl\n\t" + word +
                             "\n```\n\n|x|y|\n|---|---|\n|" + word + "|z|\n\n![](p.png)";
    std::string expected = "Alongtitleforapane" + word + word + "•a1.bcd" + word + "xy" + word + "z";
    for (int width = 120; width < 700; width += 20) {
        const Page laidOut = page(text, static_cast<float>(width));
        std::string shown;
        for (const Piece& piece : laidOut.pieces) {
            EXPECT_GE(piece.min.x, 0) << piece.text;
            EXPECT_LE(piece.max.x, width) << piece.text;
            shown += piece.text;
        }
        std::erase(shown, ' ');
        EXPECT_EQ(shown, expected);
        const Piece& image = laidOut.pieces.back();
        EXPECT_NEAR(image.max.y - image.min.y, width / 2.0, 1);
    }
}

TEST_F(MarkdownPage, PutsACaptionUnderAFigure) {
    const Page laidOut = page("![Two groups](p.png)\n\nafter", 280);
    ASSERT_EQ(laidOut.pieces.size(), 3U);
    const Piece& caption = laidOut.pieces[1];
    EXPECT_EQ(caption.text, "Two groups");
    EXPECT_GE(caption.min.y, laidOut.pieces[0].max.y);
    EXPECT_LE(caption.max.y, laidOut.pieces[2].min.y);
    EXPECT_NEAR((caption.min.x + caption.max.x) / 2, 140, 1.5);
}

TEST_F(MarkdownPage, ColoursFencedCode) {
    const Page laidOut = page("```glsl\n/*\nif */if\n```", 280);
    ASSERT_EQ(laidOut.pieces.size(), 4U);
    EXPECT_EQ(laidOut.pieces[2].colour, &Palette::comment);
    EXPECT_EQ(laidOut.pieces[3].colour, &Palette::keyword);
}

TEST_F(MarkdownPage, SurvivesDeepNesting) {
    EXPECT_EQ(rows(page(std::string(5000, '>') + " a", 280)), std::vector<std::string>{"a"});
}

TEST_F(MarkdownPage, ReturnsAClickedLink) {
    MarkdownView view;
    view.setText("[the kernel](blur.comp) and ![a missing picture](gone.png)");
    const auto click = [&](ImVec2 position) {
        std::vector<std::string> targets;
        compat::setMousePosition(ImGui::GetIO(), position);
        for (const bool down : {false, false, true, false}) {
            compat::setMouseButton(ImGui::GetIO(), 0, down);
            ui.frame({400, 300}, [&] {
                if (const auto target =
                        view.draw(ui.theme, [](const std::string&) { return MarkdownImage{}; }))
                    targets.push_back(*target);
            });
        }
        return targets;
    };
    EXPECT_EQ(click({20, 10}), std::vector<std::string>{"blur.comp"});
    EXPECT_TRUE(click({150, 10}).empty());
    EXPECT_EQ(ui.verticesOf(ui.theme.colours.dimText), 4 * 15)
        << "four for each letter of the alternative text";
}

/// The contrast ratio as WCAG 2 defines it.
double contrast(ImU32 first, ImU32 second) {
    const auto luminance = [](ImU32 colour) {
        const auto linear = [](double c) {
            return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
        };
        const ImVec4 rgb = ImGui::ColorConvertU32ToFloat4(colour);
        return 0.2126 * linear(rgb.x) + 0.7152 * linear(rgb.y) + 0.0722 * linear(rgb.z) + 0.05;
    };
    return std::max(luminance(first) / luminance(second), luminance(second) / luminance(first));
}

TEST_F(MarkdownPage, BothThemesAreReadable) {
    for (const bool dark : {true, false}) {
        ui.theme.update(dark, 1);
        const Palette& c = ui.theme.colours;
        for (const ImU32 ink : {c.text, c.dimText, c.accent, c.error, c.warning, c.good})
            for (const ImU32 paper : {c.window, c.panel, c.code})
                EXPECT_GE(contrast(ink, paper), 4.5) << std::hex << ink << " on " << paper;
        for (const ImU32 ink : {c.keyword, c.type, c.builtIn, c.number, c.string, c.comment, c.directive})
            for (const ImU32 paper : {c.code, c.currentLine})
                EXPECT_GE(contrast(ink, paper), 4.5) << std::hex << ink << " on " << paper;
        EXPECT_GE(contrast(c.onAccent, c.accent), 4.5);
    }
}

} // namespace
} // namespace gpulab::markdown
