#include "compiler/hlsl/unity.h"

#include "compiler/source/lexer.h"
#include <span>

namespace gpulab::hlsl {

UnityPragmas::UnityPragmas(std::string_view text) {
    const Tokens tokens = tokenize(text);
    for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
        if (directiveAt(tokens, i) != "pragma")
            continue;
        Names words;
        for (std::size_t at = i + 3; at < tokens.size() && tokens[at].directive == tokens[i].directive; ++at)
            (words.empty() || tokens[at].offset > tokens[at - 1].end() ? words.emplace_back()
                                                                       : words.back()) += tokens[at].text;
        if (tokens[i + 2].text.starts_with("multi_compile") && !words.empty())
            keywordSets.push_back(words);
        if (tokens[i + 2] != "kernel" || words.empty())
            continue;
        Kernel& kernel = kernels.emplace_back(Kernel{words[0]});
        for (const std::string& word : std::span(words).subspan(1))
            kernel.defines[word.substr(0, word.find('='))] =
                contains(word, '=') ? word.substr(word.find('=') + 1) : "1";
    }
}

Defines UnityPragmas::definesFor(const std::string& kernel, Defines given) const {
    if (const Kernel* found = findNamed(kernels, kernel))
        given.insert(found->defines.begin(), found->defines.end());
    for (const Names& keywords : keywordSets)
        if (keywords[0].find_first_not_of('_') != std::string::npos &&
            std::ranges::none_of(keywords,
                                 [&](const std::string& keyword) { return given.contains(keyword); }))
            given[keywords[0]] = "1";
    return given;
}

} // namespace gpulab::hlsl
