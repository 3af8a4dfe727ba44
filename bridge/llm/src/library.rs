//! Lists and deletes models.

use dombridge_protocol::catalogue::model::Listed;
use dombridge_protocol::{Code, Result};

use crate::caller::Caller;
use crate::seats;
use crate::sources::{Source, Sources};
use crate::store::{self, Entry, Shelf};
use crate::view::size_in_words;

pub async fn list(caller: &Caller) -> Result<Vec<Listed>> {
    let (entries, sources) = (store::entries().await?, &caller.sources);
    let named = sources.names().into_iter().map(|name| {
        let source = sources.resolve(name);
        let (key, size) = match &source {
            Ok(Source::File(file)) => (store::key_of(file), file.size),
            _ => Default::default(),
        };
        let cached = entries.iter().find(|entry| entry.key == key && entry.label.is_some());
        Listed {
            name: name.to_owned(),
            title: source.as_ref().map_or("an invalid entry", Source::title).to_owned(),
            size: cached.map(|entry| entry.size).or(size),
            cached: cached.is_some(),
        }
    });
    let others = entries.iter().filter_map(|entry| {
        let name = leftover_name(entry, sources)?.to_owned();
        Some(Listed { name, title: "an earlier download".to_owned(), size: Some(entry.size), cached: true })
    });
    Ok(named.chain(others).collect())
}

fn key_of(name: &str, sources: &Sources) -> Option<String> {
    if let Ok(Source::File(file)) = sources.resolve(name) { Some(store::key_of(&file)) } else { None }
}

/// What to call a file that no name loads: it came by address, its name has gone or moved, or its label is unread.
fn leftover_name<'a>(entry: &'a Entry, sources: &Sources) -> Option<&'a str> {
    let Some(label) = &entry.label else { return Some(&entry.key) };
    let is_named = sources.names().iter().any(|name| key_of(name, sources).as_ref() == Some(&entry.key));
    (!is_named).then_some(&label.name)
}

pub async fn delete(name: &str, caller: &Caller) -> Result<bool> {
    let (mut entries, key) = (store::entries().await?, key_of(name, &caller.sources));
    entries.retain(|entry| {
        key.as_ref() == Some(&entry.key) || leftover_name(entry, &caller.sources) == Some(name)
    });
    if entries.is_empty() {
        return caller.sources.resolve(name).map(|_| false);
    }
    // Untrusted code must not cost the visitor a download.
    if !caller.sources.trusts_the_code() {
        let size = size_in_words(entries.iter().map(|entry| entry.size).sum());
        let question = words!(
            "Delete the model \"{name}\" ({size}) from this browser?",
            "Das Modell „{name}“ ({size}) aus diesem Browser löschen?"
        );
        if !caller.view.confirm(question, words!("Delete", "Löschen"), words!("Keep", "Behalten")).await {
            let mode = &caller.sources.mode;
            return Err(Code::Denied.error(format!("{mode} mode deletes a model only if the visitor agrees")));
        }
    }
    for entry in entries {
        Shelf::new(&entry.key).clear().await?;
        seats::unload(&entry.key);
    }
    Ok(true)
}
