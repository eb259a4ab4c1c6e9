#include "runtime/bind/settings_check.h"

#include "compiler/source/lexer.h"
#include "lesson/pass_language.h"

#include <set>
#include <utility>

namespace gpulab {
namespace {

std::string rootOf(const std::string& path) {
    return path.substr(0, path.find_first_of(".["));
}

bool isPartOf(const std::string& part, const std::string& whole) {
    return part.starts_with(whole + ".") || part.starts_with(whole + "[");
}

/// What one pass's kernels call things.
class KernelNames {
public:
    KernelNames(const PassKernels& pass, Sources& sources) : pass_(pass), sources_(sources) {
        if (pass.entry)
            addArguments(*pass.entry);
        for (const Kernel* kernel : pass.kernels)
            addKernel(*kernel);
    }

    /// Why the value cannot reach what it is plainly meant for; or "".
    std::string obstacleFor(const std::string& name) const {
        for (const std::string& value : values_) {
            if (isPartOf(name, value))
                return fmt::format("'{}' is set as a whole, with a list of all its numbers", value);
            if (isPartOf(value, name))
                return fmt::format("a struct's members are set one by one, as in \"{}\"", value);
            if (value != name && value == name.substr(name.find('.') + 1) && contains(blocks_, rootOf(name)))
                return fmt::format("a block's member goes by its own name, \"{}\"", value);
        }
        if (contains(blockMembers_, name))
            return "its block takes all its bytes from the buffer of the block's name";
        return "";
    }

    bool isResource(const std::string& name) const { return contains(resources_, rootOf(name)); }
    /// A constant or a variable that could be taken for a uniform. It comes after `mentions`.
    bool isOtherThing(const std::string& name) const {
        if (statics_.contains(rootOf(name)) && !contains(declared_, rootOf(name)))
            return true;
        return !contains(declared_, rootOf(name)) &&
               std::ranges::any_of(pass_.kernels, [&](const Kernel* kernel) {
                   return !kernel->isHlsl() && kernel->locate(rootOf(name)).line > 0;
               });
    }
    /// Of the values that no "set" gives.
    std::string nearMiss(const std::string& name) const {
        Names open = values_;
        std::erase_if(open, [&](const std::string& value) { return contains(pass_.reached, value); });
        return name.size() > 3 ? didYouMean(name, open) : "";
    }

    /// Whether each word of the name stands in the files, if only in another entry point or under `#if`.
    bool mentions(const std::string& name) {
        for (const std::string& file : std::exchange(unreadFiles_, {})) {
            const std::string text = sources_.exists(file) ? sources_.read(file) : "";
            const Tokens tokens = tokenize(text);
            for (std::size_t i = 0; i < tokens.size(); ++i) {
                words_.emplace(tokens[i].text);
                if (i >= 2 && isOneOf(tokens[i - 2].text, {"static", "const"}) && i + 1 < tokens.size() &&
                    isOneOf(tokens[i + 1].text, {"=", ";", "["}))
                    statics_.emplace(tokens[i].text);
            }
        }
        return std::ranges::all_of(split(name, '.'),
                                   [&](const std::string& part) { return words_.contains(rootOf(part)); });
    }

private:
    void addArguments(const EntryPoint& entry) {
        for (const KernelArgument& argument : entry.arguments) {
            (argument.kind == KernelArgument::Kind::Value ? values_ : resources_).push_back(argument.name);
            words_.insert(rootOf(argument.name));
        }
        std::ranges::copy(namesOf(entry.variables), std::back_inserter(values_));
    }

    void addKernel(const Kernel& kernel) {
        for (const PipelineVariable& uniform : kernel.pipeline->uniforms)
            values_.push_back(kernel.userName(uniform.name));
        for (const StageInterface& stage : kernel.interfaces)
            std::ranges::copy(namesOf(stage.uniforms), std::back_inserter(declared_));
        for (const BlockInfo& block : kernel.reflection.blocks) {
            std::ranges::copy(kernel.bindingNames(block),
                              std::back_inserter(block.storage ? resources_ : blocks_));
            for (const Layout& member : block.layout.children) {
                (block.storage ? resources_ : values_).push_back(member.name);
                declared_.push_back(member.name);
                if (!block.storage && block.access.reads)
                    blockMembers_.push_back(member.name);
            }
        }
        for (const ImageInfo& image : kernel.reflection.images)
            resources_.push_back(kernel.userName(image.name));
        if (kernel.interfaces.empty()) // glslang rejects it, so only the uniforms in use are known.
            std::ranges::copy(namesOf(pass_.spec->set), std::back_inserter(declared_));
        for (const StageSource& stage : kernel.stages)
            for (const Location& origin : stage.code.origins)
                if (origin.line > 0)
                    unreadFiles_.insert(origin.file);
    }

    const PassKernels& pass_;
    Sources& sources_;
    Names values_; ///< The uniforms and arguments in use, by their paths.
    Names declared_;
    Names blocks_;
    Names blockMembers_;
    Names resources_;
    std::set<std::string> unreadFiles_;
    std::set<std::string> words_;
    std::set<std::string> statics_; ///< Declared `static` or `const`.
};

/// The loop that gave an entry to its passes, or null.
const PassSpec* loopOf(const Location& entry, const Lesson& lesson) {
    for (const PassSpec* pass : allPasses(lesson.passes))
        if (std::holds_alternative<LoopSpec>(pass->kind) &&
            (std::ranges::any_of(pass->bind, [&](auto& bind) { return bind.value.where == entry; }) ||
             std::ranges::count(pass->set, entry, &NamedValues::where) > 0))
            return pass;
    return nullptr;
}

} // namespace

Diagnostics checkSettings(const Lesson& lesson, const std::vector<PassKernels>& passes, Sources& sources) {
    Diagnostics found;
    // A loop's entry is meant for those of its kernels that have the name, so it is unknown only if none has.
    std::vector<std::tuple<Diagnostic, const PassSpec*, std::size_t>> unknownInLoops;
    for (const PassKernels& pass : passes) {
        const PassSpec& spec = *pass.spec;
        if (spec.bind.empty() && pass.reached.size() == spec.set.size())
            continue;
        KernelNames names(pass, sources);
        const auto unknown = [&](const std::string& name, const Location& where) {
            const PassSpec* loop = loopOf(where, lesson);
            const Diagnostic warning{
                Severity::Warning, where,
                loop ? fmt::format("no kernel in '{}' has anything called '{}'", loop->name, name)
                     : fmt::format("the kernel of pass '{}' has nothing called '{}'", spec.name, name)};
            const auto known =
                std::ranges::find(unknownInLoops, warning, [](auto& each) { return std::get<0>(each); });
            if (!loop)
                found.push_back(warning);
            else
                ++std::get<2>(known == unknownInLoops.end() ? unknownInLoops.emplace_back(warning, loop, 0)
                                                            : *known);
        };
        for (const NamedWord& bind : spec.bind)
            // A Shadertoy channel may be there for its `iChannelResolution` alone.
            if (!names.isResource(bind.name) && !bind.name.starts_with("iChannel") &&
                !names.mentions(bind.name))
                unknown(bind.name, bind.value.where);
        for (const NamedValues& set : spec.set) {
            if (contains(pass.reached, set.name))
                continue;
            const bool own = !loopOf(set.where, lesson);
            std::string obstacle = names.obstacleFor(set.name);
            if (obstacle.empty() && own && names.isResource(set.name))
                obstacle = "that is a resource, which takes its contents from \"fill\", \"data\" or \"file\"";
            if (obstacle.empty() && own && !names.mentions(set.name) && !names.nearMiss(set.name).empty())
                obstacle = "it has nothing of that name" + names.nearMiss(set.name);
            if (!obstacle.empty())
                found.push_back({Severity::Error, set.where,
                                 fmt::format("the value of '{}' cannot reach the kernel of pass '{}': {}",
                                             set.name, spec.name, obstacle)});
            else if (!names.mentions(set.name))
                unknown(set.name, set.where);
            else if (own && names.isOtherThing(set.name))
                found.push_back(
                    {Severity::Warning, set.where,
                     fmt::format("in the kernel of pass '{}', '{}' is no uniform, so this value is not used",
                                 spec.name, set.name)});
        }
    }
    for (const auto& [warning, loop, count] : unknownInLoops)
        if (std::cmp_equal(count,
                           std::ranges::count_if(allPasses(std::get<LoopSpec>(loop->kind).passes),
                                                 [](const PassSpec* inner) { return runsKernels(*inner); })))
            found.push_back(warning);
    return found;
}

} // namespace gpulab
