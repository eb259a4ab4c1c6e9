#include "runtime/build/builder.h"
#include "runtime/frame.h"

namespace gpulab {
namespace {

class ClearPass : public Pass {
public:
    ClearPass(const PassSpec& spec, const ClearSpec& clear, Builder& builder)
        : Pass(spec, builder), clear_(clear) {
        for (const Word& name : clear.resources)
            noteUse(builder.resource(name.text), false, true);
        builder.use(clear.value);
    }

    void execute(Frame& frame) override {
        std::vector<double> values;
        for (const Expression& value : clear_.value)
            values.push_back(value.evaluate(frame.scope()));
        for (Resource* resource : writes()) {
            const bool farDepth = values.empty() && resource->isTexture() && resource->desc().format->depth;
            const std::string element =
                elementOf(resource->shape().element, farDepth ? std::vector{1.0} : values, spec().where);
            frame.on(*resource->storage().home().device, *this, [&] { resource->storage().clear(element); });
        }
    }

private:
    const ClearSpec& clear_;
};

class CopyPass : public Pass {
public:
    CopyPass(const PassSpec& spec, const CopySpec& copy, Builder& builder)
        : Pass(spec, builder), from_(builder.resource(copy.from.text)), to_(builder.resource(copy.to.text)) {
        if (&from_ == &to_)
            failInput(spec.where, fmt::format("{} is copied to itself", from_.name()));
        if (from_.desc().format != to_.desc().format || from_.shape().element != to_.shape().element)
            failInput(spec.where,
                      fmt::format("a copy does not convert, but {} is {} and {} is {}; use a kernel",
                                  from_.name(), from_.desc().describe(), to_.name(), to_.desc().describe()));
        noteUse(from_, true, false);
        noteUse(to_, false, true);
    }

    void execute(Frame& frame) override {
        frame.on(*to_.storage().homeOfCopyFrom(from_.storage()).device, *this,
                 [&] { to_.storage().copyFrom(from_.storage()); });
    }
    double bytesMoved() const override {
        return 2.0 * std::min(from_.desc().deviceBytes(), to_.desc().deviceBytes());
    }

private:
    Resource& from_;
    Resource& to_;
};

class SwapPass : public Pass {
public:
    SwapPass(const PassSpec& spec, const SwapSpec& swap, Builder& builder)
        : Pass(spec, builder), first_(builder.resource(swap.first.text)),
          second_(builder.resource(swap.second.text)) {
        if (&first_ == &second_ || first_.desc() != second_.desc())
            failInput(
                spec.where,
                fmt::format("a swap needs two resources of the same type and size, but {} is {} and {} is {}",
                            first_.name(), first_.desc().describe(), second_.name(),
                            second_.desc().describe()));
        noteUse(first_, false, true);
        noteUse(second_, false, true);
    }

    void execute(Frame&) override { first_.swapContents(second_); }
    double bytesMoved() const override { return 0; }

private:
    Resource& first_;
    Resource& second_;
};

class MipmapsPass : public Pass {
public:
    MipmapsPass(const PassSpec& spec, const Word& texture, Builder& builder)
        : Pass(spec, builder), levels_(builder.levelsOf(texture.text)) {
        if (findNamed(builder.lesson().resources, texture.text)->levels == 1)
            failInput(texture.where,
                      fmt::format(R"({} has no mip levels; give the texture "levels": "all")", texture.text));
        if (isInteger(levels_[0]->shape().element.scalar))
            failInput(texture.where,
                      fmt::format("{} is {}, and integers have no mean; write its levels with a kernel",
                                  texture.text, levels_[0]->desc().describe()));
        for (Resource* level : levels_)
            noteUse(*level, level == levels_[0], level != levels_[0]);
    }

    void execute(Frame& frame) override {
        const Home home = levels_[0]->storage().current();
        frame.on(*home.device, *this, [&] {
            levels_[0]->storage().bring(home);
            for (std::size_t i = 1; i < levels_.size(); ++i) {
                levels_[i]->storage().memory(home).resampleFrom(levels_[i - 1]->storage().memory(home));
                levels_[i]->storage().writtenAt(home);
            }
        });
    }

private:
    std::vector<Resource*> levels_;
};

} // namespace

std::unique_ptr<Pass> makePass(const PassSpec& spec, const MipmapsSpec& mipmaps, Builder& builder) {
    return std::make_unique<MipmapsPass>(spec, mipmaps.texture, builder);
}

std::unique_ptr<Pass> makePass(const PassSpec& spec, const ClearSpec& clear, Builder& builder) {
    return std::make_unique<ClearPass>(spec, clear, builder);
}

std::unique_ptr<Pass> makePass(const PassSpec& spec, const CopySpec& copy, Builder& builder) {
    return std::make_unique<CopyPass>(spec, copy, builder);
}

std::unique_ptr<Pass> makePass(const PassSpec& spec, const SwapSpec& swap, Builder& builder) {
    return std::make_unique<SwapPass>(spec, swap, builder);
}

} // namespace gpulab
