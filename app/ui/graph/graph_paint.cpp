#include "ui/graph/graph_scene.h"

#include <cmath>

namespace gpulab {
namespace {

ImU32 launchColour(const Palette& colours, hlsl::Launch launch) {
    return launch == hlsl::Launch::Broadcasting ? colours.builtIn
           : launch == hlsl::Launch::Coalescing ? colours.keyword
                                                : colours.string;
}

class Painter {
public:
    explicit Painter(const GraphScene& scene)
        : scene_(scene), graph_(scene.graph), theme_(scene.theme), colours_(scene.theme.colours),
          list_(*ImGui::GetWindowDrawList()), zoom_(scene.scale / scene.theme.scale()),
          textZoom_(std::max(zoom_, smallestText)) {
        for (const GraphReport::Edge& edge : graph_.edges)
            mostRecords_ = std::max(mostRecords_, edge.records);
    }

    void paint(const Box& clip) const {
        const auto visible = [&](const Box& box) {
            return !box.inset(-px(30), -px(30)).within(clip).empty();
        };
        for (const auto& [first, last] : scene_.layout.stacks) {
            const Box box = Box{scene_.cardOf(first).min, scene_.cardOf(last).max}.inset(-px(5), -px(5));
            fill(box, faded(colours_.dimText, 0.1F), px(10));
            list_.AddRect(box.min, box.max, faded(colours_.dimText, 0.3F), px(10));
        }
        for (const bool front : {false, true})
            for (std::size_t edge = 0; edge < graph_.edges.size(); ++edge)
                if (standsOut(edge) == front)
                    paintCurve(edge);
        for (std::size_t node = 0; node < graph_.nodes.size(); ++node)
            if (visible(scene_.cardOf(node)))
                paintCard(node);
        for (const bool front : {false, true})
            for (std::size_t edge = 0; edge < graph_.edges.size(); ++edge)
                if (standsOut(edge) == front && (front || zoom_ >= 0.45F) && visible(scene_.labelOf(edge)))
                    paintCount(edge);
    }

private:
    /// Text shrinks no further than this; smaller cards drop lines instead.
    static constexpr float smallestText = 0.8F;

    float px(float length) const { return length * scene_.scale; }
    float widthOf(ImFont* font, const std::string& text) const { return textWidth(font, text) * textZoom_; }

    void text(ImFont* font, ImVec2 at, ImU32 colour, const std::string& words, float anchorX = 0) const {
        const float size = fontSize(font) * textZoom_;
        list_.AddText(font, size,
                      {std::round(at.x - anchorX * widthOf(font, words)), std::round(at.y - size / 2)},
                      colour, words.c_str());
    }

    void pill(ImVec2 at, float anchorX, const std::string& words, ImU32 ink, ImU32 ground, ImU32 rim) const {
        const ImVec2 size{widthOf(theme_.small, words) + theme_.px(12) * textZoom_,
                          theme_.px(17) * textZoom_};
        const ImVec2 corner{std::round(at.x - anchorX * size.x), std::round(at.y - size.y / 2)};
        fill({corner, corner + size}, ground, size.y / 2);
        list_.AddRect(corner, corner + size, rim, size.y / 2, 0, theme_.px(1));
        text(theme_.small, corner + size * 0.5F, ink, words, 0.5F);
    }

    bool isSelected(std::size_t edge) const { return selected_ == &graph_.edges[edge]; }
    bool standsOut(std::size_t edge) const { return scene_.hoveredEdge == edge || isSelected(edge); }

    ImU32 edgeColour(std::size_t index) const {
        const GraphReport::Edge& edge = graph_.edges[index];
        if (standsOut(index))
            return colours_.accent;
        if (edge.records == 0)
            return mixed(colours_.code, colours_.dimText, 0.4F);
        return scene_.isAhead(graph_.nodes[edge.to]) ? colours_.warning
                                                     : mixed(colours_.dimText, colours_.accent, 0.3F);
    }

    void paintCurve(std::size_t index) const {
        const GraphReport::Edge& edge = graph_.edges[index];
        // Counts span many orders of magnitude, so the weight follows their logarithm.
        const auto weight = static_cast<float>(std::log1p(edge.records) / std::log1p(mostRecords_));
        const float thickness = std::max(1.0F, px(1.2F + 2.6F * weight));
        const float head = std::max(theme_.px(4), px(7) + thickness * 0.6F);
        const bool loop = edge.from == edge.to;
        const ImVec2 heading = loop ? ImVec2(-0.3F, 0.95F) : ImVec2(1, 0);
        const ImVec2 side{-heading.y, heading.x};
        std::vector<ImVec2> curve = scene_.curveOf(index);
        const ImVec2 tip = curve.back();
        // The line ends under the arrow's head, or it would blunt the tip.
        for (std::size_t i = 0; i < curve.size(); ++i)
            if (const std::size_t fromEnd = curve.size() - 1 - i; fromEnd < 10)
                curve[i] = curve[i] - heading * (head * 0.8F * (1 - fromEnd / 10.0F) * (1 - fromEnd / 10.0F));
        const ImU32 colour = edgeColour(index);
        list_.AddPolyline(curve.data(), static_cast<int>(curve.size()), colour, 0, thickness);
        const ImVec2 base = tip - heading * head;
        list_.AddTriangleFilled(tip, base + side * (head * 0.55F), base - side * (head * 0.55F), colour);
    }

    void paintCount(std::size_t index) const {
        const std::uint64_t records = graph_.edges[index].records;
        const bool selected = isSelected(index);
        pill(scene_.labelOf(index).centre(), 0.5F, shortCount(records),
             selected      ? colours_.onAccent
             : records > 0 ? colours_.text
                           : colours_.dimText,
             selected ? colours_.accent : colours_.code, edgeColour(index));
    }

    std::string countsOf(const GraphReport::Node& node, float room) const {
        if (node.level < 0)
            return "never reached";
        if (scene_.isAhead(node))
            return fmt::format("runs at level {}", node.level + 1);
        std::string records = counted(node.records, "record");
        if (node.launch == hlsl::Launch::Thread || node.records == 0)
            return records;
        const std::string groups = " · " + counted(node.groups, "group");
        for (const std::string& both : {records + groups, shortCount(node.records) + " rec." + groups})
            if (widthOf(theme_.small, both) <= room)
                return both;
        return records;
    }

    void paintCardText(std::size_t index, const Box& box, bool dimmed) const {
        const GraphReport::Node& node = graph_.nodes[index];
        const float pitch = theme_.px(16) * textZoom_;
        const int lines = std::min(3, static_cast<int>((box.height() + theme_.px(1)) / pitch));
        const auto ink = [&](ImU32 colour) { return dimmed ? faded(colour, 0.62F) : colour; };
        const auto fitted = [&](ImFont* font, const std::string& words, float room) {
            return elide(font, words, room / textZoom_);
        };
        if (lines == 0)
            return;
        ImVec2 at{box.min.x, box.centre().y - pitch * static_cast<float>(lines - 1) / 2};
        // The index tells an array's nodes apart, so it outlasts the name.
        const std::size_t bracket = std::min(node.name.find('['), node.name.size());
        const std::string suffix = node.name.substr(bracket);
        ImFont* font = widthOf(theme_.bold, node.name) <= box.width() ? theme_.bold : theme_.small;
        text(font, at - ImVec2(0, lines == 3 ? px(1) : 0), ink(colours_.text),
             fitted(font, node.name.substr(0, bracket), box.width() - widthOf(font, suffix)) + suffix);
        if (lines == 3) {
            at.y += pitch;
            text(theme_.small, at, ink(launchColour(colours_, node.launch)), nameOf(node.launch));
            const std::string time = formatMilliseconds(scene_.millisecondsOf(index));
            if (node.records > 0 && widthOf(theme_.small, time + " " + nameOf(node.launch)) <= box.width())
                text(theme_.small, {box.max.x, at.y}, colours_.dimText, time, 1);
        }
        if (lines >= 2)
            text(theme_.small, at + ImVec2(0, pitch), node.records > 0 ? colours_.text : colours_.dimText,
                 fitted(theme_.small, countsOf(node, box.width()), box.width()));
    }

    /// Whether the latest step ran it. A recursive node counts for as long as its recursion may go on.
    bool ranLast(std::size_t index) const {
        const GraphReport::Node& node = graph_.nodes[index];
        if (!scene_.session.inspection.stepping() || node.records == 0)
            return false;
        const bool recurses = std::ranges::any_of(graph_.edges, [&](const GraphReport::Edge& edge) {
            return edge.from == index && edge.to == index && edge.records > 0;
        });
        return graph_.levelsRun <= node.level + (recurses ? node.levels : 1);
    }

    void paintCard(std::size_t index) const {
        const GraphReport::Node& node = graph_.nodes[index];
        const Box box = scene_.cardOf(index);
        const bool dimmed = node.level < 0 || scene_.isAhead(node);
        const bool faulty = scene_.faulty == index;
        const bool justRan = ranLast(index);
        const bool hovered = scene_.hoveredNode == index;
        const ImU32 tint = faulty ? colours_.error : launchColour(colours_, node.launch);
        const float rounding = px(7);
        fill(box, dimmed ? colours_.code : mixed(colours_.panel, tint, hovered ? 0.2F : 0.11F), rounding);
        const ImU32 rim = faulty    ? colours_.error
                          : justRan ? colours_.accent
                          : hovered ? tint
                          : dimmed  ? colours_.border
                                    : mixed(colours_.panel, tint, 0.55F);
        list_.AddRect(box.min, box.max, rim, rounding, 0, theme_.px(faulty || justRan ? 2 : 1));
        paintCardText(index, box.inset(px(8), px(3)), dimmed);

        const ImVec2 tag{box.max.x - px(6), box.min.y - px(1)};
        if (zoom_ < 0.45F)
            return;
        if (faulty)
            pill(tag, 1, "error", colours_.code, colours_.error, colours_.error);
        else if (node.waiting > 0)
            pill(tag, 1, shortCount(node.waiting) + " waiting", IM_COL32(40, 28, 4, 255), badgeAmber,
                 badgeAmber);
        else if (index == graph_.entry)
            pill(tag, 1, "entry", colours_.dimText, colours_.code, rim);
    }

    const GraphScene& scene_;
    const GraphReport& graph_;
    const Theme& theme_;
    const Palette& colours_;
    ImDrawList& list_;
    const GraphReport::Edge* selected_ = scene_.session.inspection.selected();
    float zoom_; ///< 1 at the interface's own size.
    float textZoom_;
    std::uint64_t mostRecords_ = 100; ///< At least this, so that a handful of records draws no thick line.
};

} // namespace

void paint(const GraphScene& scene, const Box& clip) {
    Painter(scene).paint(clip);
}

} // namespace gpulab
