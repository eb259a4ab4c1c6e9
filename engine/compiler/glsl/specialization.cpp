#include "compiler/glsl/specialization.h"

#include "base/layout.h"
#include "compiler/glsl/token_editor.h"
#include "compiler/source/preprocess/condition.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

std::optional<double> literalValue(std::string text) {
    if (text == "true" || text == "false")
        return text == "true";
    if (const std::optional<std::int64_t> whole = pp::evaluateInteger(text))
        return static_cast<double>(*whole);
    text.erase(text.find_last_not_of("fFlLhH") + 1);
    return parseNumber(text);
}

class Specialiser {
public:
    Specialiser(MappedSource& code, const LessonFacts& lesson) : editor_(code), lesson_(lesson) {}

    std::vector<SpecializationConstant> run() {
        const std::vector<TokenEditor::Qualifier> qualifiers = editor_.qualifiers();
        for (const TokenEditor::Qualifier& each : qualifiers)
            if (editor_.at(each.name) == "constant_id")
                settleConstant(each);
        for (const TokenEditor::Qualifier& each : qualifiers)
            if (isOneOf(editor_.at(each.name), {"local_size_x_id", "local_size_y_id", "local_size_z_id"}))
                settleGroupSize(each, qualifiers);
        editor_.apply();
        return constants_;
    }

private:
    std::string valueOf(const TokenEditor::Qualifier& qualifier) const {
        return editor_.spell(qualifier.name + 2, qualifier.end);
    }

    /// Gives the text of its value.
    std::string settle(const std::string& name, Scalar scalar, const std::string& declared,
                       std::size_t token) {
        const std::optional<double> given = lesson_.valueOf(name);
        if (given && !fits(scalar, *given))
            failInput(editor_.locate(token), fmt::format("the constant '{}' cannot take this value: {}", name,
                                                         cannotHold(scalar, fmt::format("{}", *given))));
        if (const std::optional<double> value = given ? given : literalValue(declared);
            value && fits(scalar, *value))
            constants_.push_back({name, scalar, *value});
        if (!given)
            return declared;
        return isInteger(scalar) ? fmt::format("{:.0f}{}", *given, *given > INT32_MAX ? "u" : "")
                                 : fmt::format("{:e}", *given);
    }

    void settleConstant(const TokenEditor::Qualifier& id) {
        editor_.erase(id);
        const std::size_t equals = editor_.find(id.after, {"=", ";"});
        const std::size_t end = editor_.find(equals, {";"});
        const std::string type(editor_.at(equals - 2));
        const std::optional<Layout> layout = layoutOfType(replaceAll(type, "32_t", ""));
        if (equals + 1 >= end || !layout)
            return;
        const std::string declared = editor_.spell(equals + 1, end);
        const std::string value =
            settle(std::string(editor_.at(equals - 1)), layout->scalar, declared, equals - 1);
        valuesById_[valueOf(id)] = value;
        if (value != declared) {
            editor_.erase(equals + 1, end);
            editor_.replace(equals + 1, fmt::format("{}({})", replaceAll(type, "32_t", ""), value));
        }
    }

    void settleGroupSize(const TokenEditor::Qualifier& id, const std::vector<TokenEditor::Qualifier>& all) {
        const std::string name = replaceAll(std::string(editor_.at(id.name)), "_id", "");
        std::string declared = "1";
        const auto plain =
            std::ranges::find(all, name, [&](const auto& each) { return editor_.at(each.name); });
        if (plain != all.end()) {
            declared = valueOf(*plain);
            editor_.erase(plain->name + 2, plain->end);
        }
        const auto [known, isNew] = valuesById_.try_emplace(valueOf(id));
        if (isNew)
            known->second = settle(name, Scalar::U32, declared, id.name);
        if (plain != all.end())
            editor_.replace(plain->name + 2, known->second);
        editor_.erase(id);
        editor_.replace(id.name, fmt::format("{} = {}", name, known->second));
    }

    TokenEditor editor_;
    const LessonFacts& lesson_;
    std::map<std::string, std::string> valuesById_;
    std::vector<SpecializationConstant> constants_;
};

} // namespace

std::vector<SpecializationConstant> specialise(MappedSource& code, const LessonFacts& lesson) {
    return Specialiser(code, lesson).run();
}

} // namespace gpulab
