#pragma once

#include "base/files.h"
#include "sample_lessons.h"
#include "virtual_screen.h"

#include <gtest/gtest.h>

namespace gpulab::test {

constexpr const char* yellowTop = "const vec3 top = vec3(1, 1, 0);";

constexpr int windowWidth = 1200;
constexpr int windowHeight = 700;

/// The real program, in a real window, under a user's hands.
class Window : public testing::Test {
protected:
    /// Newer ImGui reports a misuse, where 1.86 lets it pass.
    void TearDown() override {
        EXPECT_FALSE(app && app->out().find("[imgui-error]") != std::string::npos)
            << app->out().substr(0, 500);
    }

    void start(const std::string& path, Words flags = {}) {
        flags.insert(flags.begin(), {GPULAB_BINARY, path, "--device", "software", "--scale", "1", "--window",
                                     fmt::format("{}x{}", windowWidth, windowHeight)});
        app.emplace(flags, home.path(), Words{screen.variable(), "LIBGL_ALWAYS_SOFTWARE=1"});
    }

    testing::AssertionResult startPaint() {
        start(writePaintLesson(home));
        return shows({red, green, blue});
    }

    testing::AssertionResult until(const std::function<bool()>& condition) {
        bool held = false;
        eventually([&] { return (held = condition()) || app->status(); });
        return testing::AssertionResult(held)
               << "title: '" << screen.title() << "', exit status: " << app->status().value_or(-1)
               << ", log: " << app->err();
    }

    /// Of the pure colours, just these.
    testing::AssertionResult shows(const std::vector<Rgb>& colours) {
        return until([&] {
            const Pixels pixels = screen.pixels();
            return std::ranges::all_of(std::array{red, green, blue, yellow, magenta, cyan}, [&](Rgb colour) {
                return pixels.shows(colour) == contains(colours, colour);
            });
        });
    }

    testing::AssertionResult titled(const std::string& title) {
        return until([&] { return screen.title() == title + " - gpulab"; });
    }

    testing::AssertionResult quits() {
        return until([&] { return app->status() == 0; });
    }

    void press(Words keys) {
        keys.insert(keys.begin(), {"key", "--delay", "2"});
        screen.xdotool(keys);
    }

    void type(const std::string& text) { screen.xdotool({"type", "--delay", "2", "--", text}); }

    /// A file dialogue's answer, or any other field's.
    void answer(const std::string& shortcut, const std::string& text) {
        press({shortcut});
        type(text);
        press({"Return"});
    }

    void retypeLine(int line, const std::string& text) {
        answer("ctrl+g", std::to_string(line));
        press({"End", "shift+Home"});
        type(text);
    }

    Pixels exported(const std::string& shortcut, const std::string& name) {
        answer(shortcut, home.path(name));
        EXPECT_TRUE(until([&] { return isFile(home.path(name)); })) << name;
        return Pixels::read(home.path(name));
    }

    std::string contents(const std::string& name) const { return readFile(home.path(name)); }

    void saveByRename(const std::string& name, const std::string& from, const std::string& to) const {
        const std::string draft = home.write(name + "~", replaceAll(contents(name), from, to));
        ASSERT_EQ(std::rename(draft.c_str(), home.path(name).c_str()), 0);
    }

    TempFolder home;
    VirtualScreen screen{windowWidth, windowHeight};
    std::optional<Child> app;
};

} // namespace gpulab::test
