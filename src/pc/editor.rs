//! A line editor. Its user maps keys to edits and draws the line.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Puts a character at the cursor.
    Type(char),
    /// Removes the character before the cursor.
    Backspace,
    /// Removes the character under the cursor.
    Delete,
    Clear,
    Left,
    Right,
    Home,
    End,
    ToggleOverwrite,
}

/// What an edit did to the text, for the user to echo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// The edit was refused, or it was not about the text.
    Nothing,
    Inserted(char),
    Overwritten(char),
    /// This many characters were removed, at least one.
    Removed(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineEditor {
    text: String,
    /// The number of characters before the cursor.
    cursor: usize,
    /// Typing cannot make the line longer than this many characters.
    pub limit: usize,
    overwrites: bool,
}

impl LineEditor {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// In characters.
    pub fn length(&self) -> usize {
        self.text.chars().count()
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// Replaces the line and puts the cursor after it. Text beyond the limit is kept.
    pub fn set(&mut self, text: &str) {
        self.text = text.into();
        self.cursor = self.length();
    }

    pub fn apply(&mut self, edit: Edit) -> Change {
        match edit {
            Edit::Type(glyph) => return self.type_char(glyph),
            Edit::Backspace => return self.backspace(),
            Edit::Delete => return self.delete(),
            Edit::Clear => return self.clear(),
            Edit::Left => self.cursor = self.cursor.saturating_sub(1),
            Edit::Right => self.cursor = self.length().min(self.cursor + 1),
            Edit::Home => self.cursor = 0,
            Edit::End => self.cursor = self.length(),
            Edit::ToggleOverwrite => self.overwrites = !self.overwrites,
        }
        Change::Nothing
    }

    /// Where the character under the cursor begins in the text, in bytes. `None` at the end of the line.
    fn cursor_offset(&self) -> Option<usize> {
        self.text.char_indices().nth(self.cursor).map(|(offset, _)| offset)
    }

    fn type_char(&mut self, glyph: char) -> Change {
        let change = if self.overwrites && self.cursor < self.length() {
            self.delete();
            Change::Overwritten(glyph)
        } else if self.length() < self.limit {
            Change::Inserted(glyph)
        } else {
            return Change::Nothing;
        };
        self.text.insert(self.cursor_offset().unwrap_or(self.text.len()), glyph);
        self.cursor += 1;
        change
    }

    fn backspace(&mut self) -> Change {
        if self.cursor == 0 {
            return Change::Nothing;
        }
        self.cursor -= 1;
        self.delete()
    }

    fn delete(&mut self) -> Change {
        let Some(offset) = self.cursor_offset() else { return Change::Nothing };
        self.text.remove(offset);
        Change::Removed(1)
    }

    fn clear(&mut self) -> Change {
        let length = self.length();
        self.set("");
        if length == 0 { Change::Nothing } else { Change::Removed(length) }
    }
}

#[cfg(test)]
mod tests {
    use super::Change::{Inserted, Nothing, Overwritten, Removed};
    use super::Edit::{Backspace, Clear, Delete, End, Home, Left, Right, ToggleOverwrite, Type};
    use super::*;

    /// Each step is an edit, what it reports, and the line after it with `|` for the cursor.
    fn check(limit: usize, start: &str, steps: &[(Edit, Change, &str)]) {
        let mut line = LineEditor::new(limit);
        line.set(start);
        for &(edit, change, expected) in steps {
            assert_eq!(line.apply(edit), change, "{edit:?} towards {expected}");
            let mut shown: Vec<char> = line.text().chars().collect();
            shown.insert(line.cursor(), '|');
            assert_eq!(String::from_iter(shown), expected);
        }
    }

    #[test]
    fn edits_happen_at_the_cursor_and_count_characters() {
        let steps = [
            (Left, Nothing, "ä░|ü"),
            (Type('é'), Inserted('é'), "ä░é|ü"),
            (Type('x'), Nothing, "ä░é|ü"),
            (Delete, Removed(1), "ä░é|"),
            (Home, Nothing, "|ä░é"),
            (Right, Nothing, "ä|░é"),
            (Backspace, Removed(1), "|░é"),
            (End, Nothing, "░é|"),
            (Clear, Removed(2), "|"),
        ];
        check(4, "ä░ü", &steps);
    }

    #[test]
    fn nothing_goes_past_either_end() {
        check(9, "", &[Left, Right, Backspace, Delete, Clear].map(|edit| (edit, Nothing, "|")));
        check(9, "a", &[(Delete, Nothing, "a|"), (Home, Nothing, "|a"), (Backspace, Nothing, "|a")]);
    }

    #[test]
    fn overwriting_needs_room_only_at_the_end() {
        let steps = [
            (ToggleOverwrite, Nothing, "a|"),
            (Type('b'), Inserted('b'), "ab|"),
            (Type('c'), Nothing, "ab|"),
            (Home, Nothing, "|ab"),
            (Type('é'), Overwritten('é'), "é|b"),
            (ToggleOverwrite, Nothing, "é|b"),
            (Type('d'), Nothing, "é|b"),
        ];
        check(2, "a", &steps);
    }

    #[test]
    fn a_line_that_was_set_too_long_can_only_shrink() {
        check(2, "abcd", &[(Type('e'), Nothing, "abcd|"), (Backspace, Removed(1), "abc|")]);
    }
}
