//! Takes the catalysts out of LifeWiki's conduits and hasslers, and finds them again.

use crate::common::read_file;
use crate::{files_in, lifewiki};
use life::search::{CatalystSearch, Search};
use life::{Limits, Orientation, Pattern, Settings};
use std::collections::BTreeSet;

type Cells = BTreeSet<(i64, i64)>;

/// The built-in catalysts. Eater 5 and eater 2 come first, since each may hold a block.
const USUAL: [&str; 9] = [
    "xs19_4aar0rbzx121",
    "xs12_08ka23zcc",
    "xs8_178k8",
    "xs8_32qk",
    "xs7_178c",
    "xs6_696",
    "xs5_253",
    "xs4_252",
    "xs4_33",
];
/// A search for more catalysts than this takes minutes.
const MOST: usize = 3;
const GENERATIONS: usize = 150;
/// The manual's generations for which a catalyst is undamaged before it is back, and for which it may be damaged.
const REST: usize = 8;
const RECOVERY: usize = 20;

fn cells_of(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().into_iter().collect()
}

struct Catalyst {
    code: &'static str,
    cells: Cells,
    halo: Cells,
}

impl Catalyst {
    fn is_intact(&self, generation: &Cells) -> bool {
        self.halo.iter().all(|cell| generation.contains(cell) == self.cells.contains(cell))
    }

    /// Returns whether it has been damaged in a run, and is back at its end.
    fn is_back(&self, run: &[Cells]) -> bool {
        let (earlier, last) = run.split_at(run.len() - REST);
        last.iter().all(|it| self.is_intact(it)) && !earlier.iter().all(|it| self.is_intact(it))
    }

    fn is_transparent(&self, run: &[Cells]) -> bool {
        run.iter().any(|it| it.is_disjoint(&self.cells))
            || run.windows(RECOVERY + 1).any(|span| !span.iter().any(|it| self.is_intact(it)))
    }
}

/// Returns the built-in catalysts that stand free among some cells.
fn catalysts_in(whole: &Cells) -> Vec<Catalyst> {
    let mut found: Vec<Catalyst> = Vec::new();
    for (code, turn) in USUAL.into_iter().flat_map(|code| Orientation::all().map(move |turn| (code, turn))) {
        let shape = cells_of(&code.parse::<Pattern>().unwrap().oriented(turn).unwrap());
        let (first_x, first_y) = *shape.first().unwrap();
        for (dx, dy) in whole.iter().map(|(x, y)| (x - first_x, y - first_y)) {
            let cells: Cells = shape.iter().map(|(x, y)| (x + dx, y + dy)).collect();
            if cells.is_subset(whole) && found.iter().all(|other| other.cells.is_disjoint(&cells)) {
                let halo =
                    cells.iter().flat_map(|&(x, y)| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1))).collect();
                found.extend(Some(Catalyst { code, cells, halo }).filter(|it| it.is_intact(whole)));
            }
        }
    }
    found
}

/// Returns the search that should put a pattern's catalysts back, unless it has none or too many.
fn search_for(pattern: &Pattern) -> Option<Search> {
    let whole = cells_of(pattern);
    let mut catalysts = Some(catalysts_in(&whole)).filter(|found| !found.is_empty())?;
    let generations = std::iter::successors(Some(pattern.clone()), |it| it.advanced(1u8).ok());
    let run: Vec<Cells> = generations.take(GENERATIONS + 1).map(|it| cells_of(&it)).collect();
    catalysts.retain(|catalyst| (REST..=GENERATIONS).any(|last| catalyst.is_back(&run[..=last])));
    let last = (REST..=GENERATIONS).find(|&last| catalysts.iter().all(|catalyst| catalyst.is_back(&run[..=last])))?;
    let removed: Cells = catalysts.iter().flat_map(|catalyst| &catalyst.cells).copied().collect();
    if !(1..=MOST).contains(&catalysts.len()) || removed == whole {
        return None;
    }
    let mut search = CatalystSearch::around(&Pattern::from_cells(&whole - &removed).unwrap()).unwrap();
    for code in catalysts.iter().map(|catalyst| catalyst.code).collect::<BTreeSet<_>>() {
        search = search.with(&code.parse().unwrap()).unwrap();
    }
    let area = Pattern::from_cells(removed).unwrap().bounding_box().unwrap().clone();
    let transparent = catalysts.iter().filter(|catalyst| catalyst.is_transparent(&run[..=last])).count();
    let search = search.with_most(catalysts.len() as u32).with_transparent(transparent as u32);
    Some(search.with_generations(last as u32).within(&area).unwrap().into())
}

#[test]
#[ignore = "needs the public data"]
fn the_catalysts_of_lifewikis_small_conduits_and_hasslers_are_found_again() {
    let (folder, mut seen, mut missed) = (lifewiki(), BTreeSet::new(), Vec::new());
    for file in files_in(&folder.path("lifewiki")).iter().filter(|file| file.extension().is_some_and(|it| it == "rle"))
    {
        let Ok(pattern) = read_file(file).map(|document| document.pattern().clone()) else { continue };
        let is_small = pattern.bounding_box().is_some_and(|it| it.width().max(it.height()) <= 60u8.into());
        if pattern.rule_string() != "B3/S23" || !is_small || pattern.population() > 150u8.into() {
            continue;
        }
        let Some(search) = search_for(&pattern).filter(|_| seen.insert(cells_of(&pattern))) else { continue };
        let found = search.run(&Settings::default(), &Limits::default());
        if !found.is_ok_and(|found| found.solutions().iter().any(|it| it.pattern.same_cells(&pattern))) {
            missed.push(file.file_name().unwrap().to_owned());
        }
    }
    assert!(missed.is_empty() && seen.len() > 120, "of {}: {missed:?}", seen.len());
}
