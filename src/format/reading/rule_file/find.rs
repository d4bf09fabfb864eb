//! Resolves a rule's name to a rule, searching for its rule file if it needs one.

use super::last_read;
use super::legend::{read_icons, read_names};
use super::lines::statements;
use super::sections::{
    Kind, declared_name, definition, named, read_colours, read_definition, rle_header, section, source,
};
use super::table::OTHER_BRACKETS;
use crate::allowance::Allowance;
use crate::error::{Error, Result, printable, quoted};
use crate::format::reading::decode::Input;
use crate::format::reading::text::Text;
use crate::platform::files::HAS_DISK;
use crate::rule::states::StateRule;
use crate::rule::{Meaning, RULE_FILE_EXTENSIONS, Rule, parse_rule, well_known_names};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Returns the kind of section that makes up the whole of a `.table` or `.tree` file. Returns `None` for a `.rule`
/// file, which has section headings.
fn only_section(file_name: &str) -> Option<Kind> {
    match file_name.rsplit_once('.')?.1 {
        "table" => Some(Kind::Table),
        "tree" => Some(Kind::Tree),
        _ => None,
    }
}

/// Returns the name under which to [supply](crate::format::ReadOptions::with_rule_file) a file, or `None` if it is no rule
/// file. The name that it declares counts, since downloads get names such as `Codd (1).rule`. A text with a pattern below its
/// rule is a pattern file.
///
/// ```
/// assert_eq!(life::format::rule_file_name("Codd (1).txt", b"@RULE Codd\n@TABLE\n").as_deref(), Some("Codd.rule"));
/// assert_eq!(life::format::rule_file_name("Codd (1).table", b"n_states:8\n").as_deref(), Some("Codd.table"));
/// assert_eq!(life::format::rule_file_name("glider.rle", b"bo$2bo$3o!"), None);
/// ```
pub fn rule_file_name(file_name: &str, content: &[u8]) -> Option<String> {
    /// The bytes in which a rule file has its `@RULE` line. A pattern file is not decoded any further.
    const HEAD: usize = 4096;
    let decoded = |bytes: &[u8]| RuleFile::decode(file_name, bytes, &Allowance::default()).ok().map(|file| file.text);
    let declared = decoded(&content[..content.len().min(HEAD)]).and_then(|head| {
        Some(declared_name(statements(Text::unwrapped(&head).ok()?).next()?)?.to_owned())
            .filter(|name| !name.is_empty())
    });
    if let Some(name) = declared {
        let has_pattern = rle_header(Text::piece(&decoded(content)?, 0)).is_some();
        return (!has_pattern).then(|| format!("{}.rule", printable(&stem(&name))));
    }
    let (name, extension) = file_name.rsplit_once('.')?;
    let extension = RULE_FILE_EXTENSIONS.into_iter().find(|known| known.eq_ignore_ascii_case(extension))?;
    Some(format!("{}.{extension}", name.rsplit_once(" (").map_or(name, |(name, _number)| name)))
}

/// The decoded text of a rule file that has not been parsed yet.
#[derive(Clone, Debug)]
pub(crate) struct RuleFile {
    /// The file's name or path.
    pub name: String,
    pub text: Arc<str>,
}

impl RuleFile {
    fn open(path: &Path, allowance: &Allowance) -> Result<Self> {
        let read = || Self::decode(&path.to_string_lossy(), File::open(path)?, allowance);
        read().map_err(|error| error.about(path.display()))
    }

    pub fn decode(name: &str, content: impl Read, allowance: &Allowance) -> Result<Self> {
        let text = Input::open(allowance.limits().watch(content))?.into_text(allowance.memory())?;
        Ok(Self { name: name.into(), text: text.into() })
    }

    /// Returns the rule's name: the file's stem, with `_` for each character that a header cannot hold in a name.
    fn rule_name(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().replace([':', '#', '!', ','], "_")
    }

    fn read(&self, rule_name: &str, places: &RuleSearchPath, allowance: &Allowance) -> Result<Rule> {
        let text = Text::piece(&self.text, 0);
        places.read(rule_name, text, only_section(&self.name), allowance).map_err(|error| error.about(&self.name))
    }
}

/// Where rule files are looked for, in this order.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleSearchPath {
    /// The rule files in memory, from the caller or from a zip file.
    pub files: Vec<RuleFile>,
    /// The pattern's own folder.
    pub beside: Option<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// Whether to search `LIFE_RULES` and Golly's folders, and the working folder if the pattern has no folder.
    pub has_usual_folders: bool,
}

/// The rule that a rule string has resolved to, with any warning from the search.
pub(crate) struct Found {
    pub rule: Rule,
    pub warning: Option<String>,
}

impl From<Rule> for Found {
    fn from(rule: Rule) -> Self {
        Self { rule, warning: None }
    }
}

impl RuleSearchPath {
    /// Resolves a rule string that has no grid suffix. `embedded` is the part of a pattern's file that may define the
    /// rule, and takes priority if it does.
    pub fn find(&self, string: &str, embedded: Option<Text<'_>>, allowance: &Allowance) -> Result<Found> {
        let name = string.trim();
        if let Some(text) = embedded.and_then(|text| named(text, name)) {
            return self.read_embedded(name, text, allowance);
        }
        let without_file = match parse_rule(string) {
            Ok(Meaning::Rule(rule)) => return Ok(rule.into()),
            Ok(Meaning::Name(rule)) => Ok(Some(rule)),
            Ok(Meaning::Unknown) => Ok(None),
            Err(error) => Err(error),
        };
        // Golly's own files for the well-known names define the rules that are built in here.
        let searches_golly = !matches!(without_file, Ok(Some(_)));
        if let Some(file) = self.file_for(name, &RULE_FILE_EXTENSIONS, searches_golly, allowance)? {
            return Ok(Found { rule: file.read(name, self, allowance)?, warning: wrong_bracket(&file) });
        }
        without_file?.map(Found::from).ok_or_else(|| self.not_found(name))
    }

    /// Reads the rule file at `path`. A bare file name that does not exist is searched for like any rule file.
    pub fn open(&self, path: &str, allowance: &Allowance) -> Result<Rule> {
        let (name, extension) = path.rsplit_once('.').unwrap_or_default();
        let elsewhere = match Path::new(path).exists() || name != stem(name) {
            true => None,
            false => self.file_for(name, &[extension], true, allowance)?,
        };
        let file = elsewhere.map_or_else(|| RuleFile::open(Path::new(path), allowance), Ok)?;
        file.read(&file.rule_name(), self, allowance)
    }

    /// Reads a rule that is embedded in a pattern's file. Warns if a rule file of that name differs, so that someone
    /// who has edited the file since the pattern was saved knows which of the two is used.
    fn read_embedded(&self, name: &str, text: Text<'_>, allowance: &Allowance) -> Result<Found> {
        let rule = self.read(name, text, None, allowance)?;
        let differs = |file: &RuleFile| file.read(name, self, allowance).is_ok_and(|other| other != rule);
        let warning = self.file_for(name, &RULE_FILE_EXTENSIONS, false, allowance).ok().flatten().filter(differs).map(|file| {
            let file = printable(&file.name);
            format!("it runs under its own copy of the rule, which differs from {file}; give that path as the rule to use it")
        });
        Ok(Found { rule, warning })
    }

    fn read(&self, name: &str, text: Text<'_>, only_section: Option<Kind>, allowance: &Allowance) -> Result<Rule> {
        // `Foo-bar` takes the colours of `Foo-shared`.
        let shared_colours = |states: u32| {
            let family = format!("{}-shared", name.rsplit_once('-')?.0);
            let file = self.file_for(&family, &["rule"], true, allowance).ok()??;
            read_colours(Text::piece(&file.text, 0), states)
        };
        let colours = |states: u32| read_colours(text, states).or_else(|| shared_colours(states)).unwrap_or_default();
        let key = (name, text.body, only_section);
        let has_colours = |rule: &Rule| rule.state_rule().is_some_and(|it| it.colours == colours(it.states));
        if let Some(rule) = last_read::get(key).filter(has_colours) {
            return Ok(rule);
        }
        let (kind, body) = only_section.map_or_else(|| definition(text), |kind| Ok((kind, text)))?;
        let rule = read_definition(name, kind, body, allowance)?;
        let names = section(text, "@NAMES").map(read_names).unwrap_or_default();
        let icons = section(text, "@ICONS").map(read_icons).unwrap_or_default();
        let rule = StateRule { colours: colours(rule.states), names, icons, ..rule };
        let rule = Rule::of_diagram(StateRule { source: Some(source(&rule.name, text, only_section, &rule)), ..rule });
        last_read::set(key, &rule);
        Ok(rule)
    }

    /// Finds the file for the rule `name`, first in memory and then on disk. `searches_golly` includes Golly's folders.
    fn file_for(
        &self,
        name: &str,
        extensions: &[&str],
        searches_golly: bool,
        allowance: &Allowance,
    ) -> Result<Option<RuleFile>> {
        let file_names: Vec<String> =
            extensions.iter().map(|extension| format!("{}.{extension}", stem(name))).collect();
        let has_name =
            |file: &RuleFile, wanted: &String| Path::new(&file.name).file_name().is_some_and(|it| it == &**wanted);
        if let Some(file) = file_names.iter().find_map(|wanted| self.files.iter().find(|file| has_name(file, wanted))) {
            return Ok(Some(file.clone()));
        }
        let folders = self.folders(searches_golly);
        let mut paths = folders.iter().flat_map(|folder| file_names.iter().map(|file_name| folder.join(file_name)));
        paths.find(|path| path.is_file()).map(|path| RuleFile::open(&path, allowance)).transpose()
    }

    /// Returns whether there is a file for the rule `name`, without reading it.
    pub fn has_file_for(&self, name: &str) -> bool {
        RULE_FILE_EXTENSIONS.map(|extension| format!("{}.{extension}", stem(name.trim()))).iter().any(|file_name| {
            self.files.iter().any(|file| Path::new(&file.name).ends_with(file_name))
                || self.folders(true).iter().any(|folder| folder.join(file_name).is_file())
        })
    }

    /// Returns the folders to search, in order.
    fn folders(&self, searches_golly: bool) -> Vec<PathBuf> {
        let working_folder = self.has_usual_folders.then(|| ".".into());
        let mut folders: Vec<PathBuf> = self.beside.clone().or(working_folder).into_iter().collect();
        folders.extend_from_slice(&self.folders);
        if self.has_usual_folders {
            let listed = std::env::var_os("LIFE_RULES").unwrap_or_default();
            folders.extend(std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty()));
            folders.extend(gollys_folders().filter(|folder| searches_golly && folder.is_dir()));
        }
        folders
    }

    fn not_found(&self, name: &str) -> Error {
        let folders = self.folders(true);
        let own = ["the pattern's file", "the rule files that came with it"];
        let in_folders = folders.iter().map(|folder| format!("the folder {}", printable(&folder.to_string_lossy())));
        let places: Vec<String> =
            own.into_iter().take(1 + usize::from(!self.files.is_empty())).map(String::from).chain(in_folders).collect();
        let advice = match nearest_rule(name, &folders) {
            Some(nearest) => format!("; the nearest name is {}", quoted(&nearest)),
            None if self.has_usual_folders => "; LIFE_RULES can list more folders".into(),
            None => String::new(),
        };
        let file = quoted(&format!("{}.rule", stem(name)));
        let search = match HAS_DISK {
            true => format!("{file} was looked for in {}", places.join(", in ")),
            false => format!("open or drop {file} too"),
        };
        let name = quoted(name);
        Error::Unsupported(format!(
            "{name} is an unknown rule, or a rule table whose file is missing; {search}{advice}"
        ))
    }
}

/// Returns a warning if a variable of a rule table has a bracket other than `{` and `}`, which Golly overlooks.
fn wrong_bracket(file: &RuleFile) -> Option<String> {
    let is_wrong =
        |line: &str| line.starts_with("var ") && line.split('#').next().is_some_and(|it| it.contains(OTHER_BRACKETS));
    let number = file.text.lines().position(is_wrong)? + 1;
    Some(printable(&format!("{}: line {number} has a wrong bracket, which is read as a brace", file.name)))
}

/// Returns the name of the rule file or well-known rule that `name` is probably a typo of.
fn nearest_rule(name: &str, folders: &[PathBuf]) -> Option<String> {
    const MOST_TYPOS: usize = 2;
    /// The length limit of a file's name on common systems.
    const LONGEST_NAME: usize = 255;
    let name = Some(name.to_lowercase()).filter(|name| (2 * MOST_TYPOS..LONGEST_NAME).contains(&name.len()))?;
    let files = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let names = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".rule")?.to_owned()));
    let by_typos = names
        .chain(well_known_names().map(String::from))
        .map(|other| (strsim::levenshtein(&other.to_lowercase(), &name), other));
    by_typos.min().filter(|nearest| nearest.0 <= MOST_TYPOS).map(|nearest| nearest.1)
}

/// Returns the file stem for a rule's name. Slashes become `_`, as in Golly, so no name can lead out of a folder.
fn stem(rule_name: &str) -> String {
    rule_name.replace(['/', '\\'], "_")
}

/// Returns Golly's rule folders: the user's own on Linux, macOS and Windows, and then those of its installation.
fn gollys_folders() -> impl Iterator<Item = PathBuf> {
    let own = [".golly/Rules", "Library/Application Support/Golly/Rules", "AppData/Roaming/Golly/Rules"];
    let installed = ["/usr/share/golly/Rules", "/usr/local/share/golly/Rules", "/Applications/Golly/Rules"];
    let in_home = std::env::home_dir().into_iter().flat_map(move |home| own.map(|folder| home.join(folder)));
    in_home.chain(installed.map(PathBuf::from))
}
