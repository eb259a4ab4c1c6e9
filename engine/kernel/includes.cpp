#include "kernel/includes.h"

#include "base/files.h"
#include "base/paths.h"
#include "kernel/lexer.h"

namespace gpulab {
namespace {

class Expander {
public:
    explicit Expander(Sources& sources) : sources_(sources) {}

    MappedSource run(const std::string& path, const Location& namedAt) {
        result_.file = sources_.resolve(path);
        expand(result_.file, namedAt);
        return std::move(result_);
    }

private:
    void expand(const std::string& file, const Location& namedAt) {
        const std::string text = sources_.read(file, namedAt);
        if (result_.text.size() > limits::textFileBytes)
            failKernel(namedAt, fmt::format("with its includes, the kernel is over {}",
                                            formatBytes(limits::textFileBytes)));
        Tokens tokens = tokenize(text, true);
        // GLSL is ASCII, and some drivers hold comments to that too.
        std::string plain = text;
        for (const Token& token : tokens)
            if (token.kind == Token::Kind::Comment)
                std::replace_if(
                    &plain[token.offset], &plain[token.end()], [](char c) { return c & 0x80; }, '?');
            else if (token.kind == Token::Kind::Symbol && (token.text[0] & 0x80) && token.directive == 0)
                failKernel({file, token.line},
                           "this line has a character outside ASCII, such as a curly quote or a "
                           "no-break space; those may only stand in comments");
        if (!tokens.empty() && tokens.back().text.starts_with("/*") && !tokens.back().text.ends_with("*/"))
            failKernel({file, tokens.back().line}, "this comment never ends; close it with */");

        tokens = tokenize(text);
        std::vector<Splice> removals;
        std::map<int, std::string> includes;
        bool once = false;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const std::string_view directive = directiveAt(tokens, i);
            if (directive.empty())
                continue;
            std::size_t last = i + 1;
            while (last + 1 < tokens.size() && tokens[last + 1].directive == tokens[i].directive)
                ++last;
            const std::string_view argument = trim(
                std::string_view(text).substr(tokens[i + 1].end(), tokens[last].end() - tokens[i + 1].end()));
            const bool isOnce = directive == "pragma" && argument == "once";
            const bool ours =
                isOnce || directive == "include" || directive == "line" ||
                (directive == "extension" && argument.find("_include") != std::string_view::npos);
            if (!ours || tokens[last].line != tokens[i].line)
                continue;
            once |= isOnce;
            if (directive == "include")
                includes[tokens[i].line] = argument;
            removals.push_back({tokens[i].offset, tokens[last].end() - tokens[i].offset});
        }
        Names lines = split(applySplices(plain, removals), '\n');
        if (text.ends_with('\n'))
            lines.pop_back();
        emit(file, lines, includes, once);
    }

    void emit(const std::string& file, const Names& lines, const std::map<int, std::string>& includes,
              bool once) {
        open_.push_back(file);
        // As a guard macro, `#pragma once` also works when the first include is switched off.
        once &= open_.size() > 1;
        if (once)
            result_.append(
                fmt::format("#ifndef GPULAB_ONCE_{0:x}\n#define GPULAB_ONCE_{0:x}", stableHash(file)));
        for (int line = 1; line <= static_cast<int>(lines.size()); ++line) {
            if (const auto found = includes.find(line); found != includes.end())
                include(found->second, {file, line});
            result_.append(lines[line - 1], {file, line});
        }
        if (once)
            result_.append("#endif");
        open_.pop_back();
    }

    void include(const std::string& argument, const Location& where) {
        const auto refuse = [&](const std::string& cause) {
            result_.append("#error " + jsonString(cause), where);
        };
        const bool quoted = argument.size() > 2 && ((argument.front() == '"' && argument.back() == '"') ||
                                                    (argument.front() == '<' && argument.back() == '>'));
        if (!quoted)
            return refuse("an include needs a file name in quotes");
        const std::string name = replaceAll(argument.substr(1, argument.size() - 2), "\\", "/");
        std::string file = sources_.resolve(joinPath(sources_.folderSeenBy(where.file), name));
        if (!sources_.exists(file))
            file = joinPath(shippedPath("shaders/include"), name);
        if (!sources_.exists(file))
            return refuse(fmt::format("cannot find the include '{}'", name));
        // A second visit lets the file's own guard end a cycle; a third shows that it has none.
        if (std::count(open_.begin(), open_.end(), file) >= 2)
            return refuse(fmt::format("'{}' includes itself; start it with pragma once", name));
        if (open_.size() > limits::includeDepth)
            return refuse(fmt::format("includes are nested more than {} deep", limits::includeDepth));
        expand(file, where);
    }

    Sources& sources_;
    MappedSource result_;
    Names open_;
};

} // namespace

MappedSource expandIncludes(const std::string& path, Sources& sources, const Location& namedAt) {
    return Expander(sources).run(path, namedAt);
}

} // namespace gpulab
