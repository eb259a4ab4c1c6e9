#include "base/files.h"
#include "export/handout_page.h"
#include "export/html.h"
#include "model/timing_history.h"
#include "model/view_words.h"
#include "view/sheet.h"

namespace gpulab {
namespace {

using html::element;
using html::textElement;

constexpr int longestPicture = 1280;
constexpr int shortestPicture = 512;
constexpr std::size_t tableRows = 12;
constexpr std::size_t tableColumns = 12;

std::string row(std::string_view tag, const Names& cells) {
    std::string markup;
    for (const std::string& cell : cells)
        markup += textElement(tag, cell);
    return element("tr", markup) + "\n";
}

std::string valueOf(const Field& field, const char* start) {
    const char* at = start + field.offset;
    return isUnorm(field.scalar) ? shortNumber(loadScalar(field.scalar, at)) : formatScalar(field.scalar, at);
}

std::string valuesTable(const Data& data, std::size_t total) {
    std::vector<Field> fields = scalarsOf(data.shape.element);
    const bool cut = fields.size() > tableColumns;
    fields.resize(std::min(fields.size(), tableColumns));
    const auto line = [&](std::string_view tag, const std::string& first, const auto& text) {
        Names cells{first};
        for (const Field& field : fields)
            cells.push_back(text(field));
        if (cut)
            cells.emplace_back("…");
        return row(tag, cells);
    };
    std::string rows =
        line("th", "index", [](const Field& field) { return field.path.empty() ? "value" : field.path; });
    for (std::size_t i = 0; i < data.shape.count; ++i)
        rows += line("td", std::to_string(i), [&](const Field& field) { return valueOf(field, data.at(i)); });
    if (total > data.shape.count)
        rows += line("td", "…", [](const Field&) { return ""; });

    Names header;
    for (const Field& field : data.shape.header ? scalarsOf(*data.shape.header) : std::vector<Field>{})
        if (header.size() < tableColumns)
            header.push_back(field.path + " = " + valueOf(field, data.bytes.data()));
    return (header.empty() ? "" : element("p", textElement("code", join(header, ", ")))) +
           element(R"(table class="numbers")", rows);
}

/// What a reader needs in order to read the values off it.
std::string legend(const ExportView& view, const ViewUpdate& content, const std::string& type) {
    const ViewSummary& summary = *content.summary;
    std::string count = fmt::format("{} × {}", formatCount(summary.shape.count), type);
    if (view.capture)
        count = join(captureText(*view.capture), ", ");
    if (view.settings.mode == ViewMode::Table)
        return count;
    if (view.settings.mode == ViewMode::Wireframe)
        return (view.capture ? view.capture->vertices : summary.shape.count) > picturedVertices
                   ? fmt::format("{}; the first {} vertices in clip space", count,
                                 formatCount(picturedVertices))
                   : count + ", in clip space";
    if (content.plot) {
        const auto [low, high] = plotRange(*content.plot);
        return fmt::format("{}, on an axis from {} to {}", count, shortNumber(low), shortNumber(high));
    }
    const Display display = displayOf(view.settings, summary);
    std::string text = fmt::format("{} × {} {}", summary.width, summary.height, type);
    if (const std::optional<Sheet> sheet = Sheet::in(summary); sheet && !sheet->isCube)
        text = fmt::format("layers 0 to {}, {} to a row, each {} × {} {}", sheet->layers - 1, sheet->columns,
                           sheet->layerWidth, sheet->layerHeight, type);
    if (display.map != ColourMap::Labels && (display.low != 0 || display.high != 1))
        text += fmt::format(", shown from {} to {}", shortNumber(display.low), shortNumber(display.high));
    return text;
}

std::string pictureMarkup(const ExportView& view, const ViewUpdate& content, const std::string& title) {
    Data picture = pictureOf(view, content);
    // Not every browser and printer can enlarge without blurring.
    const int zoom = std::max(1, shortestPicture / std::max(picture.shape.width, picture.shape.height));
    const int width = picture.shape.width * zoom;
    const int height = picture.shape.height * zoom;
    return fmt::format(R"(<img src="{}" alt="{}">)",
                       html::dataAddress(resized(std::move(picture), width, height)), html::escaped(title));
}

std::string viewMarkup(const LessonInfo& lesson, const ExportView& view, const ViewUpdate& content) {
    const auto titleOf = [](const Probe& probe) {
        return probe.resource + (probe.after.empty() ? "" : " " + momentText(probe));
    };
    std::string title = titleOf(view.settings.probe);
    if (view.minus)
        title = fmt::format("|{} − {}|", title, titleOf(*view.minus));
    if (!content.problem.empty() || !content.summary)
        return element("figcaption", textElement("b", title)) +
               textElement(R"(p class="dim")", content.problem);
    const ResourceInfo* resource = findNamed(lesson.resources, view.settings.probe.resource);
    const std::string type =
        resource && !view.minus ? resource->typeName : content.summary->shape.element.typeName;
    return element("figcaption", textElement("b", title) + " " + html::escaped(legend(view, content, type))) +
           (content.rows && !view.isDrawing()
                ? valuesTable(content.rows->elements, content.summary->shape.count)
                : pictureMarkup(view, content, title));
}

std::string shareText(const Peaks& peaks, const PassTiming& pass) {
    return peaks.shareOf(pass) > 0 ? fmt::format("{:.1f}%", 100 * peaks.shareOf(pass)) : "";
}

} // namespace

ViewRequest handoutRequest(const ExportView& view, int longestSide) {
    ViewRequest request = pictureRequest(view, (longestSide + longestPicture - 1) / longestPicture);
    if (view.settings.mode == ViewMode::Table)
        request.excerpt = {.count = tableRows};
    return request;
}

std::string resultsMarkup(const LessonInfo& lesson, const HandoutResults& results) {
    Names settings;
    for (const Param& param : lesson.params)
        settings.push_back(textElement("code", param.name + " = " + valueText(param)));
    std::string markup = settings.empty() ? "" : element("p", "With " + join(settings, ", ") + ".");
    for (Diagnostic error : results.errors) {
        // A reader has no use for the author's folders.
        error.where.file = fileNameOf(error.where.file);
        markup += textElement(R"(pre class="error")", toString(error));
    }
    std::string views;
    for (std::size_t i = 0; i < results.views.size(); ++i) {
        const auto& [view, content] = results.views[i];
        const bool wide =
            results.views.size() == 1 ||
            (content.rows && !view.isDrawing() && scalarsOf(content.rows->elements.shape.element).size() > 3);
        views += element(fmt::format(R"(figure id="view-{}" class="{}")", i, wide ? "view wide" : "view"),
                         viewMarkup(lesson, view, content));
    }
    return markup + element("div", views);
}

std::string predictionMarkup(const Benchmark& prediction, const sim::Card& card) {
    std::string rows = row("th", {"Pass", "Runs", "Predicted", "Of peak", "Limit"});
    for (const PassTiming& pass : prediction.timings.passes)
        if (pass.profile && (pass.ms > 0 || !pass.hasTime()))
            rows += row("td", {std::string(2 * pass.depth, ' ') + pass.name, formatCount(pass.runs),
                               pass.hasTime() ? formatMilliseconds(pass.ms) : "",
                               shareText(prediction.peaks, pass), explainWithLine(*pass.profile)});
    return element(
        R"(div class="timings")",
        element("p", textElement("b", "Times " + labelOf(card)) +
                         html::escaped(prediction.settings.empty() ? "."
                                                                   : ", with " + prediction.settings + ".")) +
            element(R"(table class="numbers")", rows));
}

std::string timingsMarkup(const Benchmark& benchmark) {
    std::string rows = row("th", {"Pass", "Runs", "Median", "10th to 90th percentile", "Traffic", "Of peak"});
    std::vector<PassTiming> passes = benchmark.timings.passes;
    passes.push_back(benchmark.timings.total);
    std::string notes;
    for (const PassTiming& pass : passes) {
        if (pass.runs > 0 && !pass.whyVirtual.empty())
            notes += textElement("p", virtualGpuNote(pass));
        const double rate = pass.bytesPerSecond();
        if (pass.runs > 0)
            rows += row("td", {std::string(2 * pass.depth, ' ') + pass.name +
                                   (pass.whyVirtual.empty() ? "" : " (virtual GPU)"),
                               formatCount(pass.runs), formatMilliseconds(pass.ms),
                               pass.highMs > pass.lowMs
                                   ? formatMilliseconds(pass.lowMs) + " to " + formatMilliseconds(pass.highMs)
                                   : "",
                               rate > 0 ? formatRate(rate) : "", shareText(benchmark.peaks, pass)});
    }
    // A recorded benchmark does not keep its number of repeats.
    std::string about = benchmark.timings.repeats > 1 ? fmt::format("{} repeats", benchmark.timings.repeats)
                                                      : "the time of each pass";
    if (!benchmark.settings.empty())
        about += ", with " + benchmark.settings;
    if (benchmark.peaks.bytes > 0)
        about += "; measured peak " + formatRate(benchmark.peaks.bytes);
    if (!benchmark.openClDevice.empty())
        about += "; OpenCL passes on " + benchmark.openClDevice;
    about += benchmark.software ? ". These times are the CPU's." : ".";
    return element(R"(div class="timings")",
                   element("p", textElement("b", benchmark.device) + ": " + html::escaped(about)) +
                       element(R"(table class="numbers")", rows) + notes);
}

} // namespace gpulab
