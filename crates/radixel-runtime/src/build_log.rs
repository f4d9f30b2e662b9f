//! Showing users their own lines in a compiler's log.

/// The log, and then each line that it names in a part of `source` marked by `#line 1 "FILE"`.
pub(crate) fn with_quoted_lines(log: &str, source: &str) -> String {
    let mut quoted = Vec::new();
    for part in source.split("\n#line 1 \"").skip(1) {
        let Some((file, text)) = part.split_once("\"\n") else { continue };
        for after in log.split(&format!("{file}:")).skip(1) {
            let number = after.split(':').next().and_then(|digits| digits.parse::<usize>().ok());
            let line =
                number.and_then(|number| Some((number, text.lines().nth(number.checked_sub(1)?)?)));
            let line = line.map(|(number, line)| format!("{file}:{number} | {line}"));
            quoted.extend(line.filter(|line| !quoted.contains(line)));
        }
    }
    [log.trim_end().to_owned()].into_iter().chain(quoted).collect::<Vec<_>>().join("\n")
}
