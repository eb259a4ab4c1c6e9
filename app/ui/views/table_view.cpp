#include "ui/views/view_context.h"

#include <cmath>

namespace gpulab {
namespace {

struct Column {
    Field field;
    std::size_t paddingBytes = 0; ///< If not 0, bytes that belong to no member.
    float left = 0;
    float width = 0;
};

/// In memory order, with the gaps between.
std::vector<Column> columnsOf(const Shape& shape, bool padding) {
    std::vector<Field> scalars = scalarsOf(shape.element);
    std::stable_sort(scalars.begin(), scalars.end(),
                     [](const Field& a, const Field& b) { return a.offset < b.offset; });
    std::vector<Column> columns;
    std::size_t end = 0;
    const auto padTo = [&](std::size_t offset) {
        if (padding && offset > end)
            columns.push_back({{.path = "padding", .offset = end}, offset - end});
    };
    for (const Field& scalar : scalars) {
        padTo(scalar.offset);
        columns.push_back({scalar});
        end = scalar.offset + sizeOf(scalar.scalar);
    }
    padTo(shape.element.size);
    return columns;
}

std::string hexOf(const char* at, std::size_t size) {
    std::string digits;
    while (size-- > 0)
        digits += fmt::format("{:02x}", static_cast<unsigned char>(at[size]));
    return digits;
}

std::string cellText(const Column& column, const char* element, bool hex) {
    const char* at = element + column.field.offset;
    const Scalar scalar = column.field.scalar;
    if (column.paddingBytes > 0)
        return hexOf(at, std::min<std::size_t>(column.paddingBytes, 4)) +
               (column.paddingBytes > 4 ? "…" : "");
    if (hex)
        return "0x" + hexOf(at, sizeOf(scalar));
    return isUnorm(scalar) ? shortNumber(loadScalar(scalar, at)) : formatScalar(scalar, at);
}

std::string typeText(const Column& column, bool withOffset) {
    const std::string type =
        column.paddingBytes > 0 ? fmt::format("{} B", column.paddingBytes) : toString(column.field.scalar);
    return withOffset ? fmt::format("{} +{}", type, column.field.offset) : type;
}

/// ImGui scrolls in floats, which cannot count 2^24 rows; this scrolls in rows.
void scrollBar(const Theme& theme, const Box& track, double& first, double visible, double total) {
    if (total <= visible || track.empty())
        return;
    const float knob =
        std::min(track.height(), std::max<float>(theme.px(24), track.height() * visible / total));
    const float travel = std::max(1.0F, track.height() - knob);
    ImGui::SetCursorScreenPos(track.min);
    ImGui::InvisibleButton("rows", track.size());
    if (ImGui::IsItemActive())
        first = std::clamp<double>((ImGui::GetMousePos().y - track.min.y - knob / 2) / travel, 0, 1) *
                (total - visible);
    const float top = track.min.y + static_cast<float>(first / (total - visible)) * travel;
    fill(Box{{track.min.x, top}, {track.max.x, top + knob}}.inset(theme.px(3), theme.px(1)),
         ImGui::GetColorU32(ImGui::IsItemHovered() || ImGui::IsItemActive() ? ImGuiCol_ScrollbarGrabHovered
                                                                            : ImGuiCol_ScrollbarGrab),
         theme.px(4));
}

/// The members before a block's open-ended array.
void drawBlockHeader(const Theme& theme, const Data& rows, bool hex, Box& box) {
    Names members;
    for (const Field& scalar : scalarsOf(*rows.shape.header))
        members.push_back(fmt::format("{} = {}", scalar.path, cellText({scalar}, rows.bytes.data(), hex)));
    ImFont* font = theme.smallMono;
    const Box line = box.cutTop(fontSize(font) + theme.px(6)).inset(theme.px(8), theme.px(3));
    ImGui::SetCursorScreenPos(line.min);
    const FontScope scope(font);
    label(theme.colours.text, elide(font, join(members, "  "), line.width()));
    tooltip(theme, join(members, "\n"));
}

} // namespace

void drawTable(const Theme& theme, ViewSettings& settings, const ViewData& data, const Box& whole,
               const RowMarks& marks, const ViewContext* live) {
    if (!data.content.summary)
        return;
    const Palette& colours = theme.colours;
    const Shape& shape = data.content.summary->shape;
    const std::optional<Rows>& rows = data.content.rows;
    ImFont* font = theme.smallMono;
    Box box = whole;
    if (rows && shape.header)
        drawBlockHeader(theme, rows->elements, settings.hex, box);

    const float digit = textWidth(font, "0000000000") / 10;
    const float rowHeight = fontSize(font) + theme.px(4);
    const bool compound = shape.element.kind != Layout::Kind::Scalar;
    std::vector<Column> columns = columnsOf(shape, settings.padding);
    float totalWidth = 0;
    for (Column& column : columns) {
        const Scalar scalar = column.field.scalar;
        const std::size_t digits = column.paddingBytes > 0                  ? 9
                                   : sizeOf(scalar) == 8                    ? 22
                                   : sizeOf(scalar) < 4                     ? 6
                                   : scalar == Scalar::F32 && !settings.hex ? 13
                                                                            : 11;
        column.left = totalWidth;
        totalWidth += column.width =
            std::max({digits, column.field.path.size(), typeText(column, compound).size()}) * digit +
            theme.px(12);
    }

    Box track = box.cutRight(ImGui::GetStyle().ScrollbarSize);
    const std::size_t count = std::min(shape.count, marks.rows);
    const auto countWidth = [&](std::size_t most, std::size_t title) {
        return std::max(formatCount(std::max<std::size_t>(most, 1) - 1).size(), title) * digit;
    };
    // Both would leave a narrow table no room for its numbers.
    const bool indexed = marks.corners == 0 || box.width() >= theme.px(300);
    const Box indices =
        box.cutLeft(indexed ? countWidth(marks.firstIndex + count, 5) + theme.px(16) : theme.px(4));
    const std::string primitive = primitiveName(marks.corners);
    const Box primitives = box.cutLeft(
        marks.corners > 0 ? countWidth(count / marks.corners, primitive.size()) + theme.px(8) : 0);
    if (marks.fitsBox)
        totalWidth = columns[0].width = box.width() - 1;
    // In a short table, a row of numbers is worth more than their types.
    const bool typed = !compound || box.height() >= 5 * rowHeight;
    const float headHeight = compound && typed ? 2 * rowHeight : rowHeight;
    track.cutTop(headHeight);
    const float bodyHeight =
        track.height() - (totalWidth > box.width() ? ImGui::GetStyle().ScrollbarSize : 0);
    const double visible = std::max(1.0F, std::floor(bodyHeight / rowHeight));
    const ImGuiIO& io = ImGui::GetIO();
    const bool hovered =
        ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) && whole.contains(io.MousePos);
    if (hovered && !io.KeyShift)
        settings.firstRow -= io.MouseWheel * 3;
    const auto total = static_cast<double>(count);
    settings.firstRow = std::clamp(settings.firstRow, 0.0, std::max(0.0, total - visible));
    scrollBar(theme, track, settings.firstRow, visible, total);

    // A margin of rows on both sides keeps scrolling ahead of the worker.
    constexpr std::size_t page = 64;
    const auto first = static_cast<std::size_t>(std::round(settings.firstRow));
    settings.excerpt = {.first = (std::max<std::size_t>(first / page, 1) - 1) * page,
                        .count = static_cast<std::size_t>(visible) + 3 * page};
    const std::size_t end = std::min(count, first + static_cast<std::size_t>(visible));
    const auto top = [&](std::size_t row) {
        return box.min.y + headHeight + (row - first) * rowHeight + theme.px(2);
    };

    const ImU32 marked = marks.isWrong ? faded(colours.warning, 0.2F) : colours.selection;
    fill({indices.min, {track.max.x, box.min.y + headHeight}}, colours.raised);
    if (indexed)
        drawText(font, {indices.max.x - theme.px(8), box.min.y + theme.px(2)}, colours.dimText, "index",
                 {1, 0});
    if (marks.corners > 0)
        drawText(font, {primitives.max.x - theme.px(6), box.min.y + theme.px(2)}, colours.dimText, primitive,
                 {1, 0});
    const std::size_t together = std::max(marks.corners, 1);
    for (std::size_t row = first; row < end; ++row) {
        const Box line{{indices.min.x, top(row) - theme.px(2)}, {box.max.x, top(row + 1) - theme.px(2)}};
        const bool isMarked = settings.markedRow && row / together == *settings.markedRow / together;
        const bool pointed = hovered && line.contains(io.MousePos);
        const bool picked = live && live->marked() == row;
        if (isMarked || pointed || picked)
            fill(line, isMarked || picked ? marked : colours.currentLine);
        if (pointed && live)
            live->offerPick(row);
        if (marks.corners > 0) {
            const bool starts = row % together == 0;
            if (starts && together > 1 && row > first)
                fill({line.min, {line.max.x, line.min.y + theme.px(1)}}, colours.border);
            drawText(font, {primitives.max.x - theme.px(6), top(row)},
                     starts ? colours.accent : faded(colours.accent, 0.45F), formatCount(row / together),
                     {1, 0});
            if (pointed && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
                settings.markedRow = isMarked ? std::nullopt : std::optional(row - row % together);
        }
        if (indexed)
            drawText(font, {indices.max.x - theme.px(8), top(row)}, colours.dimText,
                     formatCount(marks.firstIndex + row), {1, 0});
    }

    ImGui::SetNextWindowContentSize({totalWidth, 1});
    const Pane cells("cells", box, {}, ImGuiWindowFlags_HorizontalScrollbar);
    for (const Column& column : columns) {
        const float right = box.min.x + column.left + column.width - ImGui::GetScrollX() - theme.px(6);
        if (right < box.min.x || right - column.width > box.max.x)
            continue;
        const ImU32 colour = column.paddingBytes > 0 ? faded(colours.dimText, 0.6F) : colours.text;
        drawText(font, {right, box.min.y + theme.px(2)}, colour, column.field.path, {1, 0});
        if (typed)
            drawText(font, {right, box.min.y + headHeight - rowHeight + theme.px(1)}, colours.dimText,
                     typeText(column, compound), {1, 0});
        for (std::size_t row = first; rows && row < end; ++row) {
            if (row < rows->first || row - rows->first >= rows->elements.shape.count)
                continue;
            const std::string text = cellText(column, rows->elements.at(row - rows->first), settings.hex);
            const bool wrong = isOneOf(text, {"nan", "inf", "-inf"}) || (marks.isWrong && marks.isWrong(row));
            drawText(font, {right, top(row)}, wrong ? colours.error : colour, text, {1, 0});
        }
    }
}

} // namespace gpulab
