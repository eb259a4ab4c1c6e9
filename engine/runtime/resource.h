#pragma once

#include "runtime/build/contents.h"
#include "runtime/storage.h"

#include <memory>

namespace gpulab {

/// A named buffer or texture, and the rules by which it returns to its initial data.
/// It outlives a reload that keeps its name and description.
class Resource {
public:
    Resource(std::string name, const ResourceDesc& desc, Home home);

    const std::string& name() const { return name_; }
    const ResourceDesc& desc() const { return storage_.desc(); }
    const Shape& shape() const { return desc().shape; }
    bool isTexture() const { return desc().format != nullptr; }
    Storage& storage() { return storage_; }

    /// Takes a new build's settings. Persistent contents stay unless their file changed.
    void adopt(Contents initial, bool persist);
    /// The next frame starts from the initial data.
    void reset();

    /// Restores what the last frame changed. A `repeat` starts from the same state as that frame did,
    /// which a persistent resource can only do if it was `rewindable`.
    void beginFrame(bool repeat, bool rewindable);
    bool canRepeat() const { return !persist_ || checkpoint_; }
    /// Instead of `endFrame`, before a frame is repeated because it could not finish.
    void abandonFrame() { needsRestore_ |= fresh_ && written_; }
    void endFrame() { fresh_ = false; }
    /// What a `once` pass writes stays until the next reload or reset.
    void noteWrite(bool once);
    void swapContents(Resource& other);

    /// What earlier frames left in a persistent resource for the latest one. One that was too large to
    /// rewind gives what it holds now.
    std::optional<Data> carriedIn();
    /// The next frame starts from this, as if earlier ones had left it.
    void carryIn(const Data& data);

    /// Whether it holds its initial data anew, so that `once` passes must run again.
    bool fresh() const { return fresh_; }
    /// A host copy. It is the same object for as long as nothing writes and somebody holds it.
    std::shared_ptr<const Data> read();

private:
    void restore();

    std::string name_;
    Storage storage_;
    Contents initial_;
    std::optional<Data> initialData_;
    bool persist_ = false;
    bool needsRestore_ = true;
    bool restoredBefore_ = false;
    bool written_ = false;
    bool fresh_ = true;
    std::optional<Storage> checkpoint_;
    bool freshAtCheckpoint_ = false;
    std::weak_ptr<const Data> hostCopy_;
};

} // namespace gpulab
