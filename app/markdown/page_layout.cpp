#include "markdown/page_layout.h"

#include "markdown/text_flow.h"
#include "widgets/lettering.h"

#include <cmath>
#include <numeric>

namespace gpulab::markdown {
namespace {

using Kind = Block::Kind;

/// What a block inherits from the ones around it.
struct Column {
    float left = 0, width = 0;
    ColourRole colour = &Palette::text;
    int listDepth = 0;

    Column indented(float by) const {
        // Deep nesting stops indenting before the text runs out of room.
        by = width - by < 4 * by ? 0 : by;
        return {left + by, width - by, colour, listDepth};
    }
};

float sum(const std::vector<float>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0F);
}

/// The largest limit that makes the widths fit, so that only the widest columns give way.
float capToFit(std::vector<float> widths, float available) {
    std::sort(widths.begin(), widths.end());
    std::size_t kept = 0;
    const auto share = [&] { return available / static_cast<float>(widths.size() - kept); };
    while (kept + 1 < widths.size() && widths[kept] <= share())
        available -= widths[kept++];
    return share();
}

class PageBuilder {
public:
    PageBuilder(const Theme& theme, const std::vector<ImVec2>& imageSizes)
        : theme_(theme), imageSizes_(imageSizes) {}

    Page build(const Block& root, float width) {
        addChildren(root, {0, width});
        page_.height = y_;
        return std::move(page_);
    }

private:
    void addChildren(const Block& parent, const Column& column) {
        const Block* previous = nullptr;
        for (const Block& block : parent.children) {
            // A heading sits nearer to its own text than to the text above.
            if (previous)
                y_ += theme_.px(block.kind == Kind::Heading                               ? 16
                                : previous->kind == Kind::Heading || column.listDepth > 0 ? 4
                                                                                          : 9);
            addBlock(block, column);
            previous = &block;
        }
    }

    void addBlock(const Block& block, const Column& column) {
        switch (block.kind) {
        case Kind::Paragraph: addText(block, &Theme::body, column); break;
        case Kind::Heading:
            addText(block,
                    block.number == 1   ? &Theme::title
                    : block.number == 2 ? &Theme::heading
                                        : &Theme::bold,
                    column);
            break;
        case Kind::Code: addCode(block, column); break;
        case Kind::Rule:
            y_ += theme_.px(4);
            addRule(column.left, column.width, &Palette::border);
            y_ += theme_.px(4);
            break;
        case Kind::Quote: addQuote(block, column); break;
        case Kind::List: addList(block, column); break;
        case Kind::Table: addTable(block, column); break;
        default: addChildren(block, column); break;
        }
    }

    void place(FlowedText text, ImVec2 corner) {
        for (Piece& piece : text.pieces) {
            piece.min = piece.min + corner;
            piece.max = piece.max + corner;
            page_.pieces.push_back(std::move(piece));
        }
    }

    void addRule(float left, float width, ColourRole colour) {
        page_.pieces.push_back({Piece::Kind::Line, {left, y_}, {left + width, y_ + theme_.px(1)}, colour});
        y_ += theme_.px(1);
    }

    void addText(const Block& block, FontRole font, const Column& column) {
        FlowedText text = flowText(block.spans, {font, column.colour}, theme_, column.width, imageSizes_);
        const float height = text.size.y;
        place(std::move(text), {column.left, y_});
        y_ += height;
    }

    void addCode(const Block& block, const Column& column) {
        const float padding = theme_.px(7);
        FlowedText code = flowCode(block.spans.empty() ? std::string_view() : block.spans[0].text,
                                   languageNamed(block.language), theme_, column.width - 2 * padding);
        const float bottom = y_ + code.size.y + 2 * padding;
        page_.pieces.push_back(
            {Piece::Kind::Box, {column.left, y_}, {column.left + column.width, bottom}, &Palette::code});
        place(std::move(code), {column.left + padding, y_ + padding});
        y_ = bottom;
    }

    void addQuote(const Block& block, const Column& column) {
        const float top = y_;
        Column inner = column.indented(theme_.px(12));
        inner.colour = &Palette::dimText;
        addChildren(block, inner);
        page_.pieces.push_back(
            {Piece::Kind::Line, {column.left, top}, {column.left + theme_.px(2), y_}, &Palette::accent});
    }

    void addList(const Block& list, const Column& column) {
        const auto marker = [&](int index) -> std::string {
            return list.numbered               ? std::to_string(list.number + index) + "."
                   : column.listDepth % 2 == 0 ? "•"
                                               : "–";
        };
        const int count = static_cast<int>(list.children.size());
        const float gap = theme_.px(6);
        float markerWidth = theme_.px(12);
        for (int i = 0; i < count; ++i)
            markerWidth = std::max(markerWidth, textWidth(theme_.body, marker(i)) + 1);
        Column inner = column.indented(markerWidth + gap);
        ++inner.listDepth;
        for (int i = 0; i < count; ++i) {
            y_ += i == 0 ? 0 : theme_.px(4);
            const float top = y_;
            place(flowText({{.text = marker(i)}}, {&Theme::body, &Palette::dimText, Align::Right}, theme_,
                           markerWidth, {}),
                  {inner.left - gap - markerWidth, top});
            addBlock(list.children[i], inner);
            y_ = std::max(y_, top + lineHeight(theme_, &Theme::body));
        }
    }

    static TextStyle cellStyle(const Block& table, const Block& row, const Block& cell) {
        return {&row == &table.children.front() ? &Theme::bold : &Theme::body, &Palette::text, cell.align};
    }

    /// Each column gets its longest word, and what is left goes to those that would wrap the most.
    std::vector<float> columnWidths(const Block& table, float available) const {
        const std::size_t count = table.children.front().children.size();
        std::vector<float> least(count, 1);
        std::vector<float> most(count, 1);
        for (const Block& row : table.children) {
            for (std::size_t i = 0; i < std::min(count, row.children.size()); ++i) {
                const Block& cell = row.children[i];
                const FlowedText text =
                    flowText(cell.spans, cellStyle(table, row, cell), theme_, 1e5F, imageSizes_);
                least[i] = std::max(least[i], text.widestWord);
                most[i] = std::max({most[i], least[i], text.size.x + theme_.px(3)});
            }
        }
        std::vector<float> widths(count);
        for (std::size_t i = 0; i < count; ++i) {
            if (sum(most) <= available)
                widths[i] = most[i];
            else if (sum(least) >= available)
                widths[i] = std::min(least[i], capToFit(least, available));
            else
                widths[i] =
                    least[i] + (most[i] - least[i]) * (available - sum(least)) / (sum(most) - sum(least));
            widths[i] = std::max(1.0F, std::floor(widths[i]));
        }
        return widths;
    }

    void addTable(const Block& table, const Column& column) {
        if (table.children.empty() || table.children.front().children.empty())
            return;
        const float gap = theme_.px(12);
        const float gaps = gap * static_cast<float>(table.children.front().children.size() - 1);
        const std::vector<float> widths = columnWidths(table, std::max(1.0F, column.width - gaps));
        for (const Block& row : table.children) {
            ImVec2 corner{column.left, y_ + theme_.px(3)};
            float height = lineHeight(theme_, &Theme::body);
            for (std::size_t i = 0; i < std::min(widths.size(), row.children.size()); ++i) {
                const Block& cell = row.children[i];
                FlowedText text =
                    flowText(cell.spans, cellStyle(table, row, cell), theme_, widths[i], imageSizes_);
                height = std::max(height, text.size.y);
                place(std::move(text), corner);
                corner.x += widths[i] + gap;
            }
            y_ = corner.y + height + theme_.px(3);
            addRule(column.left, sum(widths) + gaps,
                    &row == &table.children.front() ? &Palette::dimText : &Palette::border);
        }
    }

    const Theme& theme_;
    const std::vector<ImVec2>& imageSizes_;
    Page page_;
    float y_ = 0;
};

} // namespace

Page layOut(const Document& document, const Theme& theme, float width,
            const std::vector<ImVec2>& imageSizes) {
    return PageBuilder(theme, imageSizes).build(document.root, width);
}

} // namespace gpulab::markdown
