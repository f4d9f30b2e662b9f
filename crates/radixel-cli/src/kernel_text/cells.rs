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

/// Digits, a comma and digits.
fn around_comma(word: &str) -> Option<(&str, &str)> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    word.trim_start_matches(['-', '+'])
        .split_once(',')
        .filter(|(whole, part)| is_digits(whole) && is_digits(part))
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
            () if has(';')
                || table.iter().all(|row| {
                    row.text.ends_with(';')
                        && !row.text.contains(' ')
                        && row.text.matches(',').count() < 2
                }) =>
            {
                Self::Semicolon
            }
            () if has(',') && (ends_words || !has_spaces) => Self::Comma,
            () if has('\t') && table.iter().all(|row| !row.text.trim().contains(' ')) => Self::Tab,
            () => Self::Space,
        };

        let with_commas = table.iter().flat_map(|row| {
            let cells = if separator == Self::Comma {
                vec![row.text.clone()]
            } else {
                separator.split(&row.text)
            };
            cells.into_iter().filter(|cell| cell.contains(',')).map(|cell| (row.line, cell))
        });
        let with_commas: Vec<_> = with_commas.collect();
        let is_in_doubt = |cell: &str| match around_comma(cell) {
            Some((whole, part)) => {
                separator == Self::Comma
                    || part.len() == 3 && whole.len() <= 3 && !whole.starts_with('0')
            }
            None => false,
        };
        match with_commas.first() {
            Some((line, cell)) if with_commas.iter().all(|(_, cell)| is_in_doubt(cell)) => {
                let other = if separator == Self::Comma {
                    "separate two taps: put a space after it"
                } else {
                    "mark thousands: delete it"
                };
                bail!(
                    "line {line}: the comma in `{cell}` may {other} if so, and otherwise write a decimal point"
                )
            }
            _ => Ok(separator),
        }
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
pub(super) fn number(cell: &str) -> Result<f32> {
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
    let tap = (numerator / denominator) as f32;
    ensure!(tap.is_finite(), "`{cell}` is not a finite number");
    Ok(tap)
}
