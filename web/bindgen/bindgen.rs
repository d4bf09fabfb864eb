//! Generates the JavaScript bindings of the WebAssembly module, and compresses the module.
//!
//! Usage: bindgen MODULE FOLDER [--names]
//!
//! The bindings and the xz-compressed module, `engine.bin`, are written to FOLDER. `--names` keeps function names.

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use std::fs::{self, File};
use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, flags @ ..] = &arguments[..] else {
        return Err("give a module and a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(flags.is_empty()).remove_producers_section(true).generate(folder)?;

    // The module is shipped as xz, since not every host compresses, and gzip would leave it two fifths larger.
    let mut options = XzOptions { check_type: CheckType::Crc32, ..XzOptions::with_preset(6) };
    // WebAssembly instructions are not aligned, so LZMA's position bits would not help.
    options.lzma_options.pb = 0;
    let mut packer = XzWriter::new(File::create(format!("{folder}/engine.bin"))?, options)?;
    packer.write_all(&fs::read(format!("{folder}/life_web_bg.wasm"))?)?;
    packer.finish()?;
    Ok(())
}
