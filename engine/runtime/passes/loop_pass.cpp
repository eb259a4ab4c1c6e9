#include "base/limits.h"
#include "runtime/build/builder.h"
#include "runtime/frame.h"

namespace gpulab {
namespace {

/// Adds buffers' values to a lesson's names: `flags[3]`, or `flags` for the first.
class ReadBackScope : public Scope {
public:
    ReadBackScope(const Scope& outer, const std::vector<Resource*>& buffers)
        : outer_(outer), buffers_(buffers) {}

    std::optional<Value> lookup(const std::string& name) const override {
        const std::optional<double> first = element(name, 0);
        return first ? Value{*first} : outer_.lookup(name);
    }

    std::optional<double> element(const std::string& name, std::size_t index) const override {
        for (Resource* buffer : buffers_)
            if (buffer->name() == name)
                return buffer->storage().numberAt(index);
        return std::nullopt;
    }

    Names names() const override { return outer_.names(); }

private:
    const Scope& outer_;
    const std::vector<Resource*>& buffers_;
};

/// How many runs of passes a loop is sure to make, as far as that is known before the frame.
double fewestRuns(const LoopSpec& loop, const LessonScope& scope) {
    const auto fixedValue = [&](const std::optional<Expression>& expression) {
        return !expression ? 1 : scope.isFixed(*expression) ? expression->evaluate(scope) : 0;
    };
    const double count = fixedValue(loop.repeat);
    double each = 1;
    for (const PassSpec& pass : loop.passes)
        if (const auto* inner = std::get_if<LoopSpec>(&pass.kind); count >= 1 && fixedValue(pass.when) != 0)
            each += inner ? fewestRuns(*inner, scope) : 1;
    return each * (loop.until ? std::min(count, 1.0) : count);
}

class LoopPass : public Pass {
public:
    LoopPass(const PassSpec& spec, const LoopSpec& loop, Builder& builder)
        : Pass(spec, builder), loop_(loop), passes_(builder.makePasses(loop.passes)) {
        builder.use(loop.repeat);
        builder.use(Expressions{loop.every});
        for (const auto& pass : passes_)
            for (Resource* resource : pass->writes())
                noteUse(*resource, false, true);
        for (const std::string& name : loop.until ? loop.until->names() : Names{}) {
            const ResourceSpec* resource = findNamed(builder.lesson().resources, name);
            if (resource && resource->isTexture)
                failInput(loop.until->where(),
                          fmt::format("\"until\" reads buffers, and {} is a texture", name));
            if (resource)
                watched_.push_back(&builder.resource(name));
            else
                builder.scope().use(Expression::parse(name, loop.until->where()));
        }
    }

    std::span<const std::unique_ptr<Pass>> children() const override { return passes_; }
    bool isLoop() const override { return true; }

    void execute(Frame& frame) override {
        LessonScope& scope = frame.scope();
        const std::int64_t count =
            loop_.repeat ? loop_.repeat->whole(scope, "\"repeat\"", 0, limits::passesPerFrame) : 1;
        const std::int64_t every = loop_.every.whole(scope, "\"every\"", 1, limits::passesPerFrame);
        if (!fitsFrame_ && fewestRuns(loop_, scope) > limits::passesPerFrame)
            failInput(spec().where,
                      fmt::format("the frame runs more than {} passes", formatCount(limits::passesPerFrame)));
        fitsFrame_ = true;
        const int outer = scope.iteration;
        for (int iteration = 0; iteration < count; ++iteration) {
            if (loop_.repeat)
                scope.iteration = iteration;
            for (const auto& pass : passes_)
                frame.run(*pass);
            frame.finishRun(*this);
            if (loop_.until && (iteration + 1) % every == 0 && isDone(frame))
                break;
        }
        scope.iteration = outer;
    }

private:
    bool isDone(Frame& frame) const {
        bool done = false;
        frame.on(watched_.empty() ? frame.devices().chosen() : *watched_[0]->storage().current().device,
                 *this, [&] { done = loop_.until->evaluate(ReadBackScope(frame.scope(), watched_)) != 0; });
        return done;
    }

    const LoopSpec& loop_;
    Passes passes_;
    std::vector<Resource*> watched_;
    bool fitsFrame_ = false;
};

} // namespace

std::unique_ptr<Pass> makePass(const PassSpec& spec, const LoopSpec& loop, Builder& builder) {
    return std::make_unique<LoopPass>(spec, loop, builder);
}

} // namespace gpulab
