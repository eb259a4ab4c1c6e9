#include "export/handout_page.h"

#include "base/files.h"
#include "base/paths.h"
#include "export/html.h"
#include "formats/data_file.h"
#include "lesson/catalog.h"
#include "model/lesson_link.h"

namespace gpulab {
namespace {

using html::element;
using html::textElement;

constexpr std::size_t mostFigureBytes = std::size_t{64} << 20;
constexpr int longestFigure = 1600;

/// The policy is a second line of defence: should markup ever slip through, it can neither run nor fetch.
constexpr const char* pageForm = R"(<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; )"
                                 R"(style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}
<style>
{}</style>
</head>
<body>
{}
</body>
</html>
)";

bool isWebAddress(const std::string& link) {
    const std::string lower = toLower(link);
    return lower.starts_with("http://") || lower.starts_with("https://") || lower.starts_with("mailto:");
}

class Page {
public:
    Page(const LessonInfo& lesson, const LoadRequest& load, const HandoutResults& results,
         Diagnostics& warnings)
        : lesson_(lesson), results_(results), warnings_(warnings), folder_(folderOf(lesson.file)),
          solved_(load.solution && lesson.hasSolution) {
        if (load.solution && fileNameOf(folder_) == "solution" &&
            isFile(fileInAnyCase(folderOf(folder_), "lesson.json")))
            folder_ = folderOf(folder_);
        sources_ = Sources(folder_, load.solution, load.unsaved,
                           isKernelFile(lesson.file) ? Boundary() : Boundary(folder_, load.allowed));
        for (const std::string& file : lesson.open)
            addListing(file, true);
        for (const std::string& file : lesson.files)
            addListing(file, false);
        scope_ = {folder_, lesson.textFolder, lesson.params, namesOf(lesson.resources),
                  namesOf(lesson.passes)};
        for (const TaskInfo& task : lesson.tasks)
            scope_.tasks.push_back(task.id);
        scope_.read = [this](const std::string& path) {
            const Listing* listing = listingOf(path);
            return listing ? std::optional(listing->text) : std::nullopt;
        };
    }

    std::string body() {
        const std::string prose = text();
        std::string contents;
        std::string sections;
        const auto section = [&](const std::string& name, const std::string& markup) {
            if (markup.empty())
                return;
            contents += element(fmt::format(R"(a href="#{}")", toLower(name)), name) + "\n";
            sections += element(fmt::format(R"(h2 id="{}")", toLower(name)), name) + "\n" + markup + "\n";
        };
        section("Tasks", tasks());
        section("Results", resultsMarkup(lesson_, results_));
        section("Timings", timings());
        section("Code", code());
        return textElement("h1", lesson_.title) + "\n" +
               (solved_ ? element(R"(p class="dim")", "The code and the results are the solution's.") : "") +
               element("nav", contents) + "\n" + prose + sections +
               textElement("footer", std::string("Made with gpulab ") + version());
    }

private:
    struct Listing {
        std::string path;
        std::string text;
    };

    /// Includes from elsewhere, such as gpulab's own, are not the lesson's code.
    void addListing(const std::string& path, bool hasTab) {
        const bool kernel = isKernelLanguage(languageOfFile(path));
        if (listingOf(path) || !sources_.exists(path) ||
            !(leadsInto(path, folder_) ? hasTab || kernel : hasTab && kernel))
            return;
        listings_.push_back({absolutePath(sources_.resolve(path)), sources_.read(sources_.resolve(path))});
    }

    const Listing* listingOf(const std::string& path) {
        const auto found = std::ranges::find(listings_, absolutePath(sources_.resolve(path)), &Listing::path);
        return found == listings_.end() ? nullptr : &*found;
    }

    std::string anchorOf(const Location& where) {
        const Listing* listing = listingOf(where.file);
        if (!listing)
            return "";
        const auto index = listing - listings_.data();
        return where.line > 0 ? fmt::format("#file-{}-{}", index, where.line)
                              : fmt::format("#file-{}", index);
    }

    std::string anchorOf(const Probe& probe) const {
        for (std::size_t i = 0; i < results_.views.size(); ++i)
            if (const Probe& shown = results_.views[i].first.settings.probe;
                shown.resource == probe.resource && shown.after == probe.after)
                return fmt::format("#view-{}", i);
        return "";
    }

    std::string addressOf(const std::string& target) {
        if (isWebAddress(target))
            return target;
        try {
            const LessonLink link = resolveLink(target, scope_);
            switch (link.kind) {
            case LessonLink::Kind::Source: return anchorOf(link.where);
            case LessonLink::Kind::View: return anchorOf(link.probe);
            case LessonLink::Kind::Task:
                return fmt::format("#task-{}",
                                   std::ranges::find(scope_.tasks, link.name) - scope_.tasks.begin());
            default: return "";
            }
        } catch (const Error&) {
            return ""; // It may be good in the window, which has more files than the page.
        }
    }

    /// Images are decoded and encoded anew, so that nothing but their pixels goes into the page.
    std::string figureAt(const std::string& source) {
        const std::string path = fileInProse(lesson_.textFolder, replaceAll(source, "%20", " "));
        std::string cause = "it is not in the lesson's folder";
        try {
            if (figureBytes_ > mostFigureBytes) {
                cause = "the figures before it take over " + formatBytes(mostFigureBytes);
            } else if (source.find("://") == std::string::npos) {
                sources_.boundary().require(path);
                const Data image = convertImage(readImage(path), Scalar::Unorm8, 4);
                const Region whole = overviewRegion(image.shape.width, image.shape.height, longestFigure);
                std::string address = html::dataAddress(patchOf(gridOf(image), whole).texels);
                figureBytes_ += address.size();
                return address;
            }
        } catch (const Error& error) {
            cause = error.diagnostics()[0].message;
        }
        addUnique(warnings_, {{Severity::Warning, locateInProse(lesson_, source),
                               fmt::format("the figure '{}' is left out: {}", source, cause)}});
        return "";
    }

    std::string prose(const markdown::Document& document, int topLevel) {
        return html::fromMarkdown(document,
                                  {[this](const std::string& link) { return addressOf(link); },
                                   [this](const std::string& source) { return figureAt(source); }},
                                  topLevel);
    }

    std::string text() {
        markdown::Document document = markdown::parse(lesson_.text);
        std::vector<markdown::Block>& blocks = document.root.children;
        // The page has the title already.
        if (!blocks.empty() && blocks[0].kind == markdown::Block::Kind::Heading &&
            blocks[0].spans.size() == 1 && blocks[0].spans[0].text == lesson_.title)
            blocks.erase(blocks.begin());
        return prose(document, 2);
    }

    std::string tasks() {
        std::string markup;
        for (std::size_t i = 0; i < lesson_.tasks.size(); ++i) {
            const TaskInfo& task = lesson_.tasks[i];
            std::string parts = textElement("h3", fmt::format("{}. {}", i + 1, task.title));
            parts += prose(markdown::parse(task.goal), 4);
            if (const std::string anchor = task.place.file.empty() ? "" : anchorOf(task.place);
                !anchor.empty())
                parts += element(
                    "p",
                    textElement(fmt::format(R"(a href="{}")", anchor),
                                fileNameOf(task.place.file) +
                                    (task.place.line > 0 ? fmt::format(", line {}", task.place.line) : "")));
            for (std::size_t hint = 0; hint < task.hints.size(); ++hint)
                parts += element("details", element("summary", fmt::format("Hint {}", hint + 1)) +
                                                prose(markdown::parse(task.hints[hint]), 4));
            markup += element(fmt::format(R"(section class="task" id="task-{}")", i), parts) + "\n";
        }
        return markup;
    }

    std::string timings() const {
        std::string markup = results_.prediction ? predictionMarkup(*results_.prediction, results_.card) : "";
        if (results_.benchmark)
            markup += timingsMarkup(*results_.benchmark);
        if (!lesson_.recorded.empty())
            markup += element("h3", "Recorded by the lesson's author");
        for (const Benchmark& benchmark : lesson_.recorded)
            markup += timingsMarkup(benchmark);
        return markup;
    }

    std::string code() const {
        std::string markup;
        for (std::size_t i = 0; i < listings_.size(); ++i) {
            const auto& [path, text] = listings_[i];
            std::string lines;
            int number = 0;
            for (const std::string& line : html::highlighted(languageOfFile(path, text), text))
                lines += element(fmt::format(R"(div id="file-{0}-{1}" data-line="{1}")", i, ++number), line) +
                         "\n";
            markup += textElement(fmt::format(R"(h3 id="file-{}")", i),
                                  leadsInto(path, folder_) ? relativePath(path, folder_) : fileNameOf(path));
            markup += element(R"(div class="listing")", lines) + "\n";
        }
        return markup;
    }

    const LessonInfo& lesson_;
    const HandoutResults& results_;
    Diagnostics& warnings_;
    std::string folder_;
    bool solved_;
    Sources sources_;
    std::vector<Listing> listings_;
    LinkScope scope_;
    std::size_t figureBytes_ = 0;
};

} // namespace

std::string handoutPage(const LessonInfo& lesson, const LoadRequest& load, const HandoutResults& results,
                        Diagnostics& warnings) {
    return fmt::format(pageForm, textElement("title", lesson.title),
                       readFile(shippedPath("assets/handout.css")),
                       Page(lesson, load, results, warnings).body());
}

} // namespace gpulab
