//! The examples in the README, in docs/ and in every `--help` run as written.

use crate::common::project;
use crate::sandbox::Sandbox;

/// Runs each `$` line of a page's `console` blocks, in one folder. The lines below a command must
/// start its output; `...` stands for the rest of a line.
fn check_page(page: &str) -> usize {
    let sandbox = Sandbox::new();
    let blocks = page.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for example in &examples {
        let mut lines = example.lines();
        let ran = sandbox.shell(lines.next().unwrap()).exits(0);
        let mut printed = ran.stdout.lines();
        for expected in lines {
            let line = printed.next().unwrap_or("<nothing>");
            assert!(
                expected.strip_suffix("...").map_or(line == expected, |start| line.starts_with(start)),
                "{example}\n{}",
                ran.stdout
            );
        }
    }
    examples.len()
}

#[test]
fn the_examples_in_the_manual_print_what_it_shows() {
    let docs = project("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain([project("README.md")]).filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    assert!(pages.map(|page| check_page(&std::fs::read_to_string(page).unwrap())).sum::<usize>() > 15);
}

#[test]
fn every_command_has_examples_that_work() {
    let sandbox = Sandbox::new();
    let overview = sandbox.life("--help").stdout;
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next().filter(|name| !name.is_empty()))
        .filter(|&name| name != "help")
        .collect();
    assert_eq!(commands.len(), 24);
    let page = sandbox.life("man").exits(0).stdout;
    let kinds = ["ship", "oscillator", "still-life", "parent", "complete", "catalysts", "rules"]
        .map(|kind| format!("search {kind}"));
    for command in commands.into_iter().chain(kinds.iter().map(String::as_str)) {
        let help = sandbox.life(&format!("{command} --help")).exits(0).stdout;
        let examples = help.split_once("Examples:\n").unwrap().1;
        assert!(examples.contains(&format!("life {command}")), "{command}");
        assert!(page.contains(&format!("LIFE {}", command.to_uppercase())), "{command}");
        sandbox.shell(examples).exits(i32::from(command == "view"));
    }
}
