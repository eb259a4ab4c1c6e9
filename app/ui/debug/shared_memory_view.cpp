#include "ui/debug/shared_memory_view.h"

#include "model/view_words.h"
#include "ui/debug/cell_grid.h"

namespace gpulab {
namespace {

/// An array of arrays counts as one long row of their elements.
struct SharedElements {
    const Layout* element;
    std::vector<const Layout*> arrays;
    std::size_t count = 1;

    explicit SharedElements(const Layout& layout) : element(&layout) {
        while (element->kind == Layout::Kind::Array && (arrays.empty() || element->length > 4)) {
            arrays.push_back(element);
            count *= element->length;
            element = &element->children[0];
        }
    }
    std::string extents() const {
        Names lengths;
        for (const Layout* array : arrays)
            lengths.push_back(formatCount(array->length));
        return join(lengths, " x ") + (arrays.size() > 1 ? ", row after row" : "");
    }
    /// The offset in bytes, and the subscripts.
    std::pair<std::size_t, std::string> locate(std::size_t index) const {
        std::pair<std::size_t, std::string> located;
        for (auto array = arrays.rbegin(); array != arrays.rend(); index /= (*array++)->length) {
            located.first += index % (*array)->length * (*array)->stride;
            located.second.insert(0, fmt::format("[{}]", index % (*array)->length));
        }
        return located;
    }
};

} // namespace

void drawSharedVariable(const Theme& theme, const ThreadInspector& inspector, std::uint32_t index) {
    const sim::Trace::Variable& variable = inspector.trace().variables[index];
    const sim::TraceCursor& cursor = inspector.cursor();
    const std::string_view bytes = cursor.bytes(index, 0);
    sectionTitle(theme, "shared " + variable.name,
                 bytes.empty() ? "too large to record" : SharedElements(variable.layout).extents());
    if (bytes.empty())
        return;
    const SharedElements elements(variable.layout);
    const auto valueAt = [&](std::size_t offset) {
        const Layout& element = *elements.element;
        return element.kind == Layout::Kind::Scalar && !isInteger(element.scalar)
                   ? shortNumber(loadScalar(element.scalar, bytes.data() + offset))
                   : sim::formatValue(element, bytes.data() + offset, 4);
    };
    std::size_t widest = 0;
    for (std::size_t i = 0; i < elements.count; i += 1 + elements.count / 512)
        widest = std::max(widest, valueAt(elements.locate(i).first).size());
    const ImVec2 size = cellSizeFor(theme, std::max<std::size_t>(widest, 5));
    const auto touches = [&](const std::string& subscripts) {
        return std::ranges::any_of(cursor.step().events, [&](const std::string& event) {
            const std::string name = " " + variable.name + subscripts;
            const std::size_t at = event.find(name);
            return at != std::string::npos && !isIdentifierChar(event[at + name.size()]);
        });
    };
    std::optional<std::size_t> first;
    for (std::size_t i = touches("") ? 0 : elements.count; i < elements.count && !first; ++i)
        if (touches(elements.locate(i).second))
            first = i;
    std::optional<Pane> grid;
    if (std::ranges::count(inspector.trace().variables, true, &sim::Trace::Variable::shared) == 1)
        grid.emplace("grid", belowTitle(theme), ImVec2(), Pane::scrolling);
    ImGui::PushID(static_cast<int>(index));
    drawCellGrid(theme, elements.count, size, first, [&](std::size_t i, const Box& box, bool pointed) {
        const auto [offset, subscripts] = elements.locate(i);
        const bool changed = cursor.changed(index, 0, offset, elements.element->size);
        const bool unwritten = cursor.unwritten(index, offset, elements.element->size);
        const std::string name = variable.name + subscripts;
        const bool touched = touches(subscripts);
        fill(box, changed ? faded(theme.colours.warning, 0.22F) : theme.colours.code, theme.px(2));
        if (touched)
            ImGui::GetWindowDrawList()->AddRect(box.min, box.max, theme.colours.accent, theme.px(2), 0,
                                                theme.px(2));
        drawCellText(theme, box, changed || touched ? theme.colours.text : theme.colours.dimText,
                     unwritten ? "?" : valueAt(offset));
        if (pointed)
            tooltip(theme,
                    name +
                        (unwritten ? " is not written yet. On a GPU it may hold anything."
                                   : " = " + sim::formatValue(*elements.element, bytes.data() + offset)) +
                        (changed ? "\nChanged since the step before." : "") +
                        (touched ? "\nThis thread uses it on this line." : ""));
    });
    ImGui::PopID();
}

} // namespace gpulab
