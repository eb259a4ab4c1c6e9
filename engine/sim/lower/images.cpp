// OpenCL's image functions. A sampler is a constant, so its rules become code around plain loads.
#include "sim/lower/builtins.h"

namespace gpulab::sim {
namespace {

/// The values of CLK_NORMALIZED_COORDS_TRUE, CLK_ADDRESS_* and CLK_FILTER_LINEAR.
struct SamplerFlags {
    enum class Address { None, ClampToEdge, Clamp, Repeat, Mirror };

    explicit SamplerFlags(std::uint32_t flags)
        : isNormalised((flags & 1) != 0), address(static_cast<Address>(flags >> 1 & 7)),
          isLinear((flags & 0x20) != 0) {}

    bool isNormalised;
    Address address;
    bool isLinear;
};

class ImageLowerer {
public:
    explicit ImageLowerer(const BuiltinCall& call) : call_(call), emitter_(call.emitter) {
        const Region* region = call.regions.onlyTargetOf(call.arguments.at(0).words);
        if (!region || !region->object)
            throw NotSupported("an image that is chosen at run time");
        object_ = *region->object;
        kind_ = region->imageKind;
        size_ = emit(Op::ImageSize, {});
    }

    Words size() {
        const std::string& name = call_.name;
        if (name == "get_image_dim")
            return call_.give(axes() == 3 ? Numbers{size_[0], size_[1], size_[2], size_[0].like(0)}
                                          : Numbers{size_[0], size_[1]});
        if (!isOneOf(name,
                     {"get_image_width", "get_image_height", "get_image_depth", "get_image_array_size"}))
            throw NotSupported(name);
        return call_.give({size_[name == "get_image_width" ? 0 : name == "get_image_height" ? 1 : 2]});
    }

    void write() {
        call_.kernel.objects[object_].written = true;
        emit(Op::ImageStore, coordinates(1), call_.arguments.at(2).words);
    }

    Words read() {
        call_.kernel.objects[object_].read = true;
        const Region* sampler =
            call_.arguments.size() == 3 ? call_.regions.onlyTargetOf(call_.arguments[1].words) : nullptr;
        if (call_.arguments.size() == 3 && (!sampler || !sampler->sampler))
            throw NotSupported("a sampler that is chosen at run time");
        const SamplerFlags flags(sampler ? *sampler->sampler : 0);
        Numbers at = coordinates(call_.arguments.size() - 1), weights;
        const bool isFloat = !isInteger(at[0].type);
        for (std::size_t axis = 0; axis < axes() && isFloat; ++axis) {
            Number texels = flags.isNormalised ? at[axis] * size_[axis].to(Scalar::F32) : at[axis];
            texels = flags.isLinear ? texels - texels.like(0.5) : texels;
            const Number whole = apply(Math::Floor, texels);
            weights.push_back(texels - whole);
            at[axis] = whole.to(Scalar::I32);
        }
        if (axes() == 1)
            at[1] = size_[1].like(0);
        if (isArray(kind_))
            at[2] = clamp((isFloat ? apply(Math::Round, at[2]) : at[2]).to(Scalar::I32), size_[2].like(0),
                          size_[2] - size_[2].like(1));
        if (!flags.isLinear)
            weights.clear();
        return call_.give(filtered(at, weights, flags.address));
    }

private:
    using Address = SamplerFlags::Address;

    std::size_t axes() const { return axesOf(kind_); }

    /// x, y and perhaps the layer or z.
    Numbers coordinates(std::size_t argument) const {
        Numbers at =
            emitter_.numbers(call_.arguments.at(argument).words, *call_.arguments[argument].type, true);
        at.resize(axes() + isArray(kind_));
        if (axes() == 1)
            at.insert(at.begin() + 1, at[0].like(0));
        return at;
    }

    /// Mixes neighbours along each axis that has a weight.
    Numbers filtered(const Numbers& at, std::span<const Number> weights, Address address) {
        if (weights.empty())
            return fetch(at, address);
        const std::size_t axis = weights.size() - 1;
        Numbers next = at;
        next[axis] = at[axis] + at[axis].like(1);
        const Numbers first = filtered(at, weights.first(axis), address);
        return between(first, filtered(next, weights.first(axis), address), weights[axis]);
    }

    Numbers emit(Op op, const Numbers& at, const Words& stored = {}) {
        const Reg zero = emitter_.integer(0).reg, to = emitter_.allocate(4);
        Texel texel{.object = object_, .offset = {zero, zero, zero}};
        std::ranges::transform(at, std::back_inserter(texel.coordinates), &Number::reg);
        std::ranges::transform(stored, std::back_inserter(texel.stored), &Word::reg);
        emitter_.emit(
            {.op = op, .to = to, .detail = static_cast<std::uint32_t>(call_.program.texels.size())});
        call_.program.texels.push_back(std::move(texel));
        Numbers result;
        for (const Reg reg : rangeOf(to, 4))
            result.push_back({&emitter_, reg, Scalar::I32});
        return result;
    }

    static Numbers between(Numbers from, const Numbers& to, Number share) {
        for (std::size_t i = 0; i < from.size(); ++i)
            from[i] = apply(Math::Fma, to[i].as(Scalar::F32) - from[i], share, from[i]);
        return from;
    }

    Numbers fetch(Numbers at, Address address) {
        Number isInside = emitter_.constant(Scalar::Bool, 1);
        for (std::size_t axis = 0; axis < axes() && address != Address::None; ++axis) {
            const Number side = size_[axis], one = side.like(1), wanted = at[axis];
            if (address == Address::Repeat) {
                at[axis] = apply(Math::Modulo, wanted, side);
            } else if (address == Address::Mirror) {
                const Number folded = apply(Math::Modulo, wanted, side + side);
                at[axis] = apply(Math::Min, folded, side + side - one - folded);
            } else {
                at[axis] = clamp(wanted, side.like(0), side - one);
            }
            isInside = address == Address::Clamp ? isInside & equal(wanted, at[axis]) : isInside;
        }
        Numbers colour = emit(Op::ImageLoad, at);
        // The border is transparent, but for a format without alpha.
        const bool hasAlpha = !contains(call_.shape.imagesWithoutAlpha, call_.kernel.objects[object_].name);
        for (std::size_t i = 0; i < (hasAlpha ? 4 : 3) && address == Address::Clamp; ++i)
            colour[i] = select(isInside, colour[i], colour[i].like(0));
        return colour;
    }

    const BuiltinCall& call_;
    WordEmitter& emitter_;
    ObjectId object_ = 0;
    TextureKind kind_ = TextureKind::Flat;
    Numbers size_;
};

} // namespace

std::optional<Words> lowerImageFunction(const BuiltinCall& call) {
    if (call.name == "__translate_sampler_initializer")
        return call.regions.addressOfSampler(call.emitter.known(call.arguments.at(0).words[0]).value_or(0));
    if (call.name.starts_with("get_image_"))
        return ImageLowerer(call).size();
    if (call.name.starts_with("read_image"))
        return ImageLowerer(call).read();
    if (!call.name.starts_with("write_image"))
        return std::nullopt;
    ImageLowerer(call).write();
    return Words{};
}

} // namespace gpulab::sim
