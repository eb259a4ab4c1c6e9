#include "base/diagnostic.h"
#include "base/formats/codecs.h"
#include "base/half.h"
#include "base/limits.h"
#include "base/text.h"

#include <array>

namespace gpulab::codecs {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t mostAxes = 64;

/// Indexed by Scalar.
constexpr std::array<std::string_view, 13> typeCodes{"u1", "i1", "u2", "i2", "u4", "i4", "u8",
                                                     "i8", "f4", "f8", "u4", "u1", "u2"};

std::string quotedType(Scalar scalar) {
    return fmt::format("'{}{}'", sizeOf(scalar) == 1 ? '|' : '<',
                       typeCodes.at(static_cast<std::size_t>(scalar)));
}

/// The value of a key in the header, which is a Python dictionary.
std::string_view valueOf(std::string_view header, std::string_view key, const std::string& file) {
    const std::size_t colon = header.find(':', header.find(fmt::format("'{}'", key)));
    if (colon == std::string_view::npos)
        failInput({file}, fmt::format("the .npy header has no '{}'", key));
    int depth = 0;
    std::size_t end = colon + 1;
    for (; end < header.size() && (depth > 0 || (header[end] != ',' && header[end] != '}')); ++end)
        depth += (header[end] == '(' || header[end] == '[') - (header[end] == ')' || header[end] == ']');
    return trim(header.substr(colon + 1, end - colon - 1));
}

std::vector<std::size_t> parseTuple(std::string_view tuple, const std::string& file) {
    std::vector<std::size_t> numbers;
    const std::size_t open = tuple.find('(');
    if (open == std::string_view::npos)
        return numbers;
    for (const std::string& piece : split(tuple.substr(open + 1, tuple.find(')', open) - open - 1), ',')) {
        // Python 2 wrote 3L.
        const std::optional<double> number = parseNumber(piece.substr(0, piece.find('L')));
        if (number && fits(Scalar::U32, *number))
            numbers.push_back(static_cast<std::size_t>(*number));
        else if (!trim(piece).empty())
            failInput({file}, fmt::format("the .npy header has the bad size '{}'", trim(piece)));
    }
    if (numbers.size() > mostAxes)
        failInput({file},
                  fmt::format("the .npy array has {} axes; the limit is {}", numbers.size(), mostAxes));
    return numbers;
}

/// One number of an element, as the file has it.
struct StoredNumber {
    std::size_t offset;
    std::size_t size; ///< 2 for a float16, which is read as a float.
    bool bigEndian;
};

struct Record {
    Layout layout{.kind = Layout::Kind::Struct, .size = 0};
    std::vector<StoredNumber> stored;
    std::size_t storedSize = 0;

    void add(std::string_view type, double repeats, const std::string& file) {
        if (!(repeats + static_cast<double>(stored.size()) <= limits::fieldsPerElement))
            failInput({file}, fmt::format("one element of the .npy array has more than {} numbers",
                                          formatCount(limits::fieldsPerElement)));
        const bool ordered = type.find_first_of("<>|=") == 0;
        const std::string_view code = type.substr(ordered ? 1 : 0);
        const auto* found = std::ranges::find(typeCodes, code == "b1" ? "u1" : code == "f2" ? "f4" : code);
        if (!ordered || found == typeCodes.end())
            failInput({file}, fmt::format("cannot read the NumPy type '{}'; save integers or floats of up to "
                                          "64 bits, or flat records of them",
                                          type));
        for (auto left = static_cast<std::size_t>(repeats); left > 0; --left) {
            Layout& member =
                layout.children.emplace_back(vectorLayout(static_cast<Scalar>(found - typeCodes.begin()), 1));
            member.offset = layout.size;
            layout.size += member.size;
            stored.push_back({storedSize, code == "f2" ? 2 : member.size, type[0] == '>'});
            storedSize += stored.back().size;
        }
    }
};

/// `'<f4'`, or a list such as `[('mass', '<f4'), ('position', '<f4', (3,))]`.
Record parseRecord(std::string_view description, const std::string& file) {
    Record record;
    const Names pieces = split(description, '\'');
    if (pieces.size() == 3)
        record.add(pieces[1], 1, file);
    for (std::size_t type = 3; type + 1 < pieces.size(); type += 4) {
        // Aligned records have nameless gaps.
        const bool gap = pieces[type - 2].empty() && pieces[type].starts_with("|V");
        if (const double size = gap ? parseNumber(pieces[type].substr(2)).value_or(-1) : -1;
            fits(Scalar::U16, size)) {
            record.storedSize += static_cast<std::size_t>(size);
            continue;
        }
        double repeats = 1;
        if (trim(pieces[type + 1]).starts_with(','))
            for (const std::size_t side : parseTuple(pieces[type + 1], file))
                repeats *= static_cast<double>(side);
        record.add(pieces[type], repeats, file);
    }
    if (record.layout.size == 0)
        failInput({file}, "the .npy header names no type");
    return record;
}

Data readElements(std::string_view body, const Record& record, std::size_t count) {
    const std::vector<Layout>& members = record.layout.children;
    const Shape shape = arrayShape(members.size() == 1 ? members[0] : record.layout, count);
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
            if (stored.size < members[m].size)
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
    const std::string_view header = std::string_view(bytes).substr(headerStart, headerSize);
    const std::string_view body = std::string_view(bytes).substr(headerStart + headerSize);

    const Record record = parseRecord(valueOf(header, "descr", file), file);
    Array array{.dimensions = parseTuple(valueOf(header, "shape", file), file)};
    double count = 1;
    for (const std::size_t side : array.dimensions)
        count *= static_cast<double>(side);
    if (const double needed = count * static_cast<double>(record.storedSize); !(needed <= body.size()))
        failInput({file}, fmt::format("the .npy file is cut short: its shape needs {} of data, and it has {}",
                                      formatBytes(needed), formatBytes(body.size())));
    checkDataSize(static_cast<std::size_t>(count), record.layout, file);
    array.numbers = readElements(body, record, static_cast<std::size_t>(count));
    if (valueOf(header, "fortran_order", file) == "True")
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
