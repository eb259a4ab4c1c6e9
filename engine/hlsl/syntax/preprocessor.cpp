#include "hlsl/syntax/preprocessor.h"

#include "base/files.h"
#include "base/paths.h"
#include "hlsl/syntax/condition.h"
#include "hlsl/syntax/lexer.h"
#include "hlsl/syntax/literals.h"

#include <set>

namespace gpulab::hlsl {
namespace {

Defines withCompilerMacros(Defines defines) {
    defines.insert({{"__hlsl_dx_compiler", "1"},
                    {"__HLSL_VERSION", "2021"},
                    {"__DXC_VERSION_MAJOR", "1"},
                    {"__DXC_VERSION_MINOR", "8"},
                    {"__SHADER_TARGET_MAJOR", "6"},
                    {"__SHADER_TARGET_MINOR", "8"},
                    {"__SHADER_STAGE_PIXEL", "0"},
                    {"__SHADER_STAGE_VERTEX", "1"},
                    {"__SHADER_STAGE_GEOMETRY", "2"},
                    {"__SHADER_STAGE_HULL", "3"},
                    {"__SHADER_STAGE_DOMAIN", "4"},
                    {"__SHADER_STAGE_COMPUTE", "5"},
                    {"__SHADER_STAGE_LIBRARY", "6"},
                    {"__SHADER_STAGE_MESH", "13"},
                    {"__SHADER_STAGE_AMPLIFICATION", "14"},
                    {"__SHADER_TARGET_STAGE", "__SHADER_STAGE_COMPUTE"},
                    {"_Pragma(text)", ""}});
    return defines;
}

struct Branch {
    Token opening;
    bool live = false;
    bool settled = false; ///< No later branch of this `#if` can be taken.
    bool sawElse = false;
};

struct OpenFile {
    const std::string* path = nullptr;
    const std::string* shownAs = nullptr; ///< `#line` sets this and `lineShift`.
    std::int64_t lineShift = 0;
    std::vector<Branch> branches;

    bool live() const { return branches.empty() || branches.back().live; }
};

class Preprocessor {
public:
    Preprocessor(Sources& sources, TextStore& store)
        : sources_(sources), store_(store), macros_(store, result_.warnings) {}

    Preprocessed run(const std::string& path, const Defines& defines, const Location& namedAt) {
        result_.path = sources_.resolve(path);
        const std::string& file = store_.keep(result_.path);
        for (const auto& [name, value] : withCompilerMacros(defines)) {
            const TokenList definition = lex(fmt::format("{} {}", name, value), file, store_);
            if (definition.empty() || !definition[0].isIdentifier())
                failInput(namedAt, fmt::format("'{}' cannot be the name of a macro", name));
            macros_.define(definition);
        }
        read(file, namedAt);
        Token end{.file = &file, .line = 1, .column = 1};
        if (!result_.tokens.empty()) {
            const Token& last = result_.tokens.back();
            end = {.file = last.file, .line = last.line, .column = last.column + last.width};
        }
        result_.tokens.push_back(end);
        return std::move(result_);
    }

private:
    OpenFile& current() { return open_.back(); }

    void read(const std::string& path, const Location& namedAt) {
        const auto [entry, isNew] = lexed_.try_emplace(path);
        const std::string& file = store_.keep(path);
        if (isNew)
            entry->second = lex(sources_.read(path, namedAt), file, store_);
        const TokenList& tokens = entry->second;
        tokensRead_ += tokens.size();
        if (tokensRead_ > limits::hlslTokens * 16)
            failTooLong(namedAt);
        open_.push_back({&file, &file});
        TokenList line;
        for (std::size_t i = 0; i < tokens.size();) {
            line.clear();
            do {
                Token& token = line.emplace_back(tokens[i++]);
                token.file = current().shownAs;
                token.line = static_cast<int>(token.line + current().lineShift);
            } while (i < tokens.size() && !tokens[i].startsLine);
            if (line[0].is("#"))
                directive(TokenSpan(line).subspan(1));
            else if (current().live())
                waiting_.insert(waiting_.end(), line.begin(), line.end());
        }
        if (!current().branches.empty()) {
            const Token& opening = current().branches.back().opening;
            failKernel(opening.where(), fmt::format("this #{} has no #endif", opening.text));
        }
        flush();
        open_.pop_back();
    }

    /// Text waits until the macros may change, so that a macro's arguments can span an `#if`.
    void flush() {
        TokenList& tokens = result_.tokens;
        const std::size_t start = tokens.size();
        macros_.expand(waiting_, tokens);
        waiting_.clear();
        if (tokens.size() > limits::hlslTokens)
            failTooLong(tokens[limits::hlslTokens].where());
        for (std::size_t i = start; i < tokens.size(); ++i)
            tokens[i].rowMajor = rowMajor_;
    }

    [[noreturn]] static void failTooLong(const Location& where) {
        failKernel(where, fmt::format("with its includes and macros, the file has more than {} tokens",
                                      formatCount(limits::hlslTokens)));
    }

    /// `line` starts after the `#`.
    void directive(TokenSpan line) {
        if (line.empty())
            return;
        const Token& name = line[0];
        if (isOneOf(name.text, {"if", "ifdef", "ifndef", "elif", "else", "endif"}))
            return branch(line);
        if (!current().live())
            return;
        flush();
        if (name.is("define")) {
            macroName(line);
            macros_.define(line.subspan(1));
        } else if (name.is("undef")) {
            macros_.undefine(macroName(line));
        } else if (name.is("include")) {
            include(line);
        } else if (name.is("pragma")) {
            pragma(line.subspan(1));
        } else if (name.is("line") || name.kind == Token::Kind::Number) {
            renumber(line);
        } else if (name.is("warning")) {
            result_.warnings.push_back({Severity::Warning, name.where(), "#" + spell(line)});
        } else if (name.is("error")) {
            failKernel(name.where(), "#" + spell(line));
        } else if (name.is("version") || name.is("extension")) {
            failKernel(name.where(),
                       fmt::format("#{} belongs to GLSL, but this file is read as HLSL", name.text));
        } else {
            failKernel(
                name.where(),
                fmt::format("unknown directive '{}'{}", name.isIdentifier() ? name.text : "#",
                            suggestion(name.text, {"define", "undef", "include", "if", "ifdef", "ifndef",
                                                   "elif", "else", "endif", "pragma", "line", "error"})));
        }
    }

    static std::string_view macroName(TokenSpan line) {
        if (line.size() < 2 || !line[1].isIdentifier())
            failKernel(line[0].end(), fmt::format("expected a macro's name after #{}", line[0].text));
        return line[1].text;
    }

    bool holds(TokenSpan line) {
        if (line[0].is("ifdef") || line[0].is("ifndef"))
            return macros_.isDefined(macroName(line)) == line[0].is("ifdef");
        return line[0].is("else") || evaluateCondition(line, macros_, [&](TokenSpan argument) {
                   return !findInclude(includeName(argument, line[0]), line[0]).empty();
               });
    }

    void branch(TokenSpan line) {
        const Token& name = line[0];
        std::vector<Branch>& branches = current().branches;
        if (name.text.starts_with("if"))
            branches.push_back({.opening = name, .settled = !current().live()});
        if (branches.empty())
            failKernel(name.where(), fmt::format("this #{} has no #if", name.text));
        if (name.is("endif"))
            return branches.pop_back();
        Branch& top = branches.back();
        if (top.sawElse)
            failKernel(name.where(), fmt::format("this #{} comes after the #else of the #{} on line {}",
                                                 name.text, top.opening.text, top.opening.line));
        top.sawElse = name.is("else");
        top.live = !top.settled && holds(line);
        top.settled |= top.live;
    }

    /// Other pragmas only steer a compiler's warnings and tuning.
    void pragma(TokenSpan words) {
        if (words.empty())
            return;
        if (words[0].is("once"))
            once_.insert(absolutePath(*current().path));
        if (words[0].is("pack_matrix")) {
            if (words.size() < 4 || !isOneOf(words[2].text, {"row_major", "column_major"}))
                failKernel(words[0].where(), "write pack_matrix(row_major) or pack_matrix(column_major)");
            rowMajor_ = words[2].is("row_major");
        }
    }

    void renumber(TokenSpan line) {
        TokenList words;
        macros_.expand(line.subspan(line[0].is("line") ? 1 : 0), words);
        const bool numbered = !words.empty() && words[0].kind == Token::Kind::Number;
        const double number = numbered ? parseNumber(words[0].text).value_or(-1) : -1;
        if (number < 0 || number > 1e9 || (words.size() > 1 && words[1].kind != Token::Kind::String))
            failKernel(line[0].where(), "#line takes a line number, and perhaps a file name in quotes");
        current().lineShift += static_cast<std::int64_t>(number) - (line.back().line + 1);
        if (words.size() > 1)
            current().shownAs = &store_.keep(std::string(words[1].text.substr(1, words[1].text.size() - 2)));
    }

    std::string includeName(TokenSpan argument, const Token& at) {
        TokenList expanded;
        if (!argument.empty() && argument[0].isIdentifier()) {
            macros_.expand(argument, expanded);
            argument = expanded;
        }
        const bool quoted = !argument.empty() && argument[0].kind == Token::Kind::String;
        const std::string text = spell(quoted ? argument.first(1) : argument);
        if (text.size() < 3 || !(quoted || (text.front() == '<' && text.back() == '>')))
            failKernel(at.where(), "an include needs a file name in quotes");
        return replaceAll(text.substr(1, text.size() - 2), "\\", "/");
    }

    Names includeFolders() const {
        Names folders;
        for (auto file = open_.rbegin(); file != open_.rend(); ++file)
            if (std::string folder = sources_.folderSeenBy(*file->path); !contains(folders, folder))
                folders.push_back(std::move(folder));
        // The Work Graph Playground keeps its Common.h in `tutorials`, above the files that include it.
        std::string folder = folderOf(absolutePath(joinPath(sources_.folderSeenBy(result_.path), "file")));
        for (bool first = true; folderOf(folder) != folder; first = false) {
            folder = folderOf(folder);
            if (first || fileNameOf(folder) == "tutorials")
                folders.push_back(folder);
        }
        folders.push_back(shippedPath("shaders/include"));
        return folders;
    }

    /// Empty if there is no such file.
    std::string findInclude(const std::string& name, const Token& at) {
        if (++includes_ > limits::includes)
            failKernel(at.where(),
                       fmt::format("there are more than {} includes", formatCount(limits::includes)));
        return sources_.findInclude(name, includeFolders(), *current().path, at.where());
    }

    void include(TokenSpan line) {
        const std::string name = includeName(line.subspan(1), line[0]);
        const Location where = line[1].where();
        const std::string file = findInclude(name, line[1]);
        if (file.empty())
            failKernel(where, fmt::format("cannot find the include '{}'", name));
        if (once_.contains(absolutePath(file)))
            return;
        if (open_.size() > limits::includeDepth) {
            const bool cycle =
                std::ranges::any_of(open_, [&](const OpenFile& open) { return *open.path == file; });
            failKernel(where,
                       cycle ? fmt::format("'{}' includes itself; start it with #pragma once", name)
                             : fmt::format("includes are nested more than {} deep", limits::includeDepth));
        }
        read(file, where);
    }

    Sources& sources_;
    TextStore& store_;
    Preprocessed result_;
    Macros macros_;
    std::map<std::string, TokenList> lexed_;
    std::set<std::string> once_;
    std::vector<OpenFile> open_;
    TokenList waiting_;
    std::size_t tokensRead_ = 0;
    std::size_t includes_ = 0;
    bool rowMajor_ = false;
};

} // namespace

Preprocessed preprocess(const std::string& path, Sources& sources, const Defines& defines, TextStore& store,
                        const Location& namedAt) {
    return Preprocessor(sources, store).run(path, defines, namedAt);
}

} // namespace gpulab::hlsl
