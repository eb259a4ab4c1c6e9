#include "base/diagnostic.h"
#include "base/half.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/codecs.h"
#include "formats/python_literal.h"

#include <array>

namespace gpulab::codecs {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t mostAxes = 64;

/// Indexed by Scalar.
constexpr std::array<std::string_view, 14> typeCodes{"u1", "i1", "u2", "i2", "u4", "i4", "u8",
                                                     "i8", "f4", "f8", "u4", "u1", "u2", "f2"};

std::string quotedType(Scalar scalar) {
    return fmt::format("'{}{}'", sizeOf(scalar) == 1 ? '|' : '<',
                       typeCodes.at(static_cast<std::size_t>(scalar)));
}

const Json& entryOf(const Json& header, std::string_view key, const std::string& file) {
    const Json* entry = header.is(Json::Kind::Object) ? header.find(key) : nullptr;
    if (!entry)
        failInput({file}, fmt::format("the .npy header has no '{}'", key));
    return *entry;
}

std::vector<std::size_t> sidesOf(const Json& shape, const std::string& file) {
    std::vector<std::size_t> sides;
    for (const Json& side : shape.oneOrMany()) {
        if (!side.is(Json::Kind::Number) || !fits(Scalar::U32, side.number))
            failInput({file}, fmt::format("the .npy header has the bad size {}", side.dump(false)));
        sides.push_back(static_cast<std::size_t>(side.number));
    }
    if (sides.size() > mostAxes)
        failInput({file}, fmt::format("the .npy array has {} axes; the limit is {}", sides.size(), mostAxes));
    return sides;
}

/// One number of an element, as the file has it.
struct StoredNumber {
    std::size_t offset;
    std::size_t size; ///< Less than in memory for a float16 and a bool.
    bool bigEndian;
};

/// An element's numbers, as a flat struct whose members are named by their paths: `lights[1].colour[2]`.
class Record {
public:
    Record(const Json& description, const std::string& file) : file_(file) {
        add(description, "");
        if (stored.empty())
            failInput({file}, "the .npy header names no type");
    }

    Layout layout{.kind = Layout::Kind::Struct, .size = 0};
    std::vector<StoredNumber> stored;
    std::size_t storedSize = 0;

private:
    /// `'<f4'`, a type with a shape, or a list such as `[('mass', '<f4'), ('position', '<f4', (3,))]`.
    void add(const Json& type, const std::string& path) {
        if (type.is(Json::Kind::String))
            return addNumber(type.text, path);
        if (type.text == "(" && type.items.size() == 2)
            return addArray(type.items[0], type.items[1], path);
        for (const Json& field : type.items) {
            if (field.items.size() != 2 && field.items.size() != 3)
                failInput({file_}, fmt::format("the .npy header has the bad field {}", field.dump(false)));
            // A field with a title is named (title, name).
            const Json& name = field.items[0].items.empty() ? field.items[0] : field.items[0].items.back();
            addArray(field.items[1], field.items.size() == 3 ? field.items[2] : Json::array(),
                     path.empty() ? name.text : path + "." + name.text);
        }
    }

    void addArray(const Json& type, const Json& shape, const std::string& path) {
        const std::vector<std::size_t> sides = sidesOf(shape, file_);
        double count = 1;
        for (const std::size_t side : sides)
            count *= static_cast<double>(side);
        // Arrays of records count once more for each level, so that empty ones cannot loop for ever.
        work_ += type.is(Json::Kind::String) ? count : count / 2;
        if (!(work_ <= limits::fieldsPerElement))
            failInput({file_}, fmt::format("one element of the .npy array has more than {} numbers",
                                           formatCount(limits::fieldsPerElement)));
        for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i)
            add(type, sides.empty() ? path : fmt::format("{}[{}]", path, i));
    }

    void addNumber(std::string_view type, const std::string& path) {
        const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
        // Aligned records have nameless gaps.
        if (const double gap = code.starts_with('V') ? parseNumber(code.substr(1)).value_or(-1) : -1;
            (path.empty() || path.ends_with('.')) && fits(Scalar::U32, gap)) {
            storedSize += static_cast<std::size_t>(gap);
            return;
        }
        const auto* found = std::ranges::find(typeCodes, code == "f2" ? "f4" : code);
        const bool isBool = code == "b1" || code == "?";
        if (found == typeCodes.end() && !isBool)
            failInput({file_},
                      fmt::format("cannot read the NumPy type '{}'; save bools, integers or floats of "
                                  "up to 64 bits, or records of them",
                                  type));
        Layout& member = layout.children.emplace_back(
            vectorLayout(isBool ? Scalar::Bool : static_cast<Scalar>(found - typeCodes.begin()), 1));
        member.name = path;
        member.offset = layout.size;
        layout.size += member.size;
        stored.push_back({storedSize, isBool ? 1 : code == "f2" ? 2 : member.size, type[0] == '>'});
        storedSize += stored.back().size;
    }

    const std::string& file_;
    double work_ = 0;
};

Data readElements(std::string_view body, const Record& record, std::size_t count) {
    const std::vector<Layout>& members = record.layout.children;
    const Shape shape =
        arrayShape(members[0].name.empty() && members.size() == 1 ? members[0] : record.layout, count);
    const bool asOurs = std::ranges::equal(record.stored, members, [](auto& stored, auto& member) {
        return !stored.bigEndian && stored.size == member.size;
    });
    if (asOurs && record.storedSize == record.layout.size)
        return fromPackedBytes(body, shape);
    Data data(shape);
    for (std::size_t i = 0; i < count; ++i)
        for (std::size_t m = 0; m < members.size(); ++m) {
            const StoredNumber& stored = record.stored[m];
            char* number = data.at(i) + members[m].offset;
            body.copy(number, stored.size, i * record.storedSize + stored.offset);
            if (stored.bigEndian)
                std::reverse(number, number + stored.size);
            if (stored.size == 2 && members[m].scalar == Scalar::F32)
                storeAs(number, fromHalf(loadAs<std::uint16_t>(number)));
        }
    return data;
}

Data fromFortranOrder(const Data& data, const std::vector<std::size_t>& dimensions) {
    Data ordered(data.shape);
    for (std::size_t from = 0; from < data.shape.count; ++from) {
        std::size_t rest = from;
        std::size_t to = 0;
        for (const std::size_t side : dimensions) {
            to = to * side + rest % side;
            rest /= side;
        }
        std::memcpy(ordered.at(to), data.at(from), data.shape.element.size);
    }
    return ordered;
}

} // namespace

Array decodeNpy(const std::string& bytes, const std::string& file) {
    if (!magic.starts_with(std::string_view(bytes).substr(0, magic.size())))
        failInput({file}, bytes.starts_with("PK") ? "this is an .npz archive; save one array with numpy.save"
                                                  : "this is not a NumPy .npy file");
    constexpr const char* cutHeader = "the .npy file is cut short: it ends inside its header";
    if (bytes.size() < 12)
        failInput({file}, cutHeader);
    if (bytes[6] < 1 || bytes[6] > 3)
        failInput({file}, fmt::format("the .npy file has format version {}; versions 1 to 3 can be read",
                                      static_cast<std::uint8_t>(bytes[6]) + 0));
    const bool shortLength = bytes[6] == 1;
    const std::size_t headerStart = shortLength ? 10 : 12;
    const std::size_t headerSize =
        shortLength ? loadAs<std::uint16_t>(&bytes[8]) : loadAs<std::uint32_t>(&bytes[8]);
    if (headerStart + headerSize > bytes.size())
        failInput({file}, cutHeader);
    const Json header = parsePythonLiteral(std::string_view(bytes).substr(headerStart, headerSize), file);
    const std::string_view body = std::string_view(bytes).substr(headerStart + headerSize);

    const Record record(entryOf(header, "descr", file), file);
    Array array{.dimensions = sidesOf(entryOf(header, "shape", file), file)};
    double count = 1;
    for (const std::size_t side : array.dimensions)
        count *= static_cast<double>(side);
    const double needed = count * static_cast<double>(record.storedSize);
    if (!(needed <= body.size()))
        failInput({file}, fmt::format("the .npy file is cut short: its shape needs {} of data, and it has {}",
                                      formatBytes(needed), formatBytes(body.size())));
    if (needed < body.size())
        array.doubts.push_back({Severity::Warning,
                                {file},
                                fmt::format("{} follow the array, perhaps a second one, and are left out",
                                            formatBytes(body.size() - needed))});
    checkDataSize(static_cast<std::size_t>(count), record.layout, file);
    array.numbers = readElements(body, record, static_cast<std::size_t>(count));
    if (entryOf(header, "fortran_order", file).number != 0)
        array.numbers = fromFortranOrder(array.numbers, array.dimensions);
    return array;
}

std::string encodeNpy(const Data& data) {
    const Shape& shape = data.shape;
    std::string sides = fmt::format("{},", shape.count);
    if (shape.count == static_cast<std::size_t>(shape.width) * shape.height * shape.layers)
        sides = (shape.layers > 1 ? fmt::format("{}, ", shape.layers) : "") +
                fmt::format("{}, {},", shape.height, shape.width);

    const Layout* inner = &shape.element;
    std::string innerSides;
    for (; inner->kind == Layout::Kind::Array; inner = inner->children.data())
        innerSides += fmt::format(" {},", inner->length);
    std::string type = quotedType(inner->scalar);
    if (inner->kind == Layout::Kind::Struct) {
        Names members;
        for (const Field& field : fieldsOf(*inner))
            members.push_back(
                fmt::format("('{}', {}{})", field.path, quotedType(field.scalar),
                            field.components > 1 ? fmt::format(", ({},)", field.components) : ""));
        type = "[" + join(members, ", ") + "]";
    }
    // Layers need the channel axis, or a narrow stack would read back as one image.
    if (shape.layers > 1 && innerSides.empty())
        innerSides = " 1,";

    std::string header =
        fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", type, sides, innerSides);
    const bool shortLength = header.size() < 65000;
    std::string prefix =
        std::string(magic) + (shortLength ? '\1' : '\2') + std::string(shortLength ? 3 : 5, '\0');
    header.append(63 - (prefix.size() + header.size()) % 64, ' ').append("\n");
    storeScalar(shortLength ? Scalar::U16 : Scalar::U32, &prefix[8], static_cast<double>(header.size()));
    return prefix + header + packedBytes(data);
}

} // namespace gpulab::codecs
