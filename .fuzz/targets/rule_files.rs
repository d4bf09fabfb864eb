//! Any text is refused with a clean message, or is a rule that a saved pattern carries and that the engines agree on.
#![no_main]

use life::format::{Document, Format, ReadOptions};
use life::{Backend, Limits, Pattern, Settings, Simulation};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = ReadOptions::default().with_memory(64 << 20);
    let rule = match options.clone().with_rule_file("Fuzz.rule", text).and_then(|options| options.find_rule("Fuzz")) {
        Ok(found) => found.rule,
        Err(error) => return assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n')),
    };
    let cells = (0..25).map(|number| (number % 5, number / 5, (number * number % 31 % i64::from(rule.states())) as u8));
    let pattern = Pattern::from_states(rule.clone(), cells).unwrap();
    for format in [Format::Macrocell, Format::Rle] {
        let mut saved = Vec::new();
        Document::from(pattern.clone()).write(&mut saved, format).unwrap();
        assert_eq!(Document::read(&saved[..], &options).unwrap().pattern(), &pattern);
    }
    let [expected, found] = [Backend::Sparse, Backend::Tiles].map(|backend| {
        let mut simulation =
            Simulation::new(&pattern, &Settings::default().with_backend(backend).with_memory(64 << 20)).unwrap();
        simulation.advance(2u8, &Limits::default()).unwrap();
        simulation.pattern().unwrap()
    });
    assert_eq!(found, expected);
});
