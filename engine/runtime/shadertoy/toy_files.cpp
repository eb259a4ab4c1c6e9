// Shadertoy shaders as files: a folder of tabs, or files that name each other as VS Code's extension has them
// do.
#include "base/files.h"
#include "base/spelling.h"
#include "compiler/glsl/shadertoy.h"
#include "formats/data_file.h"
#include "runtime/build/kernel_compiler.h"
#include "runtime/shadertoy/toy.h"

#include <fmt/format.h>

#include <set>

namespace gpulab {
namespace {

/// The files of the tabs in this one's folder, by tab; none unless it is among them, with an Image.
std::map<std::string, std::string> tabsAround(const std::string& file) {
    std::map<std::string, std::string> tabs;
    const std::string folder = folderOf(file);
    bool isAmongThem = false;
    for (const std::string& name : listFolder(folder.empty() ? "." : folder)) {
        std::string stem = toLower(name.substr(0, name.rfind('.')));
        std::erase_if(stem, [](char c) { return c == ' ' || c == '_' || c == '-'; });
        for (const std::string tab :
             {"Common", "Buffer A", "Buffer B", "Buffer C", "Buffer D", "Cube A", "Image"})
            if (const std::string key = toLower(replaceAll(tab, " ", ""));
                (stem == key || stem == replaceAll(key, "buffer", "buf")) &&
                isOneOf(extensionOf(name), {".glsl", ".frag"})) {
                tabs[tab] = joinPath(folder, name);
                isAmongThem |= name == fileNameOf(file);
            }
    }
    if (!isAmongThem || !tabs.contains("Image") || tabs.size() < 2)
        tabs.clear();
    return tabs;
}

bool isToyDirective(std::string_view name) {
    return name.starts_with("iChannel") || isOneOf(name, {"iUniform", "iKeyboard", "iVertex"});
}

CompileRequest toyRequest(const std::string& file, const std::string& common, const Defines& defines) {
    CompileRequest request{.files = {{file, {}, Stage::Fragment}}, .defines = defines, .prelude = common};
    request.defines["GPULAB_OPAQUE"] = "1";
    return request;
}

/// Nothing says which channels are cubes, but only the right choice compiles.
Names cubesAmong(const Names& channels, CompileRequest request, KernelCompiler& compiler,
                 const Names& known = {}) {
    for (unsigned choice = 0; choice < 1U << std::min<std::size_t>(channels.size(), 4); ++choice) {
        Names cubes;
        for (std::size_t i = 0; i < channels.size(); ++i)
            if ((choice >> i & 1U) != 0)
                cubes.push_back(channels[i]);
        request.lesson.kindOf = [&](const std::string& name) {
            return contains(cubes, name) || contains(known, name) ? TextureKind::Cube : TextureKind::Flat;
        };
        const Diagnostics errors = compiler.checkGlsl(request);
        if (!hasErrors(errors))
            return cubes;
        if (choice == 0 && errors[0].message.find("texture") == std::string::npos)
            break;
    }
    return {};
}

Names channelsIn(const MappedSource& code) {
    Names names;
    for (int channel = 0; channel < toyChannels; ++channel)
        if (const std::string name = fmt::format("iChannel{}", channel); code.mentions(name))
            names.push_back(name);
    return names;
}

class FilesReader {
public:
    FilesReader(Sources& sources, KernelCompiler& compiler, const Defines& defines)
        : sources_(sources), compiler_(compiler), defines_(defines) {}

    Toy read(const std::string& file) {
        tabs_ = tabsAround(file);
        const std::string image = tabs_.empty() ? file : tabs_["Image"];
        toy_.title = fileNameOf(tabs_.empty() ? file : folderOf(absolutePath(file)));
        if (tabs_.contains("Common") &&
            sources_.read(image).find(fileNameOf(tabs_["Common"]) + '"') == std::string::npos)
            toy_.common = tabs_["Common"];
        // Shadertoy runs its tabs in this order, whoever reads whom.
        for (const auto& [tab, path] : tabs_)
            begun_.insert(path);
        for (const auto& [tab, path] : tabs_)
            if (tab != "Common" && tab != "Image")
                addPass(tab, path);
        addPass(tabs_.empty() ? stemOf(file) : "Image", image);
        return toy_;
    }

private:
    using Channel = Toy::Channel;

    static std::string stemOf(const std::string& file) {
        return fileNameOf(file).substr(0, fileNameOf(file).rfind('.'));
    }

    /// After the passes that it reads, unless those in turn read it.
    void addPass(std::string name, const std::string& file, int depth = 0) {
        if (depth > limits::nesting)
            failInput({file}, fmt::format("passes read each other more than {} deep", limits::nesting));
        begun_.insert(file);
        const CompileRequest request = toyRequest(file, toy_.common, defines_);
        const MappedSource code = compiler_.preprocess(request)[0].code;
        Toy::Pass pass{.file = file, .isCube = code.mentions(cubeFaceUniform)};
        std::set<std::string> files{file};
        for (const Location& origin : code.origins)
            if (origin.line > 0)
                files.insert(origin.file);
        for (const std::string& each : files)
            readDirectives(each, pass);
        Names open;
        Names cubes;
        for (const std::string& channel : channelsIn(code))
            if (const auto found = pass.channels.find(channel);
                found == pass.channels.end() || found->second.source.empty())
                open.push_back(channel);
            else if (found->second.kind == Channel::Kind::Cube)
                cubes.push_back(channel);
        cubes = cubesAmong(open, request, compiler_, cubes);
        for (const std::string& channel : open)
            pass.channels[channel] = guess(name, channel, code, contains(cubes, channel), open.size() == 1);
        for (auto& [uniform, channel] : pass.channels)
            if (channel.kind == Channel::Kind::Pass && !begun_.contains(channel.source))
                addPass(stemOf(channel.source), channel.source, depth + 1);
        while (findNamed(toy_.passes, name))
            name += '_';
        pass.name = name;
        toy_.passes.push_back(pass);
    }

    /// A tab's file does not say what its channels were.
    Channel guess(const std::string& tab, const std::string& uniform, const MappedSource& code, bool isCube,
                  bool isAlone) {
        const Location where = code.locateName(uniform);
        std::string read =
            isCube ? "Cube A" : fmt::format("Buffer {}", static_cast<char>(uniform.back() - '0' + 'A'));
        // An image that has one channel shows the last buffer.
        for (const auto& [other, file] : tabs_)
            if (isAlone && !isCube && tab == "Image" && other.starts_with("Buffer"))
                read = other;
        if (!tabs_.contains(read))
            return {.kind = isCube ? Channel::Kind::Cube : Channel::Kind::Picture,
                    .source = isCube ? "the author's cube map" : "the author's picture",
                    .where = where,
                    .mipmaps = true,
                    .repeats = true};
        toy_.notes.push_back({Severity::Note, where,
                              fmt::format("the tabs do not say what {0} of {1} reads, so it gets {2}. To "
                                          "choose, add a line such as #{0} \"{3}\"",
                                          uniform, tab, read, fileNameOf(tabs_[read]))});
        return {Channel::Kind::Pass, tabs_[read], where};
    }

    void readDirectives(const std::string& file, Toy::Pass& pass) {
        const std::string text = sources_.read(file);
        const Tokens tokens = tokenize(text);
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const std::string name(directiveAt(tokens, i));
            if (!isToyDirective(name))
                continue;
            Tokens line;
            for (std::size_t word = i + 2;
                 word < tokens.size() && tokens[word].directive == tokens[i].directive; ++word)
                line.push_back(tokens[word]);
            const Location where{file, tokens[i].line};
            if (name == "iKeyboard")
                pass.channels[name] = {Channel::Kind::Keyboard};
            else if (name == "iUniform")
                addParam(line);
            else if (name == "iVertex")
                pass.vertex = vertexFile(line, where);
            else
                readChannel(line, where, pass.file,
                            pass.channels.try_emplace(name, Channel{.repeats = true}).first->second);
        }
    }

    std::string vertexFile(const Tokens& line, const Location& where) {
        if (line.size() != 1 || line[0].kind != Token::Kind::String || line[0].text.size() < 3)
            failInput(where, R"(#iVertex takes a file in quotes, as in #iVertex "file://shape.glsl")");
        const std::string name(line[0].text.substr(1, line[0].text.size() - 2));
        std::string path =
            sources_.spelling(joinWritten(folderOf(where.file), replaceAll(name, "file://", "")), where);
        sources_.read(path, where);
        return path;
    }

    /// As in `float size = 1.0 in { 0.1, 2.0 }`. The preprocessor has seen to the type and the name.
    void addParam(const Tokens& line) {
        std::array<std::vector<double>, 2> numbers;
        bool inRange = false;
        for (std::size_t i = 2; i < line.size() && line[i] != "step"; ++i) {
            inRange |= line[i] == "in";
            if (line[i].kind == Token::Kind::Number)
                numbers[inRange].push_back((line[i - 1] == "-" ? -1 : 1) *
                                           parseNumber(line[i].text).value_or(0));
        }
        if (line.size() < 2)
            return;
        Json param = Json::object().set("type", line[0] == "color3" ? "color" : std::string(line[0].text));
        numbers[0].resize(isDigit(line[0].text.back()) ? line[0].text.back() - '0' : 1,
                          numbers[0].empty() ? 0 : numbers[0][0]);
        param.set("value", numbers[0].size() == 1 ? Json(numbers[0][0]) : Json::arrayOf(numbers[0]));
        if (!numbers[1].empty() && line[0] != "color3")
            param.set("min", std::min(std::ranges::min(numbers[1]), std::ranges::min(numbers[0])))
                .set("max", std::max(std::ranges::max(numbers[1]), std::ranges::max(numbers[0])));

        toy_.params.set(std::string(line[1].text), param);
    }

    void readChannel(const Tokens& line, const Location& where, const std::string& self, Channel& channel) {
        if (line.empty() || line.back().kind != Token::Kind::String || line.back().text.size() < 3)
            failInput(where, R"(a channel takes text in quotes, as in #iChannel0 "file://picture.png")");
        const std::string value(line.back().text.substr(1, line.back().text.size() - 2));
        const std::string_view option = line.size() > 1 ? line[line.size() - 2].text : "";
        if (option.empty()) {
            readSource(value, where, self, channel);
        } else if (option == "WrapMode") {
            channel.repeats = value == "Repeat";
            channel.mirrors = value == "Mirror";
        } else if (option == "MinFilter" || option == "MagFilter") {
            channel.linear = value.starts_with("Linear");
            channel.mipmaps |= value.find("MipMap") != std::string::npos;
        } else if (option != "Type") {
            failInput(where, fmt::format("a channel has no option '{}'{}", option,
                                         suggestion(option, {"MinFilter", "MagFilter", "WrapMode", "Type"})));
        }
    }

    void readSource(const std::string& value, const Location& where, const std::string& self,
                    Channel& channel) {
        std::string name = value;
        for (const char* scheme : {"file://", "buf://", "glsl://"})
            name = replaceAll(name, scheme, "");
        const bool isRemote = name.find("://") != std::string::npos;
        const std::string path = name == "self" ? self
                                 : isRemote
                                     ? ""
                                     : sources_.spelling(joinWritten(folderOf(where.file), name), where);
        const std::string extension = extensionOf(path.empty() ? name : path);
        if (!isRemote)
            sources_.boundary().require(path, where);
        channel.where = where;
        channel.source = name;
        if (!isRemote && (path == self || isOneOf(extension, {".glsl", ".frag"}))) {
            sources_.read(path, where);
            channel.kind = Channel::Kind::Pass;
            channel.source = path;
        } else if (isOneOf(extension, {".mp3", ".wav", ".ogg"})) {
            channel.kind = Channel::Kind::Sound;
        } else {
            channel.kind =
                name.find("{}") != std::string::npos ? Channel::Kind::Cube : Channel::Kind::Picture;
            channel.files = isRemote || !isImageFile(path) ? Names{} : filesOf(path);
        }
    }

    /// `{}` stands for each of a cube's faces.
    Names filesOf(const std::string& path) {
        for (const char* faces : {"px nx py ny pz nz", "posx negx posy negy posz negz", "e w u d n s",
                                  "east west up down north south"}) {
            Names files;
            for (const std::string& face : split(path.find("{}") == std::string::npos ? "" : faces, ' '))
                files.push_back(replaceAll(path, "{}", face));
            if (std::ranges::all_of(files, [&](const std::string& file) { return sources_.exists(file); }))
                return files;
        }
        return {};
    }

    Sources& sources_;
    KernelCompiler& compiler_;
    const Defines& defines_;
    std::map<std::string, std::string> tabs_;
    std::set<std::string> begun_;
    Toy toy_;
};

} // namespace

bool isToyFile(const std::string& file, Sources& sources, KernelCompiler& compiler, const Defines& defines) {
    if (!isOneOf(extensionOf(file), {".glsl", ".frag"}))
        return false;
    const std::string text = sources.read(file);
    const Tokens tokens = tokenize(text);
    for (std::size_t i = 0; i < tokens.size(); ++i)
        if (isToyDirective(directiveAt(tokens, i)))
            return true;
    if (const auto tabs = tabsAround(file);
        !tabs.empty() && sources.read(tabs.at("Image")).find("mainImage") != std::string::npos)
        return true;
    if (!isShadertoy(tokens) || text.find("iChannel") == std::string::npos)
        return false;
    const CompileRequest request = toyRequest(file, "", defines);
    return !cubesAmong(channelsIn(compiler.preprocess(request)[0].code), request, compiler).empty();
}

Toy readToyFiles(const std::string& file, Sources& sources, KernelCompiler& compiler,
                 const Defines& defines) {
    return FilesReader(sources, compiler, defines).read(file);
}

} // namespace gpulab
