//! Checks that Rust's imports run one way. Biome does the same for TypeScript.

mod modules;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use serde_json::Value;

use crate::shell::{cargo, root};
use modules::{Import, Module};

/// In each list, a crate, folder or file imports only from those before it.
const DIRECTIONS: &[&[&str]] = &[
    &["bridge/protocol", "bridge/policy", "bridge/dom", "bridge/widget", "bridge/page"],
    &[
        "extension/authority",
        "extension/messages",
        "extension/core",
        "extension/background",
        "extension/content",
    ],
    &["bridge/protocol/src/locator", "bridge/protocol/src/catalogue", "bridge/protocol/src/mcp"],
    &[
        "bridge/dom/src/node",
        "bridge/dom/src/guard",
        "bridge/dom/src/outline",
        "bridge/dom/src/undo",
        "bridge/dom/src/context",
        "bridge/dom/src/input",
        "bridge/dom/src/tools",
    ],
    &["bridge/widget/src/session/machine", "bridge/widget/src/worker", "bridge/widget/src/services"],
];

pub fn check() -> Result<()> {
    for layer in DIRECTIONS.iter().copied().flatten().map(Path::new) {
        let is_there = layer.exists() || layer.with_extension("rs").exists();
        ensure!(is_there, "{} is gone; correct DIRECTIONS in {}", layer.display(), file!());
    }
    let metadata = cargo().args(["metadata", "--no-deps", "--format-version=1"]).output()?;
    let metadata: Value = serde_json::from_slice(&metadata.stdout).context("cargo metadata failed")?;
    let relative = |path: &Value| Some(Path::new(path.as_str()?).strip_prefix(root()).ok()?.to_owned());
    let mut faults = BTreeSet::new();
    for package in list(&metadata["packages"]) {
        let manifest = relative(&package["manifest_path"]).context("a crate lies outside the checkout")?;
        for used in list(&package["dependencies"]).filter(|used| used["kind"].is_null()) {
            faults.extend(relative(&used["path"]).and_then(|to| against(DIRECTIONS, &manifest, &to)));
        }
        let is_product = |target: &&Value| target["kind"][0] != "test";
        for start in list(&package["targets"]).filter(is_product).filter_map(|t| relative(&t["src_path"])) {
            let imports = modules::imports(&start, &|file| std::fs::read_to_string(file).ok())?;
            faults.extend(circles(&imports));
            faults.extend(imports.iter().filter_map(|i| against(DIRECTIONS, &i.from.file, &i.to.file)));
        }
    }
    let faults = Vec::from_iter(faults);
    ensure!(faults.is_empty(), "imports must run one way; move what is shared down:\n{}", faults.join("\n"));
    Ok(())
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn against(directions: &[&[&str]], from: &Path, to: &Path) -> Option<String> {
    directions.iter().find_map(|layers| {
        let rank = |file: &Path| layers.iter().position(|layer| file.with_extension("").starts_with(layer));
        let (low, high) = (rank(from)?, rank(to)?);
        let (from, to) = (from.display(), to.display());
        (low < high)
            .then(|| format!("{from} imports {to}, but {} comes before {}", layers[low], layers[high]))
    })
}

/// A folder counts as one with all that is in it, so a parent and its child may import each other.
fn circles(imports: &[Import]) -> Vec<String> {
    let mut graph = DiGraphMap::<&[String], (&PathBuf, &PathBuf)>::new();
    for Import { from, to } in imports {
        if let Some((left, right)) = siblings(from, to) {
            graph.add_edge(left, right, (&from.file, &to.file));
        }
    }
    let describe = |circle: Vec<&[String]>| {
        let inside = graph.all_edges().filter(|(from, to, _)| circle.contains(from) && circle.contains(to));
        let steps = inside.map(|(.., (from, to))| format!("\n    {} -> {}", from.display(), to.display()));
        format!("a circle of {}:{}", circle.len(), steps.collect::<String>())
    };
    tarjan_scc(&graph).into_iter().filter(|circle| circle.len() > 1).map(describe).collect()
}

/// The two children of one parent that hold these modules.
fn siblings<'a>(from: &'a Module, to: &'a Module) -> Option<(&'a [String], &'a [String])> {
    let fork = from.path.iter().zip(&to.path).position(|(left, right)| left != right)?;
    Some((&from.path[..=fork], &to.path[..=fork]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn circles_in(files: &[(&str, &str)]) -> usize {
        let read =
            |wanted: &Path| files.iter().find(|(file, _)| Path::new(file) == wanted).map(|f| f.1.into());
        circles(&modules::imports(Path::new("lib.rs"), &read).unwrap()).len()
    }

    fn with_way_back(way_back: &str) -> usize {
        let root = "mod a; mod b; pub use a::Thing; pub use a::Thing as Alias;";
        circles_in(&[("lib.rs", root), ("a.rs", "use crate::b::go;"), ("b.rs", way_back)])
    }

    #[test]
    fn a_circle_is_found_however_it_is_spelt() {
        for way_back in [
            "use crate::a;",
            "use super::a::*;",
            "use crate::{a::{self, Thing}};",
            "use crate::Thing;",
            "use crate::Alias as Other;",
            "fn go() { crate::a::Thing::new(); }",
            "fn go() { vec![1, crate::a::ONE]; }",
            "mod inner { use super::super::a::Thing; }",
        ] {
            assert_eq!(with_way_back(way_back), 1, "{way_back}");
        }
    }

    #[test]
    fn tests_comments_and_other_crates_make_none() {
        for way_back in ["#[cfg(test)] mod tests { use crate::a; }", "// crate::a", "use other::a::Thing;"] {
            assert_eq!(with_way_back(way_back), 0, "{way_back}");
        }
    }

    #[test]
    fn a_folder_counts_as_one() {
        let with_child = |child| {
            let parent = ("a/mod.rs", "mod child; use child::Part;");
            circles_in(&[
                ("lib.rs", "mod a; mod b;"),
                parent,
                ("a/child.rs", child),
                ("b.rs", "use crate::a;"),
            ])
        };
        assert_eq!(with_child("use super::Whole;"), 0);
        assert_eq!(with_child("use crate::b;"), 1);
    }

    #[test]
    fn only_an_import_from_a_later_layer_is_a_fault() {
        let is_fault = |from, to| against(&[&["x/low", "x/high"]], Path::new(from), Path::new(to)).is_some();
        assert!(is_fault("x/low/a.rs", "x/high.rs"));
        assert!(!is_fault("x/high.rs", "x/low/a.rs"));
        assert!(!is_fault("x/lower.rs", "x/high.rs"));
    }
}
