#include "compiler/hlsl/library/typing.h"

namespace gpulab::hlsl {
namespace {

using namespace library;

Names textureMethodsOf(const Type& texture) {
    const TextureKind kind = texture.textureKind;
    Names names = isCube(kind) ? Names{"GetDimensions"} : Names{"[]", "Load", "GetDimensions"};
    if (texture.writable)
        return names;
    names.insert(names.end(), {"SampleLevel", "SampleGrad"});
    if (axesOf(kind) < 3)
        names.emplace_back("SampleCmpLevelZero");
    if (kind == TextureKind::Flat)
        names.emplace_back("SampleCmpLevel");
    if (axesOf(kind) == 2)
        names.insert(names.end(), {"Gather", "GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha",
                                   "GatherCmp", "GatherCmpRed"});
    return names;
}

/// With `[]` where the object can be indexed.
Names methodsOf(const Type& object) {
    switch (object.object) {
    case Object::StructuredBuffer:
        if (object.writable)
            return {"[]",     "Load",   "GetDimensions", "IncrementCounter", "DecrementCounter",
                    "Append", "Consume"};
        [[fallthrough]];
    case Object::Buffer: return {"[]", "Load", "GetDimensions"};
    case Object::ByteAddressBuffer: {
        Names names{"Load", "Load2", "Load3", "Load4", "GetDimensions"};
        if (!object.writable)
            return names;
        names.insert(names.end(),
                     {"Store", "Store2", "Store3", "Store4", "InterlockedExchangeFloat",
                      "InterlockedCompareExchangeFloatBitwise", "InterlockedCompareStoreFloatBitwise"});
        for (const char* operation :
             {"Add", "And", "Or", "Xor", "Min", "Max", "Exchange", "CompareExchange", "CompareStore"})
            for (const char* suffix : {"", "64"})
                names.push_back(fmt::format("Interlocked{}{}", operation, suffix));
        return names;
    }
    case Object::Texture: return textureMethodsOf(object);
    case Object::DispatchNodeInputRecord:
        return object.writable ? Names{"Get", "FinishedCrossGroupSharing"} : Names{"Get"};
    case Object::GroupNodeInputRecords: return {"[]", "Get", "Count"};
    case Object::ThreadNodeInputRecord: return {"Get"};
    case Object::EmptyNodeInput: return {"Count"};
    case Object::NodeOutput:
        if (object.element)
            return {"GetThreadNodeOutputRecords", "GetGroupNodeOutputRecords", "IsValid"};
        return {"ThreadIncrementOutputCount", "GroupIncrementOutputCount", "IsValid"};
    case Object::NodeOutputArray: return {"[]"};
    case Object::ThreadNodeOutputRecords:
    case Object::GroupNodeOutputRecords: return {"[]", "Get", "OutputComplete"};
    case Object::Sampler: break;
    }
    return {};
}

[[noreturn]] void refuseMethod(const CallSite& call, const Type& object) {
    const std::string type = toString(object);
    if (call.name == "[]")
        failKernel(call.where, fmt::format("'{}' cannot be indexed", type));
    const bool isTexture = object.object == Object::Texture;
    if (isTexture && object.writable && (call.name.starts_with("Sample") || call.name.starts_with("Gather")))
        call.fail(fmt::format("needs a read-only texture, not '{}'", type));
    if (isTexture && (isOneOf(call.name, {"Sample", "SampleBias", "SampleCmp"}) ||
                      call.name.starts_with("CalculateLevelOfDetail")))
        call.fail(fmt::format("is not supported: it chooses a mip level from derivatives. Use {}",
                              call.name == "SampleCmp" ? "SampleCmpLevelZero" : "SampleLevel"));
    Type writable = object;
    writable.writable = true;
    if (contains(methodsOf(writable), call.name))
        call.fail(fmt::format("needs '{}', but this is '{}'", toString(writable), type));
    Names known = methodsOf(object);
    std::erase(known, "[]");
    failKernel(call.where, fmt::format("'{}' has no method '{}'{}", type, call.name,
                                       known.empty() ? "" : suggestion(call.name, known)));
}

Signature assignableIf(bool assignable, Signature signature) {
    signature.assignable = assignable;
    return signature;
}

/// A read may have one more argument, for its status.
Signature withStatus(const CallSite& call, const Type* result, std::vector<Signature::Parameter> parameters,
                     std::size_t optional = 0) {
    parameters.push_back({call.types.vector(Base::Uint), true});
    Signature signature = call.signature(result, parameters, optional + 1);
    signature.hasStatus = call.arguments.size() == parameters.size();
    return signature;
}

Signature bufferMethod(const CallSite& call, const Type& buffer) {
    const Type* uint = call.types.vector(Base::Uint);
    if (call.name == "GetDimensions")
        return call.signature(call.types.none(),
                              std::vector<Signature::Parameter>(
                                  buffer.object == Object::StructuredBuffer ? 2 : 1, {uint, true}));
    if (call.name == "Load")
        return withStatus(call, buffer.element, {{uint}});
    if (call.name == "Append")
        return call.signature(call.types.none(), {{buffer.element}});
    if (call.name != "[]")
        return call.signature(call.name == "Consume" ? buffer.element : uint, {});
    return assignableIf(buffer.writable, call.signature(buffer.element, {{uint}}));
}

bool isPlainData(const Type& type) {
    if (type.kind == Type::Kind::Array)
        return isPlainData(*type.element);
    if (type.kind == Type::Kind::Struct)
        return std::ranges::all_of(type.members,
                                   [](const Member& member) { return isPlainData(*member.type); });
    return type.isNumeric();
}

Signature byteAddressAtomic(const CallSite& call) {
    std::string operation = call.name;
    for (const char* word : {"Interlocked", "64", "Float", "Bitwise"})
        operation = replaceAll(operation, word, "");
    const bool isSigned = isOneOf(operation, {"Min", "Max"}) && call.arguments.size() > 1 &&
                          (call.numeric(1).base == Base::Int || call.numeric(1).base == Base::Int64);
    Base base = isSigned ? Base::Int : Base::Uint;
    if (call.name.ends_with("64"))
        base = isSigned ? Base::Int64 : Base::Uint64;
    if (call.name.find("Float") != std::string::npos)
        base = Base::Float;
    return atomicSignature(call, operation, {call.types.vector(Base::Uint)}, call.types.vector(base));
}

Signature byteAddressMethod(const CallSite& call, const Type* typeArgument) {
    const Type* uint = call.types.vector(Base::Uint);
    if (call.name == "GetDimensions")
        return call.signature(call.types.none(), {{uint, true}});
    if (call.name.starts_with("Interlocked"))
        return byteAddressAtomic(call);

    const Type* value = typeArgument ? typeArgument : uint;
    if (isDigit(call.name.back()))
        value = call.types.vector(Base::Uint, call.name.back() - '0');
    else if (call.name == "Store" && !typeArgument && call.arguments.size() == 2)
        value = call.arguments[1].type;
    if (!isPlainData(*value))
        call.fail(fmt::format("needs numbers, or structs or arrays of them, not '{}'", toString(*value)));
    if (call.name.starts_with("Load"))
        return withStatus(call, value, {{uint}});
    return call.signature(call.types.none(), {{uint}, {value}});
}

Signature textureDimensions(const CallSite& call, bool writable, std::size_t axes) {
    const Type* uint = call.types.vector(Base::Uint);
    const std::size_t count = call.arguments.size();
    if (count != axes && (writable || count != axes + 2))
        call.failCount(writable ? std::vector{axes} : std::vector{axes, axes + 2});
    Signature signature{call.types.none(), std::vector<Signature::Parameter>(count, {uint, true})};
    signature.parameters[0].out = count == axes; // The longer form starts with a mip level.
    return signature;
}

Signature textureMethod(const CallSite& call, const Type& texture) {
    TypeTable& types = call.types;
    const std::string& name = call.name;
    const TextureKind kind = texture.textureKind;
    const int axes = axesOf(kind) + isArray(kind);
    const Type* texel = texture.element;
    const Type* offset = types.vector(Base::Int, axesOf(kind));
    if (name == "[]")
        return assignableIf(texture.writable, call.signature(texel, {{types.vector(Base::Uint, axes)}}));
    if (name == "GetDimensions")
        return textureDimensions(call, texture.writable, static_cast<std::size_t>(axes));
    if (name == "Load")
        return texture.writable ? withStatus(call, texel, {{types.vector(Base::Int, axes)}})
                                : withStatus(call, texel, {{types.vector(Base::Int, axes + 1)}, {offset}}, 1);

    const Type* number = types.vector(Base::Float);
    const bool compares = name.find("Cmp") != std::string::npos;
    std::vector<Signature::Parameter> parameters{{types.object(Object::Sampler, false, nullptr)},
                                                 {types.vector(Base::Float, axes + isCube(kind))}};
    parameters.insert(parameters.end(), compares + name.ends_with("Level"), {number});
    parameters.insert(parameters.end(), name == "SampleGrad" ? 2 : 0,
                      {types.vector(Base::Float, axesOf(kind) + isCube(kind))});
    const Type* result = name.starts_with("Gather") ? types.vector(texel->base, 4)
                         : compares                 ? number
                                                    : texel;
    if (!isCube(kind))
        parameters.push_back({offset});
    return name == "SampleGrad" ? call.signature(result, parameters, !isCube(kind))
                                : withStatus(call, result, parameters, !isCube(kind));
}

Signature nodeMethod(const CallSite& call, const Type& object) {
    TypeTable& types = call.types;
    const Type* uint = types.vector(Base::Uint);
    const std::string& name = call.name;
    if (object.object == Object::NodeOutputArray)
        return call.signature(types.object(Object::NodeOutput, false, object.element), {{uint}});
    if (name == "Get" || name == "[]") {
        const bool isOutput = object.object == Object::ThreadNodeOutputRecords ||
                              object.object == Object::GroupNodeOutputRecords;
        const bool hasIndex = isOutput || object.object == Object::GroupNodeInputRecords;
        return assignableIf(isOutput || object.writable, hasIndex
                                                             ? call.signature(object.element, {{uint}}, 1)
                                                             : call.signature(object.element, {}));
    }
    if (name.ends_with("NodeOutputRecords")) {
        const Object records =
            name.starts_with("GetGroup") ? Object::GroupNodeOutputRecords : Object::ThreadNodeOutputRecords;
        return call.signature(types.object(records, false, object.element), {{uint}});
    }
    if (name.ends_with("IncrementOutputCount"))
        return call.signature(types.none(), {{uint}});
    if (name == "OutputComplete")
        return call.signature(types.none(), {});
    return call.signature(name == "Count" ? uint : types.vector(Base::Bool), {});
}

} // namespace

Signature methodSignature(const Type& object, const std::string& name, const Type* typeArgument,
                          const std::vector<Expression>& arguments, const Location& where, TypeTable& types) {
    const CallSite call{name, arguments, where, types};
    if (!contains(methodsOf(object), name))
        refuseMethod(call, object);
    if (typeArgument && (object.object != Object::ByteAddressBuffer || !isOneOf(name, {"Load", "Store"})))
        call.fail("takes no template argument");
    switch (object.object) {
    case Object::Buffer:
    case Object::StructuredBuffer: return bufferMethod(call, object);
    case Object::ByteAddressBuffer: return byteAddressMethod(call, typeArgument);
    case Object::Texture: return textureMethod(call, object);
    default: return nodeMethod(call, object);
    }
}

} // namespace gpulab::hlsl
