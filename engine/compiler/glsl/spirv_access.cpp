#include "compiler/glsl/spirv_access.h"

#include <spirv.h>

namespace gpulab {

SpirvAccesses findAccesses(const std::vector<std::uint32_t>& spirv) {
    SpirvAccesses found;
    std::map<std::uint32_t, std::uint32_t> pointees;
    std::map<std::uint32_t, std::uint32_t> rootOf; // From a pointer or an image to its variable.
    const auto derive = [&](std::uint32_t result, std::uint32_t from) {
        if (const auto root = rootOf.find(from); root != rootOf.end())
            rootOf[result] = root->second;
    };
    const auto use = [&](std::uint32_t id, bool reads, bool writes, bool atomic = false) {
        if (const auto root = rootOf.find(id); root != rootOf.end())
            found.variables.try_emplace(root->second, Access{false, false})
                .first->second.add({reads, writes, atomic});
    };

    constexpr std::size_t headerWords = 5;
    constexpr std::uint32_t glslModf = 35; // It stores its second result by itself.
    for (std::size_t at = headerWords; at < spirv.size(); at += spirv[at] >> 16) {
        const std::uint32_t* word = &spirv[at];
        const std::uint32_t op = word[0] & 0xffff;
        if (op == SpvOpCapability) {
            found.subgroups |=
                word[1] >= SpvCapabilityGroupNonUniform && word[1] <= SpvCapabilityGroupNonUniformQuad;
        } else if (op == SpvOpTypePointer) {
            pointees[word[1]] = word[3];
        } else if (op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray) {
            found.arrayElements[word[1]] = word[2];
        } else if (op == SpvOpVariable && word[3] != SpvStorageClassFunction) {
            rootOf[word[2]] = word[2];
            if (word[3] == SpvStorageClassUniformConstant)
                found.uniformTypes[word[2]] = pointees[word[1]];
        } else if (op == SpvOpAccessChain || op == SpvOpImageTexelPointer) {
            derive(word[2], word[3]);
        } else if (op == SpvOpLoad) {
            // Loading an image's handle reads none of its texels.
            if (rootOf.contains(word[3]) && found.uniformTypes.contains(rootOf[word[3]]))
                derive(word[2], word[3]);
            else
                use(word[3], true, false);
        } else if (op == SpvOpImageRead || op == SpvOpAtomicLoad) {
            use(word[3], true, false);
        } else if (op == SpvOpStore || op == SpvOpImageWrite || op == SpvOpAtomicStore) {
            use(word[1], false, true);
        } else if ((op >= SpvOpAtomicExchange && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT ||
                   op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT) {
            use(word[3], true, true, true);
        } else if (op == SpvOpExtInst && word[0] >> 16 == 7 && word[4] == glslModf) {
            use(word[6], false, true);
        } else if (op == SpvOpFunctionCall) {
            for (std::uint32_t argument = 4; argument < word[0] >> 16; ++argument)
                use(word[argument], true, true);
        }
    }
    return found;
}

} // namespace gpulab
