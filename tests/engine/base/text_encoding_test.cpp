#include "support/expect_error.h"

#include "base/text.h"
#include "base/text_encoding.h"

#include <random>

namespace gpulab::test {
namespace {

using namespace std::string_literals;

TEST(TextEncoding, EveryEncodingGivesTheSameTextAndIsWrittenBack) {
    for (const std::string& bytes :
         {"é€\nx"s, "\xEF\xBB\xBFé€\r\nx"s, "é€\rx"s, "\xE9\x80\r\nx"s, "\xFF\xFE\xE9\0\xAC\x20\r\0\n\0x\0"s,
          "\xFE\xFF\0\xE9\x20\xAC\0\n\0x"s, "\xFF\xFE\0\0\xE9\0\0\0\xAC\x20\0\0\n\0\0\0x\0\0\0"s}) {
        const TextFile file = decodeText(bytes, "a.comp");
        EXPECT_EQ(file.text, "é€\nx") << file.style.encoding;
        EXPECT_EQ(encodeText(file.text, file.style), bytes) << file.style.encoding;
    }
    EXPECT_EQ(decodeText("\xFF\xFE\x3D\xD8\x00\xDE"s, "").text, "\U0001F600");
}

TEST(TextEncoding, ALongTextSurvivesWhereverItsPiecesEnd) {
    std::string text;
    for (int i = 0; i < 5000; ++i)
        text += "é\U0001F600€";
    for (const char* encoding : {"UTF-8", "UTF-16BE", "UTF-32LE"})
        EXPECT_EQ(decodeText(encodeText(text, {encoding, true}), "").text, text) << encoding;
}

TEST(TextEncoding, AnyBytesSurviveASave) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 500; ++trial) {
        std::string bytes = "/";
        for (std::size_t length = random() % 24; length > 0; --length)
            bytes += random() % 3 ? "a\r\n"[random() % 3] : static_cast<char>(1 + random() % 255);
        const TextFile file = decodeText(bytes, "");
        EXPECT_EQ(encodeText(file.text, file.style), bytes);
        EXPECT_EQ(decodeText(encodeText("\n" + file.text + "\n", file.style), "").text,
                  "\n" + file.text + "\n");
    }
}

TEST(TextEncoding, EachLineKeepsItsOwnEnd) {
    const TextFile file = decodeText("a\r\n}\nb\r\n}\r\nc\nd\r\n", "");
    EXPECT_EQ(file.text, "a\n}\nb\n}\nc\nd\n");
    EXPECT_EQ(encodeText("new\na\n}\n}\nc\nd", file.style), "new\r\na\r\n}\n}\r\nc\nd");
}

TEST(TextEncoding, WhatLatin1CannotHoldMakesTheFileUtf8) {
    const TextStyle style = decodeText("caf\xE9\r\n", "").style;
    EXPECT_TRUE(canEncode("ü“", style));
    EXPECT_EQ(encodeText("ü“\n", style), "\xFC\x93\r\n");
    // The second would read back as one é.
    for (const std::string text : {"é λ", "Ã©"}) {
        EXPECT_FALSE(canEncode(text, style));
        EXPECT_EQ(encodeText(text + "\n", style), text + "\r\n");
    }
}

TEST(TextEncoding, DamagedTextIsNamed) {
    EXPECT_THAT(errorOf([] { decodeText("\xFF\xFEx\0\n\0y"s, "a.cl"); }), says("a.cl:2", "cut short"));
    EXPECT_THAT(errorOf([] { decodeText("\xFE\xFF\xD8\0\0x"s, "a.cl"); }), says("a.cl:1", "UTF-16BE"));
    EXPECT_THAT(errorOf([] { decodeText("x\0y\0"s, "a.cl"); }), says("a.cl", "byte order mark"));
}

} // namespace
} // namespace gpulab::test
