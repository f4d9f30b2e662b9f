//! A kernel's taps from a text table, as people save one.

mod cells;
mod rows;

use anyhow::{Context, Result, bail, ensure};

use self::cells::{Separator, number};
use self::rows::Row;

/// The taps, and how many make a row.
pub(crate) fn parse(bytes: &[u8]) -> Result<(Vec<f32>, usize)> {
    // This follows a byte order mark. Whatever else is not UTF-8 can only be in a title.
    let text = encoding_rs::UTF_8.decode(bytes).0;
    ensure!(
        !text.contains('\0'),
        "it is not an .npy array, UTF-8, or UTF-16 with a byte order mark"
    );
    let rows = rows::split(&text)?;
    let (titles, table) =
        rows.split_at(rows.iter().position(|row| !is_title(row)).unwrap_or(rows.len()));
    let separator = Separator::of(table)?;

    let mut taps: Vec<Vec<f32>> = Vec::new();
    for Row { line, text } in table {
        let row = separator.split(text).iter().map(|cell| number(cell)).collect::<Result<Vec<_>>>();
        let row = row.with_context(|| format!("line {line}"))?;
        if let Some(first) = taps.first().filter(|first| first.len() != row.len()) {
            bail!(
                "line {line} has {} taps, but line {} has {}",
                row.len(),
                table[0].line,
                first.len()
            );
        }
        taps.push(row);
    }
    let width = taps.first().context("it holds no numbers")?.len();
    // A row of taps with a slip or a label in it must not pass for a title.
    for Row { line, text } in titles {
        let cells = separator.split(text);
        let numbers = cells.iter().filter(|cell| number(cell).is_ok()).count();
        let is_like_a_row = match cells.len().checked_sub(width) {
            Some(0) => 2 * numbers >= width,
            Some(_) => {
                width > 1 && cells[cells.len() - width..].iter().all(|cell| number(cell).is_ok())
            }
            None => false,
        };
        if let Some(slip) =
            cells.iter().find_map(|cell| number(cell).err()).filter(|_| is_like_a_row)
        {
            bail!("line {line}: {slip}; if the line is a title, start it with #");
        }
    }
    let is_numbered = taps[0].iter().copied().eq((0..width).map(|column| column as f32));
    ensure!(
        !(is_numbered && width > 1 && taps.len() == width + 1),
        "line {} may be a header that numbers the columns: delete it if so, or else save the taps as .npy",
        table[0].line
    );
    Ok((taps.concat(), width))
}

/// Three letters in a row, which no slip of a finger makes.
fn has_a_word(text: &str) -> bool {
    let is_a_word = |word: &str| {
        word.chars().count() >= 3 && !["nan", "inf"].contains(&word.to_lowercase().as_str())
    };
    text.split(|letter: char| !letter.is_alphabetic()).any(is_a_word)
}

/// Whether it starts with a name, such as `Sharpen` or `3x3`, and not with a tap or a slip for one.
fn is_title(row: &Row) -> bool {
    let mut words = row.text.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_size = first.split_once(['x', 'X', '×']).is_some_and(|(_, height)| !height.is_empty());
    let is_name = first.starts_with(char::is_alphabetic) && first.parse::<f32>().is_err();
    let is_rule = !row.text.contains(char::is_alphanumeric);
    is_name
        || is_size
        || is_rule
        || !first.starts_with('#') && has_a_word(first)
        || ["x", "×", "by"].contains(&second)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAPS: [f32; 6] = [0.0625, -2.0, 0.5, 1.0, 0.0, 12.25];

    #[test]
    fn a_table_is_read_however_it_was_saved() {
        let spellings = [
            "0.0625,-2,0.5\n1,0,12.25",
            "\u{feff}0.0625, -2, .5,\r\n\r\n+1, 0, 1.225e1,\r\n,,\r\n",
            "sep=;\r0,0625;-2;0,5\r1;0;12,25\r",
            "0,0625\t\u{2212}2\t0,5\n1\t0\t12,25\n",
            "0,0625  -2 0,5\n1\u{a0}0 12,25\n",
            "\"0,0625\",\"-2\",\"0,5\"\n1,0,\"12,25\"\n",
            "3x2 sharpen, version 2 [draft]\n# from a paper\n1/16 -2 1 / 2 // top\n1 0 49/4\n",
            "Kernel 1 2\n```\na,b,c\n0.0625,-2,0.5\n1,0,12.25\n```",
            "[[ 0.0625 -2.\n   0.5 ]\n [ 1.  0. 12.25]]",
            "kernel = np.array([[0.0625, -2., 0.5], [1, 0, 12.25]], dtype=np.float32)",
            "h = [0.0625 -2 0.5; 1 0 12.25];",
            "[0.0625, -2, 0.5]\n[1, 0, 12.25]\n",
            "float k[2][3] = {{0.0625f, -2, 0.5f},\n {1, 0, 12.25}};",
        ];
        for text in spellings {
            assert_eq!(parse(text.as_bytes()).expect(text), (TAPS.into(), 3), "{text}");
        }
        let utf16: Vec<u8> =
            format!("\u{feff}{}", spellings[3]).encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse(&utf16).unwrap(), (TAPS.into(), 3));
        assert_eq!(parse(b"Sch\xE4rfen\n1,0\n0,-1\n").unwrap(), (vec![1.0, 0.0, 0.0, -1.0], 2));
        assert_eq!(parse(b"[1,2]").unwrap(), (vec![1.0, 2.0], 2));
    }

    #[test]
    fn what_is_wrong_or_ambiguous_is_named_with_its_line() {
        let cases = [
            ("", "no numbers"),
            ("1 2 3\n\n4 5\n", "line 3 has 2 taps, but line 1 has 3"),
            ("1 2 l\n4 5 6\n", "line 1: `l` is not a number"),
            ("l 2 3\n4 5 6\n", "line 1: `l` is not a number"),
            ("about 1,2,3\n4,5,6\n", "line 1: `about 1` is not a number; if the line is a title"),
            ("taps: 1 2 3\n4 5 6\n", "line 1: `taps:` is not a number"),
            ("nan 2\n4 5\n", "line 1: `nan` is not a finite number"),
            ("1;;3\n4;5;6\n", "line 1: a cell is empty"),
            ("1 2\n3 1/0\n", "line 2: `1/0` is not a finite number"),
            ("0,25\n0,5\n0,25\n", "line 1: the comma in `0,25`"),
            ("0,0625,0,125,0,0625\n", "line 1: `0625` starts with a zero"),
            ("1,000;2\n3;4\n", "line 1: the comma in `1,000`"),
            ("1 2\n3 4\ndivide by 10\n", "line 3: `divide` is not a number"),
            ("[[1, 2],\n [3, 4]] / 10", "line 2: `/10` beside the brackets"),
            ("1/16 * [[1, 2], [3, 4]]", "line 1: `1/16 *` beside the brackets"),
            ("[[1, 2],\n [3, 4]", "line 1: the bracket is not closed"),
            ("[[1, 2, ..., 4]]", "`...` is not a number"),
            ("0,1,2\n1,2,1\n2,4,2\n1,2,1\n", "line 1 may be a header"),
        ];
        for (text, words) in cases {
            let message = format!("{:#}", parse(text.as_bytes()).expect_err(text));
            assert!(message.contains(words), "{text}: {message}");
        }
    }
}
