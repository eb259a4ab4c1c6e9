#include "compiler/hlsl/builtins.h"
#include "compiler/hlsl/check/entry_points.h"
#include "compiler/hlsl/check/uniformity.h"
#include "compiler/hlsl/node_limits.h"
#include "compiler/hlsl/packing.h"

#include <set>

namespace gpulab::hlsl {
namespace {

using namespace barrier_flags;

constexpr std::size_t mostGroupSharedBytes = std::size_t{32} << 10;

std::optional<std::int64_t> constantOf(const Expression& expression) {
    if (expression.kind != Expression::Kind::Constant || expression.value.size() != 1)
        return std::nullopt;
    return expression.value[0].integer;
}

bool isObject(const Type& type, Object object) {
    return type.kind == Type::Kind::Object && type.object == object;
}

/// Walks one entry point and all that it calls. `node` is null for a kernel.
class Usage {
public:
    Usage(const NodeInfo* node, Diagnostics& warnings) : node_(node), warnings_(warnings) {}

    void check(const Function& entry) {
        reach(entry);
        while (!waiting_.empty()) {
            const Function* function = waiting_.back();
            waiting_.pop_back();
            visit(function->body);
        }
        if (groupSharedBytes_ > mostGroupSharedBytes)
            failKernel(entry.where,
                       fmt::format("'{}' uses {} bytes of groupshared memory; the limit is {}", entry.name,
                                   formatCount(groupSharedBytes_), formatCount(mostGroupSharedBytes)));
        if (node_ != nullptr)
            checkNodeMemory(*node_, groupSharedBytes_);
    }

private:
    bool threadLaunch() const { return node_ != nullptr && node_->launch == Launch::Thread; }

    void reach(const Function& function) {
        if (functions_.insert(&function).second)
            waiting_.push_back(&function);
    }

    void warn(const Location& where, std::string message) {
        addUnique(warnings_, {{Severity::Warning, where, std::move(message)}});
    }

    [[noreturn]] void failWithoutGroup(const Location& where, std::string_view what) const {
        failKernel(where, fmt::format("the thread-launch node '{}' has no group, so it cannot use {}",
                                      node_->function, what));
    }

    void visit(const Statement& statement) {
        if (statement.value)
            visit(*statement.value);
        if (statement.step)
            visit(*statement.step);
        if (statement.variable != nullptr && statement.variable->initial)
            visit(*statement.variable->initial);
        for (const Statement& inner : statement.body)
            visit(inner);
    }

    void visit(const Expression& expression) {
        using Kind = Expression::Kind;
        const std::string& name = expression.name;
        if (expression.kind == Kind::Variable)
            use(*expression.variable, expression.where);
        if (expression.kind == Kind::Call) {
            reach(*expression.function);
            for (std::size_t i = 0; i < expression.operands.size(); ++i)
                if (expression.function->parameters[i]->out)
                    checkWrite(expression.operands[i]);
        }
        if (expression.kind == Kind::Intrinsic)
            checkIntrinsic(expression);
        if (expression.kind == Kind::Method)
            checkMethod(expression);
        if (expression.kind == Kind::Assign || (expression.kind == Kind::Unary && name.size() > 1) ||
            (expression.kind == Kind::Intrinsic && name.starts_with("Interlocked")))
            checkWrite(expression.operands[0]);
        for (const Expression& operand : expression.operands)
            visit(operand);
    }

    void use(const Variable& variable, const Location& where) {
        if (variable.storage != Variable::Storage::GroupShared || !groupShared_.insert(&variable).second)
            return;
        if (threadLaunch())
            failWithoutGroup(where, fmt::format("the groupshared '{}'", variable.name));
        groupSharedBytes_ += layoutOf(*variable.type, Packing::Tight, variable.where).size;
    }

    /// The grid is still in use while the node's groups start.
    void checkWrite(const Expression& target) const {
        if (node_ == nullptr || !node_->gridFromRecord)
            return;
        using Kind = Expression::Kind;
        bool grid = false;
        const Expression* part = &target;
        for (; part->kind == Kind::Member || part->kind == Kind::Swizzle || part->kind == Kind::Index;
             part = &part->operands[0])
            grid |= part->kind == Kind::Member &&
                    part->operands[0].type->members[part->indices[0]].semantic == "sv_dispatchgrid";
        if (grid && part->kind == Kind::Method &&
            isObject(*part->operands[0].type, Object::DispatchNodeInputRecord))
            failKernel(target.where, "a node cannot write the SV_DispatchGrid of its own input");
    }

    void checkMethod(const Expression& call) {
        if (call.name == "GetGroupNodeOutputRecords" && threadLaunch())
            warn(call.where,
                 "a thread-launch node has no group, so Direct3D 12 wants GetThreadNodeOutputRecords "
                 "here; gpulab treats the thread as a group of one");
        if (call.name != "FinishedCrossGroupSharing")
            return;
        const Type* record = call.operands[0].type->element;
        if (record != nullptr && !record->tracksSharing)
            failKernel(call.where, fmt::format("FinishedCrossGroupSharing needs the record declared as "
                                               "'struct [NodeTrackRWInputSharing] {}'",
                                               record->name));
        if (node_ != nullptr && node_->isEntry)
            warn(call.where, "Direct3D 12 does not let an entry node call FinishedCrossGroupSharing");
    }

    void checkIntrinsic(const Expression& call) const {
        if (call.name == "Barrier" && call.operands.size() == 2)
            checkBarrier(call);
        if (call.name == "GetRemainingRecursionLevels" && node_ == nullptr)
            failKernel(call.where, "only a node can call GetRemainingRecursionLevels");
        if (threadLaunch() && (call.name == "GroupMemoryBarrier" || call.name.ends_with("WithGroupSync") ||
                               call.name.starts_with("Quad")))
            failWithoutGroup(call.where, call.name);
    }

    void checkBarrier(const Expression& call) const {
        const Expression& subject = call.operands[0];
        const bool onObject = subject.type->kind == Type::Kind::Object;
        const auto semantics = constantOf(call.operands[1]);
        const auto memory = onObject ? 0 : constantOf(subject);
        if (!semantics || !memory)
            failKernel(call.where, "the flags of a Barrier must be known at compile time");
        if ((*semantics & ~(groupSync | groupScope | deviceScope)) != 0)
            failKernel(call.where,
                       "a Barrier's second argument combines GROUP_SYNC, GROUP_SCOPE and DEVICE_SCOPE");
        if ((*memory & ~allMemory) != 0)
            failKernel(call.where, "a Barrier's first argument combines UAV_MEMORY, GROUP_SHARED_MEMORY, "
                                   "NODE_INPUT_MEMORY and NODE_OUTPUT_MEMORY");
        if (threadLaunch() && (*semantics & (groupSync | groupScope)) != 0)
            failWithoutGroup(call.where, "GROUP_SYNC or GROUP_SCOPE");
        if (onObject)
            return checkBarrierObject(*subject.type, *semantics, call.where);
        if (threadLaunch() && (*memory & uavMemory) == 0)
            failKernel(call.where, "in a thread-launch node, a Barrier's memory must include UAV_MEMORY");
        if ((*semantics & deviceScope) != 0 && (*memory & (uavMemory | nodeInputMemory)) == 0)
            failKernel(call.where, "DEVICE_SCOPE needs UAV_MEMORY or NODE_INPUT_MEMORY; no other memory is "
                                   "seen outside the group");
        if ((*semantics & groupScope) != 0 && *memory == 0)
            failKernel(call.where, "GROUP_SCOPE needs some memory to order, such as GROUP_SHARED_MEMORY");
    }

    static void checkBarrierObject(const Type& type, std::int64_t semantics, const Location& where) {
        const bool ofThread =
            isObject(type, Object::ThreadNodeInputRecord) || isObject(type, Object::ThreadNodeOutputRecords);
        const bool ofGroup =
            isObject(type, Object::GroupNodeInputRecords) || isObject(type, Object::GroupNodeOutputRecords);
        if (ofThread && (semantics & (groupScope | deviceScope)) != 0)
            failKernel(where, fmt::format("only one thread sees a {}, so its Barrier takes no scope",
                                          toString(type)));
        if (ofGroup && (semantics & deviceScope) != 0)
            failKernel(where, fmt::format("only one group sees a {}, so its Barrier cannot have DEVICE_SCOPE",
                                          toString(type)));
    }

    const NodeInfo* node_;
    Diagnostics& warnings_;
    std::set<const Function*> functions_;
    std::vector<const Function*> waiting_;
    std::set<const Variable*> groupShared_;
    std::size_t groupSharedBytes_ = 0;
};

} // namespace

void checkEntryPoints(Program& program) {
    for (std::size_t i = 0; i < program.nodes.size(); ++i) {
        Usage(&program.nodes[i], program.warnings).check(*program.nodeFunctions[i]);
        checkUniformCalls(program.nodes[i], *program.nodeFunctions[i], program.warnings);
    }
    for (const KernelEntry& kernel : program.kernels)
        Usage(nullptr, program.warnings).check(*kernel.function);
}

} // namespace gpulab::hlsl
