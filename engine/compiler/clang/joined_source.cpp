#include "compiler/clang/joined_source.h"

#include "base/files.h"
#include "base/paths.h"
#include "compiler/clang/clang.h"
#include "compiler/clang/opencl_screen.h"
#include "compiler/source/lexer.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

bool couldBeSystemHeader(const std::string& name) {
    return rootOf(name).empty() && name.find("..") == std::string::npos &&
           std::ranges::all_of(
               name, [](char c) { return isIdentifierChar(c) || contains(std::string_view("./+-"), c); });
}

std::string lineDirective(const Location& where) {
    const std::string escaped =
        replaceAll(replaceAll(replaceAll(where.file, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    return fmt::format("\n#line {} \"{}\"\n", where.line, escaped);
}

/// It knows no macros, so it puts in every include, inside whatever `#if` stands around it.
class Joiner {
public:
    explicit Joiner(Sources& sources) : sources_(sources) {}

    JoinedSource joined;

    void addFile(const std::string& path, const Location& namedAt) {
        const std::string text = withTightLaunches(sources_.read(path, namedAt));
        if (joined.text.size() > limits::includedBytes || open_.size() > limits::includeDepth)
            failKernel(namedAt,
                       fmt::format("the includes come to more than {}, or are nested more than {} deep",
                                   formatBytes(limits::includedBytes), limits::includeDepth));
        if (!contains(seen_, path)) {
            seen_.push_back(path);
            joined.source.append(text, {path, 1});
        }
        const Tokens tokens = tokenize(text);
        bool isOnce = false;
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i)
            isOnce |= directiveAt(tokens, i) == "pragma" && tokens[i + 2] == "once";
        if (isOnce)
            joined.text += fmt::format("\n#ifndef GPULAB_ONCE_{0}\n#define GPULAB_ONCE_{0}",
                                       stableHash(absolutePath(path)));
        open_.push_back(path);
        addLines(text, tokens, path);
        open_.pop_back();
        joined.text += isOnce ? "\n#endif" : "";
    }

    void addScreened(std::string_view code) {
        MappedSource part;
        part.text = code;
        joined.text += sources_.boundary().confines() ? withoutCompilerIncludes(part).text : part.text;
    }

private:
    void addLines(std::string_view text, const Tokens& tokens, const std::string& path) {
        joined.text += lineDirective({path, 1});
        std::size_t done = 0;
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
            const bool isOnce = directiveAt(tokens, i) == "pragma" && tokens[i + 2] == "once";
            const std::size_t start = tokens[i + 2].offset + 1;
            const std::size_t end = text.find_first_of(tokens[i + 2] == "<" ? ">\n" : "\"\n", start);
            if (!isOnce &&
                (directiveAt(tokens, i) != "include" || !contains(std::string_view("<\""), text[start - 1]) ||
                 end == std::string_view::npos || text[end] == '\n'))
                continue;
            addScreened(text.substr(done, tokens[i].offset - done));
            done = isOnce ? tokens[i + 2].end() : end + 1;
            if (!isOnce)
                include(std::string(text.substr(start, end - start)), {path, tokens[i + 2].line});
            joined.text += lineDirective({path, tokens[i + 2].line});
        }
        addScreened(text.substr(done));
    }

    void include(const std::string& name, const Location& where) {
        try {
            const std::string file =
                sources_.findInclude(name,
                                     {sources_.folderSeenBy(where.file), sources_.folderSeenBy(open_[0]),
                                      shippedPath("shaders/include")},
                                     where.file, where);
            if (!file.empty() && !contains(open_, file))
                addFile(file, where);
            else if (file.empty() && couldBeSystemHeader(name))
                joined.text += fmt::format("#include <{}>", name);
            else if (file.empty())
                failKernel(where, fmt::format("cannot find the include '{}'", name));
        } catch (const Error&) {
            const std::string mark = fmt::format("gpulab_refusal_{}", joined.refusals.size());
            joined.refusals.emplace_back(mark, std::current_exception());
            joined.text += "#error " + mark;
        }
    }

    Sources& sources_;
    Names open_, seen_;
};

} // namespace

JoinedSource joinIncludes(const std::string& path, Sources& sources, const Location& namedAt,
                          const std::string& ending) {
    Joiner joiner(sources);
    joiner.joined.source.file = sources.resolve(path);
    joiner.addFile(joiner.joined.source.file, namedAt);
    joiner.addScreened("\n\n" + ending + "\n");
    return std::move(joiner.joined);
}

} // namespace gpulab
