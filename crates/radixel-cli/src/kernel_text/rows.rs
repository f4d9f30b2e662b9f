//! Cutting text into rows: by its lines, or by its brackets.

use anyhow::{Result, bail, ensure};

const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];
const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];
/// What may stand around the brackets, besides a type such as `float32`.
const HARMLESS_WORDS: [&str; 5] = ["np", "numpy", "array", "dtype", "double"];

pub(super) struct Row {
    /// Where it starts, counted from 1.
    pub(super) line: usize,
    pub(super) text: String,
    pub(super) is_bracketed: bool,
}

/// The rows that hold anything, without comments, and in plain spaces and minus signs.
pub(super) fn split(text: &str) -> Result<Vec<Row>> {
    let text =
        text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{2212}', '\u{2013}'], "-");
    let is_space = |letter: char| letter.is_whitespace() && !matches!(letter, '\t' | '\n');
    let text = text.replace(is_space, " ");
    let text = text.replace(['\u{feff}', '\u{200b}'], "");
    let row = |(line, text)| Row { line, text: tidied(text), is_bracketed: false };
    let mut rows: Vec<_> = (1..).zip(text.lines()).map(row).collect();
    let start =
        rows.iter().enumerate().find_map(|(index, row)| Some((index, table_start(&row.text)?)));
    if let Some((index, at)) = start {
        let mut lines = rows.split_off(index);
        let before: String = lines[0].text.drain(..at).collect();
        // Any name will do.
        check_beside(lines[0].line, before.rsplit('=').next().unwrap_or_default())?;
        let declared: String =
            rows.iter().map(|row| row.text.as_str()).chain([before.as_str()]).collect();
        rows.extend(between_brackets(&lines, &declared)?);
    }
    rows.retain(|row| row.text.contains(|letter| !SEPARATORS.contains(&letter) && letter != '"'));
    Ok(rows)
}

fn tidied(line: &str) -> String {
    // A spreadsheet's #REF!, #N/A and #### are cells that went wrong.
    let is_comment = |&(at, _): &(usize, &str)| {
        let word = line[at..].split(SEPARATORS).next().unwrap_or_default();
        let is_overflow = word.starts_with("###")
            && line.contains(['\t', ',', ';'])
            && !line.contains(char::is_alphabetic);
        !(word == "#N/A" || word.ends_with(['!', '?']) || is_overflow || line[..at].ends_with('#'))
    };
    let starts = line.match_indices('#').filter(is_comment).chain(line.match_indices("//"));
    let is_apart = |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with([' ', '\t', ';']);
    let starts = starts.chain(line.match_indices(['%', '`']).filter(is_apart));
    let end = starts.map(|(at, _)| at).min().unwrap_or(line.len());
    line[..end].split('/').map(|part| part.trim_matches(' ')).collect::<Vec<_>>().join("/")
}

/// The first bracket that is not a declaration's size, and holds no word.
fn table_start(line: &str) -> Option<usize> {
    let follows_a_name =
        |at: usize| line[..at].ends_with(|letter: char| letter.is_alphanumeric() || letter == ']');
    let (at, _) = line.match_indices(OPENING).find(|&(at, _)| !follows_a_name(at))?;
    let inside = line[at..].trim_start_matches(['[', '{', ' ']).split(CLOSING).next()?;
    let is_title = inside.starts_with(char::is_alphabetic) || inside.contains(['x', '×']);
    (!is_title).then_some(at)
}

/// No factor, and no call that would change the taps, may be lost.
fn check_beside(line: usize, text: &str) -> Result<()> {
    let is_harmless = |word: &str| {
        word.is_empty()
            || HARMLESS_WORDS.contains(&word)
            || ["float", "int", "uint"].iter().any(|kind| word.starts_with(kind))
    };
    ensure!(
        text.split([' ', '\t', '(', ')', '.', ',', ';', '=']).all(is_harmless),
        "line {line}: `{}` beside the brackets cannot be applied; give a factor as --scale, and start a title with #",
        text.trim()
    );
    Ok(())
}

/// A row ends at a bracket or a semicolon. `declared` is all that came before.
fn between_brackets(lines: &[Row], declared: &str) -> Result<Vec<Row>> {
    let (mut rows, mut open, mut row) = (Vec::new(), Vec::new(), None::<Row>);
    let mut wraps = false;
    for &Row { line, ref text, .. } in lines {
        let mut beside = String::new();
        wraps |= row.is_some() && text.contains(|letter: char| letter.is_ascii_digit());
        for letter in text.chars() {
            match letter {
                _ if OPENING.contains(&letter) => open.push(line),
                _ if CLOSING.contains(&letter) => {
                    ensure!(open.pop().is_some(), "line {line}: the bracket was not opened")
                }
                _ if open.is_empty() => beside.push(letter),
                ';' => {}
                ' ' | '\t' | ',' if row.is_none() => continue,
                _ => {
                    row.get_or_insert_with(|| Row {
                        line,
                        text: String::new(),
                        is_bracketed: true,
                    })
                    .text
                    .push(letter);
                    continue;
                }
            }
            rows.extend(row.take());
        }
        check_beside(line, &beside)?;
        ensure!(open.len() <= 2, "line {line}: a kernel has one or two axes");
        row.iter_mut().filter(|row| !row.text.ends_with(',')).for_each(|row| row.text.push(' '));
    }
    if let Some(line) = open.first() {
        bail!("line {line}: the bracket is not closed");
    }
    // numpy wraps one long row as MATLAB and C write several.
    let is_nested =
        lines[0].text.replace(' ', "").chars().skip(1).any(|letter| OPENING.contains(&letter));
    let is_unclear = wraps && !is_nested && !declared.contains("array(") || declared.contains("][");
    ensure!(
        rows.len() != 1 || !is_unclear,
        "line {}: one pair of brackets does not show where rows end; give each row its own",
        lines[0].line
    );
    Ok(rows)
}
