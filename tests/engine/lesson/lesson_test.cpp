#include "support/expect_error.h"

#include "base/files.h"
#include "lesson/catalog.h"
#include "lesson/lesson.h"
#include "lesson/workspace.h"
#include "support/temp_folder.h"

namespace gpulab::test {
namespace {

Lesson parsed(const std::string& text) {
    return parseLesson(text, "l.json", "folder");
}

/// The error for a lesson whose passes start on line 3.
std::string passError(const std::string& passes) {
    return errorOf([&] {
        parsed("{\"format\": 1, // A comment.\n\"resources\": {\"values\": {\"buffer\": \"uint\"}}, "
               "\"passes\": [\n" +
               passes + "]}");
    });
}

/// The error for a lesson with more keys on line 2.
std::string keyError(const std::string& keys) {
    return errorOf([&] { parsed("{\"format\": 1, \"resources\": {}, \"passes\": [],\n" + keys + "\n}"); });
}

TEST(LessonFile, NamesPassesAndChoosesViews) {
    const Lesson lesson =
        parsed(R"({"format": 1, "resources": {"a": {"buffer": "uint"}, "b": {"texture": "r8"}},
        "passes": [{"compute": "sum.comp", "groups": 1}, {"passes": [{"name": "sum", "clear": "a"}, {"clear": "b"}]}]})");
    Names names;
    for (const PassSpec* pass : allPasses(lesson.passes))
        names.push_back(pass->name);
    EXPECT_EQ(names, (Names{"sum 2", "loop", "sum", "clear b"}));
    EXPECT_EQ(std::get<ComputeSpec>(lesson.passes[0].kind).file.text, "folder/sum.comp");
    EXPECT_EQ(lesson.title, "folder");
    EXPECT_EQ(lesson.views, (std::vector<ViewSpec>{{{"a"}}, {{"b"}}}));
}

TEST(LessonFile, MistakesInPassesNameTheirLineAndTheNearestWord) {
    EXPECT_EQ(passError(R"({"compute": "k.comp", "thraeds": 1})"),
              "l.json:3:23: error: unknown key 'thraeds'; did you mean 'threads'?");
    EXPECT_THAT(passError(R"({"compte": "k.comp"})"), says("l.json:3", "did you mean 'compute'"));
    EXPECT_THAT(passError("\n{\"clear\": \"valeus\"}"), says("l.json:4", "did you mean 'values'"));
    EXPECT_THAT(passError(R"({"compute": "k.comp"})"), says("l.json:3", "exactly one of"));
    EXPECT_THAT(passError(R"({"compute": "k.comp", "threads": "2 +"})"),
                says("l.json:3", "expected a value"));
    EXPECT_THAT(passError(R"({"compute": "k.comp", "threads": [1, 1, 1, 1]})"),
                says("l.json:3", "1 to 3 numbers"));
    EXPECT_THAT(passError(R"({"fragment": "f.frag"})"), says("l.json:3", "\"target\" is missing"));
    EXPECT_THAT(passError(R"({"swap": "values"})"), says("l.json:3", "two names"));
    EXPECT_THAT(passError(R"({"until": "values", "passes": []})"), says("l.json:3", "needs \"repeat\""));
    EXPECT_THAT(passError(R"({"every": 2, "repeat": 4, "passes": []})"),
                says("l.json:3", "goes with \"until\""));
    EXPECT_THAT(passError(R"({"name": "a", "passes": [{"name": "a", "passes": []}]})"),
                says("l.json:3", "two passes"));
    EXPECT_THAT(passError(R"({"geometry": "g.geom"})"), says("l.json:3", "needs a \"vertex\" shader"));
    EXPECT_THAT(passError(R"({"graph": "g.hlsl", "records": [3]})"), says("l.json:3", "an object"));
    EXPECT_THAT(passError(R"({"graph": "g.hlsl", "record": []})"), says("l.json:3", "records"));
    EXPECT_THAT(passError(R"({"clear": "values"},)"), says("l.json:3", "a comma must not follow"));
    EXPECT_THAT(passError("7"), says("l.json:3", "an object"));
}

TEST(LessonFile, OtherMistakesNameTheirLine) {
    EXPECT_THAT(keyError(R"("titel": "x")"), says("l.json:2", "did you mean 'title'"));
    EXPECT_THAT(keyError(R"("title": 3)"), says("l.json:2", "takes text"));
    EXPECT_THAT(keyError(R"("passes": [])"), says("l.json:2", "appears twice"));
    EXPECT_THAT(keyError(R"("render": [0, 5])"), says("l.json:2", "from 1 to"));
    EXPECT_THAT(keyError(R"("params": {"time": {"type": "float"}})"), says("l.json:2", "built-in name"));
    EXPECT_THAT(keyError(R"("params": {"n": {"type": "uint", "value": 9, "max": 5}})"),
                says("l.json:2", "maximum is 5"));
    EXPECT_THAT(keyError(R"("params": {"n": {"type": "unit"}})"), says("l.json:2", "did you mean 'uint'"));
    EXPECT_THAT(keyError("\"title\": " + std::string(100, '[')), says("l.json:2", "nested more than"));
    EXPECT_THAT(errorOf([] { parsed(R"({"novelty": 1, "format": 2})"); }), says("l.json:1", "update gpulab"));
    EXPECT_THAT(errorOf([] { parsed(""); }), says("l.json:1", "invalid JSON"));
}

class TestScope : public Scope {
public:
    std::optional<Value> lookup(const std::string& name) const override {
        if (name == "op")
            return Value{1, &options_};
        return name == "photo.width" ? std::optional(Value{640}) : std::nullopt;
    }
    Names names() const override { return {"op", "photo.width"}; }

private:
    Names options_{"add", "min"};
};

double evaluated(const std::string& text) {
    return Expression::parse(text, {"l.json", 4}).evaluate(TestScope());
}

TEST(Expressions, FollowCsPrecedenceOnDoubles) {
    const std::pair<const char*, double> cases[] = {{"1 + 2 * 3", 7},
                                                    {"(1 + 2) * 3", 9},
                                                    {"10 - 4 - 3", 3},
                                                    {"7 / 2", 3.5},
                                                    {"7 % 4", 3},
                                                    {"-2 * -3", 6},
                                                    {"1 << 2 + 1", 8},
                                                    {"9 >> 1", 4},
                                                    {"6 & 3 | 8 ^ 1", 11},
                                                    {"1 < 2 == 1", 1},
                                                    {"!0 && 0 || 2", 1},
                                                    {"0 ? 1 : 0 ? 2 : 3", 3},
                                                    {"1e-1 + .4", 0.5},
                                                    {"5E-1", 0.5},
                                                    {"0x1e-1", 29},
                                                    {"true + true", 2},
                                                    {"ceil(photo.width / 256)", 3},
                                                    {"clamp(pow(2, 5), 0, min(9, 8))", 8},
                                                    {"log2(1024)", 10},
                                                    {"op == 'min'", 1},
                                                    {"'add' != op", 1}};
    for (const auto& [text, value] : cases)
        EXPECT_DOUBLE_EQ(evaluated(text), value) << text;
}

TEST(Expressions, MistakesAreNamed) {
    const auto error = [](const std::string& text) { return errorOf([&] { evaluated(text); }); };
    EXPECT_THAT(error("photo.widht"), says("l.json:4", "did you mean 'photo.width'"));
    EXPECT_THAT(error("op == 'mix'"), says("l.json:4", "did you mean 'min'"));
    EXPECT_THAT(error("sqr(4)"), says("l.json:4", "did you mean 'sqrt'"));
    EXPECT_THAT(error("max(1)"), says("l.json:4", "takes 2"));
    EXPECT_THAT(error("(1"), says("l.json:4", "expected ')'"));
    EXPECT_THAT(error("1 2"), says("l.json:4", "unexpected '2'"));
    EXPECT_THAT(error(std::string(500, '(')), says("l.json:4", "nested more than"));
    EXPECT_THAT(errorOf([] {
                    Expression::parse("0 / 0", {"l.json", 4}).whole(TestScope(), "the count", 1, 9);
                }),
                says("l.json:4", "must be from 1 to 9"));
}

TEST(Params, ReadAndWriteText) {
    const auto assigned = [](Param::Type type, std::size_t components, const std::string& text) {
        Param param{
            .name = "p", .type = type, .value = std::vector<double>(components), .options = {"add", "max"}};
        const std::string error = errorOf([&] { assign(param, text); });
        return error == "no error" ? valueText(param) : error;
    };
    using enum Param::Type;
    EXPECT_EQ(assigned(Float, 3, "[1, 2.5, -3]"), "1,2.5,-3");
    EXPECT_EQ(assigned(Int, 2, "4"), "4,4");
    EXPECT_EQ(assigned(Uint, 1, "0xffffffff"), "4294967295");
    EXPECT_EQ(assigned(Colour, 4, "#ff3300"), "1,0.2,0,1");
    EXPECT_EQ(assigned(Switch, 1, "ON"), "true");
    EXPECT_EQ(assigned(Choice, 1, "max"), "max");
    EXPECT_THAT(assigned(Choice, 1, "mac"), says("gpulab", "did you mean 'max'"));
    EXPECT_THAT(assigned(Uint, 1, "-1"), says("gpulab", "fits in a uint"));
    EXPECT_THAT(assigned(Int, 1, "1.5"), says("gpulab", "whole number"));
    EXPECT_THAT(assigned(Float, 3, "1,2"), says("gpulab", "3 numbers"));
    for (const char* text : {"nan", "", "1x", "+-1", "0x-1"})
        EXPECT_THAT(assigned(Float, 1, text), says("gpulab", "takes a number")) << text;
}

TEST(Workspace, FollowsTheOriginalExceptWhereTheUserEdited) {
    const TempFolder folder;
    const auto sync = [&] { syncWorkspace(folder.path("original"), folder.path("copy")); };
    const auto copy = [&](const std::string& name) { return readFile(folder.path("copy/" + name)); };
    const auto release = [&](const std::string& text) {
        for (const char* name : {"kept", "edited", "solution/deleted"})
            folder.write(std::string("original/") + name, text);
        sync();
    };
    release("1");
    folder.write("copy/edited", "mine");
    std::remove(folder.path("copy/solution/deleted").c_str());
    release("2");
    EXPECT_EQ((Names{copy("kept"), copy("edited"), copy("solution/deleted")}), (Names{"2", "mine", "2"}));
    folder.write("copy/.workspace.json", "damaged");
    release("3");
    EXPECT_EQ((Names{copy("kept"), copy("edited")}), (Names{"2", "mine"}));
}

TEST(Catalog, LocatesLessonsAndSaysWhatIsWrong) {
    const TempFolder folder;
    EXPECT_THAT(errorOf([&] { locateLesson(folder.path()); }), says(folder.path(), "no lesson.json"));
    EXPECT_THAT(errorOf([&] { locateLesson(folder.write("a.txt", "")); }), says("a.txt", "not a lesson"));
    EXPECT_THAT(errorOf([&] { locateLesson(folder.path("a.comp")); }), says("a.comp", "no such file"));
    const std::string file = folder.write("lesson.json", "{}");
    EXPECT_EQ(locateLesson(folder.path() + "/"), file);
}

TEST(LessonFile, AChoiceStartsAtAnOptionWhateverItsBounds) {
    const Lesson lesson = parsed(R"({"format": 1, "resources": {}, "passes": [], "params": {
        "high": {"type": "choice", "options": [32, 64], "min": 32},
        "low": {"type": "choice", "options": [32, 64], "max": -1}}})");
    EXPECT_EQ(valueText(lesson.params.at(0)), "32");
    EXPECT_EQ(valueText(lesson.params.at(1)), "32");
}

} // namespace
} // namespace gpulab::test
