#pragma once

#include "lesson/lesson.h"
#include "runtime/request.h"

#include <functional>
#include <map>
#include <set>

namespace gpulab {

class Devices;

struct DeviceInfo;

/// Every machine has subgroups, if only on the virtual GPU. What a condition on them lets run may count on
/// having them, and so has to go there. Empty if it need not.
std::string whyVirtualFor(const std::optional<Expression>& condition, const DeviceInfo& device);

/// The names that a lesson's expressions may use.
class LessonScope : public Scope {
public:
    LessonScope(const Lesson& lesson, Devices& devices) : lesson_(lesson), devices_(devices) {}

    std::optional<Value> lookup(const std::string& name) const override;
    bool knows(const std::string& name) const override;
    const Expression* definitionOf(const std::string& name) const override {
        const NamedValues* let = findNamed(lesson_.lets, name);
        return let && let->values.size() == 1 ? let->values.data() : nullptr;
    }
    Names names() const override;

    /// Whether the value is settled at load: it does not depend on time, frame, iteration or mouse.
    bool isFixed(const Expression& expression) const;
    /// Refuses an expression that is not fixed. `what` names it in the error.
    void requireFixed(const Expression& expression, std::string_view what) const;
    /// Checks an expression that runs later, and notes which inputs it needs.
    void use(const Expression& expression);
    /// Whether some expression needs `time`, `frame`, `mouse` or `render`, or some kernel `keys`.
    bool uses(const std::string& input) const { return used_.contains(input); }
    void noteUse(const std::string& input) { used_.insert(input); }
    /// Replaces each `{param}` with the param's value as text.
    std::string substitute(const Word& word) const;

    /// Gives `count`, `width`, `height` or `layers` of a resource.
    std::function<std::optional<double>(const ResourceSpec&, std::string_view property)> measure;
    FrameInput frame;
    int iteration = 0;

private:
    double valueOf(const NamedValues& let) const;
    /// The part before the dot of every name that the expression needs, through `let`s too.
    void collectRoots(const Expression& expression, std::set<std::string>& roots) const;
    bool isBuiltInPaused(std::string_view name) const;
    std::optional<double> builtIn(std::string_view name) const;

    const Lesson& lesson_;
    Devices& devices_;
    mutable std::set<std::string> used_;
    mutable Names evaluating_;
    mutable std::map<std::string, double> evaluated_;
};

} // namespace gpulab
