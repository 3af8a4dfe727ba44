//! Tests of the manual itself.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};

use crate::archive;
use crate::shell::root;

fn pages() -> Vec<PathBuf> {
    let mut pages = archive::files(&root().join("docs")).unwrap();
    pages.retain(|file| file.extension().is_some_and(|extension| extension == "md"));
    [pages, ["README.md", "CONTRIBUTING.md"].map(|name| root().join(name)).into()].concat()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let slug = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    std::fs::read_to_string(page).unwrap().lines().any(|line| line.starts_with('#') && slug(line) == anchor)
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (mut followed, mut broken) = (0, Vec::new());
    for page in pages() {
        for event in Parser::new(&std::fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else {
                continue;
            };
            if dest_url.contains("://") {
                continue;
            }
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name("").join(file) };
            followed += 1;
            if !target.exists() || !anchor.is_empty() && !has_heading(&target, anchor) {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(followed > 0 && broken.is_empty(), "{broken:#?}");
}
