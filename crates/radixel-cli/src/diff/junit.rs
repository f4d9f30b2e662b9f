//! `--junit`: a test case for each pair.

use std::io;
use std::path::PathBuf;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::entry::{Entry, Status};
use super::text;
use crate::console::printable;

const SUITE: &str = "radixel diff";

/// `pictures` has the one to link for each entry, if there is one.
pub(crate) fn render(
    entries: &[Entry],
    pictures: &[Option<PathBuf>],
    passes: impl Fn(&Entry) -> bool,
) -> io::Result<Vec<u8>> {
    // What is allowed or accepted without matching is skipped.
    let element_of = |entry: &Entry| match entry.status {
        _ if entry.error.is_some() => Some("error"),
        Status::Match => None,
        _ if passes(entry) => Some("skipped"),
        _ => Some("failure"),
    };
    let count = |element| entries.iter().filter(|entry| element_of(entry) == Some(element)).count();
    let counts = [
        ("tests", entries.len()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
    ]
    .map(|(name, count)| (name, count.to_string()));
    let totals = || {
        [("name", SUITE)]
            .into_iter()
            .chain(counts.iter().map(|(name, count)| (*name, count.as_str())))
    };

    let case = |writer: &mut Writer<Vec<u8>>, (entry, picture): (&Entry, &Option<PathBuf>)| {
        let accepted = if entry.updated { "accepted: " } else { "" };
        let details =
            entry.error.clone().unwrap_or_else(|| format!("{accepted}{}", entry.details()));
        let (name, details) = (printable(&entry.name), printable(&details));
        let case = writer
            .create_element("testcase")
            .with_attributes([("classname", SUITE), ("name", &name)]);
        let Some(element) = element_of(entry) else { return case.write_empty().map(drop) };
        case.write_inner_content(|writer| {
            let kind = (element != "skipped").then_some(("type", entry.status.name()));
            let reason = writer
                .create_element(element)
                .with_attributes(kind)
                .with_attribute(("message", &*details));
            reason.write_text_content(BytesText::new(&details))?;
            let Some(picture) = picture.as_deref().filter(|_| element != "skipped") else {
                return Ok(());
            };
            // GitLab and Jenkins show a file that is named so.
            let link = format!("[[ATTACHMENT|{}]]", printable(&text::of(picture)));
            writer.create_element("system-out").write_text_content(BytesText::new(&link)).map(drop)
        })
        .map(drop)
    };
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").with_attributes(totals().take(4)).write_inner_content(
        |writer| {
            let suite = writer.create_element("testsuite").with_attributes(totals());
            suite
                .write_inner_content(|writer| {
                    entries.iter().zip(pictures).try_for_each(|both| case(writer, both))
                })
                .map(drop)
        },
    )?;
    Ok([writer.into_inner(), b"\n".into()].concat())
}
