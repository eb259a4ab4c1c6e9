#include "sim/check/source_facts.h"

namespace gpulab::sim {
namespace {

struct Member {
    std::string name;
    bool assigned = false;
};

std::string_view codeOf(std::string_view line) {
    return trim(line.substr(0, line.find("//")));
}

/// Each `.name` in a line of code or a path.
std::vector<Member> membersIn(std::string_view text) {
    text = codeOf(text);
    std::vector<Member> members;
    for (std::size_t at = text.find('.'); at != std::string_view::npos; at = text.find('.', at)) {
        const std::size_t begin = ++at;
        while (at < text.size() && isIdentifierChar(text[at]))
            ++at;
        const std::string_view rest = trim(text.substr(at));
        if (const std::string_view name = text.substr(begin, at - begin); isIdentifier(name))
            members.push_back({std::string(name), rest.starts_with('=') && !rest.starts_with("==")});
    }
    return members;
}

/// The components that a swizzle names, as bits; 0 if it is none.
unsigned componentsOf(std::string_view name) {
    for (const std::string_view letters : {"xyzw", "rgba", "stpq"})
        if (name.size() <= 4 && name.find_first_not_of(letters) == std::string_view::npos) {
            unsigned bits = 0;
            for (const char letter : name)
                bits |= 1U << letters.find(letter);
            return bits;
        }
    return 0;
}

/// For helpers such as `load_input_float3`, as against `load_input_Particle`.
bool loadsPlainNumbers(std::string_view helper) {
    const Names words = split(helper, '_');
    if (words.size() < 3)
        return false;
    const std::string_view type = words[2];
    return isOneOf(type.substr(0, type.find_first_of("123456789")),
                   {"bool", "int", "uint", "half", "float", "double"});
}

} // namespace

SourceFacts::SourceFacts(const Subject& subject)
    : subject_(subject), lines_(split(subject.source.text, '\n')) {
    const std::vector<Site>& sites = subject.kernel.sites;
    std::map<std::pair<std::string, int>, bool> declared;
    std::vector<bool> onOwnLine(sites.size());
    for (SiteId id = 0; id < sites.size(); ++id) {
        const Location& where = sites[id].where;
        if (sites[id].generated)
            continue;
        const auto [line, isNew] = declared.try_emplace({where.file, where.line});
        if (isNew)
            line->second = subject.lineText ? declaresRace(subject.lineText(where))
                                            : declaresRace(subject.source.writtenLine(sites[id].glslLine));
        onOwnLine[id] = line->second;
    }
    for (SiteId id = 0; id < sites.size(); ++id) {
        OfSite& facts = sites_.emplace_back();
        facts.bookkeeping = subject.bookkeeping(id);
        facts.finishesSharing = sites[id].function.starts_with("gpulab_finished_sharing");
        facts.ignoresAtomics = ignoresAtomics(id);
        for (SiteId call = id; call != noSite; call = sites[call].caller)
            facts.declaresRace |= onOwnLine[call];
    }
    for (std::size_t i = 0; i < std::min(lines_.size(), subject.source.origins.size()); ++i)
        if (subject.source.origins[i].line != 0)
            for (const Member& member : membersIn(lines_[i]))
                if (!member.assigned)
                    readMembers_.insert(subject.renamed(member.name));
}

bool SourceFacts::exchanges(SiteId site) const {
    return glslLine(site).find("atomicExch") != std::string_view::npos ||
           glslLine(site).find("_xchg") != std::string_view::npos;
}

bool SourceFacts::uses(SiteId site, std::string_view loaded, std::string_view part) const {
    // Translated code loads a record word by word, in nested helpers that are named after the types they
    // load.
    const std::vector<Site>& sites = subject_.kernel.sites;
    std::string_view helper;
    for (; sites[site].generated && sites[site].caller != noSite; site = sites[site].caller)
        if (sites[site].function.starts_with("load_"))
            helper = sites[site].function;
    const bool byHelper = !helper.empty();
    std::vector<Member> path = membersIn(byHelper ? part : part.substr(std::min(loaded.size(), part.size())));
    if (path.empty())
        return true;
    const unsigned component = path.back().name.size() == 1 ? componentsOf(path.back().name) : 0;
    if (component != 0)
        path.pop_back();

    const bool ofStruct = !byHelper || !loadsPlainNumbers(helper);
    if (!path.empty() && ofStruct)
        return readMembers_.contains(path.back().name);
    // A vector: it is used whole, unless the line's swizzles all leave this component out.
    unsigned swizzled = 0;
    for (const Member& member : membersIn(glslLine(site)))
        if (member.name.size() > 1 && !member.assigned)
            swizzled |= componentsOf(member.name);
    return component == 0 || swizzled == 0 || (swizzled & component) != 0;
}

std::string SourceFacts::indexedConstant(SiteId site) const {
    std::set<std::string> constants;
    const std::string_view line = codeOf(glslLine(site));
    for (std::size_t at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1)) {
        std::size_t begin = at;
        while (begin > 0 && isIdentifierChar(line[begin - 1]))
            --begin;
        const std::string name(line.substr(begin, at - begin));
        for (const std::string& other : lines_)
            if (trim(other).starts_with("const ") &&
                contains(split(replaceAll(other.substr(0, other.find('=')), "[", " "), ' '), name))
                constants.insert(name);
    }
    return constants.size() == 1 ? *constants.begin() : "";
}

bool SourceFacts::ignoresAtomics(SiteId site) const {
    const std::string_view line = codeOf(glslLine(site));
    std::size_t at = std::min(line.find("atomic"), line.find("imageAtomic"));
    if (at == std::string_view::npos ||
        line.find("tomic", at + std::strlen("imageAtomic")) != std::string_view::npos)
        return false;
    std::string_view before = trim(line.substr(0, at));
    for (at = subject_.kernel.sites[site].glslLine - 1; before.empty() && at > 0;)
        before = codeOf(lines_[--at]);
    return before.ends_with("else") || (!before.empty() && contains(std::string_view(";{})"), before.back()));
}

std::string_view SourceFacts::glslLine(SiteId site) const {
    const auto index = static_cast<std::size_t>(subject_.kernel.sites[site].glslLine - 1);
    return index < lines_.size() ? std::string_view(lines_[index]) : std::string_view();
}

} // namespace gpulab::sim
