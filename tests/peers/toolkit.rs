//! The research toolkit against lifelib, Golly's LifeHistory and the LifeWiki collection.

use crate::common::*;
use crate::sandbox::Sandbox;
use crate::{bgolly, files_in, lifewiki};
use fastrand::Rng;
use life::analysis::{Kind, Search, envelope, identify};
use life::format::{Document, Format, ReadOptions};
use life::{Backend, Limits, Pattern};
use std::time::Duration;

/// In order, as seen from the first.
fn relative(mut places: Vec<(i64, i64)>) -> Vec<(i64, i64)> {
    places.sort_unstable();
    places.iter().map(|(x, y)| (x - places[0].0, y - places[0].1)).collect()
}

#[test]
#[ignore = "needs lifelib and the public data"]
fn gliders_are_found_where_lifelib_finds_them() {
    let sandbox = Sandbox::new();
    let soup = run(&random_cells(&mut Rng::with_seed(1), [0, 0], [1500, 1500]), &on(Backend::Auto), 60u8);
    let constructions =
        ["gemini", "waterbear"].map(|name| read_file(&data_file(&format!("data/{name}.mc.gz"))).unwrap());
    for pattern in constructions.iter().map(Document::pattern).chain([&soup]) {
        std::fs::write(sandbox.path("in.mc"), written(pattern, Format::Macrocell)).unwrap();
        let script = project("tests/peers/lifelib_matches.py");
        let printed = sandbox.shell(&format!("python3 '{}' in.mc list", script.display())).exits(0).stdout;
        let words =
            printed.split_once("corners").unwrap().1.split_whitespace().map(|word| word.split_once(',').unwrap());
        let theirs: Vec<(i64, i64)> = words.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect();
        let found = Search::new(&builtin("glider.cells")).run(pattern, &on(Backend::Auto), &Limits::default()).unwrap();
        let ours = found.matches.unwrap().into_iter().map(|it| (it.x.try_into().unwrap(), it.y.try_into().unwrap()));
        assert!(theirs.len() > 50 && relative(theirs) == relative(ours.collect()));
    }
}

#[test]
#[ignore = "needs Golly"]
fn an_envelope_is_what_lifehistory_marks() {
    let sandbox = Sandbox::new();
    let soup = random_cells(&mut Rng::with_seed(2), [0, 0], [200, 200]);
    let builtins = [("acorn.rle", 6000u32), ("gosper.rle", 100_003), ("puffer.rle", 3001), ("max.rle", 777)];
    for (pattern, generations) in
        builtins.map(|(file, generations)| (builtin(file), generations)).into_iter().chain([(soup, 2000)])
    {
        let rle = String::from_utf8(written(&pattern, Format::Rle)).unwrap();
        sandbox.write("in.rle", &rle.replace("B3/S23", "LifeHistory"));
        let (rules, out) = (gollys_rules(), sandbox.path("out.mc"));
        bgolly(
            &format!("-a RuleLoader -s {}/ -m {generations} -o {}", rules.display(), out.display()),
            &sandbox.path("in.rle"),
        );
        let marked = Document::open(&out, &ReadOptions::default().with_all_states()).unwrap();
        let ours = envelope(&pattern, generations, &on(Backend::Auto), &Limits::default()).unwrap().pattern;
        assert_eq!(marked.pattern().generation(), &generations.into());
        assert!(relative(marked.pattern().cells().unwrap()) == relative(ours.cells().unwrap()), "{pattern}");
    }
}

/// The N of a first comment such as `A period N oscillator`.
fn stated_period(document: &Document) -> Option<u32> {
    let comment = document.comments().iter().find_map(|comment| comment.strip_prefix("A period "))?;
    let (period, rest) = comment.split_once(' ')?;
    period.parse().ok().filter(|_| rest.starts_with("oscillator"))
}

#[test]
#[ignore = "needs the public data"]
fn the_infobox_holds_for_lifewikis_oscillators() {
    let folder = lifewiki();
    let (mut agreeing, mut others) = (0, Vec::new());
    for file in files_in(&folder.path("lifewiki")).iter().filter(|file| file.extension().is_some_and(|it| it == "rle"))
    {
        let Some((document, period)) = read_file(file).ok().and_then(|it| Some((it.clone(), stated_period(&it)?)))
        else {
            continue;
        };
        let limits = Limits::default().with_timeout(Duration::from_secs(20));
        let found = identify(document.pattern(), &on(Backend::Auto), &limits).unwrap();
        if (found.kind, &found.period) != (Kind::Oscillator, &Some(period.into())) {
            others.push(file.file_name().unwrap().to_owned());
            continue;
        }
        // The Life Lexicon's bounds, under "heat".
        let (rotor, heat) = (f64::from(u32::try_from(found.rotor.unwrap()).unwrap()), found.heat.unwrap());
        let (least, most) =
            (2.0 * rotor / f64::from(period), rotor * (1.0 - f64::from(period % 2) / f64::from(period)));
        assert!((least - 1e-9..=most + 1e-9).contains(&heat), "{file:?}");
        let phase = by_definition(document.pattern(), found.since.unwrap());
        for rule in [found.min_rule.unwrap(), found.max_rule.unwrap()] {
            let later: Pattern = by_definition(&phase.clone().with_rule(rule), period);
            assert!(later.same_cells(&phase), "{file:?}");
        }
        agreeing += 1;
    }
    assert!(agreeing > 200 && others.is_empty(), "{agreeing} agree, but not {others:?}");
    // Under "volatility" and "strict volatility".
    for name in ["figureeight", "koksgalaxy", "smiley", "pentadecathlon", "achimsp16", "mazing", "tumbler"] {
        let pattern = read_file(&folder.path(&format!("lifewiki/{name}.rle"))).unwrap();
        let found = identify(pattern.pattern(), &on(Backend::Auto), &Limits::default()).unwrap();
        let is_strict = !["achimsp16", "mazing", "tumbler"].contains(&name);
        assert!(found.volatility == Some(1.0) && (!is_strict || found.strict_volatility == Some(1.0)), "{name}");
    }
}

#[test]
#[ignore = "needs Golly"]
fn gollys_breeder_and_ark_have_their_formulas() {
    let life = |command: &str, file: &str| {
        let path = data_file(&format!("golly/Life/{file}"));
        Sandbox::new().life(&format!("{command} {} --timeout 5m --json", path.display())).exits(0).json()
    };
    assert_eq!(life("identify", "Breeders/breeder.lif")["kind"], "quadratic_growth");
    // Its file says that it is stable from generation 736,692.
    let ark = &life("census", "Methuselahs/ark1.rle")["partial"];
    assert!((736_680..=736_692).contains(&ark["generation"].as_str().unwrap().parse().unwrap()), "{ark}");
    assert!(ark["emits"].as_array().unwrap().iter().any(|object| object["name"] == "glider"));
}

/// The speeds are in the files' comments, and the loops have the least common multiple of the periods
/// that Golly shows for each. Those are not all the ones on their labels.
/// The gun fires every 448 generations, and
/// `diff` shows that it repeats only after two of those.
#[test]
#[ignore = "needs the public data"]
fn lifewikis_hard_cases_are_identified() {
    let folder = lifewiki();
    let answers = [
        ("p448dartgun", "period", "896"),
        ("2c5puffer1", "speed", "2c/5 orthogonal"),
        ("c5diagonalpuffer1", "speed", "c/5 diagonal"),
        ("loops43to54", "period", "3966687925200"),
    ];
    for (name, key, value) in answers {
        let file = folder.path(&format!("lifewiki/{name}.rle"));
        assert_eq!(
            Sandbox::new().life(&format!("identify {} --timeout 40s --json", file.display())).exits(0).json()[key],
            value
        );
    }
}
