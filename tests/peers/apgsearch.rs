//! Whole censuses of soups against those recorded from apgsearch, object for object. docs/analysis.md says how they
//! were recorded.

use crate::common::{on, project, table};
use life::analysis::{Object, SoupSearch, census};
use life::{Backend, Limits};
use std::collections::BTreeMap;

/// How often each apgcode occurs.
type Counts = BTreeMap<String, u64>;

/// Reads a recorded field such as `xs4_33=6 xp2_7=5`. A dash stands for nothing.
fn recorded(field: &str) -> Counts {
    let entries = field.split(' ').filter(|&entry| entry != "-").map(|entry| entry.split_once('=').unwrap());
    entries.map(|(code, count)| (code.into(), count.parse().unwrap())).collect()
}

fn counts_of(objects: Vec<Object>) -> Counts {
    objects.into_iter().map(|object| (object.apgcode, object.count)).collect()
}

#[test]
#[ignore = "runs 46,500 soups"]
fn soup_searches_have_the_same_objects_guns_and_puffers() {
    for row in table(&project("tests/known/apgsearch-censuses.tsv")) {
        let (rule, symmetry, prefix) = (&row["rule"], &row["symmetry"], &row["prefix"]);
        let search = SoupSearch::new(prefix, row["soups"].parse().unwrap()).with_rule(rule.parse().unwrap());
        let search = search.with_symmetry(symmetry.parse().unwrap());
        let ours = search.run(&on(Backend::Auto).with_threads(2), &Limits::default()).unwrap();
        let mut growth = Counts::new();
        for soup in ours.unsettled() {
            assert!(!soup.reason.apgcodes().is_empty(), "only apgsearch settles {rule} {symmetry} {}", soup.seed);
            for apgcode in soup.reason.apgcodes() {
                *growth.entry(format!("{}:{apgcode}", soup.seed)).or_default() += 1;
            }
        }
        assert_eq!(growth, recorded(&row["growth"]), "{rule} {symmetry} {prefix}");
        assert_eq!(counts_of(ours.objects()), recorded(&row["objects"]), "{rule} {symmetry} {prefix}");
    }
}

#[test]
#[ignore = "takes 1,000 censuses"]
fn a_hexagonal_rule_has_the_same_census() {
    for row in table(&project("tests/known/apgsearch-hexagonal.tsv")) {
        let options = life::format::ReadOptions::default().with_rule("B2/S34H".parse().unwrap());
        let soup = life::source::Loader::new(options).load(format!("soup:{}", row["seed"])).unwrap().document;
        let ours = census(soup.pattern(), &on(Backend::Auto), &Limits::default()).unwrap();
        assert_eq!(counts_of(ours.objects), recorded(&row["objects"]), "{}", row["seed"]);
    }
    let first =
        SoupSearch::new("h", 1).with_rule("B2/S34H".parse().unwrap()).run(&on(Backend::Auto), &Limits::default());
    assert_eq!(
        counts_of(first.unwrap().objects()),
        recorded(&table(&project("tests/known/apgsearch-hexagonal.tsv"))[0]["objects"])
    );
}
