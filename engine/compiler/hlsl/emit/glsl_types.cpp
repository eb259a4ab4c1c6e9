#include "compiler/hlsl/emit/glsl_types.h"

#include "compiler/hlsl/emit/glsl_text.h"

namespace gpulab::hlsl::emit {

using TypeKind = Type::Kind;

bool sameType(const Type& a, const Type& b) {
    if (a.kind != b.kind)
        return false;
    if (a.isNumeric())
        return a.base == b.base && a.rows == b.rows && a.columns == b.columns;
    if (a.kind == TypeKind::Array)
        return a.length == b.length && sameType(*a.element, *b.element);
    return a.kind != TypeKind::Struct || &a == &b;
}

bool hasValue(const Type& type) {
    return type.kind == TypeKind::Object ? type.isResource() || type.object >= Object::NodeOutput
                                         : type.kind != TypeKind::Void;
}

std::size_t partCount(const Type& type) {
    switch (type.kind) {
    case TypeKind::Vector: return type.columns;
    case TypeKind::Matrix: return type.rows;
    case TypeKind::Array: return type.length;
    default: return type.members.size();
    }
}

std::string GlslTypes::name(const Type& type, const Location& where) {
    switch (type.kind) {
    case TypeKind::Void: return "void";
    case TypeKind::Struct: return declare(type).name;
    case TypeKind::Array: {
        std::string element = name(*type.element, where);
        return element.insert(std::min(element.find('['), element.size()), fmt::format("[{}]", type.length));
    }
    case TypeKind::Object:
        if (!hasValue(type))
            failKernel(where,
                       fmt::format("a {} inside an array or a struct is not supported", toString(type)));
        return type.isResource()                        ? "uint"
               : type.object <= Object::NodeOutputArray ? "uvec2"
                                                        : "gpulab_Records";
    default:
        if (isInteger64(type.base))
            library_.require("GL_ARB_gpu_shader_int64");
        return glslTypeName(type);
    }
}

const GlslTypes::Struct& GlslTypes::declare(const Type& type) {
    if (const auto found = structs_.find(&type); found != structs_.end())
        return found->second;
    Struct made{names_.global(type.name)};
    MappedSource text;
    const Location first = type.members.empty() ? Location{} : type.members.front().where;
    text.append(fmt::format("struct {} {{", made.name), first);
    for (const Member& member : type.members) {
        const std::string memberType = name(*member.type, member.where);
        // A member named like a struct would read as a type.
        made.members.push_back(names_.local(
            member.name, [&](const std::string& taken) { return contains(made.members, taken); }));
        text.append(fmt::format("    {} {};", memberType, made.members.back()), member.where);
    }
    if (type.members.empty())
        text.append("    bool unused; // GLSL has no empty structs.");
    text.append("};", type.members.empty() ? first : type.members.back().where);
    text.append("");
    declarations_.append(text);
    return structs_[&type] = std::move(made);
}

const Type& GlslTypes::partType(const Type& type, std::size_t index) {
    switch (type.kind) {
    case TypeKind::Struct: return *type.members[index].type;
    case TypeKind::Array: return *type.element;
    default: return vector(type.base, type.kind == TypeKind::Matrix ? type.columns : 1);
    }
}

std::string GlslTypes::selector(const Type& type, std::size_t index) {
    switch (type.kind) {
    case TypeKind::Struct: return "." + declare(type).members[index];
    case TypeKind::Vector: return swizzleText({static_cast<int>(index)});
    default: return fmt::format("[{}]", index);
    }
}

std::string GlslTypes::assemble(const Type& type, const Names& parts) {
    if (parts.empty())
        return name(type) + "(false)";
    return callText(name(type), parts);
}

std::string GlslTypes::fromScalars(const Type& type, const std::function<std::string(Base)>& next) {
    if (type.kind == TypeKind::Scalar) {
        name(type); // For its extension.
        return next(type.base);
    }
    if (type.isResource())
        return next(Base::Uint);
    if (type.kind == TypeKind::Object)
        return name(type) == "uvec2" ? "uvec2(0u)" : "gpulab_no_records";
    Names parts;
    for (std::size_t i = 0; i < partCount(type); ++i)
        parts.push_back(fromScalars(partType(type, i), next));
    if (type.kind == TypeKind::Vector && isAtom(parts[0]) &&
        std::count(parts.begin(), parts.end(), parts[0]) == type.columns)
        parts.resize(1);
    return assemble(type, parts);
}

std::string GlslTypes::constant(const Type& type, const std::vector<Number>& numbers) {
    std::size_t used = 0;
    return fromScalars(type, [&](Base base) {
        return glslLiteral(base, used < numbers.size() ? numbers[used++] : Number{});
    });
}

} // namespace gpulab::hlsl::emit
