//! A kernel's taps from a text table, as people save one.

mod cells;
mod rows;

use anyhow::{Context, Result, bail, ensure};

use self::cells::{Separator, number};
use self::rows::Row;

/// The taps, and how many make a row.
pub(crate) fn parse(bytes: &[u8]) -> Result<(Vec<f64>, usize)> {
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

    let mut taps: Vec<Vec<f64>> = Vec::new();
    for Row { line, text, .. } in table {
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
    titles.iter().try_for_each(|title| check_title(title, separator, width))?;
    let is_numbered = taps[0].iter().copied().eq((0..width).map(|column| column as f64));
    // A diagonal Sobel starts so too, but is square.
    let is_usual = width == 1 || [1, width].contains(&taps.len()) || table[0].is_bracketed;
    ensure!(
        !is_numbered || is_usual,
        "line {} may be a header that numbers the columns: delete it if so, or else save the taps as .npy",
        table[0].line
    );
    Ok((taps.concat(), width))
}

/// Whether it starts with a name, such as `Sharpen` or `3x3`, and not with a tap.
fn is_title(row: &Row) -> bool {
    let first = row
        .text
        .split([' ', '\t', ',', ';', '"'])
        .find(|word| !word.is_empty())
        .unwrap_or_default();
    let is_size = !first.starts_with('0') && first.contains(['x', 'X', '×']);
    let is_name = first.starts_with(char::is_alphabetic) && first.parse::<f64>().is_err();
    !row.is_bracketed && (is_name || is_size)
}

/// Whether it is a number, or would be but for a slip.
fn is_like_a_number(cell: &str) -> bool {
    let has_mark = cell.contains(['.', ',']) && cell.ends_with(|last: char| last.is_ascii_digit());
    has_mark && !cell.contains(' ')
        || number(&cell.replace(['O', 'o'], "0").replace(['l', 'I'], "1")).is_ok()
}

/// A factor, an index, or a row of taps with a slip or a label in it must not pass for a title.
fn check_title(Row { line, text, .. }: &Row, separator: Separator, width: usize) -> Result<()> {
    let cells = separator.split(text);
    ensure!(
        cells.len() != width || !cells[0].is_empty(),
        "line {line}: the first column has no name, so it may be an index: save the table without one"
    );
    let is_like_a_row = match cells.len().checked_sub(width) {
        Some(0) => 2 * cells.iter().filter(|cell| is_like_a_number(cell)).count() >= width,
        Some(labels) => width > 1 && cells[labels..].iter().all(|cell| number(cell).is_ok()),
        None => false,
    };
    let is_factor = |word: &str| {
        let fraction = word.trim_matches(|letter: char| !letter.is_ascii_digit() && letter != '/');
        fraction.contains('/') && (number(fraction).is_ok() || word.starts_with('/')) || word == "*"
    };
    let problem = match cells.iter().find_map(|cell| number(cell).err()) {
        Some(slip) if is_like_a_row => slip.to_string(),
        _ if text.split_whitespace().any(is_factor) => {
            "its factor cannot be applied: give --scale".into()
        }
        _ => return Ok(()),
    };
    bail!("line {line}: {problem}; if the line is a title, start it with #")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAPS: [f64; 6] = [0.0625, -2.0, 0.5, 1.0, 0.0, 12.25];

    #[test]
    fn a_table_is_read_however_it_was_saved() {
        let spellings = [
            "0.0625,-2,0.5\n1,0,12.25",
            "0.0625 -2 0.5\n\u{c}\n1 0 12.25",
            "\u{c}\nSharpen\n0.0625 -2 0.5\n1 0 12.25",
            "\u{feff}0.0625, -2, .5,\r\n\r\n+1, 0, 1.225e1,\r\n,,\r\n",
            "sep=;\r0,0625;-2;0,5\r1;0;12,25\r",
            "0,0625\t\u{2212}2\t0,5\n1\t0\t12,25\n",
            "0,0625  -2 0,5\n1\u{a0}0 12,25\n",
            "\"0,0625\",\"-2\",\"0,5\"\n1,0,\"12,25\"\n",
            "3x2 sharpen, version 2 [draft]\n# from a paper\n1/16 -2 1 / 2 // top\n1 0 49/4\n",
            "Kernel 1 2\n```\na,b,c\n0.0625,-2,0.5\n1,0,12.25\n```",
            "[[ 0.0625 -2.\n   0.5 ]\n [ 1.  0. 12.25]]",
            "kernel = np.array([[0.0625, -2., 0.5], [1, 0, 12.25]], dtype=np.float32)",
            "array([[0.0625, -2, 0.5],\n [1, 0, 12.25]])",
            "float k[2][3] =\n{{0.0625,-2,0.5},\n{1,0,12.25}};",
            "### Taps ###\n[0,0625 -2 0,5; % top\n 1 0 12,25]",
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
        assert_eq!(parse(b"array([1., 2.,\n  3., 4.])").unwrap(), (vec![1.0, 2.0, 3.0, 4.0], 4));
        for title in ["tap", "k1", "Gauss 1.5", "weights:", "Laplace5"] {
            assert_eq!(
                parse(format!("{title}\n1\n2").as_bytes()).expect(title),
                (vec![1.0, 2.0], 1)
            );
        }
        assert_eq!(parse(b"[1,2]").unwrap(), (vec![1.0, 2.0], 2));
    }

    #[test]
    fn what_is_wrong_or_ambiguous_is_named_with_its_line() {
        let cases = [
            ("", "no numbers"),
            ("\n\u{b}", "no numbers"),
            (",\u{c}", "no numbers"),
            ("1 2 3\n\n4 5\n", "line 3 has 2 taps, but line 1 has 3"),
            ("1 2 l\n4 5 6\n", "line 1: `l` is not a number"),
            ("l 2 3\n4 5 6\n", "line 1: `l` is not a number"),
            ("about 1,2,3\n4,5,6\n", "line 1: `about 1` is not a number; if the line is a title"),
            ("taps: 1 2 3\n4 5 6\n", "line 1: `taps:` is not a number"),
            ("0,25,0,5,0,25", "decimal mark"),
            ("0,25, 1,5", "a comma in `0,25`"),
            ("[0,25; 0,5; 0,25]", "decimal mark"),
            ("1,2;\n3,4;", "decimal mark"),
            ("[1. 2. 3.\n 4. 5. 6.]", "where rows end"),
            ("float k[2][2] = {1, 2, 3, 4};", "where rows end"),
            ("k = 1/16 * np.array(\n[[1, 2], [3, 4]])", "line 1: its factor"),
            ("scale 1/16\n1 2 1\n2 4 2", "line 1: its factor"),
            ("1/16 x\n1 2 1\n2 4 2", "line 1: `x` is not a number"),
            (",a,b\n0,1,2\n1,2,4", "index"),
            ("0,1,2\n0.25,0.5,0.25", "header"),
            ("np.array([1, 2, 3, 4]).reshape(2, 2)", "reshape"),
            ("np.flipud([[1, 2], [3, 4]])", "flipud"),
            ("kx = [[1, 2]]\nky = [[5, 6]]", "line 2: `ky =`"),
            ("1-Apr,1-Feb,1-Apr\n1,2,1", "`1-Apr` is not a number"),
            ("####\t2\t1\n2\t4\t2", "`####` is not a number"),
            ("0x1,0x2,0x1\n2,4,2", "`0x1` is not a number"),
            ("k = 1 2 1\n2 4 2", "`k` is not a number"),
            ("nan 2\n4 5\n", "line 1: `nan` is not a finite number"),
            ("1;;3\n4;5;6\n", "line 1: a cell is empty"),
            ("1 2\n3 1/0\n", "line 2: `1/0` is not a finite number"),
            ("0,25\n0,5\n0,25\n", "line 1: a comma in `0,25`"),
            ("1,0625,2,125\n", "line 1: `0625` starts with a zero"),
            ("1,000;2\n3;4\n", "line 1: the comma in `1,000`"),
            ("O.25\n0.5\n0.25\n", "line 1: `O.25` is not a number"),
            ("Smooth\nl\n2\n1\n", "line 2: `l` is not a number"),
            ("p.25\n0.5\n0.25\n", "line 1: `p.25` is not a number"),
            ("O.25 O.5 O.25\n1 2 1\n", "line 1: `O.25` is not a number"),
            ("0,5;1.000\n2;0,25\n", "line 1: the point in `1.000` may mark thousands"),
            ("0,5\t2\n-12.500\t0,25\n", "line 2: the point in `-12.500`"),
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
