#include "base/files.h"
#include "base/spelling.h"
#include "lesson/parse.h"
#include "lesson/pass_language.h"
#include "lesson/task.h"

#include <limits>

namespace gpulab::parse {
namespace {

constexpr int maxFrames = 100'000;
constexpr int maxInt = std::numeric_limits<int>::max();

/// Edges, and the resources that HLSL brings along, are known only once the kernels have compiled.
bool hasHlsl(const Lesson& lesson) {
    return std::ranges::any_of(allPasses(lesson.passes),
                               [](const PassSpec* pass) { return runsHlsl(*pass); });
}

double marginAt(const Json& object, std::string_view key) {
    if (object.numberAt(key) < 0)
        object.require(key).failExpected("a number that is not negative");
    return object.numberAt(key);
}

CompareSpec comparison(const Json& json, const Lesson& lesson) {
    const bool plain = json.is(Json::Kind::String);
    if (!plain)
        json.allowKeys(
            {"resource", "after", "iteration", "tolerance", "relative", "count", "unordered", "values"});
    const Json& name = plain ? json : json.require("resource");
    CompareSpec spec{{(hasHlsl(lesson) ? word(name) : resourceName(name, lesson)).text}, name.where};
    // The records of an edge have no order.
    spec.unordered = spec.probe.resource.find("->") != std::string::npos;
    if (plain)
        return spec;
    moment(json, lesson, spec.probe);
    spec.tolerance = marginAt(json, "tolerance");
    spec.relative = marginAt(json, "relative");
    spec.count = expressionAt(json, "count");
    spec.unordered = json.boolAt("unordered", spec.unordered);
    if (const Json* values = json.find("values")) {
        flatten(*values, spec.values);
        if (spec.values.empty())
            values->failExpected("at least one number");
    }
    return spec;
}

std::string settingText(const Json& value) {
    if (value.is(Json::Kind::String))
        return value.text;
    if (value.is(Json::Kind::Bool))
        return value.asBool() ? "true" : "false";
    Names components;
    for (const Json& item : value.oneOrMany())
        components.push_back(fmt::format("{}", item.asNumber()));
    return join(components, ",");
}

/// What a check and its cases have in common. The case's wins.
void readShared(const Json& json, const Lesson& lesson, CaseSpec& spec) {
    if (const Json* set = json.find("set"))
        for (const Json& member : set->members()) {
            const Param* param = findNamed(lesson.params, member.name);
            if (!param)
                member.fail(fmt::format("there is no param '{}'{}", member.name,
                                        suggestion(member.name, namesOf(lesson.params))));
            Param trial = *param;
            assign(trial, settingText(member), member.where);
            spec.params[member.name] = valueText(trial);
        }
    spec.clean = json.boolAt("clean", spec.clean);
    if (const Json* compare = json.find("compare")) {
        spec.compare.clear();
        for (const Json& item : compare->oneOrMany())
            spec.compare.push_back(comparison(item, lesson));
    }
}

ResourceSpec variedResource(const Json& changes, const Json& resources, const Lesson& lesson) {
    const Json* original = resources.find(changes.name);
    if (!original)
        changes.fail(fmt::format("there is no resource '{}'{}", changes.name,
                                 suggestion(changes.name, namesOf(resources.items))));
    Json varied = *original;
    varied.where = changes.where;
    const auto drop = [&](std::initializer_list<std::string_view> keys) {
        return std::erase_if(varied.items, [&](const Json& key) { return isOneOf(key.name, keys); }) > 0;
    };
    const bool lostContents = drop({"file", "data"});
    const Json* fill = changes.find("fill");
    if (changes.find("file") || changes.find("data") || (fill && fill->text != "random"))
        drop({"fill", "seed", "range"});
    else if (lostContents)
        varied.set("fill", "random");
    for (const Json& key : changes.members())
        varied.set(key.name, key);
    return resource(varied, lesson);
}

std::string describeChanges(const Json& changes) {
    const Json* size = changes.find("size");
    if (size && size->is(Json::Kind::Array))
        return fmt::format("a {}x{} {}", size->items[0].text, size->items[1].text, changes.name);
    if (const Json* count = changes.find("count"))
        return fmt::format("{}.count={}", changes.name, count->text);
    return "other data in " + changes.name;
}

/// `spec` comes with the check's own settings.
CaseSpec input(const Json& json, CaseSpec spec, const Json& resources, const Lesson& lesson) {
    readShared(json, lesson, spec);
    Names parts;
    for (const Param& param : lesson.params)
        if (spec.params.contains(param.name))
            parts.push_back(param.name + "=" + spec.params[param.name]);
    if (const Json* size = json.find("size")) {
        spec.render = imageSize(*size);
        parts.push_back(fmt::format("size {}x{}", (*spec.render)[0], (*spec.render)[1]));
    }
    if (const Json* varied = json.find("resources"))
        for (const Json& changes : varied->members()) {
            spec.resources.push_back(variedResource(changes, resources, lesson));
            parts.push_back(describeChanges(changes));
        }
    if (const Json* frames = json.find("frames")) {
        spec.frames = wholeNumber(*frames, 1, maxFrames);
        parts.push_back(fmt::format("{} frame{}", spec.frames, spec.frames == 1 ? "" : "s"));
    }
    if (const Json* time = json.find("time")) {
        spec.time = time->asNumber();
        parts.push_back(fmt::format("time {}", spec.time));
    }
    if (const Json* mouse = json.find("mouse")) {
        const std::vector<Json>& items = mouse->list();
        if (items.size() != 2 && items.size() != 3)
            mouse->failExpected("x, y and, for a button that is down, 1");
        for (std::size_t i = 0; i < items.size(); ++i)
            spec.mouse[i] = items[i].is(Json::Kind::Bool) ? items[i].number : items[i].asNumber();
        parts.push_back(fmt::format("the mouse {} at ({}, {})", spec.mouse[2] != 0 ? "down" : "up",
                                    spec.mouse[0], spec.mouse[1]));
    }
    if (const Json* seed = json.find("seed")) {
        spec.seed = wholeNumber(*seed, 0, maxInt);
        parts.push_back(fmt::format("seed {}", *spec.seed));
    }
    if (const Json* shuffle = json.find("shuffle")) {
        spec.shuffle = wholeNumber(*shuffle, 1, maxInt);
        parts.push_back(fmt::format("shuffle {}", *spec.shuffle));
    }
    spec.label = json.stringAt("name", join(parts, ", "));
    return spec;
}

Names inputKeysAnd(Names keys) {
    keys.insert(keys.end(),
                {"name", "set", "seed", "size", "frames", "time", "mouse", "shuffle", "resources"});
    return keys;
}

CounterBound counterBound(const Json& json) {
    json.allowKeys({"min", "max"});
    if (json.items.empty())
        json.failExpected(R"("min", "max" or both)");
    const auto bound = [&](const char* key) {
        return json.find(key) ? std::optional(json.numberAt(key)) : std::nullopt;
    };
    return {{json.name, json.where}, bound("min"), bound("max")};
}

SpeedSpec speedGoal(const Json& json, const CaseSpec& shared, const Json& resources, const Lesson& lesson) {
    json.allowKeys(inputKeysAnd({"pass", "within", "counters"}));
    SpeedSpec speed{.input = input(json, shared, resources, lesson)};
    if (const Json* counters = json.find("counters"))
        for (const Json& counter : counters->members())
            speed.bounds.push_back(counterBound(counter));
    if ((speed.bounds.empty() || json.find("within")) &&
        (speed.within = json.require("within").asNumber()) <= 0)
        json.require("within").failExpected("a factor above 0");
    if (const Json* pass = json.find("pass"))
        speed.pass = passName(*pass, lesson);
    return speed;
}

CheckSpec check(const Json& json, const Json& resources, const Lesson& lesson) {
    json.allowKeys({"when", "set", "cases", "compare", "clean", "speed"});
    CheckSpec spec{expressionAt(json, "when")};
    CaseSpec shared;
    readShared(json, lesson, shared);
    const Json* cases = json.find("cases");
    if (cases && cases->list().empty())
        cases->failExpected("at least one case");
    for (const Json& each : cases ? cases->items : std::vector<Json>(1, Json::object())) {
        each.allowKeys(inputKeysAnd({"compare", "clean"}));
        spec.cases.push_back(input(each, shared, resources, lesson));
        if (spec.cases.back().compare.empty() && !spec.cases.back().clean)
            (cases ? each : json).fail("nothing is compared here: name a resource in \"compare\"");
    }
    if (const Json* speed = json.find("speed"))
        spec.speed = speedGoal(*speed, shared, resources, lesson);
    return spec;
}

void readPlace(const Json& json, const Lesson& lesson, TaskInfo& task) {
    json.allowKeys({"file", "find", "line"});
    task.place.file = joinWritten(lesson.folder, word(json.require("file")).text);
    task.find = wordAt(json, "find").text;
    const Json* line = json.find("line");
    if (line && !task.find.empty())
        json.fail("a place takes only one of \"find\" and \"line\"");
    if (task.find.empty())
        task.place.line = line ? wholeNumber(*line, 1, maxInt) : 1;
}

TaskSpec task(const Json& json, const Json& resources, const Lesson& lesson) {
    json.allowKeys({"id", "title", "goal", "place", "hints", "points", "check"});
    const Json& id = json.require("id");
    if (!std::ranges::all_of(word(id).text, [](char c) { return isIdentifierChar(c) || c == '-'; }))
        id.failExpected("letters, digits, - and _");
    TaskInfo info{.id = id.text,
                  .title = word(json.require("title")).text,
                  .goal = json.stringAt("goal"),
                  .where = id.where,
                  .points = json.find("points") ? marginAt(json, "points") : 1};
    if (const Json* hints = json.find("hints"))
        for (const Json& hint : hints->oneOrMany())
            info.hints.push_back(word(hint).text);
    const Json* place = json.find("place");
    if (place)
        readPlace(*place, lesson, info);
    return {info, std::make_shared<const CheckSpec>(check(json.require("check"), resources, lesson)),
            place ? place->require("file").where : Location{}};
}

} // namespace

std::shared_ptr<const CaseSpec> fullSize(const Json& json, const Json& resources, const Lesson& lesson) {
    json.allowKeys({"name", "set", "size", "resources"});
    return std::make_shared<const CaseSpec>(input(json, {}, resources, lesson));
}

std::vector<TaskSpec> tasks(const Json& json, const Json& resources, const Lesson& lesson) {
    std::vector<TaskSpec> all;
    for (const Json& each : json.list()) {
        TaskSpec next = task(each, resources, lesson);
        for (const TaskSpec& earlier : all)
            if (earlier.info.id == next.info.id)
                failInput(next.info.where, fmt::format("the task on line {} already has the id '{}'",
                                                       earlier.info.where.line, next.info.id));
        all.push_back(std::move(next));
    }
    return all;
}

} // namespace gpulab::parse
