#include "compiler/source/preprocess/preprocessor.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/spelling.h"
#include "compiler/source/preprocess/condition.h"
#include "compiler/source/preprocess/lexer.h"

#include <set>

namespace gpulab::pp {
namespace {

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
    Preprocessor(Sources& sources, const Dialect& dialect, TextStore& store)
        : sources_(sources), dialect_(dialect), store_(store),
          macros_(dialect.language, store, result_.warnings) {}

    Preprocessed run(const std::string& path, const Location& namedAt) {
        result_.path = sources_.resolve(path);
        const std::string& file = store_.keep(result_.path);
        for (const auto& [name, value] : dialect_.defines) {
            const TokenList definition = lex(fmt::format("{} {}", name, value), file, store_);
            if (definition.empty() || !definition[0].isIdentifier())
                failInput(namedAt, fmt::format("'{}' cannot be the name of a macro", name));
            macros_.define(definition);
        }
        if (!dialect_.prelude.empty())
            read(sources_.resolve(dialect_.prelude), namedAt);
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
    bool isHlsl() const { return dialect_.language == Language::Hlsl; }
    std::size_t mostTokens() const { return isHlsl() ? limits::hlslTokens : limits::kernelTokens; }

    void read(const std::string& path, const Location& namedAt) {
        const auto [entry, isNew] = lexed_.try_emplace(path);
        const std::string& file = store_.keep(path);
        if (isNew)
            entry->second = lex(result_.texts[path] = sources_.read(path, namedAt), file, store_);
        const TokenList& tokens = entry->second;
        bytesRead_ += result_.texts[path].size();
        if (bytesRead_ > limits::includedBytes)
            failKernel(namedAt,
                       fmt::format("counting a file each time that it is included, the kernel is over {}",
                                   formatBytes(limits::includedBytes)));

        open_.push_back({&file, &file});
        TokenList line;
        for (std::size_t i = 0; i < tokens.size();) {
            line.clear();
            do {
                Token& token = line.emplace_back(tokens[i++]);
                token.file = current().shownAs;
                token.line += isHlsl() ? static_cast<int>(current().lineShift) : 0;
            } while (i < tokens.size() && !tokens[i].startsLine);
            if (line[0].is("#"))
                directive(line);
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
        macros_.lineShift = isHlsl() ? 0 : current().lineShift;
        macros_.expand(waiting_, tokens);
        waiting_.clear();
        if (tokens.size() > mostTokens())
            failKernel(tokens[mostTokens()].where(),
                       fmt::format("with its includes and macros, the file has more than {} tokens",
                                   formatCount(mostTokens())));
        for (std::size_t i = start; i < tokens.size(); ++i)
            tokens[i].rowMajor = rowMajor_;
    }

    /// Leaves a directive for the compiler.
    void keep(TokenSpan whole) {
        for (const Token& token : whole) {
            result_.tokens.push_back(token);
            result_.tokens.back().inDirective = true;
            result_.tokens.back().startsLine = &token == whole.data();
        }
    }

    void directive(TokenSpan whole) {
        const TokenSpan line = whole.subspan(1);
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
            // It may be one of the compiler's.
            if (!macros_.isDefined(macroName(line)) && dialect_.language == Language::OpenCl)
                keep(whole);
            macros_.undefine(macroName(line));
        } else if (name.is("include")) {
            include(line);
        } else if (name.is("pragma")) {
            pragma(whole);
        } else if (name.is("line") || name.kind == Token::Kind::Number) {
            renumber(line);
        } else if (name.is("warning")) {
            result_.warnings.push_back({Severity::Warning, name.where(), "#" + spell(line)});
        } else if (name.is("error")) {
            failKernel(name.where(), "#" + spell(line));
        } else if (name.is("version") || name.is("extension")) {
            glslDirective(whole);
        } else if (dialect_.language == Language::Glsl &&
                   (name.text.starts_with("iChannel") ||
                    isOneOf(name.text, {"iUniform", "iKeyboard", "iVertex", "iFirstPersonControls",
                                        "StrictCompatibility"}))) {
            toyDirective(line);
        } else {
            failKernel(
                name.where(),
                fmt::format("unknown directive '{}'{}", name.isIdentifier() ? name.text : "#",
                            suggestion(name.text, {"define", "undef", "include", "if", "ifdef", "ifndef",
                                                   "elif", "else", "endif", "pragma", "line", "error"})));
        }
    }

    void glslDirective(TokenSpan whole) {
        const Token& name = whole[1];
        if (dialect_.language != Language::Glsl)
            failKernel(name.where(), fmt::format("#{} belongs to GLSL, but this file is read as {}",
                                                 name.text, isHlsl() ? "HLSL" : "OpenCL C"));
        if (name.is("version") && version_.empty())
            version_ = spell(whole);
        // Includes are carried out here, so the compiler needs no extension for them.
        if (whole.size() < 3 || whole[2].text.find("_include") == std::string_view::npos)
            keep(whole);
    }

    /// Those of VS Code's Shader Toy extension. Here they only declare; the importer reads the rest.
    void toyDirective(TokenSpan line) {
        if (line[0].is("iKeyboard"))
            read(shippedPath("shaders/include/keyboard.glsl"), line[0].where());
        if (!line[0].is("iUniform"))
            return;
        if (line.size() < 3 || !line[2].isIdentifier())
            failKernel(line[0].where(),
                       "#iUniform takes a type and a name, as in #iUniform float speed = 1.0");
        const std::string_view type = line[1].is("color3") ? "vec3" : line[1].text;
        for (const std::string_view word :
             std::array<std::string_view, 4>{"uniform", type, line[2].text, ";"}) {
            Token& token = waiting_.emplace_back(line[2]);
            token.text = word;
            token.kind = word == ";" ? Token::Kind::Symbol : Token::Kind::Identifier;
            token.startsLine = word == "uniform";
        }
    }

    static std::string_view macroName(TokenSpan line) {
        if (line.size() < 2 || !line[1].isIdentifier())
            failKernel(line[0].end(), fmt::format("expected a macro's name after #{}", line[0].text));
        return line[1].text;
    }

    bool holds(TokenSpan line) {
        if (line[0].is("ifdef") || line[0].is("ifndef"))
            macroName(line);
        const Questions questions{
            [&](TokenSpan argument) { return !findInclude(includeName(argument, line[0]), line[0]).empty(); },
            [&](const std::string& condition) { return askCompiler(condition, line[0]); }};
        return line[0].is("else") || evaluateCondition(line, macros_, dialect_, questions);
    }

    /// Either answer is an error, which spares the compiler the rest of its work.
    bool askCompiler(const std::string& condition, const Token& at) const {
        const std::string log = dialect_.compile(
            version_, fmt::format("#if {}\n#error gpulab_yes\n#else\n#error gpulab_no\n#endif\n", condition));
        if (log.find("gpulab_yes") == std::string::npos && log.find("gpulab_no") == std::string::npos)
            failKernel(at.where(), fmt::format("the compiler cannot evaluate this condition: {}",
                                               split(trim(log), '\n')[0]));
        return log.find("gpulab_yes") != std::string::npos;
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

    /// In HLSL, other pragmas only steer a compiler's warnings and tuning.
    void pragma(TokenSpan whole) {
        const TokenSpan words = whole.subspan(2);
        if (words.empty())
            return;
        if (words[0].is("glslify"))
            failKernel(words[0].where(), "glslify is not supported; #include the module's file instead");
        if (words[0].is("once")) {
            once_.insert(absolutePath(*current().path));
        } else if (dialect_.language == Language::OpenCl && !words[0].is("OPENCL")) {
            // As in `#pragma unroll TILE`.
            TokenList expanded(whole.begin(), whole.begin() + 3);
            macros_.expand(words.subspan(1), expanded);
            keep(expanded);
        } else if (!isHlsl()) {
            keep(whole);
        }
        if (words[0].is("pack_matrix") && isHlsl()) {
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
        if (number < 0 || number > 1e9 ||
            (isHlsl() && words.size() > 1 && words[1].kind != Token::Kind::String))
            failKernel(line[0].where(), "#line takes a line number, and perhaps a file name in quotes");
        // In GLSL and OpenCL C only `__LINE__` follows it, and messages still name the real line.
        current().lineShift =
            (isHlsl() ? current().lineShift : 0) + static_cast<std::int64_t>(number) - (line.back().line + 1);
        if (words.size() > 1 && words[1].kind == Token::Kind::String)
            refuseOtherMachine(std::string(words[1].text.substr(1)), line[0].where());
        if (isHlsl() && words.size() > 1)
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
        if (!isHlsl())
            return {sources_.folderSeenBy(*open_.back().path), shippedPath("shaders/include")};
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
    const Dialect& dialect_;
    TextStore& store_;
    Preprocessed result_;
    Macros macros_;
    std::map<std::string, TokenList> lexed_;
    std::set<std::string> once_;
    std::vector<OpenFile> open_;
    TokenList waiting_;
    std::string version_;
    std::size_t bytesRead_ = 0;
    std::size_t includes_ = 0;
    bool rowMajor_ = false;
};

} // namespace

Preprocessed preprocess(const std::string& path, Sources& sources, const Dialect& dialect, TextStore& store,
                        const Location& namedAt) {
    return Preprocessor(sources, dialect, store).run(path, namedAt);
}

} // namespace gpulab::pp
