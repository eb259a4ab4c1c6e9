#include "compiler/hlsl/check/node_parameters.h"

#include "compiler/hlsl/check/entry_attributes.h"
#include "compiler/hlsl/node_limits.h"
#include "compiler/hlsl/packing.h"

namespace gpulab::hlsl {
namespace {

constexpr std::size_t mostOutputs = 1024;

void findGrid(const Type& type, const Layout& layout, const Field& outer, RecordInfo& record) {
    for (std::size_t i = 0; i < type.members.size(); ++i) {
        const Member& member = type.members[i];
        const Type& held = *member.type;
        Field field{.path = outer.path + (outer.path.empty() ? "" : ".") + member.name,
                    .offset = outer.offset + layout.children[i].offset,
                    .componentStride = 4};
        if (member.semantic != "sv_dispatchgrid") {
            findGrid(held, layout.children[i], field, record);
            continue;
        }
        const bool isArray = held.kind == Type::Kind::Array && held.element->kind == Type::Kind::Scalar;
        const Type& number = isArray ? *held.element : held;
        const std::size_t count = isArray ? held.length : held.columns;
        if (!number.isNumeric() || number.kind == Type::Kind::Matrix || number.base != Base::Uint ||
            count > 3)
            failKernel(member.where,
                       fmt::format("SV_DispatchGrid must be a uint, uint2 or uint3, not {}", toString(held)));
        if (record.grid)
            failKernel(member.where,
                       fmt::format("a record can have only one SV_DispatchGrid, and '{}' is one already",
                                   record.grid->path));
        field.components = static_cast<int>(count);
        record.grid = std::move(field);
    }
}

std::optional<RecordInfo> recordOf(const Variable& parameter) {
    const Type* type = parameter.type->element;
    if (type == nullptr)
        return std::nullopt;
    if (type->kind != Type::Kind::Struct)
        failKernel(parameter.where,
                   fmt::format("a record must be a struct, so wrap the {} in one", toString(*type)));
    RecordInfo record{.layout = layoutOf(*type, Packing::Tight, parameter.where),
                      .tracksSharing = type->tracksSharing};
    if (record.layout.size == 0)
        failKernel(parameter.where,
                   fmt::format("the record '{}' has no fields; use EmptyNodeOutput for records "
                               "without data, and EmptyNodeInput or no input to take them",
                               type->name));
    findGrid(*type, record.layout, {}, record);
    return record;
}

std::optional<Launch> launchTaking(const Type& type) {
    if (type.kind != Type::Kind::Object)
        return std::nullopt;
    switch (type.object) {
    case Object::DispatchNodeInputRecord: return Launch::Broadcasting;
    case Object::GroupNodeInputRecords:
    case Object::EmptyNodeInput: return Launch::Coalescing;
    case Object::ThreadNodeInputRecord: return Launch::Thread;
    default: return std::nullopt;
    }
}

bool isOutput(const Type& type) {
    return type.kind == Type::Kind::Object &&
           (type.object == Object::NodeOutput || type.object == Object::NodeOutputArray);
}

void readInput(NodeInfo& node, const Variable& parameter, const AttributeSet& attributes) {
    const Type& type = *parameter.type;
    if (launchTaking(type) != node.launch)
        failKernel(parameter.where,
                   fmt::format("{}, not {}",
                               node.launch == Launch::Broadcasting
                                   ? "a broadcasting node takes a DispatchNodeInputRecord"
                               : node.launch == Launch::Thread
                                   ? "a thread-launch node takes a ThreadNodeInputRecord"
                                   : "a coalescing node takes GroupNodeInputRecords or an EmptyNodeInput",
                               toString(type)));
    attributes.allowOnly({"MaxRecords"}, "does not apply to an input");
    if (node.launch != Launch::Coalescing)
        attributes.forbid("MaxRecords",
                          "on an input is for coalescing nodes; this node gets one record at a time");
    if (const Attribute* most = attributes.find("MaxRecords"))
        node.maxInputRecords = integerArgument(*most, 0, 1, INT32_MAX);
    node.input = recordOf(parameter);
    node.writesInput = type.writable;
    const bool sharedByGrid = type.writable && node.launch == Launch::Broadcasting;
    if (parameter.coherent && !sharedByGrid)
        failKernel(parameter.where,
                   "of the inputs, only an RWDispatchNodeInputRecord can be globallycoherent");
    if (node.input && node.input->tracksSharing && !sharedByGrid)
        failKernel(parameter.where, fmt::format("'{}' has [NodeTrackRWInputSharing], so it must arrive in an "
                                                "RWDispatchNodeInputRecord",
                                                type.element->name));
    if (node.sharesInputOf && type.writable)
        failKernel(parameter.where, "a shared input must be read-only; drop the RW");
}

void readBudget(const NodeInfo& node, OutputInfo& output, const AttributeSet& attributes,
                Diagnostics& warnings) {
    output.budget = node.outputs.size();
    if (const Attribute* most = attributes.find("MaxRecords")) {
        attributes.forbid("MaxRecordsSharedWith", "takes the place of [MaxRecords]; give only one of them");
        output.maxRecords = integerArgument(*most, 0, 0, INT32_MAX);
    }
    const Attribute* shared = attributes.find("MaxRecordsSharedWith");
    if (shared == nullptr) {
        if (attributes.find("MaxRecords") == nullptr)
            warnings.push_back(
                {Severity::Warning, output.where,
                 fmt::format("the specification requires [MaxRecords(n)] or [MaxRecordsSharedWith(...)] on "
                             "the output '{}'; gpulab takes it for 1 record",
                             output.name)});
        return;
    }
    const AttributeArgument& name = shared->arguments[0];
    const OutputInfo* owner =
        name.kind == AttributeArgument::Kind::Name ? findNamed(node.outputs, name.text) : nullptr;
    if (owner == nullptr)
        failKernel(name.where,
                   fmt::format("[{}] needs the name of an earlier output parameter, without quotes{}",
                               shared->name,
                               node.outputs.empty() ? "" : suggestion(name.text, namesOf(node.outputs))));
    if (&node.outputs[owner->budget] != owner)
        failKernel(name.where, fmt::format("'{}' has no budget of its own; name '{}' instead", owner->name,
                                           node.outputs[owner->budget].name));
    output.budget = owner->budget;
    output.maxRecords = owner->maxRecords;
}

void readArraySize(OutputInfo& output, const AttributeSet& attributes) {
    const bool unbounded = attributes.find("UnboundedSparseNodes") != nullptr;
    output.sparse = unbounded || attributes.find("AllowSparseNodes") != nullptr;
    if (!output.isArray) {
        for (const char* name : {"NodeArraySize", "UnboundedSparseNodes"})
            attributes.forbid(name, "needs a NodeOutputArray or an EmptyNodeOutputArray");
        return;
    }
    const Attribute* size = attributes.find("NodeArraySize");
    if (size == nullptr && !unbounded)
        failKernel(
            output.where,
            fmt::format("the array '{}' needs [NodeArraySize(n)] or [UnboundedSparseNodes]", output.name));
    output.arraySize = size != nullptr ? integerArgument(*size, 0, 1, UINT32_MAX) : UINT32_MAX;
    if (unbounded && output.arraySize != UINT32_MAX)
        attributes.forbid("NodeArraySize",
                          "contradicts [UnboundedSparseNodes]; use [AllowSparseNodes] with a size");
    output.sparse |= output.arraySize == UINT32_MAX;
}

void readOutput(NodeInfo& node, Variable& parameter, const AttributeSet& attributes, Diagnostics& warnings) {
    attributes.allowOnly({"NodeID", "MaxRecords", "MaxRecordsSharedWith", "NodeArraySize", "AllowSparseNodes",
                          "UnboundedSparseNodes"},
                         "does not apply to an output");
    if (node.outputs.size() == mostOutputs)
        failKernel(parameter.where, fmt::format("a node has at most {} outputs", formatCount(mostOutputs)));
    const Attribute* id = attributes.find("NodeID");
    OutputInfo output{.name = parameter.name,
                      .where = parameter.where,
                      .target = id != nullptr ? nodeIdArgument(*id) : NodeId{parameter.name},
                      .record = recordOf(parameter),
                      .isArray = parameter.type->object == Object::NodeOutputArray};
    if (output.target.name.empty())
        failKernel(parameter.where, "an output needs a name or a [NodeID], to say which node it feeds");
    if (output.record && output.record->layout.size > mostRecordBytes)
        failKernel(parameter.where,
                   fmt::format("a record of '{}' takes {} bytes; the limit is {}", output.name,
                               formatCount(output.record->layout.size), formatCount(mostRecordBytes)));
    readArraySize(output, attributes);
    readBudget(node, output, attributes, warnings);
    parameter.output = static_cast<int>(node.outputs.size());
    node.outputs.push_back(std::move(output));
}

void checkSystemValue(const std::string& name, const Type& type, const std::string& semantic,
                      const Location& where, Launch launch) {
    if (type.kind == Type::Kind::Struct && semantic.empty()) {
        for (const Member& member : type.members)
            checkSystemValue(member.name, *member.type, member.semantic, member.where, launch);
        return;
    }
    const bool inGrid = isOneOf(semantic, {"sv_dispatchthreadid", "sv_groupid"});
    if (!inGrid && !isOneOf(semantic, {"sv_groupthreadid", "sv_groupindex"}))
        failKernel(
            where,
            fmt::format("nothing gives '{}' a value; it needs one of the semantics SV_DispatchThreadID, "
                        "SV_GroupID, SV_GroupThreadID and SV_GroupIndex",
                        name));
    if (launch == Launch::Thread)
        failKernel(where, fmt::format("a thread-launch node has no group and no grid, so '{}' has no value; "
                                      "pass it in the record",
                                      name));
    if (launch == Launch::Coalescing && inGrid)
        failKernel(where, fmt::format("a coalescing node has no grid, so '{}' has no value; it may use "
                                      "SV_GroupThreadID and SV_GroupIndex",
                                      name));
    const bool single = semantic == "sv_groupindex";
    if (!type.isNumeric() || type.kind == Type::Kind::Matrix || type.columns > (single ? 1 : 3) ||
        (type.base != Base::Uint && type.base != Base::Int))
        failKernel(where, fmt::format("'{}' must be a {}, not {}", name,
                                      single ? "uint" : "uint, uint2 or uint3", toString(type)));
}

} // namespace

void checkSystemValue(const Variable& parameter, Launch launch) {
    if (parameter.out)
        failKernel(parameter.where,
                   fmt::format("'{}' cannot be 'out': an entry point hands on its results in "
                               "resources or records",
                               parameter.name));
    checkSystemValue(parameter.name, *parameter.type, parameter.semantic, parameter.where, launch);
}

void readNodeParameters(NodeInfo& node, const std::vector<AttributedParameter>& parameters,
                        Diagnostics& warnings) {
    const Variable* input = nullptr;
    for (const auto& [variable, written] : parameters) {
        const AttributeSet attributes(written, warnings);
        if (isOutput(*variable->type)) {
            readOutput(node, *variable, attributes, warnings);
        } else if (launchTaking(*variable->type)) {
            if (input != nullptr)
                failKernel(variable->where,
                           fmt::format("a node has only one input, and '{}' is one already", input->name));
            input = variable;
            readInput(node, *variable, attributes);
        } else if (variable->type->kind == Type::Kind::Object) {
            failKernel(variable->where,
                       fmt::format("a node's parameters are an input, outputs such as NodeOutput<T>, "
                                   "and system values; {} is none of these",
                                   toString(*variable->type)));
        } else {
            attributes.allowOnly({}, "does not apply to a system value");
            checkSystemValue(*variable, node.launch);
        }
    }
    if (node.gridFromRecord && !(node.input && node.input->grid))
        failKernel(input != nullptr ? input->where : node.where,
                   "[NodeMaxDispatchGrid] takes the grid from the input record, which needs a field such as "
                   "'uint2 grid : SV_DispatchGrid'");
}

} // namespace gpulab::hlsl
