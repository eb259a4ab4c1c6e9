#pragma once

#include "compiler/language.h"

#include <functional>
#include <string>

/// Restates compilers' commonest errors for a beginner, with a fix.
namespace gpulab {

/// For a name of another language, the end of a message that gives this language's; else empty.
std::string foreignNameHint(std::string_view name, Language language);

/// Of glslang's `'word' : message`. Empty if there is nothing better to say.
std::string plainGlslError(const std::string& word, const std::string& message);

/// Gives glslang's log for a text.
using GlslangLog = std::function<std::string(const std::string& text)>;
/// The types that a call on that line gives, and those that the function takes. Empty if nothing
/// declares it.
std::string explainGlslCall(const std::string& function, const std::string& text, int line,
                            const GlslangLog& logOf);

std::string plainClangError(std::string message, Language language);

/// clang gives the reason why a call fits nothing only in the notes after it. The first is kept.
void addClangNote(std::string& message, const std::string& note, Language language);

} // namespace gpulab
