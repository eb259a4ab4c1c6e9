#include "sim/run/machine.h"
#include "sim/run/simd.h"

#include <fmt/format.h>

#include <charconv>

namespace gpulab::sim {
namespace {

/// The offset of what a path such as `[1].colour` names inside a value.
std::optional<std::size_t> offsetOfPath(const Layout& layout, std::string_view path) {
    if (path.empty())
        return 0;
    const std::size_t end = std::min(path.find_first_of(".[", 1), path.size());
    const std::string_view step = path.substr(1, end - 1);
    const Layout* part = nullptr;
    std::size_t offset = 0;
    if (path[0] == '.' && layout.kind == Layout::Kind::Struct) {
        part = findNamed(layout.children, step);
        offset = part ? part->offset : 0;
    } else if (path[0] == '[' && layout.kind == Layout::Kind::Array) {
        std::size_t index = layout.length;
        std::from_chars(step.data(), step.data() + step.size(), index);
        part = index < layout.length ? layout.children.data() : nullptr;
        offset = index * layout.stride;
    }
    const std::optional<std::size_t> inner = part ? offsetOfPath(*part, path.substr(end)) : std::nullopt;
    return inner ? std::optional(offset + *inner) : std::nullopt;
}

/// Any bits but 0 mean true to OpenGL, and only 1 does to our operations.
void normaliseBools(const Layout& layout, char* at) {
    if (layout.kind == Layout::Kind::Scalar && layout.scalar == Scalar::Bool)
        storeAs<std::uint32_t>(at, loadAs<std::uint32_t>(at) != 0);
    for (const Layout& child : layout.children)
        for (std::size_t i = 0; i < std::max<std::size_t>(layout.length, 1); ++i)
            normaliseBools(child, at + child.offset + i * layout.stride);
}

using FourWords = std::array<std::uint32_t, 4>;

/// The bits from `first` up to `end`.
FourWords maskOf(std::uint32_t first, std::uint32_t end) {
    FourWords mask{};
    for (std::uint32_t word = 0; word < mask.size(); ++word) {
        const auto below = [&](std::uint32_t bit) {
            return (std::uint64_t{1} << (std::clamp(bit, word * 32, word * 32 + 32) - word * 32)) - 1;
        };
        mask[word] = static_cast<std::uint32_t>(below(end) & ~below(first));
    }
    return mask;
}

FourWords builtInValue(BuiltIn builtIn, std::uint32_t lane, const Kernel& kernel, const Dispatch& dispatch) {
    const std::uint32_t size = dispatch.subgroupSize, own = lane % size;
    const Uint3 local = kernel.fragment ? pixelInTile(lane) : coordinatesOf(lane, kernel.groupSize);
    switch (builtIn) {
    case BuiltIn::GroupCount: return {dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]};

    case BuiltIn::GlobalId:
    case BuiltIn::LocalId: return {local[0], local[1], local[2]};
    case BuiltIn::LocalIndex: return {lane};
    case BuiltIn::SubgroupSize: return {size};
    case BuiltIn::SubgroupCount: return {(kernel.threads() + size - 1) / size};
    case BuiltIn::SubgroupId: return {lane / size};
    case BuiltIn::SubgroupLane: return {own};
    case BuiltIn::EqualMask: return maskOf(own, own + 1);
    case BuiltIn::GreaterOrEqualMask: return maskOf(own, size);
    case BuiltIn::GreaterMask: return maskOf(own + 1, size);
    case BuiltIn::LessOrEqualMask: return maskOf(0, own + 1);
    case BuiltIn::LessMask: return maskOf(0, own);
    default: return {};
    }
}

} // namespace

void Machine::bindMemory() {
    const std::size_t count = kernel_.objects.size();
    memory_.resize(count);
    ownMemory_.resize(count);
    images_.resize(count);
    bound_.assign(count, true);
    for (ObjectId id = 0; id < count; ++id) {
        const MemoryObject& object = kernel_.objects[id];
        if (object.space == Space::Buffer || object.space == Space::UniformBlock) {
            const auto buffer = dispatch_.buffers.find(object.name);
            bound_[id] = buffer != dispatch_.buffers.end();
            if (bound_[id])
                memory_[id] = buffer->second;
        } else if (object.space == Space::Image || object.space == Space::Sampler) {
            const auto found = dispatch_.images.find(object.name);
            const Image* image = found == dispatch_.images.end() ? nullptr : &found->second;
            bound_[id] =
                image && image->format && std::min({image->width, image->height, image->layers}) > 0 &&
                image->bytes.size() >= image->texelBytes() * image->width * image->height * image->layers;
            if (bound_[id])
                memory_[id] = (images_[id] = image)->bytes;
        } else if (object.space != Space::Local) {
            ownMemory_[id].resize(object.layout.size);
            memory_[id] = ownMemory_[id];
        }
    }
    for (const auto& [id, bytes] : program_.uniformInitialisers)
        std::ranges::copy(bytes, memory_[id].begin());
    for (const auto& [path, bytes] : dispatch_.uniforms)
        setUniform(path, bytes);
}

void Machine::setUniform(std::string_view path, std::string_view bytes) {
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    for (ObjectId id = 0; id < memory_.size(); ++id) {
        const MemoryObject& object = kernel_.objects[id];
        if (object.space != Space::Uniform || object.name != name)
            continue;
        if (const std::optional<std::size_t> offset = offsetOfPath(object.layout, path.substr(name.size()))) {
            bytes.copy(memory_[id].data() + *offset, memory_[id].size() - *offset);
            normaliseBools(object.layout, memory_[id].data());
        }
    }
}

void Machine::setFixedBuiltIns() {
    for (const auto& [builtIn, reg] : program_.builtIns)
        for (std::uint32_t lane = 0; lane < kernel_.threads(); ++lane) {
            const FourWords value = builtInValue(builtIn, lane, kernel_, dispatch_);
            for (int word = 0; word < 4; ++word)
                row(reg + word)[lane] = value[word];
        }
}

void Machine::setGroupBuiltIns() {
    const Uint3 group = id();
    for (const auto& [builtIn, reg] : program_.builtIns)
        for (int axis = 0; axis < 3 && (builtIn == BuiltIn::GroupId || builtIn == BuiltIn::GlobalId);
             ++axis) {
            // Lane 0 still has the previous group's origin, so one step moves all lanes to the new one.
            std::uint32_t* const values = row(reg + axis);
            const std::uint32_t scale = builtIn == BuiltIn::GlobalId ? kernel_.groupSize[axis] : 1;
            if (const std::uint32_t step = group[axis] * scale - values[0]; step != 0)
                vectorised(
                    [&] { fill(values, threads_, [=](std::size_t lane) { return values[lane] + step; }); });
        }
}

void Machine::requireBound(ObjectId object, SiteId site) const {
    if (!bound_[object])
        throw Unsupported(site, fmt::format("nothing that the simulator can read is bound to '{}'",
                                            kernel_.objects[object].name));
}

bool Machine::finished(Lane lane) const {
    return lanes().has(lane) ? pc_ + 1 == program_.code.size() : !front_.isPending(lane);
}

std::vector<Variable> Machine::variables(Lane lane, int up) const {
    std::vector<Variable> found;
    if (lane >= kernel_.threads())
        return found;
    Pc pc = pc_;
    const Frame* frame = &program_.frames[program_.frameOfSite[program_.code[pc].site]];
    for (; up > 0 && frame->parent >= 0; --up) {
        pc = frame->calledAt;
        frame = &program_.frames[frame->parent];
    }
    const auto read = [&](const VariableSlot& slot, bool global) {
        Variable variable{slot.name, slot.layout, std::string(slot.words.size() * slot.wordBytes, '\0'),
                          global};
        for (std::size_t i = 0; i < slot.words.size(); ++i)
            std::memcpy(&variable.bytes[i * slot.wordBytes], &row(slot.words[i])[lane], slot.wordBytes);
        return variable;
    };
    for (const VariableSlot& slot : frame->variables) {
        if (pc < slot.from || pc >= slot.to)
            continue;
        std::erase_if(found, [&](const Variable& hidden) { return hidden.name == slot.name; });
        found.push_back(read(slot, false));
    }
    for (const VariableSlot& slot : program_.globalVariables)
        if (!findNamed(found, slot.name))
            found.push_back(read(slot, true));
    for (ObjectId id = 0; id < memory_.size(); ++id) {
        const MemoryObject& object = kernel_.objects[id];
        if (object.space == Space::Uniform && !isCFamily(kernel_.language) && isUsersName(object.name) &&
            !findNamed(found, object.name))
            found.push_back({object.name, &object.layout, ownMemory_[id], true});
    }
    return found;
}

} // namespace gpulab::sim
