#pragma once

#include "base/json.h"
#include "base/texture_format.h"
#include "lesson/expression.h"
#include "lesson/param.h"
#include "lesson/task_info.h"
#include "lesson/view_spec.h"

#include <variant>

/// A lesson.json, checked and turned into plain structs. docs/lesson-format.md describes every key.
namespace gpulab {

constexpr int lessonFormat = 1;
constexpr std::size_t maxViews = 4;
constexpr int allLevels = 16;

/// Text from lesson.json, with its place for errors.
struct Word {
    std::string text;
    Location where;
    bool empty() const { return text.empty(); }
};

struct ResourceSpec {
    enum class Fill { Constant, Iota, Random, Listed, Keyboard };
    std::string name;
    Location where;
    bool isTexture = false;
    Word type; ///< A GLSL type, "struct" or a texture format. May hold `{param}`.
    std::optional<Expression> count;
    std::optional<Expression> width; ///< Of a buffer seen as an image.
    Expressions size;
    std::optional<Expression> layers;
    TextureKind kind = TextureKind::Flat; ///< Of one layer, if it has `layers`.
    int levels = 1;                       ///< Of its mip chain; `allLevels` goes down to one texel.
    std::string levelOf;                  ///< If it is a further level: the resource that is level 0,
    int level = 0;                        ///< and its own number.
    Word file;
    std::vector<Word> moreFiles; ///< With `file`, one for each layer or face.
    Fill fill = Fill::Constant;
    Expressions values; ///< The constant's components, or the listed data.
    Expressions range;  ///< Of random values.
    std::optional<Expression> seed;
    std::uint64_t reseed = 0; ///< Added to the seed, by a task's case.
    bool persist = false;
    enum class Filter { Default, Nearest, Linear } filter = Filter::Default;
    Wrap wrap = Wrap::Clamp;

    /// With its layers.
    TextureKind wholeKind() const;
};

/// Each mip level is a resource of its own, which kernels write and views show.
std::string levelName(const std::string& texture, int level);

/// How one pass samples one texture. What is not given comes from the resource.
struct SamplerSpec {
    std::string name;
    ResourceSpec::Filter filter = ResourceSpec::Filter::Default;
    std::optional<Wrap> wrap;
    bool mipmaps = true;
    bool flip = true; ///< Only Shadertoy code sees a texture bottom row first.
    int passes = 3;   ///< As in `Sampler`.
};

struct NamedWord {
    std::string name;
    Word value;
};

struct NamedValues {
    std::string name;
    Location where;
    Expressions values;
};

struct ComputeSpec {
    Word file;
    Word entry;
    Expressions threads;
    Expressions groups;
    Word indirect;
    Expressions groupSize; ///< OpenCL and CUDA only.
    std::vector<NamedValues>
        local; ///< Likewise: bytes for each `local` argument or `extern __shared__` array.
    std::vector<NamedValues> offsets; ///< CUDA only: how many bytes into its buffer a pointer points,
    std::vector<Word> nulls;          ///< and the pointers that are null.
};

/// Without a vertex shader, a full-screen pass.
struct DrawSpec {
    Word vertex;
    Word fragment; ///< A pass that captures may go without it, and without targets.
    std::vector<Word> targets;
    Expressions viewport;
    PrimitiveTopology mode = PrimitiveTopology::Triangles;
    std::optional<Expression> count;
    Expression instances = 1;
    Word indices;
    Word depth;
    Blend blend = Blend::None;
    Word geometry;
    Location modeWhere;
    Word capture; ///< The buffer for the emitted vertices.
    Word counts;  ///< The buffer for how many there were.
    bool zeroOutputs = false;
};

/// In the order of `PrimitiveTopology`.
const Names& drawModeNames();

struct GraphSpec {
    struct Record {
        Location where;
        std::vector<NamedValues> fields; ///< A member of a nested struct is `outer.inner`.
    };
    Word file;
    Word entry; ///< `Name` or `Name[2]`; empty for the default.
    std::vector<Record> records;
};

struct ClearSpec {
    std::vector<Word> resources;
    Expressions value;
};

struct CopySpec {
    Word from;
    Word to;
};

struct SwapSpec {
    Word first;
    Word second;
};

struct MipmapsSpec {
    Word texture;
};

struct PassSpec;

/// Without `repeat`, a named block of passes that are timed together.
struct LoopSpec {
    std::optional<Expression> repeat;
    std::optional<Expression> until;
    Expression every = 1;
    std::vector<PassSpec> passes;
};

struct PassSpec {
    std::string name; ///< Unique in the lesson.
    Location where;
    std::variant<ComputeSpec, DrawSpec, GraphSpec, ClearSpec, CopySpec, SwapSpec, MipmapsSpec, LoopSpec> kind;
    std::vector<NamedWord> defines;
    std::vector<NamedWord> bind;
    std::vector<NamedValues> set;
    std::optional<Expression> when;
    std::optional<Expression> bytes; ///< Memory traffic of one run, for GB/s.
    bool once = false;
    std::vector<Word> reinterpret; ///< Resources that its kernels read as another type on purpose.
    std::vector<SamplerSpec> samplers;
    Word common; ///< A file that is read before each of its kernel files.
};

struct CheckSpec;

struct TaskSpec {
    TaskInfo info;
    std::shared_ptr<const CheckSpec> check; ///< See task.h.
    Location placeWhere;                    ///< Where lesson.json names the task's file.
};

struct CaseSpec;

struct Lesson {
    std::string file;   ///< The lesson.json, or the bare kernel.
    std::string folder; ///< Every path below is already joined with it.
    std::string title;
    std::string summary;
    Word text;
    std::string picture;
    Word recorded;
    std::vector<Word> open; ///< Files that the editor opens first.
    double order = 0;
    std::array<int, 2> render{1280, 720};
    std::vector<Param> params;
    std::vector<NamedValues> lets;
    std::vector<ResourceSpec> resources;
    std::vector<PassSpec> passes;
    std::vector<ViewSpec> views;
    Names prerequisites; ///< Lessons, by folder name.
    std::vector<TaskSpec> tasks;
    std::string profile = "gl45";
    std::shared_ptr<const CaseSpec> fullSize; ///< At which its passes are compared, if that is not as shown.
};

/// Paths in the text are relative to `folder`.
Lesson parseLesson(const std::string& text, const std::string& file, const std::string& folder);
Lesson parseLesson(const Json& json, const std::string& file, const std::string& folder);

/// Every pass, parents before their children.
std::vector<const PassSpec*> allPasses(const std::vector<PassSpec>& passes);

} // namespace gpulab
