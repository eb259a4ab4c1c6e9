#pragma once

#include "graph/scheduler.h"
#include "runtime/bind/value_source.h"

namespace gpulab {

/// The "records" of a graph pass, in the layout of the entry node's input. Fields that are left out are 0.
class EntryRecordSource {
public:
    EntryRecordSource(const GraphSpec& spec, const graph::Topology::Node& entry, Builder& builder);

    const graph::EntryRecords& blank() const { return blank_; }
    graph::EntryRecords evaluate(const LessonScope& scope) const;

private:
    struct Member {
        std::vector<Field> scalars; ///< Their offsets count from the first record.
        ValueSource source;
    };
    graph::EntryRecords blank_;
    std::vector<Member> members_;
};

} // namespace gpulab
