#include "ui/host/canvas.h"

#include "base/clock.h"
#include "base/scope_exit.h"
#include "formats/data_file.h"

#include <cmath>

namespace gpulab {
namespace {

template <class T>
std::uint64_t hashOf(const ImVector<T>& items) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(items.Data), static_cast<std::size_t>(items.size_in_bytes())});
}

} // namespace

Canvas::Canvas() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigInputTextCursorBlink = false;
    compat::setUp(ImGui::GetIO());
    enterContext();
}

Canvas::~Canvas() {
    leaveContext();
    ImGui::DestroyContext();
}

void Canvas::enterContext() {
    ImGui_ImplOpenGL3_Init("#version 330 core");
    inContext_ = true;
    lastFrame_ = 0;
}

void Canvas::leaveContext() {
    if (!std::exchange(inContext_, false))
        return;
    Picture::dropAll();
    ImGui_ImplOpenGL3_Shutdown();
}

bool Canvas::build(App& app, ImVec2 size, float scale) {
    const bool newFonts = app.shell.theme.update(app.settings.dark, scale * static_cast<float>(app.zoom()));
    // The back end uploads the first atlas by itself.
    if (newFonts && lastFrame_ > 0)
        compat::uploadFonts();
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = size;
    io.DeltaTime = static_cast<float>(std::clamp(now() - lastFrame_, 1e-4, 1.0));
    lastFrame_ = now();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    compat::keepTextureFilters([](const ImDrawList*, const ImDrawCmd*) { glBindSampler(0, 0); });
    if (contains(app.shell.keys, KeyEvent{Key::Escape}) && closeTopPopup())
        std::erase(app.shell.keys, KeyEvent{Key::Escape});
    app.draw();
    ImGui::Render();

    // Laying out is cheap; on a software renderer, drawing is not.
    std::uint64_t hash = Picture::uploads();
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int i = 0; i < data.CmdListsCount; ++i)
        hash = (hash * 31 + hashOf(data.CmdLists[i]->VtxBuffer)) * 31 + hashOf(data.CmdLists[i]->CmdBuffer);
    return std::exchange(lastHash_, hash) != hash || newFonts;
}

void Canvas::render(const App& app) const {
    // Clearing is far cheaper than a background rectangle, so panes draw none.
    const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(app.shell.theme.colours.panel);
    glClearColor(colour.x, colour.y, colour.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Canvas::capture(App& app, ImVec2 size, float scale, const Shot& shot) {
    Shell& shell = app.shell;
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    const ScopeExit restore([&] {
        shell.capturing = false;
        shell.exporting.reset();
        compat::setMousePosition(ImGui::GetIO(), pointer);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    });
    shell.capturing = true;
    shell.keys.clear();
    if (shot.part != Shot::Part::Window)
        shell.exporting = shot;
    compat::setMousePosition(ImGui::GetIO(), {-FLT_MAX, -FLT_MAX});
    // Dialogues fade, and scroll bars settle, over a few frames.
    for (int frame = 0; frame < 3; ++frame) {
        // Views that have grown need more rows or finer detail.
        if (frame == 2 && shell.exporting && app.session())
            app.session()->catchUp();
        build(app, size, scale);
    }

    const auto texture = gl::create<gl::Texture>(glGenTextures);
    glBindTexture(GL_TEXTURE_2D, texture.get());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<int>(size.x), static_cast<int>(size.y), 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, nullptr);
    const auto framebuffer = gl::create<gl::Framebuffer>(glGenFramebuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.get());
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture.get(), 0);
    const Box box = app.boxOf(shot).within({{}, size});
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE || box.empty())
        failInput({shot.file}, fmt::format("cannot draw this picture in a window of {}x{}", size.x, size.y));
    render(app);

    const auto pixel = [](float position) { return static_cast<int>(std::lround(position)); };
    const int width = pixel(box.max.x) - pixel(box.min.x);
    const int height = pixel(box.max.y) - pixel(box.min.y);
    Data image(imageShape(Scalar::Unorm8, 3, width, height));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(pixel(box.min.x), pixel(size.y - box.max.y), width, height, GL_RGB, GL_UNSIGNED_BYTE,
                 image.bytes.data());
    for (std::size_t row = 0; row < static_cast<std::size_t>(height / 2); ++row)
        std::swap_ranges(image.at(row * width), image.at((row + 1) * width),
                         image.at((height - 1 - row) * width));
    writeDataFile(shot.file, image);
}

} // namespace gpulab
