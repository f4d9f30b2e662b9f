//! Showing users their own lines in a compiler's log.

/// The log, and then each line that it names in a part of `source` that starts with `#line 1 "FILE.cl"`.
pub(crate) fn with_quoted_lines(log: &str, source: &str) -> String {
    let mut report = log.trim_end().to_owned();
    let mut part = None;
    for (overall, line) in (1..).zip(source.lines()) {
        if let Some(file) = line.strip_prefix("#line 1 ") {
            part =
                Some((file.trim_matches('"'), overall)).filter(|(file, _)| file.ends_with(".cl"));
        } else if let Some((file, start)) = part {
            let own = overall - start;
            // NVIDIA's compiler counts through the whole source, whatever that says.
            if log.contains(&format!("{file}:{own}:"))
                || log.contains(&format!("<kernel>:{overall}:"))
            {
                report += &format!("\n{file}:{own} | {line}");
            }
        }
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_way_of_counting_finds_the_line() {
        let source = "ours\n#line 1 \"mine.cl\"\nfirst\nsecond\n#line 1 \"radixel\"\nours";
        for log in ["mine.cl:2:5: error", "<kernel>:4:5: error"] {
            assert_eq!(with_quoted_lines(log, source), format!("{log}\nmine.cl:2 | second"));
        }
    }
}
