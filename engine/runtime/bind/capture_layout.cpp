#include "runtime/bind/capture_layout.h"

#include "base/files.h"

namespace gpulab {
namespace {

constexpr const char* positionMember = "position";

std::size_t roundUp(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

bool isMatrix(const Layout& layout) {
    return layout.kind == Layout::Kind::Array && !layout.typeName.ends_with(']') &&
           layout.children[0].kind == Layout::Kind::Array;
}

/// Whether it is a scalar, a vector or a matrix, which transform feedback records as one piece.
bool isPiece(const Layout& layout) {
    return layout.kind != Layout::Kind::Struct && !layout.typeName.ends_with(']');
}

std::size_t alignmentOf(const Layout& layout) {
    if (layout.kind == Layout::Kind::Scalar)
        return layout.size;
    if (isPiece(layout) && !isMatrix(layout))
        return sizeOf(layout.scalar) * (layout.length == 2 ? 2 : 4);
    std::size_t most = 4;
    for (const Layout& child : layout.children)
        most = std::max(most, alignmentOf(child));
    return most;
}

Layout structOf(const std::string& typeName, std::vector<Layout> members) {
    Layout layout{.kind = Layout::Kind::Struct, .typeName = typeName, .size = 0};
    for (Layout& member : members) {
        member.offset = roundUp(layout.size, alignmentOf(member));
        layout.size = member.offset + member.size;
    }
    layout.children = std::move(members);
    layout.size = roundUp(layout.size, alignmentOf(layout));
    return layout;
}

Layout layoutOf(const InterfaceVariable& variable, const std::string& type) {
    if (const std::size_t open = type.find('['); open != std::string::npos) {
        const std::size_t close = type.find(']', open);
        Layout element = layoutOf(variable, type.substr(0, open) + type.substr(close + 1));
        const double length = parseNumber(type.substr(open + 1, close - open - 1)).value_or(1);
        const std::size_t stride = roundUp(element.size, alignmentOf(element));
        return arrayLayout(std::move(element), static_cast<std::size_t>(length), stride);
    }
    if (!variable.members.empty()) {
        std::vector<Layout> members;
        for (const InterfaceVariable& member : variable.members)
            members.emplace_back(layoutOf(member, member.typeName)).name = member.name;
        return structOf(type, std::move(members));
    }
    if (type.starts_with("mat") || type.starts_with("dmat")) {
        const Scalar scalar = type[0] == 'd' ? Scalar::F64 : Scalar::F32;
        const int rows = type.back() - '0';
        return matrixLayout(scalar, type[type.find('t') + 1] - '0', rows, rows * sizeOf(scalar), false);
    }
    const std::optional<Layout> known = layoutOfType(type);
    if (!known)
        failKernel(variable.where,
                   fmt::format("'{}' is a {}, which cannot be captured", variable.name, type));
    return vectorLayout(known->scalar, std::max(1, static_cast<int>(known->length)));
}

struct Output {
    std::string varying; ///< As transform feedback knows it.
    Layout layout;       ///< Named as its member.
    bool written = false;
};

bool writesPosition(const std::vector<InterfaceVariable>& outputs) {
    return std::ranges::any_of(outputs, [](const InterfaceVariable& each) {
        return each.name == "gl_Position" ? each.written : writesPosition(each.members);
    });
}

/// The members of an output block count as outputs of their own.
std::vector<Output> outputsOf(const StageInterface& stage) {
    std::vector<Output> outputs;
    const auto add = [&](const std::string& varying, std::string name, Layout layout, bool written) {
        while (std::ranges::any_of(outputs, [&](const Output& each) { return each.layout.name == name; }))
            name += "_out";
        layout.name = name;
        outputs.push_back({varying, std::move(layout), written});
    };
    add("gl_Position", positionMember, vectorLayout(Scalar::F32, 4), writesPosition(stage.outputs));
    for (const InterfaceVariable& output : stage.outputs) {
        if (output.builtIn || output.name.starts_with("gl_"))
            continue;
        if (output.typeName != "out") {
            add(output.name, output.instance.empty() ? output.name : output.instance,
                layoutOf(output, output.typeName), output.written);
            continue;
        }
        const bool byMember = std::ranges::any_of(output.members, &InterfaceVariable::written);
        for (const InterfaceVariable& member : output.members)
            add(output.instance.empty() ? member.name : output.name + "." + member.name, member.name,
                layoutOf(member, member.typeName), byMember ? member.written : output.written);
    }
    return outputs;
}

struct Piece {
    std::string name; ///< Such as `lights[1].colour`.
    const Layout* layout;
    std::size_t offset;
};

void collectPieces(const Layout& layout, const std::string& path, std::size_t offset,
                   std::vector<Piece>& pieces) {
    if (isPiece(layout))
        pieces.push_back({path, &layout, offset});
    else if (layout.kind == Layout::Kind::Struct)
        for (const Layout& member : layout.children)
            collectPieces(member, path.empty() ? member.name : path + "." + member.name,
                          offset + member.offset, pieces);
    else
        for (std::size_t i = 0; i < layout.length; ++i)
            collectPieces(layout.children[0], fmt::format("{}[{}]", path, i), offset + i * layout.stride,
                          pieces);
}

bool hasGaps(const Layout& layout) {
    return isMatrix(layout) && (layout.children[0].stride != sizeOf(layout.scalar) ||
                                layout.stride != packedSize(layout.children[0]));
}

void skip(std::size_t bytes, Names& varyings) {
    for (std::size_t left = bytes / 4; left > 0; left -= std::min<std::size_t>(left, 4))
        varyings.push_back(fmt::format("gl_SkipComponents{}", std::min<std::size_t>(left, 4)));
}

} // namespace

Layout capturedVertexLayout(const StageInterface& stage) {
    std::vector<Layout> members;
    for (Output& output : outputsOf(stage))
        members.push_back(std::move(output.layout));
    return structOf("Vertex", std::move(members));
}

Names varyingsFor(const Layout& element, const StageInterface& stage, bool zeroOutputs, const Word& buffer,
                  Diagnostics& warnings) {
    const std::vector<Output> outputs = outputsOf(stage);
    std::vector<Piece> given;
    std::vector<const Output*> owners;
    for (const Output& output : outputs) {
        collectPieces(output.layout, output.layout.name, 0, given);
        owners.resize(given.size(), &output);
    }
    std::vector<Piece> wanted;
    collectPieces(element, element.kind == Layout::Kind::Struct ? "" : positionMember, 0, wanted);
    std::ranges::stable_sort(wanted, {}, &Piece::offset);

    Names varyings;
    std::size_t filled = 0;
    for (const Piece& member : wanted) {
        const Piece* source = findNamed(given, member.name);
        if (!source) {
            const std::string name = member.name.substr(0, member.name.find('['));
            addUnique(warnings,
                      {{Severity::Warning, buffer.where,
                        fmt::format("{} has a member '{}' that no output of {} fills{}", buffer.text, name,
                                    fileNameOf(stage.file), suggestion(name, namesOf(given)))}});
            continue;
        }
        const Output& output = *owners[source - given.data()];
        if (source->layout->typeName != member.layout->typeName)
            failInput(buffer.where, fmt::format("'{}' is a {} in {}, but {} gives it as a {}", member.name,
                                                member.layout->typeName, buffer.text, fileNameOf(stage.file),
                                                source->layout->typeName));
        if (hasGaps(*member.layout))
            failInput(
                buffer.where,
                fmt::format("the matrix '{}' in {} is padded or row-major, and a capture writes columns "
                            "without gaps; pass its columns as vectors",
                            member.name, buffer.text));
        // Drivers drop an output that nothing writes, and then refuse to record it.
        if (!output.written && (!zeroOutputs || output.varying == "gl_Position"))
            continue;
        skip(member.offset - filled, varyings);
        varyings.push_back(output.varying + member.name.substr(output.layout.name.size()));
        filled = member.offset + packedSize(*member.layout);
    }
    if (!varyings.empty())
        skip(element.size - filled, varyings);
    return varyings;
}

} // namespace gpulab
