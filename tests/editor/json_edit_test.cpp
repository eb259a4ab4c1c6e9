#include "editor/glossary.h"
#include "editor/json_edit.h"

#include <gmock/gmock.h>
#include <random>

namespace gpulab {
namespace {

constexpr const char* commented = R"({
  // The passes.
  "passes": [
    // First.
    { "compute": "a.comp", "groups": -1.5e-3 }, // Fast.
    { "compute": "b \" // .comp" } // Slow.
  ],
  "resources": {} /* None yet. */
})";

TEST(JsonEdit, ChangesOnlyWhatItMust) {
    const auto changed = [](const char* from, const char* to) { return replaceAll(commented, from, to); };
    EXPECT_EQ(withValue(commented, {"passes", "0", "groups"}, 4), changed("-1.5e-3", "4"));
    EXPECT_EQ(withValue(commented, {"passes", "0", "set", "n"}, "m"),
              changed("e-3", R"(e-3, "set": { "n": "m" })"));
    EXPECT_EQ(withValue(commented, {"passes", "2"}, 7), changed(" // Slow.", ", // Slow.\n    7"));
    EXPECT_EQ(withValue(commented, {"resources", "v"}, 1), changed("{}", "{\n    \"v\": 1\n  }"));
    EXPECT_EQ(withoutValue(commented, {"passes", "0", "groups"}), changed(R"(, "groups": -1.5e-3)", ""));
    EXPECT_EQ(withKey(commented, {"resources"}, "let"), changed("resources", "let"));
    EXPECT_THAT(movedDown(commented, {"passes", "0"}), testing::HasSubstr(R"(
    { "compute": "b \" // .comp" }, // Slow.
    // First.
    { "compute": "a.comp", "groups": -1.5e-3 } // Fast.
)"));
}

TEST(JsonEdit, RandomEditsAgreeWithEditsOfTheTreeAndKeepEveryComment) {
    std::mt19937 random(18);
    for (int round = 0; round < 200; ++round) {
        std::string text = commented;
        Json tree = Json::parse(text, "");
        for (int step = 0; step < 12; ++step) {
            Json& list = tree.items[random() % 2];
            const bool named = list.is(Json::Kind::Object);
            const std::size_t at = random() % (list.items.size() + 1);
            const JsonPath path{list.name, !named                   ? std::to_string(at)
                                           : at < list.items.size() ? list.items[at].name
                                                                    : "k" + std::to_string(step)};
            if (at == list.items.size()) {
                text = withValue(text, path, step);
                named ? list.set(path[1], step) : list.add(step);
            } else if (random() % 2 == 0) {
                text = withoutValue(text, path);
                list.items.erase(list.items.begin() + static_cast<std::ptrdiff_t>(at));
            } else if (at + 1 < list.items.size()) {
                text = movedDown(text, path);
                std::swap(list.items[at], list.items[at + 1]);
            }
            ASSERT_EQ(Json::parse(text, "").dump(), tree.dump()) << text;
        }
        for (const char* comment : {"// The passes.", "// First.", "// Fast.", "// Slow.", "/* None yet. */"})
            ASSERT_THAT(text, testing::HasSubstr(comment));
    }
}

TEST(LessonSchema, CompletesKeysAndWordsByTheirPlace) {
    Glossary glossary("lesson.json", TextLanguage::Plain);
    const auto offered = [&](const std::string& text) {
        return namesOf(glossary.completions(text, text.rfind('"') + 1, text.size(), false));
    };
    EXPECT_EQ(offered(R"({"passes": [{}, {"passes": [{"compute": "a", "thr)"), Names{"threads"});
    EXPECT_EQ(offered(R"({"resources": {"a": {"wrap": "m)"), Names{"mirror"});
    EXPECT_EQ(offered(R"({"title": "thr)"), Names{});
}

} // namespace
} // namespace gpulab
