//! The manual's recipe for a search on many machines.

use crate::common::project;
use crate::sandbox::Sandbox;

/// Stands in for ssh: each host is a folder, with no `life` on its path. As sshd does, it sets `SHELL`, without which
/// GNU parallel starts no remote job.
const SSH: &str = r#"#!/bin/sh
host=$1; shift
[ "$1" != -- ] || shift
export HOME="$(dirname "$0")/$host" PATH=/usr/bin:/bin SHELL=/bin/sh
mkdir -p "$HOME" && cd "$HOME" && exec sh -c "$*"
"#;

#[test]
#[ignore = "needs GNU parallel and rsync"]
fn the_recipe_survives_a_killed_worker_and_equals_a_single_run() {
    let manual = std::fs::read_to_string(project("docs/analysis.md")).unwrap();
    let recipe = manual.split("```").find_map(|block| block.strip_prefix("sh\n").filter(|it| it.contains("parallel")));
    // The seed tells its workers from all other processes.
    let search = format!("--count 60001 --seed p{}_", std::process::id());
    let recipe = recipe.unwrap().replace("--count 1e9 --seed mine", &search).replace("64", "4");
    let sandbox = Sandbox::new();
    sandbox.write("hosts/ssh", SSH);
    sandbox.write("hosts.txt", "one\ntwo\n");
    sandbox.write("recipe", &recipe);
    let script = format!(
        "chmod +x hosts/ssh
        PATH=$PWD/hosts:$PATH sh -e recipe &
        timeout 60 sh -c 'until pkill -KILL --oldest --full \"^./life soup {search}\"; do sleep 0.02; done'
        wait $!"
    );
    assert!(sandbox.shell(&script).exits(0).stdout.contains("60,001 of 60,001"));
    assert_eq!(
        sandbox.shell("life merge shard*.json --json").exits(0).stdout,
        sandbox.life(&format!("soup {search} --json")).exits(0).stdout
    );
}
