// Shadertoy's JSON, as its API gives it and as the site exports it. The two differ in some keys and in their
// ids.
#include "base/files.h"
#include "compiler/source/lexer.h"
#include "formats/data_file.h"
#include "lesson/write_lesson.h"
#include "runtime/shadertoy/toy.h"

#include <fmt/format.h>
#include <span>

namespace gpulab {
namespace {

/// Unwraps `{"Shader": ...}`, and the list that an export of all one's shaders is.
std::vector<const Json*> shadersIn(const Json& json) {
    for (const char* key : {"Shader", "shaders"})
        if (const Json* inner = findNamed(json.items, key))
            return shadersIn(*inner);
    std::vector<const Json*> shaders;
    for (const Json& each : json.is(Json::Kind::Array) ? std::span(json.items) : std::span(&json, 1))
        if (findNamed(each.items, "renderpass"))
            shaders.push_back(&each);
    return shaders;
}

std::string textAt(const Json& json, const char* key, const char* otherKey) {
    return json.stringAt(json.find(key) ? key : otherKey);
}

class ExportReader {
public:
    ExportReader(const Json& shader, Sources& sources, bool plainNames)
        : shader_(shader), sources_(sources), folder_(folderOf(shader.where.file)),
          prefix_(plainNames ? "" : fileNameOf(shader.where.file) + "#") {}

    Toy read() {
        const Json* info = shader_.find("info");
        toy_.title = info ? info->stringAt("name") : "";
        const Json& list = shader_.require("renderpass");
        for (const Json& pass : list.list())
            addTab(pass);
        if (!tabs_.contains("Image"))
            list.fail("the export has no image pass");
        for (const std::string name : {"Buffer A", "Buffer B", "Buffer C", "Buffer D", "Cube A", "Image"})
            if (tabs_.contains(name))
                toy_.passes.push_back({name, fileOf(name), name == "Cube A", channelsOf(*tabs_[name])});
        toy_.common = tabs_.contains("Common") ? fileOf("Common") : "";
        return toy_;
    }

private:
    std::string fileOf(const std::string& tab) const { return joinPath(folder_, prefix_ + tab + ".glsl"); }

    void addTab(const Json& pass) {
        const Names types{"buffer", "image", "common", "cubemap", "sound"};
        std::string name =
            Names{"", "Image", "Common", "Cube A", "Sound"}[pass.require("type").choice(types)];
        if (name.empty())
            name = bufferName(pass);
        if (!tabs_.emplace(name, &pass).second)
            pass.fail(fmt::format("the export has two passes for {}", name));
        sources_.supply(fileOf(name), replaceAll(pass.require("code").string(), "\r\n", "\n"));
        if (name == "Sound")
            toy_.notes.push_back(
                {Severity::Note, pass.where, "the Sound tab does not run, since gpulab plays no sound"});
    }

    /// The ids tell the letter, where a name may be missing.
    static std::string bufferName(const Json& pass) {
        const Json* outputs = pass.find("outputs");
        const std::string id =
            outputs && !outputs->list().empty() ? outputs->items[0].require("id").text : "";
        const std::string name = tabWithId(id);
        const std::string given = pass.stringAt("name");
        if (name.empty() && (given.empty() || given.back() < 'A' || given.back() > 'D'))
            pass.fail("this buffer has neither the id nor the name of Buffer A to D");
        return name.empty() ? fmt::format("Buffer {}", given.back()) : name;
    }

    static std::string tabWithId(const std::string& id) {
        const Names ids{"257", "258", "259", "260", "4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"};
        const auto index = std::ranges::find(ids, id) - ids.begin();
        return isOneOf(id, {"41", "4dX3Rr"}) ? "Cube A"
               : index < 8                   ? fmt::format("Buffer {}", "ABCD"[index % 4])
                                             : "";
    }

    std::map<std::string, Toy::Channel> channelsOf(const Json& pass) {
        std::map<std::string, Toy::Channel> channels;
        const std::string code = pass.require("code").text + "\n" +
                                 (tabs_.contains("Common") ? tabs_["Common"]->require("code").text : "");
        for (const Token& token : tokenize(code))
            if (isOneOf(token.text, {"iChannel0", "iChannel1", "iChannel2", "iChannel3"}))
                channels[std::string(token.text)];
        if (const Json* inputs = pass.find("inputs"))
            for (const Json& input : inputs->list()) {
                const Json& number = input.require("channel");
                if (!contains(std::array{0.0, 1.0, 2.0, 3.0}, number.asNumber()))
                    number.failExpected("0, 1, 2 or 3");
                channels[fmt::format("iChannel{}", number.number)] = channelOf(input);
            }
        return channels;
    }

    Toy::Channel channelOf(const Json& input) {
        using enum Toy::Channel::Kind;
        const Json& type = input.require(input.find("ctype") ? "ctype" : "type");
        const std::size_t index = type.choice({"buffer", "keyboard", "texture", "video", "webcam", "cubemap",
                                               "volume", "music", "musicstream", "mic"});
        Toy::Channel channel{
            std::array{Pass, Keyboard, Picture, Picture, Picture, Cube, Volume, Sound, Sound, Sound}[index],
            textAt(input, "src", "filepath"), input.where};
        if (const Json* sampler = input.find("sampler")) {
            channel.linear = sampler->stringAt("filter") != "nearest";
            channel.mipmaps = sampler->stringAt("filter") == "mipmap" && channel.kind != Keyboard;
            channel.repeats = sampler->stringAt("wrap") == "repeat";
            const Json* flip = sampler->find("vflip");
            channel.flips = flip && (flip->text == "true" || flip->number != 0);
        }
        const std::string tab = tabWithId(input.find("id") ? input.require("id").text : "");
        if (channel.kind == Pass || (channel.kind == Cube && tab == "Cube A")) {
            // A buffer is drawn the right way up, whatever its sampler says.
            channel.flips = true;
            channel.source = fileOf(tab);
            channel.kind = tabs_.contains(tab) ? Pass : channel.kind == Cube ? Cube : Nothing;
            if (channel.kind == Nothing)
                toy_.notes.push_back(
                    {Severity::Warning, input.where,
                     fmt::format("this channel reads {}, which the export lacks, so it is black",
                                 tab.empty() ? "a buffer" : tab)});
        } else if (channel.kind == Picture || channel.kind == Cube) {
            channel.files = findMedia(channel);
            // Most of Shadertoy's PNG files are noise, and its photos are JPEG.
            if (channel.kind == Picture && channel.files.empty() && extensionOf(channel.source) == ".png")
                channel.kind = Noise;
        }
        return channel;
    }

    /// Beside the export, or under the site's own path from there. A cube's further faces end in `_1` to
    /// `_5`.
    Names findMedia(const Toy::Channel& channel) {
        const std::string name = fileNameOf(channel.source);
        for (const std::string& place : {name, "media/a/" + name, "presets/" + name}) {
            Names files{joinPath(folder_, place)};
            for (int face = 1; channel.kind == Toy::Channel::Kind::Cube && face < 6; ++face)
                files.push_back(
                    fmt::format("{}_{}{}", files[0].substr(0, files[0].rfind('.')), face, extensionOf(name)));
            if (isImageFile(name) &&
                std::ranges::all_of(files, [&](const std::string& file) { return sources_.exists(file); }))
                return files;
        }
        return {};
    }

    const Json& shader_;
    Sources& sources_;
    std::string folder_;
    std::string prefix_;
    std::map<std::string, const Json*> tabs_;
    Toy toy_;
};

} // namespace

bool isToyExport(const Json& json) {
    return !shadersIn(json).empty() || findNamed(json.items, "Shader");
}

Toy readToyExport(const Json& json, Sources& sources, bool plainNames) {
    const std::vector<const Json*> shaders = shadersIn(json);
    if (shaders.empty())
        json.fail("the export has no \"renderpass\"");
    Toy toy = ExportReader(*shaders[0], sources, plainNames).read();
    if (shaders.size() > 1)
        toy.notes.push_back(
            {Severity::Note, shaders[1]->where,
             fmt::format("the file holds {} shaders, and only the first is read", shaders.size())});
    return toy;
}

std::optional<LessonDraft> draftOfToyExport(const std::string& file, Diagnostics& notes) {
    const std::string text = extensionOf(file) == ".json" ? readText(file).text : "";
    if (text.find("\"renderpass\"") == std::string::npos)
        return std::nullopt;
    const Json json = Json::parse(text, file);
    if (!isToyExport(json))
        return std::nullopt;
    Sources sources(folderOf(file), false, {}, Boundary(folderOf(file), {}));
    Toy toy = readToyExport(json, sources, true);
    const Json lesson = lessonOf(toy);
    LessonDraft draft{.json = lessonText(lesson),
                      .unsaved = sources.unsaved(),
                      .text = "This is a shader from Shadertoy, with a file for each of its tabs.\n\n"};
    for (const auto& [tab, code] : draft.unsaved)
        draft.files.push_back(tab);
    for (const Json& pass : lesson.require("passes").items)
        if (contains(standInFiles(), pass.stringAt("fragment")))
            draft.files.push_back(pass.stringAt("fragment"));
    for (const Diagnostic& note : toy.notes)
        draft.text += fmt::format("- `{}`\n", replaceAll(replaceAll(note.message, "`", "'"), "\n", " "));
    addUnique(notes, toy.notes);
    return draft;
}

} // namespace gpulab
