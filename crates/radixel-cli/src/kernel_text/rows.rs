//! Cutting text into rows: by its lines, or by its brackets.

use anyhow::{Result, bail, ensure};

const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];

pub(super) struct Row {
    /// Where it starts, counted from 1.
    pub(super) line: usize,
    pub(super) text: String,
}

/// The rows that hold anything, without comments, and in plain spaces and minus signs.
pub(super) fn split(text: &str) -> Result<Vec<Row>> {
    let text =
        text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{2212}', '\u{2013}'], "-");
    let text = text
        .replace(|letter: char| letter.is_whitespace() && !letter.is_ascii(), " ")
        .replace(['\u{feff}', '\u{200b}'], "");
    let mut lines: Vec<_> =
        (1..).zip(text.lines()).map(|(line, text)| Row { line, text: tidied(text) }).collect();
    if let Some((index, at)) =
        lines.iter().enumerate().find_map(|(index, row)| Some((index, table_start(&row.text)?)))
    {
        let mut rest = lines.split_off(index);
        let after = rest[0].text.split_off(at);
        check_beside(&rest[0])?;
        rest[0].text = after;
        lines.extend(between_brackets(&rest)?);
    }
    lines.retain(|row| row.text.contains(|letter| !matches!(letter, ' ' | '\t' | ',' | ';' | '"')));
    Ok(lines)
}

fn tidied(line: &str) -> String {
    // A spreadsheet's errors, such as #REF!, are not comments.
    let is_comment = |&(at, _): &(usize, &str)| {
        !line[at..].starts_with("#N/A")
            && !line[at..]
                .split([' ', '\t', ',', ';'])
                .next()
                .is_some_and(|word| word.ends_with(['!', '?']))
    };
    let starts = line.match_indices('#').filter(is_comment).chain(line.match_indices("//"));
    let end = if line.trim_start().starts_with(['%', '`']) {
        0
    } else {
        starts.map(|(at, _)| at).min().unwrap_or(line.len())
    };
    line[..end].split('/').map(|part| part.trim_matches(' ')).collect::<Vec<_>>().join("/")
}

/// The first bracket that holds no word, and is not a declaration's size.
fn table_start(line: &str) -> Option<usize> {
    let after_name = line.rfind(['=']).filter(|&at| line[at..].contains(OPENING)).unwrap_or(0);
    let at = after_name + line[after_name..].find(OPENING)?;
    let is_title = line[at..].trim_start_matches(['[', '{', ' ']).starts_with(char::is_alphabetic)
        || line[at..].split(CLOSING).next().is_some_and(|inside| inside.contains(['x', '×']));
    (!is_title).then_some(at)
}

/// Names and types may stand beside the brackets, but no factor may be lost there.
fn check_beside(Row { line, text }: &Row) -> Result<()> {
    let expression = if text.ends_with(['(', '*', '-']) || text.trim_end().ends_with(['=', '*']) {
        text.rsplit('=').next().unwrap_or(text)
    } else {
        text
    };
    let has_arithmetic =
        expression.contains(['*', '/', '-', '+', '\'', '×', '·']) || expression.contains(".T");
    let starts_with_number = expression
        .trim_start_matches([' ', ',', ')'])
        .starts_with(|letter: char| letter.is_ascii_digit());
    ensure!(
        !has_arithmetic && !starts_with_number,
        "line {line}: `{}` beside the brackets cannot be applied; put a factor in the taps, or give --scale",
        expression.trim()
    );
    Ok(())
}

/// A row ends at a closing bracket or a semicolon. Directly inside one pair, it ends with its line too,
/// unless that is numpy wrapping a long row.
fn between_brackets(lines: &[Row]) -> Result<Vec<Row>> {
    let (mut rows, mut open, mut row) = (Vec::new(), Vec::new(), None::<Row>);
    let is_single_pair =
        lines.iter().map(|row| row.text.matches(OPENING).count()).sum::<usize>() == 1;
    for &Row { line, ref text } in lines {
        let mut beside = Row { line, text: String::new() };
        for letter in text.chars() {
            match letter {
                _ if OPENING.contains(&letter) => open.push(line),
                _ if CLOSING.contains(&letter) => {
                    ensure!(open.pop().is_some(), "line {line}: the bracket was not opened")
                }
                _ if open.is_empty() => beside.text.push(letter),
                ';' => {}
                ' ' | '\t' | ',' if row.is_none() => continue,
                _ => {
                    // Commas here only ever separate.
                    row.get_or_insert_with(|| Row { line, text: String::new() })
                        .text
                        .push(if letter == ',' { ' ' } else { letter });
                    continue;
                }
            }
            rows.extend(row.take());
        }
        check_beside(&beside)?;
        ensure!(open.len() <= 2, "line {line}: a kernel has one or two axes");
        match &mut row {
            Some(row) if !is_single_pair => row.text.push(' '),
            _ => rows.extend(row.take()),
        }
    }
    if let Some(line) = open.first() {
        bail!("line {line}: the bracket is not closed");
    }
    Ok(rows)
}
