//! Cutting rows into numbers, where a comma may separate or be a decimal mark.

use anyhow::{Result, bail, ensure};

use super::rows::Row;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Semicolon,
    Tab,
    Comma,
    Space,
}

/// Digits, the mark and digits.
fn around(word: &str, mark: char) -> Option<(&str, &str)> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    word.trim_start_matches(['-', '+'])
        .split_once(mark)
        .filter(|(whole, part)| is_digits(whole) && is_digits(part))
}

fn around_comma(word: &str) -> Option<(&str, &str)> {
    around(word, ',')
}

fn may_mark_thousands(word: &str, mark: char) -> bool {
    around(word, mark)
        .is_some_and(|(whole, part)| part.len() == 3 && whole.len() <= 3 && !whole.starts_with('0'))
}

/// The line and text of a comma that seems to separate taps, but might be a decimal mark.
fn doubtful_comma(table: &[Row]) -> Option<(usize, &str)> {
    fn text(row: &Row) -> &str {
        row.text.trim_end_matches([';', ' '])
    }
    let with_commas = || table.iter().filter(|row| row.text.contains(','));
    let is_one_number = |row: &Row| !row.is_bracketed && around_comma(text(row)).is_some();
    let is_all_fractions = |row: &Row| {
        let cells: Vec<_> = text(row).split(',').collect();
        let is_fraction = |pair: &[&str]| {
            around_comma(&pair.join(",")).is_some_and(|(whole, part)| whole == "0" && part != "0")
        };
        cells.chunks(2).all(is_fraction)
    };
    if with_commas().all(is_one_number) || with_commas().all(is_all_fractions) {
        return with_commas().next().map(|row| (row.line, text(row)));
    }
    // As in `0,25, 0,5`.
    let words = with_commas().filter(|row| row.text.contains(", ")).flat_map(|row| {
        row.text.split_whitespace().map(|word| (row.line, word.trim_end_matches(',')))
    });
    words.into_iter().find(|(_, word)| around_comma(word).is_some())
}

impl Separator {
    pub(super) fn of(table: &[Row]) -> Result<Self> {
        let words = || table.iter().flat_map(|row| row.text.split_whitespace());
        let has = |letter| {
            table.iter().any(|row| row.text.trim_end_matches([';', ' ', '\t']).contains(letter))
        };
        let has_spaces = words().count() > table.len();
        let ends_words = words()
            .any(|word| word.starts_with(',') || word.ends_with(',') || word.contains("\","));
        let separator = match () {
            () if has(';') => Self::Semicolon,
            () if has(',') && (ends_words || !has_spaces) => Self::Comma,
            () if has('\t') && table.iter().all(|row| !row.text.trim().contains(' ')) => Self::Tab,
            () => Self::Space,
        };
        if let Some((line, text)) = doubtful_comma(table).filter(|_| separator == Self::Comma) {
            bail!(
                "line {line}: a comma in `{text}` may be a decimal mark: write a point if so, and otherwise a space after each comma"
            );
        }

        let cells = table
            .iter()
            .flat_map(|row| separator.split(&row.text).into_iter().map(|cell| (row.line, cell)));
        let (with_commas, others): (Vec<_>, Vec<_>) =
            cells.partition(|(_, cell)| cell.contains(','));
        let Some((line, cell)) = with_commas.first() else { return Ok(separator) };
        ensure!(
            !with_commas.iter().all(|(_, cell)| may_mark_thousands(cell, ',')),
            "line {line}: the comma in `{cell}` may mark thousands: delete it if so, and otherwise write a point"
        );
        // Where the comma is the decimal mark, the point is usually that of thousands.
        let is_doubtful = |cell: &str| cell.split('/').any(|part| may_mark_thousands(part, '.'));
        if let Some((line, cell)) = others.iter().find(|(_, cell)| is_doubtful(cell)) {
            bail!(
                "line {line}: the point in `{cell}` may mark thousands: delete it if so, and otherwise write a comma as in `{}`",
                with_commas[0].1
            );
        }
        Ok(separator)
    }

    /// Empty cells at the end are padding.
    pub(super) fn split(self, row: &str) -> Vec<String> {
        let mut is_quoted = false;
        let separates = |letter: char| {
            is_quoted ^= letter == '"';
            !is_quoted
                && match self {
                    Self::Semicolon => letter == ';',
                    Self::Tab => letter == '\t',
                    Self::Comma => letter == ',',
                    Self::Space => letter.is_whitespace(),
                }
        };
        let cells = row
            .trim_end_matches([';', ' '])
            .split(separates)
            .map(|cell| cell.trim().trim_matches('"').trim().to_owned());
        let mut cells: Vec<_> =
            cells.filter(|cell| self != Self::Space || !cell.is_empty()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }
}

/// A number or a fraction, with a decimal point or comma.
pub(super) fn number(cell: &str) -> Result<f64> {
    ensure!(!cell.is_empty(), "a cell is empty");
    let digits = cell.trim_start_matches(['-', '+']).as_bytes();
    ensure!(
        !matches!(digits, [b'0', b'0'..=b'9', ..]),
        "`{cell}` starts with a zero; if it follows a decimal comma, separate the taps with semicolons"
    );
    let plain = |text: &str| {
        let text = text.replace(',', ".");
        text.parse::<f64>().or_else(|_| text.strip_suffix('f').unwrap_or("").parse())
    };
    let (numerator, denominator) = cell.split_once('/').unwrap_or((cell, "1"));
    let (Ok(numerator), Ok(denominator)) = (plain(numerator), plain(denominator)) else {
        bail!("`{cell}` is not a number")
    };
    let tap = numerator / denominator;
    ensure!((tap as f32).is_finite(), "`{cell}` is not a finite number");
    Ok(tap)
}
