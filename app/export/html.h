#pragma once

#include "base/data.h"
#include "base/text.h"
#include "editor/syntax.h"
#include "markdown/document.h"

#include <functional>

/// Pieces of HTML. Every `text` is escaped here; nothing else that a user wrote may reach a page.
namespace gpulab::html {

/// Safe between tags and in a quoted attribute. Control characters and broken UTF-8 become U+FFFD.
std::string escaped(std::string_view text);
/// `tag` may carry attributes, as `td class="left"`.
std::string element(std::string_view tag, std::string_view markup);
std::string textElement(std::string_view tag, std::string_view text);

/// Takes a Unorm8 picture.
std::string dataAddress(const Data& picture);
/// The markup of each line.
Names highlighted(TextLanguage language, std::string_view text);

/// Each gives an address, or "" to leave just the text.
struct Targets {
    std::function<std::string(const std::string& link)> link;
    std::function<std::string(const std::string& source)> image;
};
/// Headings start at `topLevel`, whatever the document's own highest level.
std::string fromMarkdown(const markdown::Document& document, const Targets& targets, int topLevel);

} // namespace gpulab::html
