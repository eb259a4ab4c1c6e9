#include "runtime/check/answers.h"

#include "base/files.h"
#include "base/json.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr int answersFormat = 1;

std::size_t sizeAt(const Json& json, std::string_view key, double most = limits::resourceBytes) {
    const double size = json.numberAt(key);
    if (!(size >= 0 && size <= most))
        json.require(key).failExpected("a size");
    return static_cast<std::size_t>(size);
}

Names storedScalarNames() {
    return split("u8 i8 u16 i16 u32 i32 u64 i64 f32 f64 bool unorm8 unorm16 f16", ' ');
}

Json storedLayout(const Layout& layout) {
    Json json = Json::object().set("name", layout.name).set("type", layout.typeName);
    json.set("offset", layout.offset).set("size", layout.size);
    if (layout.kind == Layout::Kind::Scalar)
        return json.set("scalar", storedScalarNames().at(static_cast<std::size_t>(layout.scalar)));
    if (layout.kind == Layout::Kind::Array)
        return json.set("length", layout.length)
            .set("stride", layout.stride)
            .set("of", storedLayout(layout.children.at(0)));
    Json members = Json::array();
    for (const Layout& member : layout.children)
        members.add(storedLayout(member));
    return json.set("members", members);
}

Layout layoutFrom(const Json& json, std::size_t& numbers) {
    Layout layout{.name = json.stringAt("name"),
                  .typeName = json.stringAt("type"),
                  .offset = sizeAt(json, "offset"),
                  .size = sizeAt(json, "size")};
    if (const Json* scalar = json.find("scalar")) {
        layout.scalar = static_cast<Scalar>(scalar->choice(storedScalarNames()));
        ++numbers;
    } else if (const Json* element = json.find("of")) {
        std::size_t each = 0;
        layout.kind = Layout::Kind::Array;
        layout.length = sizeAt(json, "length");
        layout.stride = sizeAt(json, "stride");
        layout.children = {layoutFrom(*element, each)};
        layout.scalar = layout.children[0].scalar;
        numbers += std::max<std::size_t>(each, 1) * layout.length;
    } else {
        layout.kind = Layout::Kind::Struct;
        for (const Json& member : json.require("members").list())
            layout.children.push_back(layoutFrom(member, numbers));
    }
    if (numbers > limits::fieldsPerElement)
        json.failExpected("a type with fewer numbers");
    return layout;
}

Layout checkedLayoutFrom(const Json& json) {
    std::size_t numbers = 0;
    Layout layout = layoutFrom(json, numbers);
    for (const Field& field : scalarsOf(layout))
        if (field.offset + sizeOf(field.scalar) > layout.size)
            json.failExpected("a type whose numbers lie within its size");
    return layout;
}

Json storedReading(const Trial::Reading& reading) {
    Json json = Json::object();
    if (reading.node)
        return json.set("launch", hlsl::nameOf(reading.node->launch)).set("groups", reading.node->groups);
    if (reading.records)
        return json.set("records", *reading.records);
    const Shape& shape = reading.data.shape;
    json.set("element", storedLayout(shape.element)).set("count", shape.count);
    json.set("width", shape.width).set("height", shape.height).set("layers", shape.layers);
    return shape.header ? json.set("header", storedLayout(*shape.header)) : json;
}

/// Takes its data off the front of `bytes`.
Trial::Reading readingFrom(const Json& json, std::string_view& bytes) {
    if (const Json* launch = json.find("launch"))
        return {.node = GraphReport::Node{.launch = static_cast<hlsl::Launch>(
                                              launch->choice({"broadcasting", "coalescing", "thread"})),
                                          .groups = sizeAt(json, "groups", 0x1p53)}};
    if (json.find("records"))
        return {.records = sizeAt(json, "records", 0x1p53)};
    const auto side = [&](const char* key) { return static_cast<int>(sizeAt(json, key, INT_MAX)); };
    Trial::Reading reading;
    Shape& shape = reading.data.shape = {checkedLayoutFrom(json.require("element")), sizeAt(json, "count"),
                                         side("width"), side("height"), side("layers")};
    if (const Json* header = json.find("header"))
        shape.header = checkedLayoutFrom(*header);
    if (shape.element.size == 0 || shape.count > bytes.size() / shape.element.size ||
        shape.bytes() > bytes.size() || (shape.width > 0 && (shape.height == 0 || shape.layers == 0)))
        json.fail("this does not describe the .bin file beside it");
    reading.data.bytes = bytes.substr(0, shape.bytes());
    bytes.remove_prefix(shape.bytes());
    return reading;
}

} // namespace

void writeAnswers(const std::string& stem, const Answers& answers) {
    Json readings = Json::array();
    std::string bytes;
    for (const Trial::Reading& reading : answers.readings) {
        readings.add(storedReading(reading));
        bytes += reading.data.bytes;
    }
    Json json = Json::object().set("format", answersFormat).set("compare", readings);
    json.set("races", Json::arrayOf(answers.racingPasses)).set("predicted_ms", answers.predictedMs);
    writeFile(stem + ".json", json.set("seconds", std::ceil(answers.seconds * 10) / 10).dump());
    writeFile(stem + ".bin", bytes);
}

Answers readAnswers(const std::string& stem, const Boundary& boundary) {
    boundary.require(stem + ".json");
    boundary.require(stem + ".bin");
    const Json json = Json::parse(readText(stem + ".json").text, stem + ".json");
    if (json.numberAt("format") > answersFormat)
        json.require("format").fail("a newer gpulab packed this lesson");
    Answers answers{.predictedMs = json.numberAt("predicted_ms"), .seconds = json.numberAt("seconds")};
    const std::string file = readFile(stem + ".bin");
    std::string_view bytes = file;
    for (const Json& reading : json.require("compare").list())
        answers.readings.push_back(readingFrom(reading, bytes));
    for (const Json& pass : json.require("races").list())
        answers.racingPasses.push_back(pass.string());
    return answers;
}

CompareSpec allowingForRounding(CompareSpec rules, const Layout& element) {
    const std::vector<Field> numbers = scalarsOf(element);
    if (numbers.empty() || std::ranges::any_of(numbers, isInteger, &Field::scalar))
        return rules;
    const Scalar scalar = numbers[0].scalar;
    rules.tolerance = std::max(rules.tolerance, isUnorm(scalar) ? 1.01 / unitOf(scalar) : 1e-6);
    rules.relative = std::max(rules.relative, 1e-5);
    return rules;
}

} // namespace gpulab
