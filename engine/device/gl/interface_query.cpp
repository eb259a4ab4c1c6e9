#include "device/gl/interface_query.h"

#include "compiler/source/lexer.h"

namespace gpulab::gl {
namespace {

struct VectorTypes {
    Scalar scalar;
    std::array<GLenum, 4> types;
};

constexpr VectorTypes vectorTypes[] = {
    {Scalar::F32, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
    {Scalar::F64, {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4}},
    {Scalar::I32, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
    {Scalar::U32, {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
    {Scalar::Bool, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}},
    {Scalar::I64, {GL_INT64_ARB, GL_INT64_VEC2_ARB, GL_INT64_VEC3_ARB, GL_INT64_VEC4_ARB}},
    {Scalar::U64,
     {GL_UNSIGNED_INT64_ARB, GL_UNSIGNED_INT64_VEC2_ARB, GL_UNSIGNED_INT64_VEC3_ARB,
      GL_UNSIGNED_INT64_VEC4_ARB}},
};

/// [columns - 2][rows - 2]
constexpr GLenum matrixTypes[3][3] = {{GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
                                      {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
                                      {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}};
constexpr GLenum doubleMatrixTypes[3][3] = {{GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4},
                                            {GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4},
                                            {GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}};

/// The name after the closing brace of `blockName { ... }`, which GL does not report.
std::string instanceName(const std::vector<StageSource>& stages, const std::string& blockName) {
    for (const StageSource& stage : stages) {
        const Tokens tokens = tokenize(stage.code.text);
        for (std::size_t i = 0; i + 1 < tokens.size(); ++i)
            if (tokens[i] == blockName && tokens[i + 1] == "{")
                if (const std::size_t next = closingBracket(tokens, i + 1) + 1;
                    next < tokens.size() && tokens[next].kind == Token::Kind::Identifier)
                    return std::string(tokens[next].text);
    }
    return "";
}

/// The type name that stands before the uniform's own.
std::string declaredType(const std::vector<StageSource>& stages, const std::string& name) {
    for (const StageSource& stage : stages) {
        std::string_view type;
        for (const Token& token : tokenize(stage.code.text)) {
            if (token == name && !type.empty())
                return std::string(type);
            if (token == ";")
                type = {};
            else if (token.text.find("sampler") <= 1 || token.text.find("image") <= 1)
                type = token.text;
        }
    }
    return "";
}

void addMember(Layout& block, const InterfaceEntry& entry, const std::string& blockName) {
    const std::optional<PipelineVariable> variable = entry.variable();
    if (!variable)
        return;
    Layout member = variable->columns == 1
                        ? vectorLayout(variable->scalar, variable->rows)
                        : matrixLayout(variable->scalar, variable->columns, variable->rows,
                                       entry.property(GL_MATRIX_STRIDE), entry.property(GL_IS_ROW_MAJOR));
    if (const GLint stride = entry.property(GL_ARRAY_STRIDE); stride > 0)
        member = arrayLayout(member, entry.property(GL_ARRAY_SIZE), stride);
    member.name =
        variable->name.substr(variable->name.starts_with(blockName + ".") ? blockName.size() + 1 : 0);
    member.offset = entry.property(GL_OFFSET);

    // In a storage block, `items[0].mass` stands for that member of every item.
    const std::size_t index = member.name.find("[0].");
    if (entry.list != GL_BUFFER_VARIABLE || index == std::string::npos || index > member.name.find('.')) {
        block.children.push_back(member);
        return;
    }
    const std::string arrayName = member.name.substr(0, index);
    if (!findNamed(block.children, arrayName)) {
        Layout& array = block.children.emplace_back(
            arrayLayout({.kind = Layout::Kind::Struct, .typeName = "struct"},
                        entry.property(GL_TOP_LEVEL_ARRAY_SIZE), entry.property(GL_TOP_LEVEL_ARRAY_STRIDE)));
        array.name = arrayName;
        array.offset = member.offset;
    }
    Layout& array = block.children.back();
    member.name.erase(0, index + 4);
    member.offset -= array.offset;
    array.children[0].children.push_back(member);
}

BlockInfo blockInfo(const InterfaceEntry& entry, const std::vector<StageSource>& stages) {
    const bool storage = entry.list == GL_SHADER_STORAGE_BLOCK;
    BlockInfo block{entry.name(),
                    instanceName(stages, entry.name()),
                    storage,
                    {.kind = Layout::Kind::Struct},
                    {true, storage}};
    block.layout.typeName = block.name;
    block.layout.size = entry.property(GL_BUFFER_DATA_SIZE);
    std::vector<InterfaceEntry> members = entriesOf(entry.program, storage ? GL_BUFFER_VARIABLE : GL_UNIFORM);
    std::erase_if(members, [&](const auto& member) {
        return member.property(GL_BLOCK_INDEX) != static_cast<GLint>(entry.index);
    });
    std::sort(members.begin(), members.end(),
              [](const auto& a, const auto& b) { return a.property(GL_OFFSET) < b.property(GL_OFFSET); });
    for (const InterfaceEntry& member : members)
        addMember(block.layout, member, block.name);
    return block;
}

} // namespace

GLint InterfaceEntry::property(GLenum which) const {
    GLint value = 0;
    glGetProgramResourceiv(program, list, index, 1, &which, 1, nullptr, &value);
    return value;
}

std::string InterfaceEntry::fullName() const {
    std::string text(property(GL_NAME_LENGTH), '\0');
    GLsizei length = 0;
    glGetProgramResourceName(program, list, index, static_cast<GLsizei>(text.size()), &length, text.data());
    text.resize(length);
    return text;
}

std::string InterfaceEntry::name() const {
    const std::string text = fullName();
    const bool isBlock = list == GL_SHADER_STORAGE_BLOCK || list == GL_UNIFORM_BLOCK;
    return text.ends_with("[0]") && !isBlock ? text.substr(0, text.size() - 3) : text;
}

std::optional<PipelineVariable> InterfaceEntry::variable() const {
    const auto type = static_cast<GLenum>(property(GL_TYPE));
    const GLint location = list == GL_BUFFER_VARIABLE ? -1 : property(GL_LOCATION);
    for (const VectorTypes& family : vectorTypes)
        for (int rows = 1; rows <= 4; ++rows)
            if (family.types[rows - 1] == type)
                return PipelineVariable{name(), location, family.scalar, rows, 1, property(GL_ARRAY_SIZE)};
    for (int columns = 2; columns <= 4; ++columns)
        for (int rows = 2; rows <= 4; ++rows)
            if (const bool single = matrixTypes[columns - 2][rows - 2] == type;
                single || doubleMatrixTypes[columns - 2][rows - 2] == type)
                return PipelineVariable{name(), location, single ? Scalar::F32 : Scalar::F64,
                                        rows,   columns,  property(GL_ARRAY_SIZE)};
    return std::nullopt;
}

std::vector<InterfaceEntry> entriesOf(GLuint program, GLenum list) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, list, GL_ACTIVE_RESOURCES, &count);
    std::vector<InterfaceEntry> entries(count, {program, list, 0});
    for (GLuint index = 0; index < entries.size(); ++index)
        entries[index].index = index;
    return entries;
}

Reflection Program::introspect(const std::vector<StageSource>& stages) const {
    Reflection reflection;
    if (stages[0].stage == Stage::Compute)
        glGetProgramiv(name(), GL_COMPUTE_WORK_GROUP_SIZE,
                       reinterpret_cast<GLint*>(reflection.groupSize.data()));
    for (const GLenum list : {GL_SHADER_STORAGE_BLOCK, GL_UNIFORM_BLOCK})
        for (const InterfaceEntry& entry : entriesOf(name(), list))
            if (BlockInfo block = blockInfo(entry, stages);
                !block.name.starts_with("gpulab_") && !block.layout.children.empty())
                reflection.blocks.push_back(std::move(block));
    for (const InterfaceEntry& entry : entriesOf(name(), GL_UNIFORM)) {
        const std::string declared = entry.variable() ? "" : declaredType(stages, entry.name());
        const std::string type = replaceAll(declared, "Shadow", "");
        if (type.empty())
            continue;
        const bool sampled = type.find("sampler") != std::string::npos;
        const Scalar scalar = type[0] == 'u'                             ? Scalar::U32
                              : isOneOf(type.substr(0, 2), {"is", "ii"}) ? Scalar::I32
                                                                         : Scalar::F32;
        reflection.images.push_back(
            {entry.name(),
             sampled,
             kindWithSuffix(type.substr(std::min(type.find_first_of("123CB"), type.size()))),
             scalar,
             "",
             {true, !sampled},
             type != declared});
    }
    return reflection;
}

} // namespace gpulab::gl
