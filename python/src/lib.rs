//! The Python package's native extension module. It turns arguments into calls of the library, and results into Python
//! objects.
//!
//! `pattern` defines the class that most calls start from. Its methods, in `methods`, delegate to `reading`, `writing`,
//! `arrays`, `running`, `asking` and `drawing`. `work` runs each long call on a background thread. `results` makes the
//! classes of `_results.py`, with `layout` and `serializer`. Doc comments on
//! exported items are the Python docstrings.

mod arguments;
mod arrays;
mod asking;
mod callbacks;
mod cells;
mod drawing;
mod errors;
mod feeding;
mod keywords;
mod layout;
mod methods;
mod numbers;
mod pattern;
mod reading;
mod rect;
mod results;
mod rule;
mod running;
mod search;
mod serializer;
mod simulation;
mod soup;
mod trials;
mod work;
mod writing;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        asking::collide,
        pattern::Pattern,
        reading::{builtins, load, pattern_of_pickle},
        rect::Rect,
        rule::{Rule, sample_rules},
        running::advance_all,
        search::{
            merge_findings, read_findings, search_catalysts, search_complete, search_oscillator, search_parent,
            search_rules, search_ship, search_still_life,
        },
        simulation::Simulation,
        soup::{census_all, merge_censuses, read_census, soup_search},
        trials::try_placings,
    };
    use pyo3::prelude::*;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let orientations: Vec<_> = life::Orientation::all().map(|orientation| orientation.to_string()).collect();
        module.add("ORIENTATIONS", pyo3::types::PyTuple::new(module.py(), orientations)?)?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
