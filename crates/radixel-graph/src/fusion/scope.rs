//! Keeping the names of one step's source apart from another's.

/// Adds `suffix` to every name that `source` declares at its top level, wherever it is used.
pub(super) fn scoped(source: &str, suffix: &str) -> String {
    let declared: Vec<_> = source.lines().filter_map(declared_name).collect();
    let mut renamed = String::with_capacity(source.len());
    for line in source.split_inclusive('\n') {
        let end = if line.starts_with("#line") { 0 } else { line.find("//").unwrap_or(line.len()) };
        for piece in line[..end].split_inclusive(|c| !is_in_name(c)) {
            let name = piece.trim_end_matches(|c| !is_in_name(c));
            renamed.extend([
                name,
                if declared.contains(&name) { suffix } else { "" },
                &piece[name.len()..],
            ]);
        }
        renamed.push_str(&line[end..]);
    }
    renamed
}

fn declared_name(line: &str) -> Option<&str> {
    let before = |end| line.split(end).next()?.rsplit(' ').next();
    match line.split_once(' ')? {
        ("#define", rest) => rest.split(|c| !is_in_name(c)).next(),
        ("typedef", _) => before(';'),
        ("INLINE", _) => before('('),
        _ => None,
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_declared_names_change() {
        let source = "#define FULL 255 // FULL\ntypedef int4 pixel_t;\nINLINE pixel_t f(int x) { return FULL + fx + f(x); }\n";
        let expected = "#define FULL_2 255 // FULL\ntypedef int4 pixel_t_2;\nINLINE pixel_t_2 f_2(int x) { return FULL_2 + fx + f_2(x); }\n";
        assert_eq!(scoped(source, "_2"), expected);
    }
}
