#include "runtime/build/resource_planner.h"

#include "base/limits.h"
#include "base/paths.h"
#include "base/scope_exit.h"
#include "device/device.h"

namespace gpulab {
namespace {

constexpr std::int64_t maxCount = std::int64_t{1} << 32;

std::vector<double> evaluateAll(const Expressions& expressions, const LessonScope& scope) {
    std::vector<double> values;
    for (const Expression& expression : expressions) {
        scope.requireFixed(expression, "initial data");
        values.push_back(expression.evaluate(scope));
    }
    return values;
}

/// Elements that the list does not reach stay zero.
Data listedData(const ResourceSpec& spec, const Shape& shape, const std::vector<double>& values) {
    const std::vector<Field> scalars = scalarsOf(shape.element);
    if (values.size() % scalars.size() != 0 || values.size() / scalars.size() > shape.count)
        failInput(spec.where,
                  fmt::format("\"data\" has {} numbers, but {} has {} elements of {} each", values.size(),
                              spec.name, formatCount(shape.count), scalars.size()));
    Data data(shape);
    for (std::size_t i = 0; i < values.size(); ++i)
        setNumber(data, scalars, i, values[i], spec.values[i].where());
    return data;
}

/// Takes the rows and layers of a file as the kind of texture that the lesson asks for.
void arrangeAsKind(const ResourceSpec& spec, Shape& shape) {
    const auto [width, height, layers] = shape.sides();
    if (spec.kind == TextureKind::Flat && layers > 1)
        shape.kind = TextureKind::Array;
    else if (spec.kind == TextureKind::Line)
        shape = resized(shape, spec.layers ? std::array{width, 1, height * layers}
                                           : std::array{static_cast<int>(shape.count), 1, 1});
    else if (spec.kind == TextureKind::Cube && height % width == 0)
        shape = resized(shape, {width, width, height / width * layers});
    if (spec.kind == TextureKind::Cube &&
        (shape.width != shape.height || (spec.layers ? shape.layers % 6 != 0 : shape.layers != 6)))
        failInput(
            spec.file.where.file.empty() ? Location{spec.file.text} : spec.file.where,
            fmt::format(
                "a cube takes six square faces, as six files or one below another, but {} gets {} of {}x{}",
                spec.name, layers, width, height));
}

} // namespace

std::optional<double> propertyOf(const Shape& shape, std::string_view property) {
    if (property == "count")
        return static_cast<double>(shape.count);
    if (shape.width == 0 || !isOneOf(property, {"width", "height", "layers", "depth"}))
        return std::nullopt;
    return property == "width" ? shape.width : property == "height" ? shape.height : shape.layers;
}

std::shared_ptr<const FileCache::Entry> FileCache::read(const std::string& path, const Layout& element,
                                                        Destination into) {
    const platform::FileStamp stamp = platform::stampOf(path);
    const std::string key = fmt::format("file {} {} {} {} {}", path, stamp.identity, stamp.size,
                                        stamp.changedNanoseconds, static_cast<int>(into));
    std::erase_if(entries_, [](const auto& entry) { return entry.expired(); });
    for (const auto& weak : entries_)
        if (auto entry = weak.lock(); entry->key == key && entry->element == element)
            return entry;
    auto entry = std::make_shared<Entry>(Entry{key, element});
    entry->data = readDataFile(path, element, into, &entry->doubts);
    entries_.push_back(entry);
    return entry;
}

std::optional<double> ResourcePlanner::measure(const ResourceSpec& spec, std::string_view property) {
    // A define may ask for the count of a buffer whose layout comes from that very kernel.
    if (property == "count" && spec.type.text == "struct" && spec.count && spec.file.empty() &&
        planning_.size() < limits::kernelNesting && !plans_.contains(spec.name) &&
        std::count(planning_.begin(), planning_.end(), spec.name) < 2) {
        planning_.push_back(spec.name);
        const ScopeExit leave([this] { planning_.pop_back(); });
        return static_cast<double>(fixedWhole(*spec.count, "the count of " + spec.name, maxCount));
    }
    return propertyOf(plan(spec).desc.shape, property);
}

const ResourcePlan& ResourcePlanner::plan(const ResourceSpec& spec) {
    if (const auto found = plans_.find(spec.name); found != plans_.end())
        return found->second;
    if (contains(planning_, spec.name))
        failInput(spec.where, fmt::format("the size of {0} depends on itself: {1} -> {0}", spec.name,
                                          join(planning_, " -> ")));
    if (planning_.size() > limits::kernelNesting)
        failInput(spec.where,
                  fmt::format("sizes depend on each other more than {} deep", limits::kernelNesting));
    planning_.push_back(spec.name);
    const ScopeExit leave([this] { planning_.pop_back(); });

    ResourcePlan plan{elementDesc(spec)};
    Shape& shape = plan.desc.shape;
    if (spec.file.empty())
        sizeFromSpec(spec, plan.desc);
    else
        loadFile(spec, plan);
    if (spec.width && shape.width == 0) {
        shape.width = static_cast<int>(fixedWhole(*spec.width, "the width of " + spec.name, 1 << 30));
        shape.height = static_cast<int>((shape.count + shape.width - 1) / shape.width);
    }
    checkLimits(spec, plan.desc);
    if (spec.file.empty())
        plan.initial = generate(spec, shape);
    if (spec.seed && !scope_.isFixed(*spec.seed))
        plan.doubts.push_back(
            {Severity::Warning, spec.seed->where(),
             "the seed is read once, as the lesson loads, so every frame gets the same numbers"});
    return plans_[spec.name] = std::move(plan);
}

ResourceDesc ResourcePlanner::elementDesc(const ResourceSpec& spec) const {
    const std::string type = scope_.substitute(spec.type);
    if (spec.isTexture) {
        const TextureFormat* format = findTextureFormat(type);
        if (!format)
            failInput(spec.type.where, fmt::format("unknown texture format '{}'{}", type,
                                                   suggestion(type, namesOf(textureFormats()))));
        ResourceDesc desc{imageShape(format->scalar, format->channels, 0, 0), format};
        desc.shape.kind = spec.wholeKind();
        return desc;
    }
    if (type == "struct")
        return {shapeFromKernel_(spec)};
    const std::optional<Layout> element = layoutOfType(type);
    if (!element) {
        Names known = bufferTypeNames();
        known.emplace_back("struct");
        failInput(spec.type.where, fmt::format("unknown buffer type '{}'{}", type, suggestion(type, known)));
    }
    return {arrayShape(*element, 0)};
}

std::int64_t ResourcePlanner::fixedWhole(const Expression& expression, const std::string& what,
                                         std::int64_t max) const {
    scope_.requireFixed(expression, what);
    return expression.whole(scope_, what, 1, max);
}

void ResourcePlanner::sizeFromSpec(const ResourceSpec& spec, ResourceDesc& desc) const {
    Shape& shape = desc.shape;
    if (spec.level > 0) {
        shape = plans_.at(spec.levelOf).desc.level(spec.level);
    } else if (spec.isTexture) {
        const auto side = [&](std::size_t axis, const char* name) {
            const Expression size = axis >= spec.size.size()
                                        ? Expression::parse(std::string("render.") + name, spec.where)
                                        : spec.size[axis];
            return static_cast<int>(
                fixedWhole(size, fmt::format("the {} of {}", name, spec.name), limits::imageSide));
        };
        shape.width = side(0, "width");
        shape.height = spec.kind == TextureKind::Line   ? 1
                       : spec.kind == TextureKind::Cube ? shape.width
                                                        : side(1, "height");
        shape.layers = spec.kind == TextureKind::Volume ? side(2, "depth")
                       : spec.kind == TextureKind::Cube ? 6
                                                        : 1;
        if (spec.layers)
            shape.layers *= static_cast<int>(fixedWhole(*spec.layers, "the layer count of " + spec.name,
                                                        virtualGpuInfo().maxLayers / shape.layers));
        shape = resized(shape, shape.sides());
    } else if (spec.count) {
        shape.count = fixedWhole(*spec.count, "the count of " + spec.name, maxCount);
    } else if (spec.fill == ResourceSpec::Fill::Listed && shape.count == 0) {
        const std::size_t perElement = scalarsOf(shape.element).size();
        shape.count = (spec.values.size() + perElement - 1) / perElement;
    } else if (shape.count == 0) {
        failInput(spec.where, fmt::format("{} needs a \"count\", \"data\" or a \"file\"", spec.name));
    }
}

/// Images and CSV hold layers one below another, which only the texture's own size can tell.
bool ResourcePlanner::takeStackedLayers(const ResourceSpec& spec, const Shape& loaded,
                                        ResourceDesc& desc) const {
    if (spec.wholeKind() == TextureKind::Flat || (spec.size.empty() && spec.kind != TextureKind::Flat) ||
        loaded.layers > 1)
        return false;
    ResourceDesc declared = desc;
    sizeFromSpec(spec, declared);
    const bool stacked = declared.shape.width == loaded.width && declared.shape.count == loaded.count;
    if (stacked)
        desc = declared;
    return stacked;
}

std::shared_ptr<const FileCache::Entry> ResourcePlanner::readFile(const Word& name,
                                                                  ResourcePlan& plan) const {
    const std::string path = sources_.resolve(name.text);
    if (!sources_.exists(path))
        failInput(name.where, whyNoFile(path));
    auto file = files_.read(path, plan.desc.shape.element,
                            !plan.desc.format                 ? Destination::Buffer
                            : plan.desc.format->holdsHalves() ? Destination::HalfTexture
                                                              : Destination::Texture);
    // The sample picture is ours, and any part of it will do.
    if (path != shippedPath("assets/still-life.jpg"))
        addUnique(plan.doubts, file->doubts);
    return file;
}

void ResourcePlanner::loadFile(const ResourceSpec& spec, ResourcePlan& plan) const {
    const std::string path = sources_.resolve(spec.file.text);
    std::vector files{readFile(spec.file, plan)};
    std::string key = files[0]->key;
    Shape loaded = files[0]->data.shape;
    for (const Word& name : spec.moreFiles) {
        key += files.emplace_back(readFile(name, plan))->key;
        if (files.back()->data.shape != loaded)
            failInput(name.where, fmt::format("{} differs in size from {}, and a texture's layers are alike",
                                              fileNameOf(name.text), fileNameOf(path)));
    }
    loaded.count *= files.size();
    loaded.layers *= static_cast<int>(files.size());
    Shape& shape = plan.desc.shape;
    if (spec.isTexture && loaded.width == 0) {
        // Raw bytes do not tell their width.
        sizeFromSpec(spec, plan.desc);
        if (shape.count != loaded.count)
            failInput(
                {path},
                fmt::format("the file holds {} texels, but {} is {}; a .bin file cannot set a texture's size",
                            formatCount(loaded.count), spec.name, plan.desc.describe()));
    } else if (!takeStackedLayers(spec, loaded, plan.desc)) {
        shape.count = loaded.count;
        shape.width = loaded.width;
        shape.height = loaded.height;
        shape.layers = loaded.layers;
        if (spec.isTexture)
            arrangeAsKind(spec, shape);
    }
    plan.initial = {.key = key, .fromFile = true, .make = [files, shape] {
                        Data data(shape);
                        char* at = data.at(0);
                        for (const auto& file : files)
                            at = std::ranges::copy(file->data.bytes, at).out;
                        return data;
                    }};
}

Contents ResourcePlanner::generate(const ResourceSpec& spec, const Shape& shape) const {
    std::vector<double> values = evaluateAll(spec.values, scope_);
    if (spec.fill == ResourceSpec::Fill::Iota)
        return {.key = "iota", .make = [shape] { return iotaData(shape); }};
    if (spec.fill == ResourceSpec::Fill::Listed) {
        const Data data = listedData(spec, shape, values);
        return {.key = fmt::format("listed {}", stableHash(data.bytes)),
                .make = [data] { return Data(data); }};
    }
    if (spec.fill != ResourceSpec::Fill::Random) {
        if (values.empty() && spec.type.text == "depth")
            values = {1};
        const std::string element = elementOf(shape.element, values, spec.where);
        return {.key = "constant " + element, .element = element};
    }

    std::optional<std::pair<double, double>> range;
    if (const std::vector<double> bounds = evaluateAll(spec.range, scope_); !bounds.empty()) {
        range = {bounds[0], bounds[1]};
        if (!(bounds[0] < bounds[1]))
            failInput(spec.range[0].where(), "\"range\" must run from a lower number to a higher one");
        for (const Field& field : fieldsOf(shape.element))
            for (const double bound : {bounds[0], bounds[1] - isInteger(field.scalar)})
                elementOf(vectorLayout(field.scalar, 1), {bound}, spec.range[0].where());
    }
    const std::uint64_t seed =
        spec.reseed + (spec.seed ? spec.seed->whole(scope_, "the seed", 0, maxCount) : stableHash(spec.name));
    return {.key = fmt::format("random {} {}", seed,
                               range ? fmt::format("{} {}", range->first, range->second) : ""),
            .make = [=] { return randomData(shape, seed, range); }};
}

void ResourcePlanner::checkLimits(const ResourceSpec& spec, const ResourceDesc& desc) const {
    if (desc.format && std::max(desc.shape.width, desc.shape.height) > limits::imageSide)
        failInput(spec.where, fmt::format("{} is {}, and textures have at most {} texels a side", spec.name,
                                          desc.describe(), limits::imageSide));
    if (const int most = virtualGpuInfo().maxLayers;
        desc.shape.kind == TextureKind::Volume && std::ranges::max(desc.shape.sides()) > most)
        failInput(spec.where, fmt::format("{} is {}, and 3D textures have at most {} texels a side",
                                          spec.name, desc.describe(), formatCount(most)));
    if (desc.shape.bytes() > limits::resourceBytes)
        failInput(spec.where, fmt::format("{} ({}) needs {}; the limit for one resource is {}", spec.name,
                                          desc.describe(), formatBytes(desc.shape.bytes()),
                                          formatBytes(limits::resourceBytes)));
    std::size_t total = desc.shape.bytes();
    for (const auto& [name, earlier] : plans_)
        total += earlier.desc.shape.bytes();
    if (total > limits::lessonBytes)
        failInput(spec.where, fmt::format("with {}, the resources need {}; the limit for a lesson is {}",
                                          spec.name, formatBytes(total), formatBytes(limits::lessonBytes)));
}

} // namespace gpulab
