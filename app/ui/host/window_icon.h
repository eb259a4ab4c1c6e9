#pragma once

struct GLFWwindow;

namespace gpulab {

/// Gives the title bar and the task bar gpulab's icon. Wayland takes it from the desktop entry instead.
void setWindowIcon(GLFWwindow* window);

} // namespace gpulab
