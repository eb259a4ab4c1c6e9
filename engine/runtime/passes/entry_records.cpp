#include "runtime/passes/entry_records.h"

#include "base/wrapping.h"
#include "runtime/build/builder.h"

namespace gpulab {
namespace {

/// With its offset from `offset`.
Layout layoutAt(const Layout& record, const NamedValues& field, std::size_t offset) {
    const Layout* layout = &record;
    for (const std::string& name : split(field.name, '.')) {
        const bool isStruct = layout->kind == Layout::Kind::Struct;
        const Layout* member = isStruct ? findNamed(layout->children, name) : nullptr;
        if (!member)
            failInput(field.where, fmt::format("{} has no field '{}'{}", layout->typeName, name,
                                               isStruct ? suggestion(name, namesOf(layout->children)) : ""));
        layout = member;
        offset += member->offset;
    }
    Layout found = *layout;
    found.offset = offset;
    return found;
}

} // namespace

EntryRecordSource::EntryRecordSource(const GraphSpec& spec, const graph::Topology::Node& entry,
                                     Builder& builder) {
    const std::optional<hlsl::RecordInfo>& input = entry.info.input;
    const std::size_t size = input ? input->layout.size : 0;
    blank_ = {static_cast<std::uint32_t>(spec.records.size()), std::string(spec.records.size() * size, '\0')};
    for (std::size_t i = 0; i < spec.records.size(); ++i)
        for (const NamedValues& field : spec.records[i].fields) {
            if (!input)
                failInput(field.where,
                          fmt::format("the entry node {} takes empty records, so there is no field '{}'",
                                      entry.name, field.name));
            const Layout layout = layoutAt(input->layout, field, i * size);
            Member& member = members_.emplace_back(Member{scalarsOf(layout)});
            for (Field& scalar : member.scalars)
                scalar.offset += layout.offset;
            // As with "set", a param's name may stand for a whole vector.
            member.source = findValue(field.name, layout, true, field.where, {.set = {field}}, builder);
        }
}

graph::EntryRecords EntryRecordSource::evaluate(const LessonScope& scope) const {
    graph::EntryRecords records = blank_;
    for (const Member& member : members_) {
        std::vector<double> numbers(member.scalars.size());
        member.source(scope, numbers.data());
        for (std::size_t i = 0; i < numbers.size(); ++i)
            storeWrapping(member.scalars[i].scalar, &records.bytes[member.scalars[i].offset], numbers[i]);
    }
    return records;
}

} // namespace gpulab
