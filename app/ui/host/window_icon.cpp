#include "ui/host/window_icon.h"

#include "base/diagnostic.h"
#include "base/paths.h"
#include "base/text.h"
#include "formats/data_file.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>

namespace gpulab {

void setWindowIcon(GLFWwindow* window) {
    std::vector<Data> pictures;
    try {
        for (const int side : {32, 48, 128}) {
            const Data picture = readImage(shippedPath(fmt::format("assets/icon/gpulab-{}.png", side)));
            pictures.push_back(convertImage(picture, Scalar::Unorm8, 4));
        }
    } catch (const Error&) {
        // The desktop's stock icon will do.
        return;
    }
    std::vector<GLFWimage> icons;
    icons.reserve(pictures.size());
    for (Data& picture : pictures)
        icons.push_back(
            {picture.shape.width, picture.shape.height, reinterpret_cast<unsigned char*>(picture.at(0))});
    glfwSetWindowIcon(window, static_cast<int>(icons.size()), icons.data());
}

} // namespace gpulab
