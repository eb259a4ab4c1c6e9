#include "editor/vocabulary.h"

#include "base/text.h"

namespace gpulab {
namespace {

/// Words between spaces. One that ends in `*` stands for every name that starts with it.
class Words {
public:
    explicit Words(std::string_view list) {
        for (std::string& word : split(list, ' ')) {
            if (word.ends_with('*'))
                prefixes_.push_back(word.substr(0, word.size() - 1));
            else
                words_.insert(std::move(word));
        }
    }

    bool has(std::string_view word) const {
        return words_.contains(word) ||
               std::any_of(prefixes_.begin(), prefixes_.end(),
                           [&](const std::string& start) { return word.starts_with(start); });
    }

private:
    std::set<std::string, std::less<>> words_;
    Names prefixes_;
};

bool isGlslType(std::string_view word) {
    static const Words types("void bool int uint float double atomic_uint int8_t int16_t int32_t int64_t "
                             "uint8_t uint16_t uint32_t "
                             "uint64_t float16_t float32_t float64_t mat2 mat3 mat4 dmat2 dmat3 dmat4 mat2x* "
                             "mat3x* mat4x* dmat2x* "
                             "dmat3x* dmat4x*");
    static const Words vectors("vec ivec uvec bvec dvec i64vec u64vec f16vec");
    static const Words opaque(
        "sampler1D* sampler2D* sampler3D samplerCube* samplerBuffer image1D* image2D* image3D "
        "imageCube* imageBuffer");
    if (types.has(word) || opaque.has(word) ||
        ((word[0] == 'i' || word[0] == 'u') && opaque.has(word.substr(1))))
        return true;
    return word.back() >= '2' && word.back() <= '4' && vectors.has(word.substr(0, word.size() - 1));
}

bool isOpenClType(std::string_view word) {
    static const Words types(
        "void bool size_t ptrdiff_t signed unsigned event_t sampler_t image1d_t image2d_t image3d_t");
    static const Words scalars("char uchar short ushort int uint long ulong half float double");
    const std::size_t digits = std::min(word.find_first_of("0123456789"), word.size());
    return types.has(word) || (scalars.has(word.substr(0, digits)) &&
                               isOneOf(word.substr(digits), {"", "2", "3", "4", "8", "16"}));
}

} // namespace

Syntax syntaxOfWord(Language language, std::string_view word) {
    static const Words common("if else for while do switch case default break continue return struct const "
                              "volatile restrict true false");
    static const Words glsl(
        "layout uniform buffer shared in out inout readonly writeonly coherent discard flat "
        "smooth noperspective centroid invariant precise precision highp mediump lowp");
    static const Words openCl(
        "kernel global local constant private __kernel __global __local __constant __private "
        "read_only write_only read_write __read_only __write_only __attribute__ typedef "
        "enum union static inline extern sizeof goto");
    if (language == Language::Json)
        return isOneOf(word, {"true", "false", "null"}) ? Syntax::Keyword : Syntax::Plain;
    const bool isGlsl = language == Language::Glsl;
    if (common.has(word) || (isGlsl ? glsl : openCl).has(word))
        return Syntax::Keyword;
    if (isGlsl ? isGlslType(word) : isOpenClType(word))
        return Syntax::Type;
    return word.starts_with(isGlsl ? "gl_" : "CLK_") ? Syntax::BuiltIn : Syntax::Plain;
}

bool isBuiltInFunction(Language language, std::string_view word) {
    static const Words common(
        "abs sign min max clamp mix step smoothstep floor ceil round trunc fract modf fma pow exp "
        "exp2 log log2 sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh radians "
        "degrees dot cross length distance normalize isnan isinf any all frexp ldexp barrier");
    static const Words glsl(
        "mod roundEven inversesqrt reflect refract faceforward transpose inverse determinant outerProduct "
        "matrixCompMult not equal notEqual lessThan* greaterThan* texture textureSize textureLod* "
        "textureGrad* "
        "textureGather* textureOffset textureProj* textureQuery* texelFetch* imageLoad imageStore imageSize "
        "imageAtomic* atomic* memoryBarrier* groupMemoryBarrier subgroup* bitCount bitfield* findLSB findMSB "
        "floatBitsTo* intBitsToFloat uintBitsToFloat packUnorm* packSnorm* packHalf2x16 packDouble2x32 "
        "unpackUnorm* "
        "unpackSnorm* unpackHalf2x16 unpackDouble2x32 uaddCarry usubBorrow umulExtended imulExtended dFdx* "
        "dFdy* fwidth*");
    static const Words openCl(
        "get_global_* get_local_* get_group_id get_num_groups get_work_dim get_sub_group_* get_image_* "
        "atomic_* "
        "atom_* work_group_* sub_group_* read_image* write_image* vload* vstore* convert_* as_* native_* "
        "mem_fence "
        "fabs fmin fmax fmod mad mad24 mul24 mul_hi rsqrt atan2 hypot select popcount clz rotate printf");
    return language != Language::Json &&
           (common.has(word) || (language == Language::Glsl ? glsl : openCl).has(word));
}

} // namespace gpulab
