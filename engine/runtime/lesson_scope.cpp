#include "runtime/lesson_scope.h"

#include "base/limits.h"
#include "base/scope_exit.h"
#include "runtime/devices.h"

namespace gpulab {

namespace {

constexpr const char* subgroupsName = "device.subgroups";

bool isOpenClName(std::string_view name) {
    return isOneOf(name, {"opencl.available", "opencl.gpu", "opencl.units"});
}

/// A bare kernel's matrix or array has more numbers than there are letters.
std::size_t namedComponents(const Param& param) {
    return std::min<std::size_t>(param.value.size(), 4);
}

} // namespace

/// A lesson's own param or `let` of that name wins.
bool LessonScope::isBuiltInPaused(std::string_view name) const {
    return name == "paused" && !findNamed(lesson_.params, name) && !findNamed(lesson_.lets, name);
}

std::optional<double> LessonScope::builtIn(std::string_view name) const {
    if (name == "iteration")
        return iteration;
    if (name == "time" || name == "frame")
        return name == "time" ? frame.time : frame.frame;
    if (name == "mouse.x" || name == "mouse.y")
        return name == "mouse.x" ? frame.mouse.x : frame.mouse.y;
    if (isBuiltInPaused(name))
        return frame.timeDelta == 0;
    if (name == "mouse.down")
        return frame.mouse.down;
    if (name == "render.width" || name == "render.height") {
        used_.insert("render");
        return lesson_.render[name == "render.height"];
    }
    if (name == "device.software")
        return devices_.info().software;
    if (name == subgroupsName)
        return 1;
    if (!isOpenClName(name))
        return std::nullopt;
    const Device* openCl = devices_.openCl();
    return !openCl                  ? 0
           : name == "opencl.gpu"   ? !openCl->info().software
           : name == "opencl.units" ? openCl->info().units
                                    : 1;
}

std::string whyVirtualFor(const std::optional<Expression>& condition, const DeviceInfo& device) {
    const bool lacks = condition && contains(condition->names(), subgroupsName) && device.subgroupSize == 0;
    return lacks ? "it asks for subgroups, and the driver has none" : "";
}

// Starting OpenCL takes time, which a lesson that does not get to use it should not pay.
bool LessonScope::knows(const std::string& name) const {
    return isOpenClName(name) || findNamed(lesson_.lets, name) || lookup(name);
}

// Values are kept until the outermost name has its own, or names that each use the next twice would take
// ages.
double LessonScope::valueOf(const NamedValues& let) const {
    if (evaluating_.empty())
        evaluated_.clear();
    if (const auto known = evaluated_.find(let.name); known != evaluated_.end())
        return known->second;
    if (contains(evaluating_, let.name))
        failInput(let.where, fmt::format("'{}' depends on itself", let.name));
    if (evaluating_.size() > limits::nesting)
        failInput(let.where, fmt::format("names depend on each other more than {} deep", limits::nesting));
    evaluating_.push_back(let.name);
    const ScopeExit leave([this] { evaluating_.pop_back(); });
    return evaluated_[let.name] = let.values[0].evaluate(*this);
}

std::optional<Value> LessonScope::lookup(const std::string& name) const {
    if (const std::optional<double> value = builtIn(name))
        return Value{*value};
    const std::size_t dot = name.find('.');
    const std::string_view root = std::string_view(name).substr(0, dot);
    const std::string_view member = dot == std::string::npos ? "" : std::string_view(name).substr(dot + 1);

    if (const Param* param = findNamed(lesson_.params, root)) {
        if (member.empty() && param->value.size() == 1)
            return Value{param->value[0], param->options.empty() ? nullptr : &param->options};
        for (std::size_t i = 0; member.size() == 1 && i < namedComponents(*param); ++i)
            if (member[0] == "xyzw"[i] || member[0] == "rgba"[i])
                return Value{param->value[i]};
    }
    if (const NamedValues* let = findNamed(lesson_.lets, name))
        return Value{valueOf(*let)};
    if (const ResourceSpec* resource = findNamed(lesson_.resources, root); resource && !member.empty())
        if (const std::optional<double> value = measure(*resource, member))
            return Value{*value};
    return std::nullopt;
}

Names LessonScope::names() const {
    Names names = namesOf(lesson_.lets);
    for (const Param& param : lesson_.params)
        for (std::size_t i = 0; i < namedComponents(param); ++i)
            names.push_back(param.value.size() == 1 ? param.name
                                                    : fmt::format("{}.{}", param.name, "xyzw"[i]));
    for (const ResourceSpec& resource : lesson_.resources) {
        names.push_back(resource.name + ".count");
        if (resource.isTexture || resource.width)
            names.insert(names.end(), {resource.name + ".width", resource.name + ".height"});
    }
    names.insert(names.end(), {"time", "frame", "iteration", "render.width", "render.height", "mouse.x",
                               "mouse.y", "mouse.down", "paused"});
    return names;
}

void LessonScope::collectRoots(const Expression& expression, std::set<std::string>& roots) const {
    for (const std::string& name : expression.names())
        if (roots.insert(name.substr(0, name.find('.'))).second)
            if (const NamedValues* let = findNamed(lesson_.lets, name))
                collectRoots(let->values[0], roots);
}

bool LessonScope::isFixed(const Expression& expression) const {
    std::set<std::string> roots;
    collectRoots(expression, roots);
    return std::none_of(roots.begin(), roots.end(), [this](const std::string& root) {
        return isOneOf(root, {"time", "frame", "iteration", "mouse"}) || isBuiltInPaused(root);
    });
}

void LessonScope::requireFixed(const Expression& expression, std::string_view what) const {
    if (!isFixed(expression))
        failInput(expression.where(),
                  fmt::format("{} is settled when the lesson loads, so it cannot depend on time, "
                              "frame, iteration or mouse",
                              what));
}

void LessonScope::use(const Expression& expression) {
    expression.checkNames(*this);
    std::set<std::string> roots;
    collectRoots(expression, roots);
    for (const std::string& root : roots)
        if (const NamedValues* let = findNamed(lesson_.lets, root))
            let->values[0].checkNames(*this);
    used_.merge(roots);
}

std::string LessonScope::substitute(const Word& word) const {
    std::string text = word.text;
    for (const Param& param : lesson_.params)
        text = replaceAll(text, "{" + param.name + "}", valueText(param));
    const std::size_t open = text.find('{');
    if (const std::size_t close = text.find('}', open); close != std::string::npos)
        if (const std::string name = text.substr(open + 1, close - open - 1); isIdentifier(name))
            failInput(word.where, fmt::format("there is no param '{}'{}", name,
                                              suggestion(name, namesOf(lesson_.params))));
    return text;
}

} // namespace gpulab
