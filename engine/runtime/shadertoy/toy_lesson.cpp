#include "base/files.h"
#include "base/paths.h"
#include "formats/data_file.h"
#include "lesson/lesson.h"
#include "runtime/build/playground_resources.h"
#include "runtime/shadertoy/toy.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

using ChannelKind = Toy::Channel::Kind;

Json textureJson(const char* format, std::initializer_list<int> size = {}, const char* kind = nullptr) {
    Json json = Json::object().set("texture", format);
    if (kind)
        json.set("kind", kind);
    return size.size() == 0 ? json : json.set("size", Json::arrayOf(size));
}

class ToyLesson {
public:
    explicit ToyLesson(Toy& toy) : toy_(toy) {}

    Json make() {
        resources_.set(renderTargetName, textureJson(renderTargetFormat));
        for (const Toy::Pass& pass : toy_.passes)
            addTarget(pass);
        for (const Toy::Pass& pass : toy_.passes) {
            // The screen drops alpha, so an image that reads itself is drawn once more, for that.
            if (&pass == &toy_.passes.back())
                addDraw(pass, pass.name, renderTargetName);
            if (const auto target = targets_.find(pass.file); target != targets_.end()) {
                addDraw(pass, &pass == &toy_.passes.back() ? pass.name + ", for the next frame" : pass.name,
                        target->second);
                addMipmaps(target->second, passes_);
            }
        }
        for (Json& pass : setUp_.items)
            pass.set("once", true);
        setUp_.items.insert(setUp_.items.end(), passes_.items.begin(), passes_.items.end());
        Json lesson = Json::object().set("format", lessonFormat).set("title", toy_.title);
        if (!toy_.params.items.empty())
            lesson.set("params", toy_.params);
        return lesson.set("resources", resources_)
            .set("passes", setUp_)
            .set("views", Json::array().add(renderTargetName));
    }

private:
    /// Whether some channel has this source; with `mipmapped`, and wants its levels.
    bool isRead(const std::string& source, bool mipmapped) const {
        return std::ranges::any_of(toy_.passes, [&](const Toy::Pass& pass) {
            return std::ranges::any_of(pass.channels, [&](const auto& each) {
                return each.second.source == source && (!mipmapped || each.second.mipmaps);
            });
        });
    }

    std::string add(const std::string& wanted, Json resource, const std::string& source) {
        std::string name = isIdentifier(wanted) ? wanted : "_" + wanted;
        while (resources_.find(name))
            name += '_';
        resources_.set(name, isRead(source, true) ? resource.set("levels", "all") : resource);
        return name;
    }

    void addMipmaps(const std::string& name, Json& passes) const {
        if (resources_.require(name).find("levels"))
            passes.add(Json::object().set("mipmaps", name));
    }

    /// The formats and the cube's side are Shadertoy's.
    void addTarget(const Toy::Pass& pass) {
        const bool isImage = &pass == &toy_.passes.back();
        if (!isImage || isRead(pass.file, false))
            targets_[pass.file] =
                add(isImage ? "feedback" : plainName(replaceAll(pass.name, " ", "")),
                    (pass.isCube ? textureJson("rgba16f", {1024}, "cube") : textureJson("rgba32f"))
                        .set("persist", true),
                    pass.file);
    }

    void addDraw(const Toy::Pass& pass, const std::string& name, const std::string& target) {
        Json bind = Json::object();
        Json samplers = Json::object();
        for (const auto& [uniform, channel] : pass.channels) {
            bind.set(uniform, channel.kind == ChannelKind::Pass ? targets_.at(channel.source)
                                                                : mediaOf(uniform, channel));
            Json sampler = Json::object();
            if (!channel.linear)
                sampler.set("filter", "nearest");
            if (channel.repeats || channel.mirrors)
                sampler.set("wrap", channel.mirrors ? "mirror" : "repeat");
            if (!channel.mipmaps && isRead(channel.source, true))
                sampler.set("mipmaps", false);
            if (!channel.flips || channel.kind == ChannelKind::Keyboard)
                sampler.set("flip", false);
            if (!sampler.items.empty())
                samplers.set(uniform, sampler);
        }
        Json json = Json::object().set("name", name).set("fragment", pass.file).set("target", target);
        if (!pass.vertex.empty())
            json.set("vertex", pass.vertex).set("draw", Json::object().set("count", 3));
        if (!toy_.common.empty())
            json.set("common", toy_.common);
        for (const auto& [key, table] : {std::pair{"bind", &bind}, {"samplers", &samplers}})
            if (!table->items.empty())
                json.set(key, *table);
        passes_.add(json);
    }

    std::string mediaOf(const std::string& uniform, const Toy::Channel& channel) {
        const bool hasReleases = uniform == "iKeyboard";
        std::string& name = media_[{channel.kind, hasReleases ? uniform : channel.source}];
        if (!name.empty())
            return name;
        if (channel.kind == ChannelKind::Keyboard) {
            Json keys = textureJson("r8").set("fill", "keyboard");
            if (hasReleases)
                keys.set("size", Json::arrayOf(std::array{256, 4}));
            return name = add("keyboard", keys, "?");
        }
        if (channel.kind == ChannelKind::Nothing)
            return name = add("nothing",
                              textureJson("rgba8", {1, 1}).set("fill", Json::arrayOf(std::array{0, 0, 0, 1})),
                              "?");
        if (channel.files.empty()) {
            name = addStandIn(uniform, channel);
        } else {
            const bool isCube = channel.kind == ChannelKind::Cube;
            Json loaded = textureJson(textureFormatFor(channel.files[0]), {}, isCube ? "cube" : nullptr);
            name = add(uniform,
                       loaded.set("file", isCube ? Json::arrayOf(channel.files) : Json(channel.files[0])),
                       channel.source);
        }
        addMipmaps(name, setUp_);
        return name;
    }

    std::string addStandIn(const std::string& uniform, const Toy::Channel& channel) {
        const Names files = standInFiles();
        Json texture = textureJson("rgba8").set("file", files[0]);
        std::string what = "the sample picture";
        std::string shader;
        if (channel.kind == ChannelKind::Noise)
            std::tie(texture, what, shader) = std::tuple{textureJson("rgba8", {256, 256}), "noise", files[1]};
        else if (channel.kind == ChannelKind::Cube)
            std::tie(texture, what, shader) =
                std::tuple{textureJson("rgba8", {128}, "cube"), "a plain sky", files[2]};
        else if (channel.kind == ChannelKind::Volume)
            std::tie(texture, what) =
                std::tuple{textureJson("rgba8", {32, 32, 32}, "3d").set("fill", "random"), "noise"};
        else if (channel.kind == ChannelKind::Sound)
            std::tie(texture, what) = std::tuple{textureJson("r8", {512, 2}), "silence"};
        std::string name = add(uniform, texture, channel.source);
        if (!shader.empty())
            setUp_.add(Json::object()
                           .set("name", "stand-in for " + name)
                           .set("fragment", shader)
                           .set("target", name));
        toy_.notes.push_back({Severity::Note, channel.where,
                              fmt::format("{} holds {} in place of {}, which {}", name, what, channel.source,
                                          channel.kind == ChannelKind::Sound
                                              ? "gpulab does not play"
                                              : "is not on disk as a picture; gpulab fetches nothing")});
        return name;
    }

    Toy& toy_;
    Json resources_ = Json::object();
    Json setUp_ = Json::array();
    Json passes_ = Json::array();
    std::map<std::string, std::string> targets_; ///< By the pass's file.
    std::map<std::pair<ChannelKind, std::string>, std::string> media_;
};

} // namespace

Json lessonOf(Toy& toy) {
    return ToyLesson(toy).make();
}

Names standInFiles() {
    return {shippedPath("assets/still-life.jpg"), shippedPath("shaders/stand_ins/noise.glsl"),
            shippedPath("shaders/stand_ins/sky.glsl")};
}

} // namespace gpulab
