#pragma once

#include "ui/panels/dialogue.h"

namespace gpulab {

/// A dialogue that asks for a file to read or to write.
class FileBrowser {
public:
    void ask(FileQuestion question);
    bool isOpen() const { return question_.has_value(); }
    void draw(Shell& shell);

private:
    void enter(const std::string& folder);
    void drawEntries(Shell& shell);
    void accept(Shell& shell);

    std::optional<FileQuestion> question_;
    std::string folder_;
    std::string name_;
    Names folders_;
    Names files_;
    std::string problem_;
    std::string confirmed_; ///< The file that the user has been warned of replacing.
    bool needsFocus_ = false;
};

} // namespace gpulab
