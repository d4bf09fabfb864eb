//! The files in `tests/cases`, with Golly's answers.

use crate::common::*;
use life::Backend;

#[test]
fn every_case_gets_its_verdict_and_its_cells() {
    for row in table(&project("tests/cases/expected.tsv")) {
        let (file, outcome) = (&row["file"], read_file(&project("tests/cases").join(&row["file"])));
        if row["verdict"] == "error" {
            outcome.expect_err(file);
            continue;
        }
        let document = outcome.unwrap_or_else(|error| panic!("{file}: {error}"));
        let pattern = document.pattern();
        assert_eq!(document.warnings().len(), usize::from(row["verdict"] == "warn"), "{file}");
        assert_eq!(pattern.population().to_string(), row["population"], "{file}");
        assert_eq!(pattern.generation().to_string(), row["generation"], "{file}");
        let bounds = pattern
            .bounding_box()
            .map(|bounds| [bounds.x_min(), bounds.y_min(), bounds.x_max(), bounds.y_max()].map(ToString::to_string));
        assert_eq!(
            bounds.unwrap_or(["-"; 4].map(String::from)),
            ["x_min", "y_min", "x_max", "y_max"].map(|key| row[key].clone()),
            "{file}"
        );
        let is_listable = pattern.population() < 1_000_000u32.into();
        for backend in [Backend::Sparse, Backend::Tiles, Backend::HashLife, Backend::StreamLife, Backend::Auto] {
            if backend.supports(pattern) && (is_listable || !matches!(backend, Backend::Sparse | Backend::Tiles)) {
                assert_eq!(
                    run(pattern, &on(backend), 100u8).population().to_string(),
                    row["population_100"],
                    "{file} on {backend}"
                );
            }
        }
    }
}
