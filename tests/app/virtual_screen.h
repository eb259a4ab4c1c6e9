#pragma once

#include "child.h"
#include "pixels.h"

#include <memory>

namespace gpulab::test {

/// An X server of the test's own, with no window manager and at most one window.
class VirtualScreen {
public:
    VirtualScreen(int width, int height);
    ~VirtualScreen();

    /// DISPLAY=:n
    const std::string& variable() const { return variable_; }
    Pixels pixels() const;
    /// "" until the window shows.
    std::string title() const;
    void xdotool(Words arguments) const;
    /// What a window manager sends for the close button.
    void askToClose(unsigned long window = 0) const;
    /// 0 while none shows.
    unsigned long window() const;
    /// What a window manager does to minimise a window, or to bring it back.
    void setMinimised(unsigned long window, bool minimised) const;
    /// Acts as a file manager does, through XDND. False if the window did not take the file.
    bool drop(const std::string& file, Point point) const;

private:
    struct Connection;

    TempFolder home_;
    Child server_;
    std::string variable_;
    std::unique_ptr<Connection> x_;
};

} // namespace gpulab::test
