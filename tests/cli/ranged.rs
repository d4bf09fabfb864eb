//! Wider neighbourhoods, through the commands.

use crate::sandbox::Sandbox;

#[test]
fn auto_picks_ranged_and_compare_agrees() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.life("run bug --gens 6 --json").exits(0).json()["backend"], "ranged");
    let report = sandbox.life("compare bosco --gens 20 --budget 60s").exits(0).stdout;
    assert!(["sparse", "hashlife", "ranged"].iter().all(|backend| report.contains(backend)), "{report}");
    sandbox.life("run bug --gens 1 --backend tiles").exits(1).says("ranged");
}

#[test]
fn a_checkpoint_keeps_the_rule_and_its_states() {
    let (sandbox, soup) = (Sandbox::new(), "random:40x40 --seed 1 --rule R2,C5,S4-6,9,B5-6,N#:T50,50");
    sandbox.life(&format!("run {soup} --gens 7 --checkpoint c.mc")).exits(0);
    sandbox.life("run c.mc --to 20 -o resumed.rle").exits(0);
    sandbox.life(&format!("run {soup} --gens 20 --backend sparse -o whole.rle")).exits(0);
    assert!(!sandbox.pattern("whole.rle").is_empty());
    assert_eq!(sandbox.pattern("resumed.rle"), sandbox.pattern("whole.rle"));
}

#[test]
fn a_soup_search_finds_boscos_block() {
    let census = Sandbox::new().life("soup --rule Bosco --count 200 --seed 1 --json").exits(0).stdout;
    // Six rows of six: a band of five rows, and one row more.
    assert!(census.contains("\"xs36_vvvvvvz111111\""), "{census}");
}
