//! The lines of an outline that hold a text.

use super::model::{COVERED, CUT, Line, Outline};
use crate::node::text::{collapsed, folded};

/// A longer text, such as a whole file, is shown only around what was found.
const LONGEST_WHOLE: usize = 2000;
const BYTES_AROUND: usize = 160;

/// The page's own line, and those that hold `text` in any letter case, with their ancestors and descendants.
/// If none holds a text with `|` in it, each of its parts is looked for.
pub fn find(outline: &Outline, text: &str) -> Outline {
    let (mut wanted, lines) = (vec![folded(&collapsed(text))], &outline.lines);
    if text.contains('|') && !lines.iter().any(|line| holds(line, &wanted)) {
        wanted = text.split('|').map(|part| folded(&collapsed(part))).collect();
        wanted.retain(|part| !part.is_empty());
    }
    let mut found = Outline { lines: lines.iter().take(1).cloned().collect() };
    // Lines that are shown only if one inside or behind them is.
    let (mut cover, mut ancestors) = (None, Vec::<&Line>::new());
    let mut shown_up_to = 0;
    for (index, line) in lines.iter().enumerate().skip(1).filter(|(_, line)| line.role != CUT) {
        ancestors.retain(|ancestor| ancestor.depth < line.depth);
        if index >= shown_up_to {
            if line.role == COVERED && line.depth == 0 {
                cover = Some(line);
                continue;
            }
            if !holds(line, &wanted) {
                ancestors.push(line);
                continue;
            }
            shown_up_to = outline.end_of(index);
        }
        found.lines.extend(cover.take().into_iter().chain(ancestors.drain(..)).cloned());
        let mut line = line.clone();
        line.strings_mut().for_each(|text| narrow(text, &wanted));
        found.lines.push(line);
    }
    let is_cut = lines.iter().any(|line| line.role == CUT);
    if found.lines.len() <= 1 {
        let words = if is_cut { "no line before the cut holds this text" } else { "no line holds this text" };
        found.lines.push(Line::note(words));
    }
    found.lines.extend(is_cut.then(|| Line::note(CUT)));
    found
}

/// As it is printed, or without the escapes.
fn holds(line: &Line, wanted: &[String]) -> bool {
    let has_any = |text: String| wanted.iter().any(|wanted| text.contains(wanted));
    let values = line.states.iter().filter_map(|state| state.value());
    let mut strings = line.texts.iter().chain([&line.name]).map(String::as_str).chain(values);
    has_any(folded(&line.to_string())) || strings.any(|text| has_any(folded(&collapsed(text))))
}

fn narrow(text: &mut String, wanted: &[String]) {
    if text.len() <= LONGEST_WHOLE {
        return;
    }
    let boundary = |at: usize| (at..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
    let (mut excerpts, mut end) = (String::new(), 0);
    let searched = folded(text);
    let mut finds = Vec::from_iter(wanted.iter().flat_map(|wanted| searched.match_indices(wanted)));
    finds.sort_unstable();
    for (at, wanted) in finds {
        let start = boundary(at.saturating_sub(BYTES_AROUND)).max(end);
        excerpts.push_str(if start > end { "…" } else { "" });
        end = boundary(at + wanted.len() + BYTES_AROUND).max(end);
        excerpts.push_str(&text[start..end]);
    }
    if end > 0 {
        *text = excerpts + if end < text.len() { "…" } else { "" };
    }
}

#[cfg(test)]
mod tests {
    use super::super::model::sketch;
    use super::*;

    const PAGE: &str = "page Shop\nmain\n form Pay\n  textbox Name @1\n  button PAY_now @2\n list\n  link Äpfel @3\n  link Say_\"hi\" @4";

    #[test]
    fn a_line_comes_with_its_ancestors_and_descendants() {
        insta::assert_snapshot!(find(&sketch(PAGE), "pay").text(), @r#"
        page "Shop"
        main
         form "Pay"
          textbox "Name" @e1
          button "PAY now" @e2
        "#);
        assert_eq!(find(&sketch(PAGE), " äPFEL").text(), "page \"Shop\"\nmain\n list\n  link \"Äpfel\" @e3");
    }

    #[test]
    fn a_role_and_an_unescaped_name_count_too() {
        for (text, last) in
            [("textbox", "@e1"), ("say \"hi", "@e4"), ("none", "\"Shop\"\nno line holds this text")]
        {
            assert!(find(&sketch(PAGE), text).text().ends_with(last), "{text}");
        }
    }

    #[test]
    fn a_bar_parts_several_texts_unless_a_line_holds_it() {
        let page = sketch("page\nlink A\nlink B\nlink C|D\nlink D");
        assert_eq!(find(&page, "\"a| \"b |").text(), "page\nlink \"A\"\nlink \"B\"");
        assert_eq!(find(&page, "c|d").text(), "page\nlink \"C|D\"");
        assert_eq!(find(&page, "||").text(), "page\nno line holds this text");
    }

    #[test]
    fn what_is_covered_stays_marked() {
        let mut page = sketch("page\nbutton Yes\nbutton Pin");
        page.lines.insert(2, Line::note(COVERED));
        assert_eq!(find(&page, "pin").text(), format!("page\n{COVERED}\nbutton \"Pin\""));
        assert_eq!(find(&page, "yes").text(), "page\nbutton \"Yes\"");
    }

    #[test]
    fn a_cut_is_told_whether_or_not_something_is_found() {
        let mut page = sketch("page\nbutton Yes");
        page.lines.push(Line::note(CUT));
        assert_eq!(find(&page, "yes").text(), format!("page\nbutton \"Yes\"\n{CUT}"));
        for text in ["maybe", "document"] {
            assert_eq!(
                find(&page, text).text(),
                format!("page\nno line before the cut holds this text\n{CUT}")
            );
        }
    }

    #[test]
    fn a_long_text_is_shown_around_each_find() {
        let (filler, around) = ("é".repeat(2000), "é".repeat(BYTES_AROUND / 2));
        let mut text = format!("Key{filler}key key{filler}");
        narrow(&mut text, &["ey".into(), "key".into()]);
        assert_eq!(text, format!("Key{around}…{around}key key{around}…"));
    }
}
