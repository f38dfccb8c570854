//! `syn` must read our dependencies' source the same after every verdict that we allow.

use std::path::PathBuf;
use std::process::Command;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

use crate::*;

const AWKWARD: &[&str] =
    &["Ends */ here /* and \\", "Two lines,\nfn main() {}", "Quotes \" and ' and é😀", "! bang", "/ slash"];

/// The file as `syn` prints it, without `#[doc]` attributes.
fn tokens(text: &str) -> Option<Vec<String>> {
    fn flatten(stream: TokenStream, flat: &mut Vec<String>) {
        for tree in stream {
            match tree {
                TokenTree::Group(group)
                    if group.delimiter() == Delimiter::Bracket && group.stream().to_string().starts_with("doc =") =>
                {
                    flat.pop_if(|last| last == "!");
                    flat.pop();
                }
                TokenTree::Group(group) => {
                    flat.push(format!("{:?}", group.delimiter()));
                    flatten(group.stream(), flat);
                    flat.push("end".to_owned());
                }
                other => flat.push(other.to_string()),
            }
        }
    }
    let mut flat = Vec::new();
    flatten(syn::parse_file(text).ok()?.to_token_stream(), &mut flat);
    Some(flat)
}

fn dependency_sources() -> Vec<PathBuf> {
    let tree = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"])
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&tree.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter().filter(|package| !package["source"].is_null());
    let folders =
        packages.map(|package| PathBuf::from(package["manifest_path"].as_str().unwrap()).with_file_name("src"));
    let files = folders.flat_map(|folder| {
        ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten()
    });
    files
        .map(ignore::DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

/// Takes every 40th file, or all of them when COMMENT_JUDGE_FUZZ is set.
#[test]
fn syn_reads_the_same_code_after_removing_and_rewriting() {
    let (mut files, mut skipped, mut found, mut removed, mut rewritten) = (0, 0, 0, 0, 0);
    for path in dependency_sources().iter().step_by(if rounds(1) > 1 { 1 } else { 40 }) {
        let text = std::fs::read_to_string(path).unwrap();
        let (Some(code), Ok(source)) = (tokens(&text), Source::parse("a.rs", text, &Policy::default())) else {
            skipped += 1;
            continue;
        };
        let comments = syntax::all_comments(&source);
        let rewrites = AWKWARD.iter().cycle().map(|text| Some(*text));
        let outcomes = [give_all(&source, &comments, Action::Remove, None), give(&source, &comments, rewrites)];
        for outcome in &outcomes {
            assert!(tokens(&outcome.text).as_ref() == Some(&code), "{} changed", path.display());
        }
        (files, found) = (files + 1, found + comments.len());
        (removed, rewritten) = (removed + outcomes[0].applied, rewritten + outcomes[1].applied);
    }
    println!("Rust: {files} files, {skipped} skipped; {found} comments, {removed} removed, {rewritten} rewritten");
    assert!(removed > 200 && rewritten > 200);
}
