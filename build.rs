use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const SCENARIOS: &str = "eval/scenarios";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    napi_build::setup();

    println!("cargo::rerun-if-changed={SCENARIOS}");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(SCENARIOS);
    let mut table = String::from("&[\n");
    for file in files_under(&root)? {
        let parts: Vec<_> = file.strip_prefix(&root)?.iter().map(|part| part.to_string_lossy()).collect();
        let (name, checkout) = (parts.join("/"), r#"env!("CARGO_MANIFEST_DIR")"#);
        // Several checkouts may share this output through one target folder.
        writeln!(table, r#"({name:?}, include_bytes!(concat!({checkout}, "/{SCENARIOS}/", {name:?}))),"#)?;
    }
    table.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("scenarios.rs"), table)?)
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
