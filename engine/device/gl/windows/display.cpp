#include "device/gl/display.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>

namespace gpulab::gl {

// Windows chooses the GPU, and a context needs a window, which stays hidden.
std::vector<Display> displays() {
    return {{.mayBeSoftware = false}};
}

void* enterNewContext(void*, const ContextWish& wish) {
    if (!glfwInit())
        return nullptr;
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, wish.major);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, wish.minor);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, wish.robust ? GLFW_LOSE_CONTEXT_ON_RESET : GLFW_NO_ROBUSTNESS);
    GLFWwindow* window = glfwCreateWindow(1, 1, "gpulab worker", nullptr, nullptr);
    glfwDefaultWindowHints();
    if (window) {
        glfwMakeContextCurrent(window);
        gladLoadGL(glfwGetProcAddress);
    }
    return window;
}

void destroyContext(void*, void* context) {
    glfwDestroyWindow(static_cast<GLFWwindow*>(context));
}

const char* driverAdvice() {
    return "Update the GPU's driver, or put Mesa's software renderer, opengl32.dll, beside gpulab.exe";
}

} // namespace gpulab::gl
