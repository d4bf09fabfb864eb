//! Where results go, and what a conversion keeps.

use crate::common::{builtin, by_definition};
use crate::sandbox::Sandbox;

#[test]
fn a_descriptor_is_written_through() {
    let sandbox = Sandbox::new();
    let glider = sandbox.life("convert glider -").stdout;
    for (path, number) in [("/dev/stdout", 1), ("/dev/fd/3", 3), ("/proc/self/fd/3", 3), ("link", 1)] {
        for (redirection, kept) in [(">>", "old\n"), (">", "")] {
            sandbox.write("log", "old\n");
            let convert = format!("life convert glider {path} --format rle");
            let script = format!(
                "ln -sf /dev/stdout link; (echo a >&{number}; {convert}; echo b >&{number}) {number}{redirection} log"
            );
            sandbox.shell(&script).exits(0);
            assert_eq!(sandbox.read("log"), format!("{kept}a\n{glider}b\n"), "{script}");
        }
    }
    let through_a_pipe =
        sandbox.shell("mkfifo pipe; cat pipe & life convert glider pipe --format rle; wait; test -p pipe");
    assert_eq!(through_a_pipe.exits(0).stdout, glider);
}

#[test]
fn a_result_that_cannot_be_saved_goes_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox.life("run acorn --gens 99 -o /dev/full --format rle").exits(1).says("saved in life.rescued1.rle");
    assert_eq!(sandbox.pattern("life.rescued1.rle"), by_definition(&builtin("acorn.rle"), 99u8));
    sandbox.life("run gosper --gens 3e30 -o gun.rle").exits(1).says("saved in gun.rescued1.mc");
    assert_eq!(sandbox.pattern("gun.rescued1.mc").population(), (5 * 10u128.pow(29) + 36).into());
    for (name, frames) in [("a.png", ""), ("a.svg", ""), ("a.gif", "--frames 9")] {
        let render = |name: &str| format!("life render glider --cell-size 1 {frames} -o {name}");
        let rescued = name.replace("a.", "life.rescued1.");
        sandbox.shell(&format!("ln -s /dev/full {name}; {}", render(name))).exits(1).says("No space").says(&rescued);
        sandbox.shell(&format!("{}; cmp good-{name} {rescued}", render(&format!("good-{name}")))).exits(0);
    }
}

#[test]
#[ignore = "needs the right to mount"]
fn a_bind_mount_is_written_in_place() {
    let sandbox = Sandbox::new();

    let script = "mount --bind host.mc c.mc; life run glider --gens 4 --checkpoint c.mc; life run acorn --gens 99 --checkpoint c.mc";
    sandbox.shell(&format!("touch host.mc c.mc; unshare -m sh -ec '{script}'")).exits(0);
    assert_eq!(sandbox.pattern("host.mc"), by_definition(&builtin("acorn.rle"), 99u8));
    assert_eq!(sandbox.files(), ["c.mc", "c.old1.mc", "host.mc"]);
}

#[test]
fn the_next_save_removes_what_a_killed_one_left_but_not_one_under_way() {
    let sandbox = Sandbox::new();
    let mut slow = sandbox.command("convert random:30000x2000 --seed 1 big.lif").spawn().unwrap();
    let is_written =
        |name: &String| name.ends_with(".tmp") && sandbox.path(name).metadata().is_ok_and(|it| it.len() > 0);
    crate::interruptions::wait_until("a temporary file", || sandbox.files().iter().any(is_written));
    sandbox.shell(&format!("kill -STOP {}; life convert glider a.rle", slow.id())).exits(0);
    assert!(sandbox.files().iter().any(is_written));
    slow.kill().unwrap();
    slow.wait().unwrap();
    sandbox.life("convert glider a.rle").exits(0);
    assert_eq!(sandbox.files(), ["a.rle"]);
}

#[test]
fn a_conversion_keeps_marks_authors_and_scripts_or_warns() {
    const BODY: &str = "x = 4, y = 2, rule = LifeHistory\n.ABC$D2.E!\n#C [[ ZOOM 4 ]]\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", &format!("#O Someone\n#C A remark\n{BODY}"));
    let same = sandbox.life("convert a.rle -").exits(0);
    assert_eq!(
        (&*same.stdout, &*same.stderr),
        (&*format!("#CXRLE Pos=0,0 Gen=0\n#O Someone\n#C A remark\n{BODY}"), "")
    );
    for (format, warning) in [("mc", ""), ("cells", "the marks"), ("life105", "the marks"), ("life106", "the marks")] {
        let other = sandbox.life(&format!("convert a.rle - --format {format}")).exits(0).says(warning);
        assert!(other.stdout.contains("Someone") && other.stdout.contains("[[ ZOOM 4 ]]"), "{other:?}");
        assert_eq!(sandbox.piped(&other.stdout, "info - --json").json()["population"], "3", "{format}");
    }
    sandbox.life("convert a.rle - --format json").exits(0).says("does not keep the comments");
    assert!(sandbox.life("convert a.rle - --window 0,0,3x1").exits(0).stdout.contains("LifeHistory\nAB!"));
}

#[test]
fn a_checkpoint_that_replaces_its_pattern_keeps_the_marks() {
    let sandbox = Sandbox::new();
    sandbox.write("h.rle", "x = 5, y = 1, rule = LifeHistory\n3A.D!");
    sandbox.shell("life convert h.rle h.mc; life run h.mc --to 4 --checkpoint h.mc").exits(0);
    let blinker_with_trail = [(1, -1, 2), (0, 0, 1), (1, 0, 1), (2, 0, 1), (4, 0, 4), (1, 1, 2)];
    assert_eq!(sandbox.pattern("h.mc").states().unwrap(), blinker_with_trail);
    for (flag, population) in [("", "3"), (" --states", "6")] {
        let report = sandbox.life(&format!("run h.rle --to 8 --checkpoint c.mc --json{flag}")).exits(0).json();
        assert_eq!((&report["rule"], &report["population"]), (&"LifeHistory".into(), &population.into()));
    }
}

#[test]
fn a_macrocell_file_that_golly_refuses_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.life("convert glider --rule B03/S23 a.mc").exits(0).says("Golly cannot read");
    assert_eq!(sandbox.life("convert glider --rule B03/S238 a.mc").exits(0).stderr, "");
}

#[test]
fn an_exported_soup_records_its_seed_and_symmetry() {
    let saved = Sandbox::new().life("convert soup:k_x7 --symmetry D2_+1 -").exits(0).stdout;
    assert!(saved.contains("seed k_x7 in symmetry D2_+1"), "{saved}");
}

#[test]
fn a_soup_search_whose_last_save_fails_says_so_by_its_exit_code() {
    let sandbox = Sandbox::new();
    sandbox.life("soup --count 9 --seed s --checkpoint /dev/full").exits(1).says("life.rescued1.json");
    sandbox.life("merge life.rescued1.json").exits(0);
}
