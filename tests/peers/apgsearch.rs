//! Whole censuses of soups against apgsearch's, object for object. docs/analysis.md explains the differences.

use crate::common::{data_file, on};
use crate::sandbox::Sandbox;
use life::analysis::{Object, SoupSearch, Symmetry, census};
use life::{Backend, Limits, Pattern, Rule};
use std::collections::BTreeMap;

const SYMMETRIES: &str =
    "8x32 4x64 2x128 1x256 C2_1 C2_2 C2_4 C4_1 C4_4 D2_x D2_+1 D2_+2 D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4";

/// Builds `apgluxe` for `$RULE`, with the edits that each comment names.
const BUILD: &str = r#"
cd apgsearch
cp -r "$(python3 -c 'import importlib.util as u; print(u.find_spec("lifelib").submodule_search_locations[0])')" lifelib
edit() { grep -qF "$2" "$1"; sed -i "s|$2|$3|" "$1"; }
# It prints what it finds in each soup.
edit includes/searcher.h 'ca += kv.second;' '& std::cout << "found " << suffix << " " << apgcode << " " << kv.second << std::endl;'
# It runs on after the population first holds steady, since gliders may be on their way to a collision.
edit includes/searcher.h 'int duration = stabilise3(pat);' 'stabilise3(pat); pat.advance(0, 0, 6000); &'
# It keeps the gliders that leave the ash, since a faster ship may catch one.
edit includes/searcher.h 'extremal_mask = 15' 'extremal_mask = 0'
# It identifies five cells as it does any object. Its shortcut takes some boats for gliders.
edit lifelib/classifier.h '(population == 5)' false
# One build serves every symmetry.
python3 mkparams.py "$RULE" C1 false
edit includes/params.h 'SYMMETRY "C1"' 'SYMMETRY std::getenv("SYMMETRY")'
edit includes/verification.h 'SYMMETRY "/"' 'std::string(SYMMETRY) + "/"'
g++ -O1 -march=native -pthread --std=c++11 -w main.cpp includes/md5.cpp includes/happyhttp.cpp -o ../apgluxe
"#;

/// By apgcode.
type Counts = BTreeMap<String, u64>;

fn sum(counts: impl IntoIterator<Item = (String, u64)>) -> Counts {
    let mut sum = Counts::new();
    for (apgcode, count) in counts {
        *sum.entry(apgcode).or_default() += count;
    }
    sum
}

fn counts_of(objects: Vec<Object>) -> Counts {
    sum(objects.into_iter().map(|object| (object.apgcode, object.count)))
}

struct Apgsearch {
    folder: Sandbox,
    rule: Rule,
}

impl Apgsearch {
    fn for_rule(rule: &str) -> Self {
        let folder = Sandbox::new();
        let (source, name) = (data_file("data/apgsearch.tar.xz"), rule.to_lowercase().replace('/', ""));
        folder.shell(&format!("set -e; tar xf '{}'; RULE={name}\n{BUILD}", source.display())).exits(0);
        Self { folder, rule: rule.parse().unwrap() }
    }

    /// What each soup leaves, by its seed.
    fn search(&self, symmetry: &str, prefix: &str, count: u64) -> BTreeMap<String, Counts> {
        // `-t 1 -v 0` keeps it from contacting Catagolue.
        let command = format!("SYMMETRY={symmetry} ./apgluxe -n {count} -t 1 -v 0 -s {prefix} -p 1");
        let mut soups = BTreeMap::<_, Counts>::new();
        for line in self.folder.shell(&command).exits(0).stdout.lines() {
            if let ["found", number, apgcode, count] = line.split(' ').collect::<Vec<_>>()[..]
                && apgcode != "xs0_0"
                && count != "0"
            {
                soups.entry(format!("{prefix}{number}")).or_default().insert(apgcode.into(), count.parse().unwrap());
            }
        }
        soups
    }

    /// Returns the number of guns and puffers that both found.
    fn agrees_on(&self, symmetry: &str, prefix: &str, count: u64) -> usize {
        let search = SoupSearch::new(prefix, count).with_rule(self.rule.clone());
        let search = search.with_symmetry(symmetry.parse().unwrap());
        let ours = search.run(&on(Backend::Auto), &Limits::default()).unwrap();
        let mut theirs = self.search(symmetry, prefix, count);
        for (seed, _) in ours.unsettled() {
            let mut their_growth = theirs.remove(&seed).unwrap();
            their_growth.retain(|apgcode, _| !apgcode.starts_with('x'));
            let our_growth = sum(ours.growing().into_iter().filter(|it| it.0 == seed).map(|it| (it.1.into(), 1)));
            assert_eq!(our_growth, their_growth, "{} {symmetry} {seed}", self.rule);
            assert!(!our_growth.is_empty(), "only apgsearch settles {} {symmetry} {seed}", self.rule);
        }
        let their_objects = sum(theirs.into_values().flatten());
        assert!(their_objects.len() > 10);
        assert_eq!(counts_of(ours.objects()), their_objects, "{} {symmetry} {prefix}", self.rule);
        ours.growing().len()
    }
}

#[test]
#[ignore = "needs apgsearch and lifelib"]
fn life_has_the_same_census_in_every_symmetry() {
    let apgsearch = Apgsearch::for_rule("B3/S23");
    assert!(apgsearch.agrees_on("C1", "k_a", 20_000) > 0);
    for symmetry in SYMMETRIES.split(' ') {
        apgsearch.agrees_on(symmetry, "k_a", 1000);
    }
    apgsearch.agrees_on("C2_2", "l_a", 1000);
}

#[test]
#[ignore = "needs apgsearch and lifelib"]
fn move_has_the_same_census_and_puffers() {
    let apgsearch = Apgsearch::for_rule("B368/S245");
    assert!(apgsearch.agrees_on("C1", "m", 1000) > 0);
    assert!(apgsearch.agrees_on("C2_4", "m", 500) > 0);
}

#[test]
#[ignore = "needs apgsearch and lifelib"]
fn day_and_night_has_the_same_census() {
    Apgsearch::for_rule("B3678/S34678").agrees_on("C1", "d", 5000);
}

#[test]
#[ignore = "needs apgsearch and lifelib"]
fn a_hexagonal_rule_has_the_same_census_of_the_mirrored_soups() {
    const SOUPS: u64 = 1000;
    let apgsearch = Apgsearch::for_rule("B2/S34H");
    let mut theirs = apgsearch.search("C1", "h", SOUPS);
    for seed in (0..SOUPS).map(|number| format!("h{number}")) {
        let mirrored = Symmetry::default().soup(&seed).into_iter().map(|(x, y)| (-x, y));
        let soup = Pattern::from_cells(mirrored).unwrap().with_rule(apgsearch.rule.clone());
        let ours = census(&soup, &on(Backend::Auto), &Limits::default()).unwrap();
        assert_eq!(counts_of(ours.objects), theirs.remove(&seed).unwrap_or_default(), "{seed}");
    }
}
