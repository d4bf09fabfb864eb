//! The shape of the source: imports point only downward, and no files or folders import each other in a circle.

use crate::common::project;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

/// The library's modules, lowest first. One may import its own layer and those before it.
const LAYERS: [&[&str]; 14] = [
    &["platform"],
    &["allowance", "collections", "count", "error", "geometry", "limits", "memory", "series"],
    &["rule"],
    &["kernel"],
    &["pattern"],
    &["format"],
    &["builtin", "render"],
    &["engine"],
    &["analysis"],
    &["toolkit"],
    &["search"],
    &["source"],
    &["run"],
    &["edit"],
];

/// A path such as `["engine", "tiles", "field"]`, from the root of a crate.
type ModulePath = Vec<String>;

/// What one file names, outside its tests.
#[derive(Default)]
struct Mentions {
    /// As they are written.
    paths: Vec<Vec<String>>,
    /// Whether it holds nothing but `mod` and `use`.
    only_exports: bool,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string().contains("test"),
        other => other.path().is_ident("test"),
    })
}

impl Mentions {
    fn of(source: &str) -> Self {
        let file = syn::parse_file(source).unwrap();
        let only_exports = file.items.iter().all(|item| matches!(item, Item::Mod(_) | Item::Use(_)));
        let mut mentions = Self { only_exports, ..Self::default() };
        mentions.visit_file(&file);
        mentions
    }

    fn add_tree(&mut self, start: &[String], tree: &UseTree) {
        let extended = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&extended(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(start, tree)),
            UseTree::Name(name) => self.paths.push(extended(&name.ident)),
            UseTree::Rename(rename) => self.paths.push(extended(&rename.ident)),
            UseTree::Glob(_) => self.paths.push(start.into()),
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if is_for_tests(&module.attrs) => {}
            Item::Fn(function) if is_for_tests(&function.attrs) => {}
            Item::Use(import) => self.add_tree(&[], &import.tree),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// A crate's files, by their modules.
#[derive(Default)]
struct Sources(BTreeMap<ModulePath, Mentions>);

impl Sources {
    fn read(root: &str) -> Self {
        let mut sources = Self::default();
        sources.add_folder(&project(root), &[]);
        assert!(sources.0.len() > 10, "{root} has only {} files", sources.0.len());
        sources
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let child = [module, &[name.into()]].concat();
            match name {
                "bin" | "tests" | "models" => {}
                _ if path.is_dir() => self.add_folder(&path, &child),
                _ if path.extension().is_some_and(|extension| extension == "rs") => {
                    let module = if ["lib", "main", "mod"].contains(&name) { module.into() } else { child };
                    self.0.insert(module, Mentions::of(&std::fs::read_to_string(&path).unwrap()));
                }
                _ => {}
            }
        }
    }

    /// The file that defines what a path in the file `from` names, past any re-exports.
    fn resolve(&self, from: &[String], path: &[String]) -> ModulePath {
        let mut module = from.to_vec();
        for (position, name) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                // Another crate, or a name that this file has imported.
                _ if position == 0 => break,
                _ => {
                    let file = &self.0[&module];
                    let export = file.paths.iter().find(|export| file.only_exports && export.last() == Some(name));
                    return export.map_or(module.clone(), |export| self.resolve(&module, export));
                }
            }
        }
        module
    }

    fn imports(&self) -> BTreeMap<&ModulePath, BTreeSet<ModulePath>> {
        let imports_of = |module: &ModulePath, file: &Mentions| {
            file.paths.iter().map(|path| self.resolve(module, path)).filter(|other| other != module).collect()
        };
        let with_code = self.0.iter().filter(|(_, file)| !file.only_exports);
        with_code.map(|(module, file)| (module, imports_of(module, file))).collect()
    }

    /// The files and folders that are in a circle with others in their own folder. An import between two folders counts
    /// for those folders. A circle is what is left once all that imports nothing, or that nothing imports, is taken away.
    fn modules_in_circles(&self) -> Vec<String> {
        let mut left: BTreeMap<ModulePath, BTreeSet<ModulePath>> = BTreeMap::new();
        for (module, imports) in self.imports() {
            for other in imports {
                let depth = 1 + module.iter().zip(&other).take_while(|(ours, theirs)| ours == theirs).count();
                let [from, to] = [module, &other].map(|path| path.iter().take(depth).cloned().collect());
                left.entry(from).or_default().insert(to);
            }
        }
        loop {
            let before = left.clone();
            left.retain(|module, imports| {
                let is_imported = before.values().any(|others| others.contains(module));
                is_imported && imports.iter().any(|other| before.contains_key(other))
            });
            if left.len() == before.len() {
                return left.keys().map(|module| module.join("::")).collect();
            }
        }
    }

    fn upward_imports(&self) -> Vec<String> {
        let layer = |module: &ModulePath| match module.first() {
            Some(name) => LAYERS.iter().position(|names| names.contains(&name.as_str())).expect(name),
            None => LAYERS.len(),
        };
        let mut upward = Vec::new();
        for (module, imports) in self.imports() {
            let higher = imports.iter().filter(|other| layer(other) > layer(module));
            upward.extend(higher.map(|other| format!("{} imports {}", module.join("::"), other.join("::"))));
        }
        upward
    }
}

#[test]
fn no_files_or_folders_import_each_other() {
    for root in ["src", "src/bin/life", "python/src", "web/engine/src"] {
        assert_eq!(Sources::read(root).modules_in_circles(), [""; 0], "in {root}");
    }
}

#[test]
fn imports_point_only_downward() {
    assert_eq!(Sources::read("src").upward_imports(), [""; 0]);
}

#[test]
fn the_editor_knows_no_disk() {
    let sources = Sources::read("src");
    for (module, file) in sources.0.iter().filter(|(module, _)| module.first().is_some_and(|name| name == "edit")) {
        for name in file.paths.iter().flatten() {
            assert!(!["fs", "io", "path", "Destination"].contains(&name.as_str()), "{module:?} names {name}");
        }
    }
}

#[test]
fn a_circle_and_an_upward_import_are_found_through_re_exports() {
    let files = [
        ("", "mod engine; mod rule;"),
        ("engine", "mod start; pub use start::Start;"),
        ("engine start", "use crate::rule::{self, Rule}; struct Start;"),
        ("rule", "fn parse() { crate::engine::Start::new(); } #[cfg(test)] mod tests { use crate::run; }"),
        ("run", "use crate::engine::Start;"),
    ];
    let module = |names: &str| names.split_whitespace().map(String::from).collect();
    let sources = Sources(files.map(|(names, source)| (module(names), Mentions::of(source))).into());
    assert_eq!(sources.modules_in_circles(), ["engine", "rule"]);
    assert_eq!(sources.upward_imports(), ["rule imports engine::start"]);
}
