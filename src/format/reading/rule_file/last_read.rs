//! Remembers the last rule file that was compiled. That takes milliseconds, and the patterns of a folder or of a batch
//! of pickles mostly share one rule.

use super::sections::Kind;
use crate::rule::Rule;
use crate::rule::states::Definition;
use std::sync::Mutex;

/// The most bytes of text and diagram that are remembered. They count towards no memory limit.
const MOST_BYTES: usize = 8 << 20;

/// A rule's name, the text of its file, and the kind of that text if it has no section headings.
type Key<Text> = (Text, Text, Option<Kind>);

/// The last rule. No thread waits for the lock, since in the child of a `fork` it may be held for good.
static LAST: Mutex<Option<(Key<String>, Rule)>> = Mutex::new(None);

/// Returns the rule that was compiled last, if it came from `key`.
pub(super) fn get(key: Key<&str>) -> Option<Rule> {
    let last = LAST.try_lock().ok()?;
    let ((name, text, kind), rule) = last.as_ref()?;
    ((&**name, &**text, *kind) == key).then(|| rule.clone())
}

/// Remembers a rule, unless it is large.
pub(super) fn set((name, text, kind): Key<&str>, rule: &Rule) {
    let Some(Definition::Diagram(diagram)) = rule.state_rule().map(|rule| &rule.definition) else { return };
    if text.len() + size_of_val(&*diagram.entries) <= MOST_BYTES
        && let Ok(mut last) = LAST.try_lock()
    {
        *last = Some(((name.into(), text.into(), kind), rule.clone()));
    }
}
