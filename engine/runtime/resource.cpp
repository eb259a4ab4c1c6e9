#include "runtime/resource.h"

#include <utility>

namespace gpulab {

Resource::Resource(std::string name, const ResourceDesc& desc, Home home)
    : name_(std::move(name)), storage_({"'" + name_ + "'"}, desc, home) {}

void Resource::swapContents(Resource& other) {
    const Home home = storage_.home();
    storage_.setHome(other.storage_.home());
    other.storage_.setHome(home);
    std::swap(storage_.owner, other.storage_.owner);
    std::swap(storage_, other.storage_);
}

void Resource::adopt(Contents initial, bool persist) {
    const bool sameData = initial.key == initial_.key;
    const bool carriesOver = persist && persist_ && (sameData || !initial.fromFile);
    if (!sameData) {
        initialData_.reset();
        restoredBefore_ = false;
    }
    initial_ = std::move(initial);
    persist_ = persist;
    if (carriesOver)
        return;
    needsRestore_ |= written_ || !sameData;
    fresh_ = true;
    checkpoint_.reset();
}

void Resource::reset() {
    needsRestore_ |= written_ || persist_;
    fresh_ = true;
    checkpoint_.reset();
}

void Resource::restore() {
    if (!initial_.make) {
        storage_.clear(initial_.element);
    } else if (!restoredBefore_) {
        // Most inputs are never written, and need no copy on the host.
        storage_.upload(initial_.make());
    } else {
        if (!initialData_)
            initialData_ = initial_.make();
        storage_.upload(*initialData_);
    }
    restoredBefore_ = fresh_ = true;
    needsRestore_ = written_ = false;
    hostCopy_.reset();
}

void Resource::beginFrame(bool repeat, bool rewindable) {
    if (needsRestore_) {
        storage_.attempt("filling", storage_.home(), [&] { restore(); });
    } else if (repeat && checkpoint_) {
        storage_.copyFrom(*checkpoint_);
        fresh_ = freshAtCheckpoint_;
        hostCopy_.reset();
        return;
    }
    if (persist_ && rewindable) {
        // Half a copy is no state to go back to.
        std::optional<Storage> copy = std::exchange(checkpoint_, std::nullopt);
        (copy ? *copy : copy.emplace(storage_.sibling())).copyFrom(storage_);
        checkpoint_ = std::move(copy);
        freshAtCheckpoint_ = fresh_;
    } else {
        checkpoint_.reset();
    }
}

std::optional<Data> Resource::carriedIn() {
    if (!persist_ || (checkpoint_ ? freshAtCheckpoint_ : fresh_))
        return std::nullopt;
    return (checkpoint_ ? *checkpoint_ : storage_).download();
}

void Resource::carryIn(const Data& data) {
    storage_.upload(data);
    needsRestore_ = fresh_ = false;
    written_ = true;
    hostCopy_.reset();
}

void Resource::noteWrite(bool once) {
    written_ = true;
    needsRestore_ |= !persist_ && !once;
    hostCopy_.reset();
}

std::shared_ptr<const Data> Resource::read() {
    std::shared_ptr<const Data> copy = hostCopy_.lock();
    if (!copy)
        hostCopy_ = copy = std::make_shared<const Data>(storage_.download());
    return copy;
}

} // namespace gpulab
