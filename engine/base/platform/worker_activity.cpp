#include "base/clock.h"
#include "base/platform/worker_channel.h"

#include <cstring>

namespace gpulab {
namespace {

template <std::size_t size>
void store(std::array<char, size>& field, const std::string& text) {
    field[text.copy(field.data(), size - 1)] = '\0';
}

} // namespace

void WorkerChannel::setActivity(const std::string& what, const Location& where) {
    activity_->since = now();
    activity_->line = where.line;
    store(activity_->what, what);
    store(activity_->file, where.file);
}

Activity WorkerChannel::activity() const {
    const auto text = [](const auto& field) {
        return std::string(field.data(), strnlen(field.data(), field.size()));
    };
    return {text(activity_->what), {text(activity_->file), activity_->line}, activity_->since};
}

} // namespace gpulab
