#include "base/files.h"
#include "lesson/parse.h"

namespace gpulab::parse {
namespace {

struct KindKeys {
    std::string name; ///< The key that selects the kind.
    Names keys;
};

const Names commonKeys{"name", "defines", "bind",        "set",      "when",
                       "once", "bytes",   "reinterpret", "samplers", "common"};
const std::vector<KindKeys> kinds{
    {"compute", {"entry", "threads", "groups", "indirect", "group", "local", "offset", "null"}},
    {"vertex",
     {"geometry", "fragment", "capture", "zero_outputs", "draw", "attributes", "indices", "target",
      "viewport", "depth", "blend"}},
    {"fragment", {"target", "viewport", "blend", "zero_outputs"}},
    {"graph", {"entry", "records"}},
    {"clear", {"value"}},
    {"copy", {"to"}},
    {"swap", {}},
    {"mipmaps", {}},
    {"passes", {"repeat", "until", "every"}},
};

const std::string& kindOf(const Json& json) {
    for (const char* key : {"geometry", "capture"})
        if (const Json* found = json.find(key); found && !json.find("vertex"))
            found->fail(fmt::format("a pass with \"{}\" needs a \"vertex\" shader", key));
    Names everyKey = commonKeys;
    for (const KindKeys& kind : kinds) {
        Names keys = kind.keys;
        keys.push_back(kind.name);
        everyKey.insert(everyKey.end(), keys.begin(), keys.end());
        if (json.find(kind.name)) {
            keys.insert(keys.end(), commonKeys.begin(), commonKeys.end());
            json.allowKeys(keys);
            return kind.name;
        }
    }
    json.allowKeys(everyKey);
    json.fail("a pass needs one of these keys: " + join(namesOf(kinds), ", "));
}

std::string stemOf(const std::string& path) {
    const std::string name = fileNameOf(path);
    return name.substr(0, name.rfind('.'));
}

/// A loop's defines, bindings and values hold for the passes in it, unless these give their own.
void handDown(const PassSpec& outer, std::vector<PassSpec>& passes) {
    const auto inherit = [](const auto& from, auto& to) {
        for (const auto& entry : from)
            if (!findNamed(to, entry.name))
                to.push_back(entry);
    };
    for (PassSpec& pass : passes) {
        inherit(outer.defines, pass.defines);
        inherit(outer.bind, pass.bind);
        inherit(outer.set, pass.set);
        inherit(outer.samplers, pass.samplers);
        if (pass.common.empty())
            pass.common = outer.common;
        pass.reinterpret.insert(pass.reinterpret.end(), outer.reinterpret.begin(), outer.reinterpret.end());
        if (auto* loop = std::get_if<LoopSpec>(&pass.kind))
            handDown(pass, loop->passes);
    }
}

void parseFields(const Json& object, const std::string& prefix, std::vector<NamedValues>& fields) {
    for (const Json& member : object.members())
        if (member.is(Json::Kind::Object))
            parseFields(member, prefix + member.name + ".", fields);
        else
            fields.push_back(
                {prefix + member.name, member.where, expressionsAt(object, member.name, 1, 4096)});
}

GraphSpec parseGraph(const Json& json, const Lesson& lesson) {
    GraphSpec spec{pathAt(json, "graph", lesson), wordAt(json, "entry")};
    if (const Json* records = json.find("records"))
        for (const Json& record : records->oneOrMany())
            parseFields(record, "", spec.records.emplace_back(GraphSpec::Record{record.where}).fields);
    else
        spec.records = {{json.where}};
    return spec;
}

class PassParser {
public:
    explicit PassParser(Lesson& lesson) : lesson_(lesson) {}

    std::vector<PassSpec> parseAll(const Json& json) {
        reserveNames(json);
        return parseList(json);
    }

private:
    /// Given names come first, so that a made-up name never takes one.
    void reserveNames(const Json& list) {
        for (const Json& json : list.list()) {
            if (const Json* name = json.find("name")) {
                if (contains(taken_, name->string()))
                    name->fail(fmt::format("two passes are named '{}'", name->text));
                taken_.push_back(name->text);
            }
            if (const Json* inner = json.find("passes"))
                reserveNames(*inner);
        }
    }

    std::string freeName(const std::string& wanted) {
        std::string name = wanted;
        for (int n = 2; contains(taken_, name); ++n)
            name = fmt::format("{} {}", wanted, n);
        taken_.push_back(name);
        return name;
    }

    std::vector<PassSpec> parseList(const Json& list) {
        std::vector<PassSpec> passes;
        for (const Json& json : list.list())
            passes.push_back(parsePass(json));
        return passes;
    }

    PassSpec parsePass(const Json& json) {
        PassSpec pass{.name = wordAt(json, "name").text, .where = json.where};
        const std::string fallbackName = parseKind(json, pass);
        if (pass.name.empty())
            pass.name = freeName(fallbackName);
        if (const Json* defines = json.find("defines"))
            for (const Json& define : defines->members()) {
                checkName(define);
                if (!define.is(Json::Kind::Bool) && !define.is(Json::Kind::Number) &&
                    !define.is(Json::Kind::String))
                    define.failExpected("a number or text");
                const std::string text =
                    define.is(Json::Kind::Bool) ? fmt::format("{}", define.number) : define.text;
                pass.defines.push_back({define.name, {text, define.where}});
            }
        for (const char* key : {"bind", "attributes"})
            if (const Json* bindings = json.find(key))
                for (const Json& binding : bindings->oneOrMany())
                    parseBindings(binding, pass);
        pass.set = namedValuesAt(json, "set", 4096);
        if (const Json* samplers = json.find("samplers"))
            std::ranges::transform(samplers->members(), std::back_inserter(pass.samplers), sampler);
        pass.common = pathAt(json, "common", lesson_);
        pass.when = expressionAt(json, "when");
        pass.bytes = expressionAt(json, "bytes");
        if (const Json* names = json.find("reinterpret"))
            pass.reinterpret = resourceNames(*names, lesson_);
        pass.once = json.boolAt("once");
        if (auto* loop = std::get_if<LoopSpec>(&pass.kind))
            handDown(pass, loop->passes);
        return pass;
    }

    /// An object of names, or a name that binds to the resource called the same.
    void parseBindings(const Json& json, PassSpec& pass) const {
        if (json.is(Json::Kind::String))
            pass.bind.push_back({json.text, resourceName(json, lesson_)});
        else
            for (const Json& binding : json.members())
                pass.bind.push_back({binding.name, resourceName(binding, lesson_)});
    }

    /// Returns a name for a pass that has none.
    std::string parseKind(const Json& json, PassSpec& pass) {
        const std::string& kind = kindOf(json);
        if (kind == "compute") {
            const ComputeSpec& compute = pass.kind.emplace<ComputeSpec>(parseCompute(json));
            return compute.entry.empty() ? stemOf(compute.file.text) : compute.entry.text;
        }
        if (kind == "vertex" || kind == "fragment") {
            const DrawSpec& draw = pass.kind.emplace<DrawSpec>(drawPass(json, lesson_));
            return stemOf((!draw.fragment.empty()   ? draw.fragment
                           : !draw.geometry.empty() ? draw.geometry
                                                    : draw.vertex)
                              .text);
        }
        if (kind == "graph")
            return stemOf(pass.kind.emplace<GraphSpec>(parseGraph(json, lesson_)).file.text);
        if (kind == "passes") {
            pass.kind = parseLoop(json);
            return "loop";
        }
        const std::vector<Word> names = resourceNames(json.require(kind), lesson_);
        if (kind == "clear") {
            pass.kind = ClearSpec{names, expressionsAt(json, "value", 1, 4)};
        } else if (kind == "mipmaps") {
            pass.kind = MipmapsSpec{resourceName(json.require(kind), lesson_)};
        } else if (kind == "copy") {
            pass.kind = CopySpec{resourceName(json.require(kind), lesson_),
                                 resourceName(json.require("to"), lesson_)};
        } else {
            if (names.size() != 2)
                json.require(kind).failExpected("two names, in [ ]");
            pass.kind = SwapSpec{names[0], names[1]};
        }
        return kind + " " + names[0].text;
    }

    ComputeSpec parseCompute(const Json& json) const {
        ComputeSpec spec{.file = pathAt(json, "compute", lesson_), .entry = wordAt(json, "entry")};
        spec.threads = expressionsAt(json, "threads", 1, 3);
        spec.groups = expressionsAt(json, "groups", 1, 3);
        if (const Json* indirect = json.find("indirect"))
            spec.indirect = resourceName(*indirect, lesson_);
        if (!spec.threads.empty() + !spec.groups.empty() + !spec.indirect.empty() != 1)
            json.fail("a compute pass needs exactly one of \"threads\", \"groups\" and \"indirect\"");
        spec.groupSize = expressionsAt(json, "group", 1, 3);
        spec.local = namedValuesAt(json, "local", 1);
        spec.offsets = namedValuesAt(json, "offset", 1);
        if (const Json* nulls = json.find("null"))
            for (const Json& name : nulls->oneOrMany())
                spec.nulls.push_back(word(name));
        return spec;
    }

    LoopSpec parseLoop(const Json& json) {
        LoopSpec spec{.repeat = expressionAt(json, "repeat"), .until = expressionAt(json, "until")};
        if (spec.until && !spec.repeat)
            json.fail("a loop with \"until\" needs \"repeat\", the most iterations that it may take");
        if (const Json* every = json.find("every"); every && !spec.until)
            every->fail("\"every\" goes with \"until\"");
        spec.every = expressionAt(json, "every").value_or(1);
        spec.passes = parseList(json.require("passes"));
        return spec;
    }

    Lesson& lesson_;
    Names taken_;
};

} // namespace

std::vector<PassSpec> passes(const Json& json, Lesson& lesson) {
    return PassParser(lesson).parseAll(json);
}

} // namespace gpulab::parse
