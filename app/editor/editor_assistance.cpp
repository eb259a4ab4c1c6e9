// The list of completions and the description of a name, as they show. Neither ever takes the focus.
#include "editor/code_editor.h"

#include "base/files.h"
#include "widgets/controls.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr double hoverSeconds = 0.4;
constexpr std::size_t mostRows = 7;
constexpr std::size_t mostOverloads = 4;

ImU32 colourOf(const Palette& colours, const Symbol& symbol) {
    switch (symbol.kind) {
    case Symbol::Kind::Type: return colours.type;
    case Symbol::Kind::Keyword: return colours.keyword;
    case Symbol::Kind::Macro:
    case Symbol::Kind::Attribute: return colours.directive;
    default: return symbol.file.empty() ? colours.builtIn : colours.text;
    }
}

std::string originOf(const Symbol& symbol) {
    return symbol.file.empty() ? "" : fmt::format("{}:{}", fileNameOf(symbol.file), symbol.line);
}

/// A box beside a line of the editor, above everything else. It gathers its text first, to know its size.
class Card {
public:
    explicit Card(Theme& theme)
        : theme_(theme), padding_(theme.px(8)),
          room_(std::min(theme.px(440), ImGui::GetIO().DisplaySize.x - 4 * padding_)) {}

    /// Returns the row's box in the card.
    Box addRow(const Symbol& symbol, bool selected) {
        const float height = fontSize(theme_.smallMono) + theme_.px(7);
        const Box row{{0, size_.y}, {room_ + 2 * padding_, size_.y + height}};
        if (selected)
            fills_.push_back({row, theme_.colours.selection});
        const std::string origin = originOf(symbol);
        const float y = size_.y + theme_.px(3);
        const float left = room_ - textWidth(theme_.small, origin);
        texts_.push_back({theme_.smallMono,
                          {padding_, y},
                          colourOf(theme_.colours, symbol),
                          elide(theme_.smallMono, symbol.name, left - padding_)});
        texts_.push_back({theme_.small, {padding_ + left, y}, theme_.colours.dimText, origin});
        size_ = row.max;
        return row;
    }

    void addRule() {
        fills_.push_back({{{0, size_.y}, {size_.x, size_.y + theme_.px(1)}}, theme_.colours.border});
    }

    void addText(ImFont* font, ImU32 colour, const std::string& text) {
        if (text.empty())
            return;
        theme_.needGlyphs(text);
        const ImVec2 extent = font->CalcTextSizeA(fontSize(font), FLT_MAX, room_, text.c_str());
        texts_.push_back({font, {padding_, size_.y + theme_.px(5)}, colour, text});
        size_ = {std::max(size_.x, extent.x + 2 * padding_), size_.y + extent.y + theme_.px(5)};
    }

    void addMeaning(const Symbol& symbol) {
        if (symbol.declaration != symbol.name || symbol.description.empty())
            addText(theme_.smallMono, theme_.colours.builtIn, symbol.declaration);
        addText(theme_.small, theme_.colours.text, symbol.description);
    }

    /// Below the line whose character has this corner, or above it if there is no room. Returns its corner.
    ImVec2 draw(ImVec2 at, float lineHeight) const {
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        const ImVec2 size{size_.x, size_.y + theme_.px(6)};
        const bool below = at.y + lineHeight + size.y <= screen.y || at.y < size.y;
        const ImVec2 corner{std::floor(std::max(0.0F, std::min(at.x - padding_, screen.x - size.x))),
                            std::floor(below ? at.y + lineHeight + theme_.px(1) : at.y - size.y)};
        ImDrawList& list = *ImGui::GetForegroundDrawList();
        list.AddRectFilled(corner, corner + size, theme_.colours.raised, theme_.px(3));
        for (const auto& [box, colour] : fills_)
            list.AddRectFilled(corner + box.min, corner + box.max, colour);
        for (const Text& text : texts_)
            list.AddText(text.font, fontSize(text.font), corner + text.at, text.colour, text.text.c_str(),
                         nullptr, room_);
        list.AddRect(corner, corner + size, faded(theme_.colours.dimText, 0.6F), theme_.px(3));
        return corner;
    }

private:
    struct Text {
        ImFont* font;
        ImVec2 at;
        ImU32 colour;
        std::string text;
    };

    Theme& theme_;
    float padding_;
    float room_; ///< For text.
    ImVec2 size_;
    std::vector<Text> texts_;
    std::vector<std::pair<Box, ImU32>> fills_;
};

/// Returns the item that was clicked.
std::optional<std::size_t> drawCompletions(Theme& theme, const Completion& completion, ImVec2 at,
                                           float lineHeight) {
    const Symbols& items = completion.items();
    const std::size_t count = std::min(items.size(), mostRows);
    const std::size_t first =
        std::min(completion.selected() - std::min(completion.selected(), mostRows / 2), items.size() - count);
    Card card(theme);
    Box row;
    for (std::size_t i = first; i < first + count; ++i)
        row = card.addRow(items[i], i == completion.selected());
    card.addRule();
    card.addMeaning(items[completion.selected()]);
    card.addText(theme.small, theme.colours.dimText,
                 fmt::format("{} accepts  ·  {} of {}", completion.chosen() ? "Tab or Enter" : "Tab",
                             completion.selected() + 1, items.size()));
    const ImVec2 corner = card.draw(at, lineHeight);

    // A tooltip's window lies above the panes, and so keeps the click from them.
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(row.max);
    ImGui::Begin("completions", nullptr,
                 ImGuiWindowFlags_Tooltip | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing);
    const bool clicked = ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    ImGui::End();
    if (!clicked)
        return std::nullopt;
    const float index = std::max(0.0F, (ImGui::GetMousePos().y - corner.y) / row.height());
    return first + std::min(static_cast<std::size_t>(index), count - 1);
}

void drawMeanings(Theme& theme, const Symbols& symbols, ImVec2 at, float lineHeight) {
    Card card(theme);
    for (std::size_t i = 0; i < std::min(symbols.size(), mostOverloads); ++i)
        card.addMeaning(symbols[i]);
    const std::string more = symbols.size() > mostOverloads
                                 ? fmt::format(", and {} more forms", symbols.size() - mostOverloads)
                                 : "";
    card.addText(theme.small, theme.colours.dimText, originOf(symbols[0]) + more);
    card.draw(at, lineHeight);
}

} // namespace

void CodeEditor::describe(TextSelection word, bool byKey) {
    described_ = {word, {}, buffer_.revision(), byKey ? 0 : ImGui::GetTime() + hoverSeconds, byKey};
    if (!word.empty() && (glossary_.isLesson() || isInCode(buffer_, highlighter_, word.begin())))
        described_.symbols = glossary_.meanings(buffer_.view(), word.begin(), word.end());
}

/// Only a pointer that moves asks, and not one that lies where the user types.
void CodeEditor::followPointer() {
    const ImGuiIO& io = ImGui::GetIO();
    const std::optional<std::size_t> offset = view_.pointedAt(buffer_);
    const TextSelection word = offset && isIdentifierChar(buffer_.view()[*offset])
                                   ? identifierAt(buffer_.view(), *offset)
                                   : TextSelection();
    const bool moved = io.MouseDelta.x != 0 || io.MouseDelta.y != 0;
    if (ImGui::IsAnyMouseDown() || described_.revision != buffer_.revision() ||
        (!described_.byKey && word != described_.word))
        described_ = {};
    if (moved && !ImGui::IsAnyMouseDown() && !word.empty() && word != described_.word)
        describe(word, false);
}

void CodeEditor::drawAssistance(Theme& theme) {
    followPointer();
    if ((!focused_ && !wantsFocus_) || field_ != Document) {
        completion_.close();
        if (described_.byKey)
            described_ = {};
    }
    completion_.update(buffer_, highlighter_, glossary_);
    const bool completing = !completion_.items().empty();
    const std::size_t offset = completing ? completion_.begin() : described_.word.begin();
    if (!assisting() || !view_.shows(buffer_.lineAt(offset)))
        return;
    const ImVec2 corner = view_.cornerOf(buffer_, offset);
    if (completing) {
        if (const auto clicked = drawCompletions(theme, completion_, corner, view_.lineHeight())) {
            completion_.accept(*clicked, buffer_);
            focus();
        }
    } else if (const double wait = described_.showAt - ImGui::GetTime(); wait > 0) {
        // The window draws for as long as something changes, so this growing line also keeps the clock going.
        const float width = (view_.cornerOf(buffer_, described_.word.end()).x - corner.x) *
                            static_cast<float>(1 - wait / hoverSeconds);
        const ImVec2 from = corner + ImVec2(0, view_.lineHeight() - theme.px(1));
        ImGui::GetForegroundDrawList()->AddRectFilled(from, from + ImVec2(width, theme.px(1)),
                                                      faded(theme.colours.dimText, 0.5F));
    } else {
        drawMeanings(theme, described_.symbols, corner, view_.lineHeight());
    }
}

} // namespace gpulab
