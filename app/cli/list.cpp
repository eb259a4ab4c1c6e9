#include "cli/commands.h"
#include "lesson/catalog.h"

namespace gpulab {

Fault listCommand(const Options& options) {
    Json json = Json::array();
    for (const CatalogEntry& lesson : shippedLessons()) {
        json.add(Json::object()
                     .set("name", lesson.name)
                     .set("title", lesson.title)
                     .set("summary", lesson.summary));
        if (!options.json)
            fmt::print("{:<20} {}\n", lesson.name, lesson.title);
    }
    if (options.json)
        fmt::print("{}\n", json.dump(false));
    return Fault::None;
}

} // namespace gpulab
