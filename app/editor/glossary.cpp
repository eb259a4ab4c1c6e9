#include "editor/glossary.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/spelling.h"
#include "compiler/source/lexer.h"
#include "editor/built_ins.h"
#include "editor/lesson_schema.h"
#include "editor/vocabulary.h"

namespace gpulab {
namespace {

using Kind = Symbol::Kind;
/// A file is scanned anew for each key, so a longer one makes do with the built-ins.
constexpr std::size_t mostBytesScanned = 256 << 10;
constexpr std::size_t mostFiles = 64;

bool isMember(const Symbol& symbol) {
    return symbol.kind == Kind::Member || symbol.kind == Kind::Method;
}

std::string_view lineBefore(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    return before.substr(before.rfind('\n') + 1);
}

/// Lower is better; nothing if the name does not fit. `localid` fits `get_local_id`.
std::optional<int> rankOf(std::string_view name, std::string_view typed) {
    if (name.starts_with(typed))
        return 0;
    if (toLower(name).starts_with(toLower(typed)))
        return 1;
    const auto plain = [](std::string_view word) { return replaceAll(toLower(word), "_", ""); };
    const auto isUpper = [](char c) { return c >= 'A' && c <= 'Z'; };
    for (std::size_t at = 1; at < name.size() && typed.size() >= 3; ++at)
        if ((name[at - 1] == '_' || (isUpper(name[at]) && !isUpper(name[at - 1]))) &&
            plain(name.substr(at)).starts_with(plain(typed)))
            return 2;
    return std::nullopt;
}

/// The keys or words that a string of lesson.json may be, if it starts at `begin`.
Symbols lessonWordsAt(std::string_view text, std::size_t begin) {
    if (begin == 0 || text[begin - 1] != '"' || std::ranges::count(lineBefore(text, begin), '"') % 2 == 0)
        return {};
    const JsonPlace place = jsonPlaceAfter(text.substr(0, begin - 1));
    return place.isKey ? schemaKeys(place.path) : schemaWords(place.path);
}

/// In `a.b[i].Get()`, leaves `a.b[i].Get`.
void dropBrackets(Tokens& tokens) {
    for (int depth = 0; !tokens.empty() && (depth > 0 || isOneOf(tokens.back().text, {")", "]"}));
         tokens.pop_back())
        depth += isOneOf(tokens.back().text, {")", "]"}) - isOneOf(tokens.back().text, {"(", "["});
}

} // namespace

TextSelection identifierAt(std::string_view text, std::size_t offset) {
    TextSelection word = TextSelection::at(offset);
    while (word.anchor > 0 && isIdentifierChar(text[word.anchor - 1]))
        --word.anchor;
    while (word.cursor < text.size() && isIdentifierChar(text[word.cursor]))
        ++word.cursor;
    return word;
}

bool Glossary::knowsLanguage() const {
    return isKernelLanguage(language_) || isLesson();
}

bool Glossary::isLesson() const {
    return toLower(fileNameOf(path_)) == "lesson.json";
}

void Glossary::addFile(const std::string& path, std::string_view text, Names& visited) {
    visited.push_back(path);
    File& file = files_[path];
    if (text.size() > mostBytesScanned) {
        file = {};
    } else if (file.text != text) {
        file = {std::string(text), findDeclarations(language_, text)};
        for (Symbol& symbol : file.declarations.symbols)
            symbol.file = path;
    }
    // Backwards, so that an inner name comes before the one that it hides.
    const Symbols& symbols = file.declarations.symbols;
    for (auto symbol = symbols.rbegin(); symbol != symbols.rend() && path == path_; ++symbol)
        if (symbol->isLocal())
            all_.push_back(&*symbol);
    for (const Symbol& symbol : symbols)
        if (!symbol.isLocal())
            all_.push_back(&symbol);
    for (const std::string& name : file.declarations.includes)
        addInclude(name, path, visited);
}

void Glossary::addInclude(const std::string& name, const std::string& from, Names& visited) {
    Names folders{folderOf(from)};
    if (fileNameOf(folderOf(from)) == "solution")
        folders.push_back(joinPath(folderOf(from), ".."));
    if (language_ == TextLanguage::Hlsl)
        folders.push_back(joinPath(folderOf(path_), ".."));
    folders.push_back(shippedPath("shaders/include"));
    if (rootOf(name).starts_with("//"))
        return;
    for (const std::string& folder : folders) {
        std::string path = joinWritten(folder, name);
        if (const Names files = isFile(path) ? Names{} : filesInAnyCase(path); files.size() == 1)
            path = files[0];
        if (contains(visited, path) || visited.size() >= mostFiles)
            return;
        if (const std::string* open = openFiles ? openFiles(path) : nullptr)
            return addFile(path, *open, visited);
        try {
            if (isFile(path) && boundary().admits(path))
                return addFile(path, readText(path, mostBytesScanned).text, visited);
        } catch (const Error&) {
            return; // The compiler reports what cannot be read.
        }
    }
}

bool Glossary::isVisible(const Symbol& symbol, std::size_t offset) const {
    return !symbol.isLocal() || (symbol.offset <= offset && offset <= symbol.scopeEnd);
}

const Symbol* Glossary::named(std::string_view name, std::size_t offset, bool member) const {
    const auto found = std::ranges::find_if(all_, [&](const Symbol* symbol) {
        return symbol->name == name && isMember(*symbol) == member && isVisible(*symbol, offset);
    });
    return found == all_.end() ? nullptr : *found;
}

/// `before` ends with the expression in front of the dot.
Glossary::Found Glossary::membersOf(std::string_view before, std::size_t offset) const {
    Tokens tokens = tokenize(before);
    bool wantsElement = !tokens.empty() && tokens.back() == "]";
    const auto afterDot = [&] { return tokens.size() >= 2 && tokens[tokens.size() - 2] == "."; };
    dropBrackets(tokens);
    if (afterDot() && tokens.back() == "Get") {
        tokens.resize(tokens.size() - 2);
        dropBrackets(tokens);
        wantsElement = true;
    }
    const Symbol* object = tokens.empty() ? nullptr : named(tokens.back().text, offset, afterDot());
    if (!object)
        return {};
    // One node of an array of outputs is still an output.
    wantsElement &= !object->elementType.empty() && !object->type.ends_with("OutputArray");
    std::string type = wantsElement ? object->elementType : object->type;
    if (const Symbol* alias = named(type, offset, false);
        alias && alias->kind == Kind::Type && !alias->type.empty())
        type = alias->type;
    Found members;
    for (const Symbol* symbol : all_)
        if (contains(symbol->owners, type))
            members.push_back(symbol);
    return members;
}

Glossary::Found Glossary::usableAt(std::string_view text, std::size_t begin) {
    all_.clear();
    Names visited;
    addFile(path_, text, visited);
    for (const Symbol& symbol : builtInsOf(language_))
        all_.push_back(&symbol);

    const std::string_view before = trim(lineBefore(text, begin));
    if (before.ends_with('.') || before.ends_with("->"))
        return membersOf(before.substr(0, before.size() - (before.ends_with('.') ? 1 : 2)), begin);
    // `[` opens an attribute, unless it follows something to index.
    const std::string_view lead = trim(before.substr(0, before.size() - 1));
    const bool attribute =
        language_ == TextLanguage::Hlsl && before.ends_with('[') &&
        (lead.empty() || std::string_view("(,;{}").find(lead.back()) != std::string_view::npos ||
         lead.ends_with(")]"));
    Found usable;
    for (const Symbol* symbol : all_)
        if (!isMember(*symbol) && (symbol->kind == Kind::Attribute) == attribute && isVisible(*symbol, begin))
            usable.push_back(symbol);
    return usable;
}

Symbols Glossary::completions(std::string_view text, std::size_t begin, std::size_t end, bool asked) {
    const std::string_view typed = text.substr(begin, end - begin);
    if (isLesson()) {
        Symbols words = lessonWordsAt(text, begin);
        std::erase_if(words, [&](const Symbol& word) { return !word.name.starts_with(typed); });
        return asked || !findNamed(words, typed) ? words : Symbols{};
    }
    const Tokens before = tokenize(lineBefore(text, begin));
    const std::string_view previous = before.empty() ? "" : before.back().text;
    const bool inInclude = before.size() >= 2 && before[0] == "#" && before[1] == "include";
    if (!knowsLanguage() || (!typed.empty() && isDigit(typed[0])) || previous == "#" || inInclude)
        return {};
    if (!asked && typed.size() < 2 && previous != "." && !lineBefore(text, begin).ends_with("->"))
        return {};
    const Found usable = usableAt(text, begin);
    if (!asked && isIdentifier(previous)) {
        const Symbol* type = named(previous, begin, false);
        const bool namesSomethingNew = syntaxOfWord(language_, previous) == Syntax::Type ||
                                       isOneOf(previous, {"define", "struct"}) ||
                                       (type && type->kind == Kind::Type);
        if (namesSomethingNew)
            return {};
    }
    std::array<Symbols, 3> ranks;
    std::set<std::string_view> seen;
    for (const Symbol* symbol : usable) {
        const bool beingTyped = symbol->file == path_ && symbol->offset == begin;
        if (const auto rank = rankOf(symbol->name, typed);
            rank && !beingTyped && seen.insert(symbol->name).second)
            ranks[*rank].push_back(*symbol);
    }
    if (!asked && seen.contains(typed))
        return {};
    Symbols best;
    for (const Symbols& rank : ranks)
        best.insert(best.end(), rank.begin(), rank.end());
    return best;
}

Symbols Glossary::meanings(std::string_view text, std::size_t begin, std::size_t end) {
    const std::string_view word = text.substr(begin, end - begin);
    if (!knowsLanguage() || !isIdentifier(word))
        return {};
    if (isLesson()) {
        Symbols words = lessonWordsAt(text, begin);
        std::erase_if(words, [&](const Symbol& each) { return each.name != word; });
        return words;
    }
    Symbols found;
    for (const Symbol* symbol : usableAt(text, begin)) {
        const bool matches =
            symbol->kind == Kind::Attribute ? toLower(symbol->name) == toLower(word) : symbol->name == word;
        const bool overloads =
            found.empty() ||
            (symbol->kind == found[0].kind && symbol->file.empty() == found[0].file.empty() &&
             (symbol->kind == Kind::Function || symbol->kind == Kind::Method));
        if (matches && overloads)
            found.push_back(*symbol);
    }
    return found;
}

} // namespace gpulab
