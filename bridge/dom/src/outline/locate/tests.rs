use dombridge_protocol::{Locator, Ref};

use super::advice::Adviser;
use super::index::sketch;
use super::matching::{criteria_of_lines, follow};

const PAGE: &str = "\
main
 heading Team
 table
  row
   cell Ada
   cell Admin
   cell
    button Delete @1
  row
   cell Adam
   cell Admin
   cell
    button Delete @2
    button Delete_all @3
  row
   cell Bo
 list
  listitem
   text Tea
   button Remove @4
   list
    listitem
     text Tea_pot
     button Remove @5
 div
  text Buy_
  span @6
   text milk
 form Account
  textbox Name @7 required
  textbox @8
   text Name
  link Help @9 href=/a
  link Help @10 href=/b";

/// The refs or the labels of the matches, and what a tool that needs one match is told.
fn locate(selector: &str) -> (String, String) {
    let (index, locator) = (sketch(PAGE), Locator::from(selector.to_owned()));
    let Locator::Outline { parts, .. } = &locator else { panic!("{selector}") };
    let criteria = criteria_of_lines(&index, parts).unwrap();
    let line = |at: usize| &index.entries[at].line;
    let adviser =
        Adviser { index: &index, locator: &locator, parts, ref_of: &|at| Ref(line(at).r#ref.unwrap_or(0)) };
    let name = |&at: &usize| {
        line(at).r#ref.map_or(format!("{}:{}", line(at).role, index.label(at)), |it| it.to_string())
    };
    match follow(&index, &criteria, &|at| line(at).role == "row") {
        Ok(found) => (
            found.entries.iter().map(name).collect::<Vec<_>>().join(","),
            adviser.ambiguous(&found.entries).to_string(),
        ),
        Err(miss) => (String::new(), adviser.miss(&miss).to_string()),
    }
}

fn check(cases: &[(&str, &str)]) {
    for (selector, matches) in cases {
        assert_eq!(locate(selector).0, *matches, "{selector}");
    }
}

#[test]
fn an_exact_name_wins_and_else_a_part_matches_in_any_case() {
    check(&[
        ("button 'Delete'", "1,2"),
        ("button ' Delete\n all'", "3"),
        ("button 'delete'", "1,2,3"),
        ("button 'ALL'", "3"),
        ("link 'Delete'", ""),
    ]);
}

#[test]
fn a_line_without_a_name_matches_by_its_text_unless_that_is_a_value() {
    check(&[
        ("row 'Bo'", "row:Bo"),
        ("row 'Adam' '' 'Admin'", "row:Adam Admin Delete Delete all"),
        ("listitem 'pot'", "listitem:Tea pot Remove"),
        ("textbox 'nam'", "7"),
        ("textbox ''", "8"),
        ("form 'Help'", ""),
    ]);
}

#[test]
fn states_narrow_a_line() {
    check(&[
        ("link 'Help' href='/b'", "10"),
        ("textbox 'a' required focused", "7"),
        ("link 'Help' disabled", ""),
    ]);
}

#[test]
fn a_text_alone_is_the_innermost_element() {
    check(&[
        ("'milk'", ":milk"),
        ("'Buy milk'", ":Buy milk"),
        ("'y MI'", ":Buy milk"),
        ("'Account'", "form:Account"),
    ]);
}

#[test]
fn each_part_of_a_chain_is_inside_the_one_before() {
    check(&[
        ("row 'Ada' >> button 'Delete'", "1"),
        ("row 'Ada' >> button 'Delete all'", ""),
        ("row 'ada' >> button 'Delete'", "1,2"),
        ("table >> row 'Adam' >> button", "2,3"),
        ("listitem 'Tea pot' >> button", "5"),
        ("form 'Help' >> textbox 'Name'", "7"),
    ]);
}

#[test]
fn a_text_before_the_last_part_reaches_no_further_than_its_item() {
    check(&[
        ("'Ada' >> button 'Delete'", "1"),
        ("'Bo' >> button 'Delete'", ""),
        ("'Team' >> button 'all'", "3"),
    ]);
}

#[test]
fn several_matches_are_told_apart() {
    insta::assert_snapshot!(["button 'Delete'", "link 'Help'", "row 'Adam' >> button"].map(|it| locate(it).1).join("\n"), @r#"
    ambiguous: 2 elements match button 'Delete': @e1 in row "Ada", @e2 in row "Adam"; use a ref, or row "Ada" >> button "Delete"
    ambiguous: 2 elements match link 'Help': @e9 href="/a", @e10 href="/b"; use a ref, or a closer locator
    ambiguous: 2 elements match row 'Adam' >> button: button "Delete" @e2, button "Delete all" @e3; use a ref, or a closer locator
    "#);
}

#[test]
fn a_miss_names_the_nearest() {
    insta::assert_snapshot!(["button 'Help'", "row 'Ada' >> button 'Delte'", "'zzz'"].map(|it| locate(it).1).join("\n"), @r#"
    no_match: nothing matches button 'Help'; nearest: link "Help" @e9, button "Delete" @e1, button "Delete all" @e3; if it is hidden, first open or hover what holds it
    no_match: nothing matches row 'Ada' >> button 'Delte' at part 2; nearest: button "Delete" @e1; if it is hidden, first open or hover what holds it
    no_match: nothing matches 'zzz'; if it is hidden, first open or hover what holds it
    "#);
}

#[test]
fn an_outline_alone_tells_whether_and_how_well_it_matches() {
    let mut frame = crate::outline::model::sketch("page Pay\nrow\n button Pay_now\nrow\n link Help");
    frame.lines[1].texts = vec!["Visa".into(), "12".into()];
    for (selector, fit) in [
        ("row 'Visa' >> button 'Pay now'", Some(true)),
        ("'Pay'", Some(false)),
        ("'Visa' >> link", None),
        ("row >> .pay", None),
    ] {
        let Locator::Outline { parts, .. } = selector.to_owned().into() else { panic!("{selector}") };
        assert_eq!(super::exactness_in(frame.clone(), &parts), fit, "{selector}");
    }
}
