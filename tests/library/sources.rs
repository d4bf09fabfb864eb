//! Patterns by name, files by extension, and errors by kind.

use crate::common::*;
use life::format::{Document, Format, ReadOptions};
use life::source::{Builtin, Folder, Loader, Origin};
use life::{ErrorKind, Pattern};
use std::io;

#[test]
fn every_built_in_has_a_name_a_line_and_cells() {
    assert_eq!(Builtin::all().len(), project("patterns").read_dir().unwrap().count());
    for builtin in Builtin::all() {
        let document = builtin.document();
        assert!(document.name().is_some() && document.comments().len() == 1, "{}", builtin.name());
        assert!(document.warnings().is_empty() && !document.pattern().is_empty(), "{}", builtin.name());
    }
}

#[test]
fn a_name_means_the_first_thing_that_fits() {
    let glider = Builtin::named("glider").unwrap();
    let file = project("patterns/glider.cells");
    let names = [
        (file.to_str().unwrap(), Origin::File),
        ("GLIDER", Origin::Builtin(glider)),
        ("glider.rle", Origin::BuiltinForMissingFile(glider)),
        ("random:3x4", Origin::Random(7)),
        ("soup:k_bench0", Origin::Soup),
        ("xq4_153", Origin::Text),
        ("bo$2bo$3o", Origin::Text),
    ];
    for (name, origin) in names {
        assert_eq!(Loader::default().with_seed(7).load(name).unwrap().origin, origin, "{name}");
    }
    let full = Loader::default().with_density(1.0).load("random:3x2").unwrap();
    assert_eq!(*full.document.pattern(), "3o$3o!".parse().unwrap());
}

#[test]
fn errors_have_a_kind_and_name_no_flag() {
    let loader = Loader::new(ReadOptions::default().with_memory(1 << 20));
    let faults = [
        ("glidr", ErrorKind::Io(io::ErrorKind::NotFound)),
        ("x=3,y=2 3o$2?!", ErrorKind::Syntax),
        ("random:0x4", ErrorKind::Invalid),
        ("random:9000x9000", ErrorKind::Memory),
        ("random:1e30x1", ErrorKind::TooLarge),
    ];
    for (name, kind) in faults {
        let error = loader.load(name).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().starts_with(name) && !error.to_string().contains("--"), "{error}");
    }
    assert_eq!(read("Dear reader, this is prose.").unwrap_err().kind(), ErrorKind::NotAPattern);
}

#[test]
fn a_folder_has_its_patterns_with_the_broken_ones() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.rle", "prose"),
        ("b.txt", "x = 1, y = 1\n?!"),
        ("c.dat", "3o!"),
        ("d.dat", "x = 1, y = 1\n?!"),
        ("e.txt", "Some prose."),
        ("f.png", "3o!"),
        (".g.rle", "3o!"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let listed = Folder::list(folder.path(), &ReadOptions::default()).unwrap();
    assert_eq!(listed.patterns, ["a.rle", "b.txt", "c.dat"].map(|name| folder.path().join(name)));
    assert_eq!(listed.others, ["d.dat", "e.txt", "f.png"].map(|name| folder.path().join(name)));
}

#[test]
fn a_document_is_saved_in_the_format_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let gun = Builtin::named("gosper").unwrap().document();
    let names = [
        ("a.RLE", Format::Rle),
        ("a.mc.gz", Format::Macrocell),
        ("a.txt", Format::Plaintext),
        ("a.lif", Format::Life106),
        ("a.life105", Format::Life105),
        ("a.json", Format::Json),
    ];
    for (name, format) in names {
        let path = folder.path().join(name);
        assert_eq!(gun.save(&path).unwrap().len(), usize::from(format == Format::Json), "{name}");
        let opened = Document::open(&path, &ReadOptions::default()).unwrap();
        assert_eq!((opened.format(), opened.pattern()), (Some(format), gun.pattern()));
        assert_eq!(std::fs::read(path).unwrap().starts_with(b"\x1f\x8b"), name.ends_with(".gz"));
    }
    assert_eq!(gun.save(folder.path().join("a.doc")).unwrap_err().kind(), ErrorKind::Invalid);

    // A refused save leaves the old file, and no other.
    let far_apart = Pattern::from_cells([(0, 0), (1 << 40, 1 << 40)]).unwrap();
    assert_eq!(Document::from(far_apart).save(folder.path().join("a.txt")).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(read_file(&folder.path().join("a.txt")).unwrap().pattern(), gun.pattern());
    assert_eq!(folder.path().read_dir().unwrap().count(), names.len());
}
