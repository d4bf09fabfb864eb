//! A rule file as a whole: `@RULE Name`, and then sections that each start with a line such as `@TABLE`.

use super::lines::statements;
use super::{colours, table, tree};
use crate::allowance::Allowance;
use crate::error::{Error, Result, printable, quoted};
use crate::format::reading::text::{Text, after_key};
use crate::rule::Rule;
use crate::rule::states::{Colours, Definition, StateRule};

/// The two ways to define a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Table,
    Tree,
}

impl Kind {
    fn heading(self) -> &'static str {
        if self == Self::Table { "@TABLE" } else { "@TREE" }
    }
}

/// Splits a rule file into sections. Yields each heading's line with the text below it.
fn sections<'a>(text: Text<'a>) -> impl Iterator<Item = (&'a str, Text<'a>)> {
    let headings = |text: Text<'a>| text.lines().filter(|line| line.starts_with('@'));
    headings(text).map(move |heading| {
        let rest = text.after(heading);
        (heading, headings(rest).next().map_or(rest, |next| rest.before(next)))
    })
}

fn is_heading(line: &str, heading: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(heading))
}

/// Returns the name on a line such as `@RULE WireWorld`.
pub(super) fn declared_name(line: &str) -> Option<&str> {
    is_heading(line, "@RULE").then(|| line["@RULE".len()..].trim())
}

/// Returns the first `@RULE` line in a text, which is where an embedded rule file starts.
pub(crate) fn section_start<'a>(text: Text<'a>) -> Option<&'a str> {
    // Most texts have none, and a search for one byte is quick.
    text.body.contains('@').then(|| text.lines().find(|line| declared_name(line).is_some())).flatten()
}

/// Returns the first line that is an RLE's header. One in the description at the top of a rule file is only an example.
pub(crate) fn rle_header<'a>(text: Text<'a>) -> Option<&'a str> {
    let mut is_in_description = false;
    text.lines().find(|line| {
        if line.starts_with('@') {
            is_in_description = declared_name(line).is_some();
        }
        !is_in_description && after_key(line, "x").is_some()
    })
}

/// Returns the sections of the rule called `name`, from a text that may define several rules.
pub(super) fn named<'a>(text: Text<'a>, name: &str) -> Option<Text<'a>> {
    let is_wanted = |declared: &str| declared == name || declared.split('#').next().map(str::trim_end) == Some(name);
    let start = text.lines().find(|line| declared_name(line).is_some_and(is_wanted))?;
    let rest = text.after(start);
    Some(section_start(rest).map_or(rest, |next| rest.before(next)))
}

/// Returns the text below a heading, if there is such a section.
pub(super) fn section<'a>(text: Text<'a>, heading: &str) -> Option<Text<'a>> {
    sections(text).find(|(line, _)| is_heading(line, heading)).map(|(_, body)| body)
}

/// Reads the `@COLORS` section, or returns `None` if there is none.
pub(super) fn read_colours(text: Text<'_>, states: u32) -> Option<Colours> {
    section(text, "@COLORS").map(|body| colours::read(body, states))
}

/// Returns the kind and the body of the first `@TABLE` or `@TREE` section.
pub(super) fn definition(text: Text<'_>) -> Result<(Kind, Text<'_>)> {
    let kind_of =
        |heading: &str| [Kind::Table, Kind::Tree].into_iter().find(|kind| is_heading(heading, kind.heading()));
    let found = sections(text).find_map(|(heading, body)| Some((kind_of(heading)?, body)));
    found.ok_or_else(|| Error::Invalid("the rule file has neither a @TABLE nor a @TREE".into()))
}

/// Parses a `@TABLE` or `@TREE` body, and keeps its text without comments. Refuses a
/// rule that changes empty space.
pub(super) fn read_definition(name: &str, kind: Kind, body: Text<'_>, allowance: &Allowance) -> Result<StateRule> {
    let read = if kind == Kind::Table { table::read } else { tree::read };
    let mut rule = read(printable(name), body, allowance)?;
    if matches!(&rule.definition, Definition::Diagram(diagram) if diagram.next_state(&[0; 9]) != 0) {
        let reason = "changes empty space, which would fill the plane at once; give the background state 0";
        return Err(Error::Unsupported(format!("the rule table {} {reason}", quoted(name))));
    }
    let mut file = format!("@RULE {}\n{}\n", rule.name, kind.heading());
    statements(body).for_each(|line| file.extend([&*printable(&line.replace(char::is_whitespace, " ")), "\n"]));
    rule.file = Some(file);
    Ok(rule)
}

/// Returns the rule file to embed in a saved pattern, if the rule needs one.
pub(crate) fn embedded_text(rule: &Rule) -> Option<String> {
    rule.state_rule()?.source.clone()
}

/// Returns all of a rule's `text` as a rule file named `name`. `only_section` is the kind of a file without headings.
/// Colours that came from a shared file are added.
pub(super) fn source(name: &str, text: Text<'_>, only_section: Option<Kind>, rule: &StateRule) -> String {
    let mut source = format!("@RULE {name}\n");
    source.extend(only_section.iter().flat_map(|kind| [kind.heading(), "\n"]));
    for line in text.body.trim_matches('\n').lines().filter(|line| declared_name(line.trim()).is_none()) {
        source.extend([&*printable(&line.trim_end().replace(char::is_whitespace, " ")), "\n"]);
    }
    if read_colours(text, rule.states).is_none() {
        source += &colours::section(&rule.colours);
    }
    source
}
