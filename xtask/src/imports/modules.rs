//! Which module of a crate uses which, seen through re-exports and without test code.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, ItemFn, ItemMod, ItemUse, Macro, Token, UseTree};

type Names = Vec<String>;

#[derive(Clone)]
pub struct Module {
    pub path: Names,
    pub file: PathBuf,
}

pub struct Import {
    pub from: Module,
    pub to: Module,
}

#[derive(Default)]
struct Contents {
    file: PathBuf,
    /// What each name that `use` brings in stands for.
    aliases: BTreeMap<String, Names>,
    mentions: Vec<Names>,
}

struct Crate<'a> {
    read: &'a dyn Fn(&Path) -> Option<String>,
    modules: BTreeMap<Names, Contents>,
}

/// `start` is the crate's `lib.rs` or `main.rs`.
pub fn imports(start: &Path, read: &dyn Fn(&Path) -> Option<String>) -> Result<Vec<Import>> {
    let mut all = Crate { read, modules: BTreeMap::new() };
    all.load(Vec::new(), &[start.to_owned()], &start.with_file_name(""))?;
    let module = |path: &Names| Module { path: path.clone(), file: all.modules[path].file.clone() };
    let mut imports = Vec::new();
    for (path, contents) in &all.modules {
        let used = contents.mentions.iter().map(|mention| all.resolve(path.clone(), mention, 0));
        imports.extend(used.map(|to| Import { from: module(path), to: module(&to) }));
    }
    Ok(imports)
}

impl Crate<'_> {
    fn load(&mut self, path: Names, candidates: &[PathBuf], folder: &Path) -> Result<()> {
        let found = candidates.iter().find_map(|file| Some((file, (self.read)(file)?)));
        let (file, source) = found.with_context(|| format!("could not read any of {candidates:?}"))?;
        let parsed = syn::parse_file(&source).with_context(|| file.display().to_string())?;
        self.add(path, file, &parsed.items, folder)
    }

    fn add(&mut self, path: Names, file: &Path, items: &[Item], folder: &Path) -> Result<()> {
        let mut contents = Contents { file: file.to_owned(), ..Contents::default() };
        for item in items {
            match item {
                Item::Mod(child) if is_test(&child.attrs) => {}
                Item::Mod(ItemMod { ident, content, .. }) => {
                    let name = ident.to_string();
                    let (folder, path) = (folder.join(&name), [&path[..], &[name]].concat());
                    match content {
                        Some((_, items)) => self.add(path, file, items, &folder)?,
                        None => {
                            self.load(path, &[folder.with_extension("rs"), folder.join("mod.rs")], &folder)?
                        }
                    }
                }
                other => contents.visit_item(other),
            }
        }
        self.modules.insert(path, contents);
        Ok(())
    }

    /// The last module on the way of `names`. A name from another crate leads nowhere, and so stays at `here`.
    fn resolve(&self, mut here: Names, names: &[String], aliases_followed: usize) -> Names {
        // As in `use anyhow::anyhow`, an alias can seem to stand for itself.
        const MOST_ALIASES: usize = 8;
        for (index, name) in names.iter().enumerate() {
            let child = [&here[..], &names[index..=index]].concat();
            match name.as_str() {
                "self" => {}
                "crate" => here.clear(),
                "super" => drop(here.pop()),
                _ if self.modules.contains_key(&child) => here = child,
                _ => {
                    let alias =
                        self.modules[&here].aliases.get(name).filter(|_| aliases_followed < MOST_ALIASES);
                    let Some(alias) = alias else { break };
                    return self.resolve(here, &[alias, &names[index + 1..]].concat(), aliases_followed + 1);
                }
            }
        }
        here
    }
}

impl Contents {
    fn take_in(&mut self, before: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        let (alias, path) = match tree {
            UseTree::Path(step) => return self.take_in(&with(&step.ident), &step.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.take_in(before, tree)),
            UseTree::Glob(_) => return self.mentions.push(before.to_vec()),
            UseTree::Name(last) if last.ident == "self" => (before.last().cloned(), before.to_vec()),
            UseTree::Name(last) => (Some(last.ident.to_string()), with(&last.ident)),
            UseTree::Rename(last) => (Some(last.rename.to_string()), with(&last.ident)),
        };
        self.aliases.extend(alias.map(|alias| (alias, path.clone())));
        self.mentions.push(path);
    }
}

impl Visit<'_> for Contents {
    fn visit_item_use(&mut self, item: &ItemUse) {
        if !is_test(&item.attrs) {
            self.take_in(&[], &item.tree);
        }
    }

    fn visit_item_fn(&mut self, item: &ItemFn) {
        if !is_test(&item.attrs) {
            visit::visit_item_fn(self, item);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A single name is a local one, or was counted at its `use`.
        if path.segments.len() > 1 {
            self.mentions.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
        visit::visit_macro(self, call);
    }
}

fn is_test(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("test")
            || attribute.path().is_ident("cfg")
                && attribute.parse_args().is_ok_and(|name: syn::Ident| name == "test")
    })
}
