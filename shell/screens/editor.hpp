// A text that is being typed, with the usual Emacs keys.
#pragma once

#include "shell/screens/syntax.hpp"
#include "shell/screens/terminal.hpp"

namespace rpgdb::screens {

class Editor {
public:
    [[nodiscard]] const std::string& text() const { return now_.text; }
    /// In bytes.
    [[nodiscard]] std::size_t cursor() const { return now_.cursor; }

    /// The cursor goes to the end, or to the fault, which stays marked until the text changes.
    void set(const std::string& text, Stretch fault = {});
    /// The cursor goes after the new text.
    void replace(Stretch old, std::string_view text);
    void insert(std::string_view text) { replace({cursor(), cursor()}, text); }
    void break_line();

    /// False if the key is not one for editing, or would leave the first or the last line.
    bool press(const Key& key);

    /// Lines that are too long go on in the next row.
    struct Layout {
        std::vector<Line> rows;
        Point cursor;
    };
    enum class Look : bool { plain, rql };
    [[nodiscard]] Layout lay_out(int width, Look look) const;

private:
    struct Version {
        std::string text;
        std::size_t cursor = 0;
    };

    [[nodiscard]] std::size_t before(std::size_t offset) const;
    [[nodiscard]] std::size_t after(std::size_t offset) const;
    [[nodiscard]] std::size_t line_start(std::size_t offset) const;
    [[nodiscard]] std::size_t line_end(std::size_t offset) const;
    /// Past the letters that fail the test, and then past those that pass it.
    [[nodiscard]] std::size_t word_before(bool (*is_part)(char32_t)) const;
    [[nodiscard]] std::size_t word_after() const;
    [[nodiscard]] std::optional<std::size_t> destination(const Key& key) const;
    void kill(Stretch stretch);

    Version now_;
    Stretch fault_;
    std::deque<Version> earlier_;
    std::string killed_;
    /// Where the last kill or typed letter left the cursor, if nothing else has happened since.
    std::optional<std::size_t> killed_at_;
    std::optional<std::size_t> typed_at_;
};

} // namespace rpgdb::screens
