//! What the library knows by name: the built-in patterns, Life's objects, and rules.

use crate::failure::Outcome;
use life::source::{Builtin, named_objects};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// A pattern as the gallery lists it.
#[derive(serde::Serialize, tsify::Tsify)]
struct GalleryEntry {
    /// The text that opens it.
    name: &'static str,
    title: String,
    description: String,
    /// The heading of a built-in. Other objects have none, and show only in a search.
    group: Option<&'static str>,
}

/// Returns a JSON array with an entry for each built-in pattern, and then for each other object that has a name.
#[wasm_bindgen(js_name = galleryEntries)]
pub fn gallery_entries() -> String {
    let builtins = Builtin::all().iter().map(|builtin| {
        let (document, name) = (builtin.document(), builtin.name());
        let title = document.name().unwrap_or(name).into();
        GalleryEntry { name, title, description: document.comments().join(" "), group: Some(builtin.group()) }
    });
    let others = named_objects().into_iter().filter(|(name, _)| Builtin::named(name).is_none());
    let objects = others.map(|(name, apgcode)| GalleryEntry {
        name,
        title: name.into(),
        description: apgcode.into(),
        group: None,
    });
    json!(builtins.chain(objects).collect::<Vec<_>>()).to_string()
}

/// Returns the canonical spelling of a rule, given its name or any other spelling.
#[wasm_bindgen(js_name = canonicalRule)]
pub fn canonical_rule(name: &str) -> Outcome<String> {
    Ok(name.parse::<life::RuleString>()?.rule.to_string())
}

/// Returns the name to keep a rule file under, or nothing if the content is no rule file.
#[wasm_bindgen(js_name = ruleFileName)]
pub fn rule_file_name(file_name: &str, content: &[u8]) -> Option<String> {
    life::format::rule_file_name(file_name, content)
}
