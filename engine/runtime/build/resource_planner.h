#pragma once

#include "base/platform/platform.h"
#include "formats/data_file.h"
#include "runtime/build/contents.h"
#include "runtime/lesson_scope.h"
#include "runtime/storage.h"

namespace gpulab {

/// Decoded data files, kept while a build uses them and the file stays the same.
class FileCache {
public:
    struct Entry {
        std::string key;
        Layout element;
        Data data;
        Diagnostics doubts;
    };
    std::shared_ptr<const Entry> read(const std::string& path, const Layout& element, Destination into);

private:
    std::vector<std::weak_ptr<const Entry>> entries_;
};

struct ResourcePlan {
    ResourceDesc desc;
    Contents initial;
    Diagnostics doubts; ///< Warnings about its initial data.
};

/// Works out each resource's size and initial data. Sizes may refer to each other in any order.
class ResourcePlanner {
public:
    /// Gives the layout of a "struct" buffer from the kernels that use it.
    using ShapeFromKernel = std::function<Shape(const ResourceSpec&)>;

    ResourcePlanner(LessonScope& scope, Sources& sources, FileCache& files, ShapeFromKernel shapeFromKernel)
        : scope_(scope), sources_(sources), files_(files), shapeFromKernel_(std::move(shapeFromKernel)) {}

    const ResourcePlan& plan(const ResourceSpec& spec);
    std::optional<double> measure(const ResourceSpec& spec, std::string_view property);

private:
    ResourceDesc elementDesc(const ResourceSpec& spec) const;
    std::int64_t fixedWhole(const Expression& expression, const std::string& what, std::int64_t max) const;
    void sizeFromSpec(const ResourceSpec& spec, ResourceDesc& desc) const;
    bool takeStackedLayers(const ResourceSpec& spec, const Shape& loaded, ResourceDesc& desc) const;
    std::shared_ptr<const FileCache::Entry> readFile(const Word& name, ResourcePlan& plan) const;
    void loadFile(const ResourceSpec& spec, ResourcePlan& plan) const;
    Contents generate(const ResourceSpec& spec, const Shape& shape) const;
    void checkLimits(const ResourceSpec& spec, const ResourceDesc& desc) const;

    LessonScope& scope_;
    Sources& sources_;
    FileCache& files_;
    ShapeFromKernel shapeFromKernel_;
    std::map<std::string, ResourcePlan> plans_;
    Names planning_;
};

std::optional<double> propertyOf(const Shape& shape, std::string_view property);

} // namespace gpulab
