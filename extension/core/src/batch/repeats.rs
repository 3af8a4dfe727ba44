//! Leaves out of a batch's answer what the client would be told twice.

use std::hash::{DefaultHasher, Hash, Hasher};

use dombridge_protocol::catalogue::batch::LastLook;

use crate::job::Job;

/// What a site repeats around each of its pages.
const LANDMARKS: [&str; 4] = ["banner", "navigation", "complementary", "contentinfo"];
/// A shorter landmark costs little more than the note in its place.
const FEWEST_LINES: usize = 3;
/// A later conversation of the same client has not seen the landmark, so the note says how to.
const NOTE: &str = "unchanged (browser_snapshot shows it)";

/// The last step need not tell of a load whose address the outline begins with.
pub fn drop_arrival(lines: &mut Vec<String>, last_step: usize, outline: &str) {
    let url = lines.last().and_then(|line| line.strip_prefix(&format!("step {last_step}: the tab went to ")));
    let page = outline.lines().next().filter(|line| line.starts_with("page "));
    if url.zip(page).is_some_and(|(url, page)| page.contains(&format!(" url=\"{url}\""))) {
        lines.pop();
    }
}

/// After any other look at the tab, the last outline may not be what the client knows of a landmark.
pub fn forget(job: &Job, tab: i32) {
    job.core.state(|state| state.landmarks.get_mut(&tab).and_then(|known| known.remove(&job.client)));
}

/// With `changes`, folds the landmarks that the last outline for this client in this tab had too.
pub fn fold_for(job: &Job, tab: i32, text: String, look: LastLook) -> String {
    if !text.starts_with("page ") {
        if text != "no changes" {
            forget(job, tab);
        }
        return text;
    }
    job.core.state(|state| {
        let known = state.landmarks.entry(tab).or_default().entry(job.client.clone()).or_default();
        let (text, landmarks) = fold(&text, if look == LastLook::Changes { known } else { &[] });
        *known = landmarks;
        text
    })
}

/// The outline with one line for each known landmark, and the hashes of all its landmarks.
fn fold(outline: &str, known: &[u64]) -> (String, Vec<u64>) {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let lines = Vec::from_iter(outline.lines());
    let (mut kept, mut landmarks, mut folded_up_to) = (Vec::new(), Vec::new(), 0);
    for (index, &line) in lines.iter().enumerate() {
        let is_shown = index >= folded_up_to;
        if line.split_whitespace().next().is_some_and(|role| LANDMARKS.contains(&role)) {
            let end =
                index + 1 + lines[index + 1..].iter().take_while(|inner| depth(inner) > depth(line)).count();
            let hash = hash_without_refs(&lines[index..end]);
            let is_whole = !lines.get(end).is_some_and(|next| next.starts_with("cut, continue"));
            landmarks.extend(is_whole.then_some(hash));
            if is_shown && is_whole && end - index >= FEWEST_LINES && known.contains(&hash) {
                kept.push(format!("{line} {NOTE}"));
                folded_up_to = end;
                continue;
            }
        }
        kept.extend(is_shown.then(|| line.to_owned()));
    }
    (kept.join("\n"), landmarks)
}

/// Each page has refs of its own. In a page's words, what looks like one is escaped.
fn hash_without_refs(lines: &[&str]) -> u64 {
    let is_ref = |word: &&str| word.strip_prefix("@e").is_some_and(|number| number.parse::<u64>().is_ok());
    let mut hasher = DefaultHasher::new();
    for line in lines {
        Vec::from_iter(line.split(' ').filter(|word| !is_ref(word))).hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(first_ref: u32, unread: &str) -> String {
        let (home, inbox, save) = (first_ref, first_ref + 1, first_ref + 2);
        format!(
            "page \"A\"\nbanner\n navigation \"Site\"\n  link \"Home\" @e{home}\n  link \"Mail\" @e{inbox}\n \"{unread}\"\n\
             form\n \"Ready\"\n button \"Save\" @e{save}"
        )
    }

    #[test]
    fn only_a_landmark_that_is_the_same_but_for_its_refs_is_folded() {
        let (first, known) = fold(&page(1, "0 unread"), &[]);
        assert_eq!(first, page(1, "0 unread"));
        let form = "form\n \"Ready\"\n button \"Save\" @e13";
        let (second, known) = fold(&page(11, "0 unread"), &known);
        assert_eq!(second, format!("page \"A\"\nbanner {NOTE}\n{form}"));
        let (third, _) = fold(&page(11, "1 unread"), &known);
        assert_eq!(third, format!("page \"A\"\nbanner\n navigation \"Site\" {NOTE}\n \"1 unread\"\n{form}"));
    }

    #[test]
    fn a_landmark_that_ends_at_the_cut_is_neither_folded_nor_remembered() {
        let whole = "page \"A\"\nnavigation\n link \"Home\" @e1\n link \"Mail\" @e2";
        let cut = format!("{whole}\ncut, continue with offset=56");
        assert_eq!(fold(&cut, &fold(whole, &[]).1), (cut, vec![]));
    }

    #[test]
    fn a_load_is_told_unless_the_outline_begins_with_its_address() {
        for (line, is_kept) in [
            ("step 2: the tab went to http://a.test/b", false),
            ("step 1: the tab went to http://a.test/b", true),
            ("step 2: the tab went to http://a.test/", true),
            ("step 2: the tab went to http://a.test/b, parts of which are still loading", true),
            ("step 2: the page's alert \"a\" was dismissed; the tab went to http://a.test/b", true),
        ] {
            let mut lines = vec![line.to_owned()];
            drop_arrival(&mut lines, 2, "page \"B\" url=\"http://a.test/b\"\nheading \"B\"");
            assert_eq!(lines.len(), usize::from(is_kept), "{line}");
        }
    }
}
