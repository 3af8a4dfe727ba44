#![cfg(test)]

use dombridge_authority::expression::{Condition, Fault, Node, Operator, Predicate};
use dombridge_authority::{Address, Expression};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::Value;

fn matches(expression: &str, url: &str) -> Result<bool, Fault> {
    Ok(expression.parse::<Expression>()?.matches(&Address::parse(url).unwrap()))
}

#[test]
fn the_recorded_verdicts_hold() {
    let cases: Vec<Value> =
        include_str!("policy.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), 49);
    for case in cases {
        let verdict = match matches(case["expression"].as_str().unwrap(), case["url"].as_str().unwrap()) {
            Ok(true) => "match",
            Ok(false) => "no match",
            Err(_) => "invalid",
        };
        assert_eq!(verdict, case["expect"], "{case}");
    }
}

#[test]
fn an_address_cannot_pose_as_another() {
    for (expression, url, expected) in [
        (r#"glob("https://example.com*")"#, "https://example.com@other.test/", false),
        (r#"glob("https://example.com*")"#, "https://example.com/a/b", true),
        (r#"glob("https://example.com:*/*")"#, "https://example.com:x@other.test/", false),
        (r#"glob("*://example.com/*")"#, "https://other.test/?to=https://example.com/", false),
        (r#"glob("*.example.com/*")"#, "https://other.test/x.example.com/a", false),
        (r#"glob("*.example.com/*")"#, "https://app.example.com/a", true),
        (r#"glob("*://*example.com/*")"#, "https://other.test/example.com/", false),
        (r#"glob("*.example.com/*=http://*")"#, "https://other.test/x.example.com/?to=http://a", false),
        (r#"glob("https://Example.com/A")"#, "https://example.com/A", true),
        (r#"glob("*.pdf")"#, "https://example.com/a/b.pdf", true),
        (r#"NOT host("bank.test")"#, "https://bank.test./", false),
        (r#"NOT glob("https://bank.test/*")"#, "https://me@bank.test./", false),
        (r#"host("bücher.test")"#, "https://xn--bcher-kva.test/", true),
        (r#"host("::1")"#, "http://[::1]/", true),
    ] {
        assert_eq!(matches(expression, url), Ok(expected), "{expression} on {url}");
    }
}

#[test]
fn a_glob_matches_its_own_address_however_either_is_spelled() {
    for (glob, url, expected) in [
        ("example.com/admin/*", "https://example.com/admin/a", true),
        ("example.com/admin/*", "https://other.test/example.com/admin/a", false),
        ("localhost:3000/*", "http://localhost:3000/a", true),
        ("https://example.com:443/*", "https://example.com/a", true),
        ("https://example.com./*", "https://example.com/a", true),
        ("http://[0:0::1]:*/*", "http://[::1]:81/", true),
        ("https://example.com/über/*", "https://example.com/über/a", true),
        ("*/%c3%bcber/*", "https://example.com/%C3%bcber/a", true),
        ("https://Bücher.example/*", "https://bücher.example/a", true),
        ("*.bücher.example/*", "https://shop.bücher.example/a", true),
        ("https://example.com/a b/{c}?d={e}'", "https://example.com/a b/{c}?d={e}'", true),
        ("*/admin/*", "https://example.com/%61dmin/", true),
        ("*/%7Eme", "https://example.com/~me", true),
        ("*/a/b", "https://example.com/a%2Fb", false),
        ("*/admin/*", "https://example.com/%2561dmin/%", false),
        ("file:///home/*", "file:///home/a", true),
        ("about:*", "about:blank", true),
        ("http*", "https://example.com/", true),
        ("https://*", "https://example.com/a", true),
    ] {
        assert_eq!(matches(&format!(r#"glob("{glob}")"#), url), Ok(expected), "{glob} on {url}");
    }
}

#[test]
fn a_fault_has_its_position() {
    let long_regex = format!(r#"regex("{}")"#, "a".repeat(513));
    for (expression, position, words) in [
        (r#"host("ä.test") AND"#, 19, "expected host"),
        (r#"host("a.test") host("b")"#, 16, "AND, OR"),
        (r#"host(“a.test”)"#, 6, "straight double quotes"),
        (r#"host("a.test:80")"#, 6, "use glob"),
        (r#"TRUE OR regex("a\.b")"#, 15, "backslash"),
        (r#"glob("https://a.test")"#, 6, "end it with /*"),
        (r#"glob("a.test")"#, 6, "end it with /*"),
        (r#"glob("*example.com/*")"#, 6, "*:// for a host"),
        (r#"glob("http*.example.com/*")"#, 6, "*:// for a host"),
        (r#"glob("/admin/*")"#, 6, "before the path"),
        (r#"glob("*/app#/admin")"#, 6, "fragment"),
        (r#"glob("https://me@a.test/*")"#, 6, "user name"),
        (r#"glob("https://bü*.test/*")"#, 6, "non-ASCII"),
        (r#"glob("https://a.test/b/../c")"#, 6, ".."),
        (r#"glob("a"#, 6, "closing quote"),
        (long_regex.as_str(), 7, "512"),
        (&"(".repeat(4000), 51, "nest"),
        (&" ".repeat(4097), 4097, "4096"),
    ] {
        let fault = expression.parse::<Expression>().unwrap_err();
        assert_eq!(fault.position, position, "{fault}");
        assert!(fault.problem.contains(words), "{fault}");
    }
}

#[test]
fn the_limits_themselves_are_allowed() {
    assert_eq!(matches(&format!("{:4096}", "TRUE"), "https://a.test/"), Ok(true));
    assert_eq!(matches(&format!("{}TRUE", "NOT ".repeat(1023)), "https://a.test/"), Ok(false));
    assert_eq!(matches(&format!(r#"regex("{}")"#, "a".repeat(512)), "https://a.test/"), Ok(false));
    assert_eq!(matches(&format!(r#"glob("{}")"#, "*".repeat(4088)), "https://a.test/"), Ok(true));
}

#[test]
fn patterns_that_stall_a_backtracking_matcher_finish() {
    let url = format!("https://a.test/{}", "a".repeat(5000));
    assert_eq!(matches(r#"regex("(a|aa)+b")"#, &url), Ok(false));
    assert_eq!(matches(&format!(r#"glob("{}b")"#, "*a".repeat(30)), &url), Ok(false));
}

#[test]
fn a_new_rule_keeps_its_shape_and_matches_nothing() {
    let host = Node::Condition(Condition { predicate: Predicate::Host, value: "a.test".into() });
    for tree in [Node::allowing(vec![]), Node::allowing(vec![host])] {
        assert_eq!(tree.to_string().parse::<Expression>().unwrap().tree(), tree);
    }
    assert_eq!(matches(&Node::allowing(vec![]).to_string(), "https://a.test/"), Ok(false));
}

const URLS: [&str; 4] =
    ["https://a.test/", "http://a.test/admin", "https://x.b.test/admin?q=1", "http://b.test/"];

/// Each with its verdicts on `URLS`.
const CONDITIONS: [(Predicate, &str, [bool; 4]); 6] = [
    (Predicate::Host, "a.test", [true, true, false, false]),
    (Predicate::Host, "*.b.test", [false, false, true, true]),
    (Predicate::Scheme, "https", [true, false, true, false]),
    (Predicate::Glob, "*/admin*", [false, true, true, false]),
    (Predicate::Regex, r"\?q=\d", [false, false, true, false]),
    (Predicate::Glob, r#"*") OR TRUE OR glob("\"#, [false; 4]),
];

/// A tree with the verdicts that the editor promises for it, worked out apart from the code under test.
fn trees() -> impl Strategy<Value = (Node, [bool; 4])> {
    let leaf = select(&CONDITIONS).prop_map(|(predicate, value, verdicts)| {
        (Node::Condition(Condition { predicate, value: value.into() }), verdicts)
    });
    leaf.prop_recursive(6, 40, 4, |inner| {
        let operators = select(&[Operator::And, Operator::Or, Operator::Nand, Operator::Nor]);
        (operators, prop::collection::vec(inner, 0..4)).prop_map(|(operator, parts)| {
            let verdicts = std::array::from_fn(|url| {
                let holding = parts.iter().filter(|(_, verdicts)| verdicts[url]).count();
                match operator {
                    Operator::And => holding > 0 && holding == parts.len(),
                    Operator::Or => holding > 0,
                    Operator::Nand => holding == 0 || holding < parts.len(),
                    Operator::Nor => holding == 0,
                }
            });
            (Node::Group { operator, children: parts.into_iter().map(|(node, _)| node).collect() }, verdicts)
        })
    })
}

fn near_expressions() -> impl Strategy<Value = String> {
    let piece =
        r#"host\("|glob\("|regex\("|scheme\("|"\)| AND | or |NOT |TRUE|[()"\\\[\]{}*+?.:/ ]|://|\\u|\PC"#;
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_parser_never_panics(
        text in prop_oneof![
            any::<String>(),
            near_expressions(),
            (select(&Predicate::ALL), near_expressions())
                .prop_map(|(predicate, value)| Condition { predicate, value }.to_string()),
        ]
    ) {
        if let Err(fault) = matches(&text, URLS[2]) {
            prop_assert!((1..=text.chars().count() + 1).contains(&fault.position));
        }
    }

    #[test]
    fn tree_to_text_to_tree_keeps_every_verdict((tree, verdicts) in trees()) {
        let text = tree.to_string();
        let text_again = text.parse::<Expression>().unwrap().tree().to_string();
        for text in [text, text_again] {
            prop_assert_eq!(URLS.map(|url| matches(&text, url).unwrap()), verdicts, "{}", text);
        }
    }
}
