//! The names of Life's well-known objects, and of the built-ins.

use super::influence::Influence;
use crate::allowance::Allowance;
use crate::builtin::{Builtin, name_key};
use crate::collections::Map;
use crate::geometry::{CellList, Orientation};
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::BigUint;
use std::sync::LazyLock;

/// The names of objects by apgcode, as the Life community has named them on LifeWiki (conwaylife.com).
static NAMES: LazyLock<Map<&str, &str>> =
    LazyLock::new(|| include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t')).collect());

/// Returns the name of the object with this apgcode, if under `rule` it goes through the same phases as in Life.
pub(crate) fn name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    NAMES.get(apgcode).copied().filter(|_| rule.is_life() || behaves_as_in_life(apgcode, rule))
}

/// Returns the name and the apgcode of each of Life's objects that has a name, in the order of the names.
pub fn named_objects() -> Vec<(&'static str, &'static str)> {
    let mut objects: Vec<_> = NAMES.iter().map(|(&apgcode, &name)| (name, apgcode)).collect();
    objects.sort_unstable();
    objects
}

/// Returns the apgcode of the object with this name. Case, spaces and hyphens are ignored.
pub(crate) fn apgcode_of(name: &str) -> Option<&'static str> {
    let wanted = name_key(name);
    NAMES.iter().find(|(_, name)| name_key(name) == wanted).map(|(apgcode, _)| *apgcode)
}

/// Returns the name of the built-in or the object that is most like `name`, as a suggestion for a mistyped one.
pub(crate) fn nearest_name(name: &str) -> &'static str {
    let wanted = name_key(name);
    // Of equally good names the last wins, and a built-in is preferred.
    let names =
        named_objects().into_iter().map(|(name, _)| name).chain(Builtin::all().iter().map(|builtin| builtin.name()));
    let rated = names.map(|name| (strsim::jaro_winkler(&name_key(name), &wanted), name));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are names").1
}

/// Returns whether an object from `NAMES` goes through the same phases under `rule` as in Life.
fn behaves_as_in_life(apgcode: &str, rule: &Rule) -> bool {
    if rule.has_b0() || !rule.is_isotropic() {
        return false;
    }
    let (kind, _) = apgcode.split_once('_').expect("it is in the list");
    let period = if kind.starts_with("xs") { 1 } else { kind[2..].parse().expect("a test reads every code") };
    let cells = apgcode.parse::<Pattern>().and_then(|object| object.cells()).expect("a test reads every code");
    let mut phase = CellList::from(cells.into_iter().map(Into::into).collect::<Vec<_>>());
    let (life, other) = (Influence::new(&Rule::default()), Influence::new(rule));
    (0..period).all(|_: u32| {
        let next = other.next(&phase);
        phase = life.next(&phase);
        next.iter().eq(phase.iter())
    })
}

/// Returns the name of the built-in that equals `pattern` and has its rule, in any position and orientation.
pub(crate) fn name_of_builtin(pattern: &Pattern) -> Option<&'static str> {
    /// No built-in has more cells than this. Larger patterns skip the comparison, since reading all built-ins takes
    /// longer than identifying a small object.
    const MOST_CELLS: u32 = 3000;
    if pattern.grid().is_some() || pattern.population() > MOST_CELLS.into() {
        return None;
    }
    /// The built-ins, each with its population and its full name.
    static KNOWN: LazyLock<Vec<(BigUint, Pattern, &str)>> = LazyLock::new(|| {
        let patterns = Builtin::all().iter().map(|builtin| (builtin.document().pattern().clone(), builtin.full_name()));
        patterns.map(|(pattern, name)| (pattern.population(), pattern, name)).collect()
    });
    let population = pattern.population();
    let is_it = |(its_population, builtin, _): &&(BigUint, Pattern, &str)| {
        let pose = || builtin.orientation_to(pattern, Orientation::all(), &Allowance::default());
        *its_population == population && builtin.rule() == pattern.rule() && pose().is_ok_and(|pose| pose.is_some())
    };
    KNOWN.iter().find(is_it).map(|(_, _, name)| *name)
}

#[test]
fn every_name_is_of_an_object_that_has_its_code() {
    assert_eq!(NAMES.len(), include_str!("names.tsv").lines().count());
    let highlife = "HighLife".parse().unwrap();
    let mut also_in_highlife = 0;
    for (&apgcode, &name) in NAMES.iter() {
        let identity =
            crate::analysis::identify(&apgcode.parse().unwrap(), &Default::default(), &Default::default()).unwrap();
        assert_eq!((identity.apgcode.as_deref(), identity.name), (Some(apgcode), Some(name)));
        assert_eq!(apgcode_of(name), Some(apgcode), "{name}");
        also_in_highlife += usize::from(behaves_as_in_life(apgcode, &highlife));
    }
    assert!((100..NAMES.len()).contains(&also_in_highlife), "{also_in_highlife}");
}

#[test]
fn the_code_alone_gives_no_name() {
    // In tlife, the middle one of three cells in a line dies.
    let tlife = "tlife".parse().unwrap();
    assert_eq!(["xp2_7", "xq4_153"].map(|apgcode| name(apgcode, &tlife)), [None, Some("glider")]);
}
