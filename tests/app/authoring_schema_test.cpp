#include "base/files.h"
#include "base/json.h"
#include "base/paths.h"
#include "child.h"
#include "lesson/lesson.h"
#include "support/expect_error.h"

#include <set>

namespace gpulab::test {
namespace {

std::string schemaPath() {
    return shippedPath("docs/lesson.schema.json");
}

/// Debian's validator, which knows no comments, so they go first.
std::vector<bool> validate(const Names& texts) {
    const TempFolder folder;
    Words command{"/usr/bin/python3", "-m", "jsonschema", "--output", "pretty", schemaPath()};
    for (std::size_t i = 0; i < texts.size(); ++i) {
        folder.write(fmt::format("{}.json", i), Json::parse(texts[i], "lesson.json").dump());
        command.insert(command.end(), {"-i", fmt::format("{}.json", i)});
    }
    const Outcome outcome = runToEnd(command, folder.path());
    std::vector<bool> valid;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        const std::string name = fmt::format("===({}.json)", i);
        valid.push_back(outcome.out.find("[SUCCESS]" + name) != std::string::npos);
        EXPECT_TRUE(valid.back() || outcome.err.find("[ValidationError]" + name) != std::string::npos)
            << outcome.err;
    }
    return valid;
}

std::string parsing(const std::string& text) {
    return errorOf([&] { parseLesson(text, "lesson.json", "."); });
}

/// Has every kind of object.
constexpr const char* sample = R"({"format": 1, "params": {"n": {"type": "uint"}},
"resources": {"b": {"buffer": "uint", "count": 4}, "t": {"texture": "rgba8"}},
"passes": [{"compute": "k.comp", "threads": "n"},
           {"vertex": "v.vert", "fragment": "f.frag", "target": "t", "draw": {"count": 3}}, {"clear": "b"}],
"views": [{"resource": "t"}],
"tasks": [{"id": "a", "title": "A", "place": {"file": "k.comp"},
           "check": {"cases": [{"seed": 1}], "compare": [{"tolerance": 0, "resource": "b"}], "speed": {"within": 2}}}]})";

TEST(Schema, AcceptsEveryShippedLessonAndTemplate) {
    Names files;
    Names texts;
    for (const char* folder : {"lessons", "assets/templates"})
        for (const std::string& name : listFilesBelow(shippedPath(folder)))
            if (fileNameOf(name) == "lesson.json") {
                files.push_back(name);
                texts.push_back(readFile(joinPath(shippedPath(folder), name)));
            }
    ASSERT_GT(files.size(), 10U);
    const std::vector<bool> valid = validate(texts);
    for (std::size_t i = 0; i < files.size(); ++i)
        EXPECT_TRUE(valid[i]) << files[i];
}

TEST(Schema, RefusesWhatTheParserRefuses) {
    const std::pair<const char*, const char*> faults[] = {
        {R"("format": 1)", R"("format": 2)"},
        {R"("format": 1,)", ""},
        {R"("views")", R"("veiws")"},
        {R"("type": "uint")", R"("type": "word")"},
        {R"("type": "uint")", R"("type": "choice")"},
        {R"("n": {)", R"("2n": {)"},
        {R"("count": 4)", R"("size": [4, 4])"},
        {R"("count": 4)", R"("fill": 1, "data": [1])"},
        {R"("count": 4)", R"("seed": 1)"},
        {R"("texture": "rgba8")", R"("texture": "rgba8", "wrap": "round")"},
        {R"("threads": "n")", R"("threads": [1, 2, 3, 4])"},
        {R"("threads": "n")", R"("threads": 1, "groups": 1)"},
        {R"("threads": "n")", R"("threads": 1, "target": "t")"},
        {R"("target": "t")", R"("target": "t", "viewport": [1, 2, 3])"},
        {R"("clear": "b")", R"("copy": "b")"},
        {R"("clear": "b")", R"("passes": [{"swap": ["b"]}])"},
        {R"("clear": "b")", R"("passes": [], "until": 1)"},
        {R"("resource": "t")", R"("resource": "t", "iteration": 0)"},
        {R"("id": "a")", R"("id": "a b")"},
        {R"("file": "k.comp")", R"("file": "k.comp", "find": "x", "line": 1)"},
        {R"([{"seed": 1}])", "[]"},
        {R"("compare": [{"tolerance": 0, "resource": "b"}],)", ""},
        {R"("tolerance": 0)", R"("tolerance": -1)"},
        {R"("within": 2)", R"("within": 0)"}};
    Names texts{sample};
    for (const auto& [from, to] : faults)
        texts.push_back(replaceAll(sample, from, to));
    const std::vector<bool> valid = validate(texts);
    for (std::size_t i = 0; i < texts.size(); ++i) {
        EXPECT_EQ(valid[i], i == 0) << texts[i];
        EXPECT_EQ(parsing(texts[i]) == "no error", i == 0) << texts[i];
    }
}

/// Given a key like no other, the parser lists those that it knows.
TEST(Schema, DescribesJustTheKeysThatTheParserAllows) {
    const Json schema = Json::parse(readFile(schemaPath()), schemaPath());
    const std::pair<const char*, const char*> objects[] = {
        {R"("format": 1)", ""},
        {R"("type": "uint")", "$defs param"},
        {R"("texture": "rgba8")", "$defs resourceKeys"},
        {R"("clear": "b")", "$defs pass"},
        {R"("count": 3)", "$defs pass properties draw"},
        {R"("resource": "t")", "$defs view"},
        {R"("id": "a")", "$defs task"},
        {R"("file": "k.comp")", "$defs task properties place"},
        {R"("speed": {"within": 2})", "$defs check"},
        {R"("seed": 1)", "$defs check properties cases items"},
        {R"("within": 2)", "$defs check properties speed"},
        {R"("tolerance": 0)", "$defs comparison anyOf"}};
    for (const auto& [key, path] : objects) {
        const std::string message = parsing(replaceAll(sample, key, R"("qqqqqqqqqqqqqqqq": 0)"));
        std::set<std::string> allowed;
        for (const std::string& name : split(message.substr(message.rfind(':') + 1), ','))
            allowed.emplace(trim(name));
        const Json* object = &schema;
        for (const std::string& step : split(path, ' '))
            object = step.empty()      ? object
                     : step == "anyOf" ? &object->require(step).list().back()
                                       : &object->require(step);
        std::set<std::string> described;
        for (const Json& property : object->require("properties").members())
            if (!property.stringAt("description").empty())
                described.insert(property.name);
        EXPECT_EQ(described, allowed) << message;
    }
}

} // namespace
} // namespace gpulab::test
