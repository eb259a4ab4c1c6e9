#pragma once

#include "base/diagnostic.h"
#include "base/text.h"
#include "base/texture_format.h"

#include <deque>

namespace gpulab::hlsl {

/// In the order of promotion. The 16-bit types are held in 32 bits, and cut to size after each operation.
enum class Base { Bool, Int16, Uint16, Int, Uint, Int64, Uint64, Half, Float, Double };

/// The built-in types that are handles rather than values.
enum class Object {
    Buffer,
    StructuredBuffer,
    ByteAddressBuffer,
    Texture,
    Sampler,
    DispatchNodeInputRecord,
    GroupNodeInputRecords,
    ThreadNodeInputRecord,
    EmptyNodeInput,
    NodeOutput,      ///< Without an element, `EmptyNodeOutput`.
    NodeOutputArray, ///< Without an element, `EmptyNodeOutputArray`.
    ThreadNodeOutputRecords,
    GroupNodeOutputRecords,
};

struct Type;

struct BitField {
    const Type* type = nullptr;
    int first = 0;
    int width = 0;
};

struct Member {
    std::string name;
    const Type* type = nullptr;
    Location where;
    std::string semantic;                  ///< In lower case, such as `sv_dispatchgrid`.
    bool rowMajor = false;                 ///< How its matrices lie in a buffer or a record.
    std::optional<std::size_t> packOffset; ///< In bytes; only in a cbuffer.
    std::vector<BitField> bitFields;       ///< If it has any, it is the unsigned integer that holds them.
};

/// Types come from a TypeTable, so equal types have equal addresses.
struct Type {
    enum class Kind { Void, Scalar, Vector, Matrix, Array, Struct, Object };
    Kind kind = Kind::Void;
    Base base = Base::Float;
    int rows = 1;                  ///< Of a matrix: `float2x3` has 2.
    int columns = 1;               ///< Of a matrix, or a vector's components. `float1` is a Scalar.
    const Type* element = nullptr; ///< Of an array or an object.
    std::size_t length = 0;        ///< Of an array.
    /// Of a struct, or of an enum, which is a Scalar with a name. Qualified, with any template arguments.
    std::string name;
    std::vector<Member> members; ///< Of a struct, those of its base first.
    bool tracksSharing = false;  ///< It has `[NodeTrackRWInputSharing]`.
    Object object = Object::Buffer;
    bool writable = false; ///< An `RW` object.
    TextureKind textureKind = TextureKind::Flat;

    bool isNumeric() const { return kind == Kind::Scalar || kind == Kind::Vector || kind == Kind::Matrix; }
    /// A buffer, a texture or a sampler. As a value it is the number of a global one.
    bool isResource() const { return kind == Kind::Object && object <= Object::Sampler; }
    int components() const { return rows * columns; }
};

class TypeTable {
public:
    const Type* none();
    /// One component gives a Scalar.
    const Type* vector(Base base, int components = 1);
    const Type* matrix(Base base, int rows, int columns);
    /// The shape of the numeric type `like`, with another base.
    const Type* withBase(const Type& like, Base base);
    const Type* array(const Type* element, std::size_t length);
    const Type* object(Object object, bool writable, const Type* element,
                       TextureKind kind = TextureKind::Flat);
    /// A struct or an enum, for the caller to fill in.
    Type* declare(Type::Kind kind, std::string name);

private:
    std::deque<Type> types_;
};

bool isIntegral(Base base);
bool isInteger64(Base base);
bool isFloating(Base base);
/// The 32-bit base that holds a 16-bit one, and any other as it is.
Base widened(Base base);
/// A bool becomes an int for arithmetic.
Base promoted(Base base);
bool holdsResources(const Type& type);
bool holds16Bits(const Type& type);
/// The base in which a binary operator works on these two.
Base commonBase(Base a, Base b);
/// As HLSL spells it.
std::string toString(const Type& type);

} // namespace gpulab::hlsl
