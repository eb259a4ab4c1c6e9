#pragma once

#include <string>

/// What the driver says about our own use of it goes to the log. GPULAB_GL_DEBUG also prints to stderr: `1`
/// every error, `objects` also the live objects, and `provoke` also makes one error in each context, to show
/// that errors are heard.
namespace gpulab::gl {

/// Whether GPULAB_GL_DEBUG is set.
bool debugging();

/// Listens to the current context from now on.
void listenToDriver();
/// The driver's words for its latest error on this thread.
const std::string& lastDriverError();

/// The current context's live objects, as "buffers 2 textures 0 ...". It asks the driver, so it also
/// counts what libraries made, and it is slow.
std::string countObjects();
/// Prints that count, if GPULAB_GL_DEBUG asks for it and it has changed. Does nothing without a context.
void reportObjects();

} // namespace gpulab::gl
