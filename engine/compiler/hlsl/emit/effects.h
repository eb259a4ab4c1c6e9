#pragma once

#include "compiler/hlsl/program.h"

#include <map>

namespace gpulab::hlsl::emit {

/// The variable or call at the root of a chain of members, swizzles and indices.
const Expression& rootOf(const Expression& expression);
bool isIncrement(const Expression& expression);
/// Whether an Intrinsic or a Method may write to one of its operands.
bool hasOutOperands(const Expression& call);

/// Finds the expressions whose order of evaluation matters, and which must not be skipped.
class Effects {
public:
    bool in(const Expression& expression) { return escapes(expression, false); }

private:
    /// With `ownLocals`, changes to local variables do not count.
    bool escapes(const Expression& expression, bool ownLocals);
    bool escapes(const Statement& statement);
    bool escapes(const Function& function);

    std::map<const Function*, bool> functions_;
    int depth_ = 0;
};

} // namespace gpulab::hlsl::emit
