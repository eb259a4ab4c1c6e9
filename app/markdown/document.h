#pragma once

#include <string>
#include <vector>

namespace gpulab::markdown {

/// Text of one style, or an image with its alternative text. A "\n" is a forced line break.
struct Span {
    std::string text;
    bool bold = false, italic = false, code = false, struck = false;
    /// Indices into the document's lists, or -1.
    int link = -1, image = -1;
};

enum class Align { Left, Centre, Right };

struct Block {
    enum class Kind { Group, Paragraph, Heading, Code, Rule, Quote, List, Item, Table, Row, Cell };
    Kind kind = Kind::Group;
    /// A heading's level, or the first number of a list.
    int number = 0;
    bool numbered = false;
    Align align = Align::Left;
    /// The name after a code fence.
    std::string language;
    std::vector<Span> spans;
    std::vector<Block> children;
};

struct Document {
    Block root;
    std::vector<std::string> links, images;
};

/// CommonMark with tables and strike-through. HTML comments are dropped, and other HTML is plain text.
Document parse(const std::string& text);

} // namespace gpulab::markdown
