#include "cli/commands.h"
#include "lesson/catalog.h"

namespace gpulab {

Fault listCommand(const Options& options) {
    Json json = Json::array();
    for (const CatalogEntry& lesson : shippedLessons()) {
        Json tasks = Json::array();
        for (const TaskInfo& task : lesson.tasks)
            tasks.add(Json::object().set("id", task.id).set("title", task.title));
        json.add(Json::object()
                     .set("name", lesson.name)
                     .set("title", lesson.title)
                     .set("summary", lesson.summary)
                     .set("requires", Json::arrayOf(lesson.prerequisites))
                     .set("tasks", tasks));
        if (!options.json)
            fmt::print("{:<20} {}\n", lesson.name, lesson.title);
    }
    if (options.json)
        printJson(json);
    return Fault::None;
}

} // namespace gpulab
