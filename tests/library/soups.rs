//! The cells of soups, their records, and censuses of given patterns.

use crate::common::{project, table};
use life::analysis::{NotableSoup, SoupCensus, SoupSearch, Symmetry, census};
use life::format::{ReadOptions, read_several};
use life::source::Loader;
use life::{Limits, Pattern, Settings};
use md5::{Digest, Md5};

fn run(search: &SoupSearch) -> life::Result<SoupCensus> {
    search.run(&Settings::default().with_threads(2), &Limits::default())
}

fn soup(seed: &str, density: f64) -> Pattern {
    Loader::default().with_density(density).load(format!("soup:{seed}")).unwrap().document.pattern().clone()
}

/// The table has the MD5 of the cells that python-lifelib 2.5.6 gives, from the corner of their box and in reading order.
#[test]
fn every_symmetry_has_the_cells_of_apgsearch() {
    for row in table(&project("tests/known/soup-cells.tsv")) {
        // Under a hexagonal rule, a soup is mirrored as apgsearch's is.
        let options = ReadOptions::default().with_rule("B2/S34H".parse().unwrap());
        let loader = Loader::new(options).with_symmetry(row["symmetry"].parse().unwrap());
        let cells = loader.load(format!("soup:{}@0,0", row["seed"])).unwrap().document.pattern().cells().unwrap();
        let text = cells.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ");
        let digest: String = Md5::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(digest, row["cells"], "{}", row["symmetry"]);
    }
}

#[test]
fn a_symmetry_is_refused_just_if_the_rule_breaks_it() {
    let cases = [
        ("B3/S23", "D2_+1_gO1s0", true),
        ("B36/S23", "D2_+1_gO1s0", false),
        ("B3/S23", "D2_+1_gO1s1", false),
        ("B3-ny/S23", "D2_+1_gO1s1", true),
        ("B3/S23", "C6", false),
        ("B2/S34H", "D6_1o", true),
        ("B2/S34H", "D4_+1", false),
        ("B3/S23", "iD2_xo", true),
    ];
    for (rule, symmetry, is_kept) in cases {
        let search = SoupSearch::new("k", 2).with_rule(rule.parse().unwrap()).with_symmetry(symmetry.parse().unwrap());
        assert_eq!(run(&search).is_ok(), is_kept, "{rule} in {symmetry}");
    }
    assert!("iiiiiiiC1".parse::<Symmetry>().is_err());
}

#[test]
fn the_records_are_those_of_a_census_of_every_soup_at_any_density() {
    for density in [0.5, 0.2] {
        let soups: Vec<Pattern> = (0..300).map(|number| soup(&format!("r{number}"), density)).collect();
        let cells = soups.iter().map(|soup| soup.cells().unwrap().len()).sum::<usize>() as f64;
        assert!((cells / (300.0 * 256.0) - density).abs() < 0.01);
        let figures = |(number, soup): (usize, &Pattern)| {
            let found = census(soup, &Settings::default(), &Limits::default()).unwrap();
            (format!("r{number}"), [found.lifespan, found.population].map(|it| u64::try_from(it.unwrap()).unwrap()))
        };
        let all: Vec<_> = soups.iter().enumerate().map(figures).collect();
        let search = SoupSearch::new("r", 300).with_density(density).unwrap();
        let whole = run(&search).unwrap();
        for (figure, found) in [whole.longest_lived(), whole.largest()].into_iter().enumerate() {
            let mut expected = all.clone();
            expected.sort_by_key(|soup| std::cmp::Reverse(soup.1[figure]));
            let plain = |soup: NotableSoup| (soup.seed, [soup.lifespan, soup.population]);
            assert_eq!(found.unwrap().into_iter().map(plain).collect::<Vec<_>>(), expected[..3]);
        }
        let shards =
            ["1/2", "2/2"].map(|shard| run(&search.clone().with_shard(shard.parse().unwrap())).unwrap().to_json());
        assert_eq!(SoupCensus::from_json(shards.concat().as_bytes()).unwrap(), whole);
    }
}

#[test]
fn given_patterns_have_the_census_of_the_same_soups() {
    let text: String = (0..40).map(|number| format!("#C Look!\r\n{}", soup(&format!("g{number}"), 0.5))).collect();
    let documents = read_several(text.as_bytes(), &ReadOptions::default()).unwrap();
    let given = run(&SoupSearch::of_patterns(
        documents.iter().map(|it| it.pattern()),
        &Default::default(),
        &Default::default(),
    )
    .unwrap())
    .unwrap();
    let counts =
        |census: &SoupCensus| census.objects().into_iter().map(|it| (it.apgcode, it.count)).collect::<Vec<_>>();
    assert_eq!(counts(&given), counts(&run(&SoupSearch::new("g", 40)).unwrap()));
    assert_eq!(SoupCensus::from_json(given.to_json().as_bytes()).unwrap(), given);
    let mixed = read_several(&b"3o!\nx = 3, y = 1, rule = B36/S23\n3o!"[..], &ReadOptions::default()).unwrap();
    assert!(
        SoupSearch::of_patterns(mixed.iter().map(|it| it.pattern()), &Default::default(), &Default::default())
            .unwrap_err()
            .to_string()
            .contains("pattern 1")
    );
}

#[test]
fn a_stream_of_patterns_reads_as_its_files_do_alone() {
    let populations = |text: &str| {
        let documents = read_several(text.as_bytes(), &ReadOptions::default()).map_err(|error| error.to_string())?;
        Ok::<_, String>(documents.iter().map(|it| it.pattern().population().to_string()).collect::<Vec<_>>().join(" "))
    };
    for (text, expected) in [
        ("x = 2, y = 2\n2o$2o! bob\n", "4"),
        ("x = 2, y = 2\n2o$2o!\nFound by Bob, 1999\n3o!#N Next!\nx = 1, y = 1\no!", "4 3 1"),
        ("!Name: Glider\n.O.\n..O\nOOO\n", "5"),
        ("xs4_33 # block\rxs4_33 xp2_7", "4 4 3"),
        ("#C Nothing.\n", ""),
    ] {
        assert_eq!(populations(text).unwrap(), expected, "{text}");
    }
    for (text, cause) in [
        ("3o!\n\n\n#C Bad.\nx = 2, y = 1\n2q!", "pattern 1: line 6"),
        ("#Life 1.06\n0 0\n#Life 1.06\n1 1\n", "convert each"),
        ("xs4_33\nxs4-33\n", "pattern 1: line 2"),
    ] {
        assert!(populations(text).unwrap_err().contains(cause), "{text}");
    }
}
