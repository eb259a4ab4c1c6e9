#include "formats/columns.h"

#include <functional>
#include <map>

namespace gpulab::codecs {
namespace {

constexpr std::size_t unmatched = SIZE_MAX;

/// `lights.colour` for `lights[1].Colour[2]`.
std::string memberOf(const std::string& path) {
    std::string member;
    for (const std::string& piece : split(toLower(path), '['))
        member += piece.substr(piece.find(']') + 1);
    return member;
}

/// The members that these numbers belong to, each once.
std::string listMembers(const Names& paths) {
    constexpr std::size_t shown = 8;
    Names members;
    for (const std::string& path : paths)
        if (const std::string member = path.substr(0, path.find('['));
            members.size() <= shown && !contains(members, member))
            members.push_back(members.size() < shown ? member : "...");
    return join(members, ", ");
}

} // namespace

std::vector<std::size_t> matchColumns(const Names& columns, const Layout& element, const Location& where,
                                      Diagnostics& doubts) {
    const std::vector<Field> scalars = scalarsOf(element);
    const bool isStruct = element.kind == Layout::Kind::Struct;
    if (!isStruct && !element.isVector())
        return {};
    Names members;
    for (const Field& field : fieldsOf(element))
        members.insert(members.end(), field.components, field.path);

    std::vector<std::size_t> order(scalars.size(), unmatched);
    std::vector<bool> taken(columns.size());
    const auto match = [&](const std::function<std::string(const std::string&)>& keyOfColumn,
                           const std::function<std::string(std::size_t)>& keyOfNumber) {
        std::multimap<std::string, std::size_t> free;
        for (std::size_t column = 0; column < columns.size(); ++column)
            if (!taken[column])
                free.emplace(keyOfColumn(columns[column]), column);
        for (std::size_t i = 0; i < order.size(); ++i) {
            const std::string key = keyOfNumber(i);
            if (const auto found = free.lower_bound(key);
                order[i] == unmatched && found != free.end() && found->first == key)
                taken[order[i] = free.extract(found).mapped()] = true;
        }
    };
    match(std::identity(), [&](std::size_t i) { return scalars[i].path; });
    match(toLower, [&](std::size_t i) { return toLower(scalars[i].path); });
    match(memberOf,
          [&](std::size_t i) { return isStruct ? memberOf(members[i]) : std::string(1, "rgba"[i]); });

    Names missing;
    Names spare;
    bool inPlace = true;
    for (std::size_t i = 0; i < order.size(); ++i) {
        inPlace &= order[i] == unmatched || order[i] == i;
        if (order[i] == unmatched)
            missing.push_back(members[i]);
    }
    for (std::size_t column = 0; column < columns.size(); ++column)
        if (!taken[column])
            spare.push_back(columns[column]);

    if (missing.empty() && !spare.empty())
        doubts.push_back({Severity::Warning, where,
                          fmt::format("{} has no place for the file's {}, which is left out",
                                      element.typeName, listMembers(spare))});
    if (missing.empty())
        return order;
    if (!isStruct)
        return {};
    const std::string lack =
        fmt::format("{} has {}, and the file has {}", element.typeName, listMembers(missing),
                    spare.empty() ? "no such field" : listMembers(spare) + " instead");
    if (!inPlace || (columns.size() != order.size() && missing.size() < order.size()))
        failInput(where, lack + "; fields are matched by name, so give both sides the same names");
    if (order.size() > 1)
        doubts.push_back({Severity::Warning, where, lack + "; the numbers are taken in the file's order"});
    return {};
}

} // namespace gpulab::codecs
