//! Bytes and text as literals of Rust and C.

use std::fmt::Write;

const LINE_WIDTH: usize = 96;
/// C99 promises 4095 characters in a string, and escapes can lengthen one fourfold.
const MAX_STRING_BYTES: usize = 1000;

/// One line of ASCII that can neither start nor end a comment, nor hold a trigraph, nor join the next line.
pub(super) fn for_a_comment(text: &str) -> String {
    let is_unsafe = |c: char| !c.is_ascii_graphic() || "?\\".contains(c);
    let words: Vec<_> = text.split_whitespace().map(|word| word.replace(is_unsafe, "_")).collect();
    words.join(" ").replace("*/", "* /").replace("/*", "/ *")
}

/// A byte string over many lines, which rustc reads far faster than an array.
pub(super) fn rust_bytes(bytes: &[u8]) -> String {
    let (mut text, mut line_start) = (String::from("b\""), 0);
    for &byte in bytes {
        if text.len() - line_start >= LINE_WIDTH {
            text += "\\\n";
            line_start = text.len();
        }
        // Spaces at the start of a continued line would be dropped.
        match byte {
            b' ' if text.len() == line_start => text += "\\x20",
            _ => text.extend(byte.escape_ascii().map(char::from)),
        }
    }
    text + "\""
}

/// The entries of an array of `unsigned char`, indented.
pub(super) fn c_bytes(bytes: &[u8]) -> String {
    let mut text = String::new();
    for line in bytes.chunks(LINE_WIDTH / 4) {
        text += if text.is_empty() { "    " } else { "\n    " };
        line.iter().for_each(|byte| _ = write!(text, "{byte},"));
    }
    text
}

pub(super) fn c_string(bytes: &[u8]) -> String {
    let mut text = String::from("\"");
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\n' => text += "\\n",
            b'"' | b'\\' => text.extend(['\\', byte.into()]),
            // Two in a row could start a trigraph.
            b'?' if bytes[..at].ends_with(b"?") => text += "\\?",
            b' '..=b'~' => text.push(byte.into()),
            // Unlike a hexadecimal escape, this cannot swallow a digit after it.
            _ => _ = write!(text, "\\{byte:03o}"),
        }
    }
    text + "\""
}

/// Strings that join up to `source`, mostly a line each.
pub(super) fn c_lines(source: &str) -> Vec<String> {
    let lines = source.as_bytes().split_inclusive(|&byte| byte == b'\n');
    lines.flat_map(|line| line.chunks(MAX_STRING_BYTES)).map(c_string).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn c_strings_hold_any_text() {
        assert_eq!(c_string("a?b??/\"\\é1\n".as_bytes()), r#""a?b?\?/\"\\\303\2511\n""#);
        assert_eq!(c_lines(&format!("a\n{}", "b".repeat(2500))).len(), 4);
    }

    #[test]
    fn a_comment_holds_any_text() {
        assert_eq!(
            for_a_comment("a --alpha 1/255 |\n b */*/ ??/ é\\"),
            "a --alpha 1/255 | b * / * / __/ __"
        );
    }

    #[test]
    fn a_continued_line_keeps_its_spaces() {
        assert!(rust_bytes(&[b' '; 100]).ends_with("\\\n\\x20     \""));
    }
}
