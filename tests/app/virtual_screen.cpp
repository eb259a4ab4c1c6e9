#include "virtual_screen.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace gpulab::test {
namespace {

std::string uriOf(const std::string& file) {
    constexpr const char* digits = "0123456789ABCDEF";
    std::string uri = "file://";
    for (const unsigned char c : file)
        uri += std::isalnum(c) || c == '/' ? std::string(1, static_cast<char>(c))
                                           : std::string{'%', digits[c >> 4], digits[c & 15]};
    return uri + "\r\n";
}

} // namespace

struct VirtualScreen::Connection {
    Display* display;

    Window root() const { return XDefaultRootWindow(display); }
    Atom atom(const char* name) const { return XInternAtom(display, name, False); }

    Window shownWindow() const {
        Window unused = 0;
        Window* children = nullptr;
        unsigned count = 0;
        XQueryTree(display, root(), &unused, &unused, &children, &count);
        Window shown = 0;
        for (unsigned i = 0; i < count; ++i)
            if (XWindowAttributes about; XGetWindowAttributes(display, children[i], &about) &&
                                         about.map_state == IsViewable && about.width > 1) {
                shown = children[i];
                // Wine leaves room for a frame, and also maps a window of one pixel.
                if (about.x != 0 || about.y != 0)
                    XMoveWindow(display, shown, 0, 0);
            }
        XFree(children);
        return shown;
    }

    void tell(const char* type, std::initializer_list<unsigned long> data, Window window = 0) const {
        XEvent event{};
        event.xclient.type = ClientMessage;
        event.xclient.window = window ? window : shownWindow();
        event.xclient.message_type = atom(type);
        event.xclient.format = 32;
        std::copy(data.begin(), data.end(), event.xclient.data.l);
        XSendEvent(display, event.xclient.window, False, NoEventMask, &event);
        XFlush(display);
    }

    bool await(int type, XEvent& event) const {
        return eventually([&] { return XCheckTypedEvent(display, type, &event) != 0; });
    }

    void answer(const XSelectionRequestEvent& request, const std::string& text) const {
        XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                        reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
        XEvent event{};
        event.xselection = {SelectionNotify,
                            0,
                            True,
                            display,
                            request.requestor,
                            request.selection,
                            request.target,
                            request.property,
                            request.time};
        XSendEvent(display, request.requestor, False, NoEventMask, &event);
        XFlush(display);
    }
};

VirtualScreen::VirtualScreen(int width, int height)
    : server_({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
               std::to_string(width) + "x" + std::to_string(height) + "x24"},
              home_.path()) {
    eventually([&] { return server_.out().ends_with('\n') || server_.status(); });
    if (!server_.out().ends_with('\n'))
        throw std::runtime_error("Xvfb did not start: " + server_.err());
    const std::string name = ":" + std::to_string(std::stoi(server_.out()));
    variable_ = "DISPLAY=" + name;
    x_ = std::make_unique<Connection>(Connection{XOpenDisplay(name.c_str())});
    if (!x_->display)
        throw std::runtime_error("cannot open the display " + name);
    // A window may go between two of our requests.
    XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
}

VirtualScreen::~VirtualScreen() {
    XCloseDisplay(x_->display);
}

Pixels VirtualScreen::pixels() const {
    Pixels pixels{XDisplayWidth(x_->display, 0), XDisplayHeight(x_->display, 0), {}};
    XImage* image = XGetImage(x_->display, x_->root(), 0, 0, pixels.width, pixels.height, 0xffffff, ZPixmap);
    const auto* first = reinterpret_cast<const Rgb*>(image->data);
    pixels.values.assign(first, first + static_cast<std::ptrdiff_t>(pixels.width) * pixels.height);
    XDestroyImage(image);
    return pixels;
}

std::string VirtualScreen::title() const {
    XTextProperty text{};
    if (!XGetTextProperty(x_->display, x_->shownWindow(), &text, x_->atom("_NET_WM_NAME")))
        return "";
    std::string title(reinterpret_cast<const char*>(text.value), text.nitems);
    XFree(text.value);
    return title;
}

void VirtualScreen::xdotool(Words arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    if (const Outcome outcome = runToEnd(arguments, home_.path(), {variable_}); outcome.status != 0)
        throw std::runtime_error("xdotool failed: " + outcome.err);
}

void VirtualScreen::askToClose(unsigned long window) const {
    x_->tell("WM_PROTOCOLS", {x_->atom("WM_DELETE_WINDOW")}, window);
}

unsigned long VirtualScreen::window() const {
    return x_->shownWindow();
}

void VirtualScreen::setMinimised(unsigned long window, bool minimised) const {
    const long state[] = {minimised ? IconicState : NormalState, None};
    XChangeProperty(x_->display, window, x_->atom("WM_STATE"), x_->atom("WM_STATE"), 32, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(state), 2);
    minimised ? XUnmapWindow(x_->display, window) : XMapWindow(x_->display, window);
    XSync(x_->display, False);
}

bool VirtualScreen::drop(const std::string& file, Point point) const {
    constexpr unsigned long version = 5;
    xdotool({"mousemove", std::to_string(point.x), std::to_string(point.y)});
    const Window source = XCreateSimpleWindow(x_->display, x_->root(), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(x_->display, x_->atom("XdndSelection"), source, CurrentTime);
    x_->tell("XdndEnter", {source, version << 24, x_->atom("text/uri-list")});
    x_->tell("XdndPosition", {source, 0, static_cast<unsigned long>(point.x << 16 | point.y), CurrentTime,
                              x_->atom("XdndActionCopy")});
    XEvent event{};
    if (!x_->await(ClientMessage, event) || (event.xclient.data.l[1] & 1) == 0)
        return false;
    x_->tell("XdndDrop", {source, 0, CurrentTime});
    if (!x_->await(SelectionRequest, event))
        return false;
    x_->answer(event.xselectionrequest, uriOf(file));
    return x_->await(ClientMessage, event) && event.xclient.message_type == x_->atom("XdndFinished");
}

} // namespace gpulab::test
