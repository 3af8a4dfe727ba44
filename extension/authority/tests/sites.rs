#![cfg(test)]

use dombridge_authority::expression::{Condition, Node, Operator, Predicate, Sites};
use dombridge_authority::{Address, Expression};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

fn parse(text: &str) -> Expression {
    text.parse().unwrap()
}

fn sites(allowed: &str, except: &str) -> Sites {
    Sites { allowed: allowed.into(), except: except.into() }
}

fn covers(tree: &Node, url: &str) -> bool {
    parse(&tree.to_string()).matches(&Address::parse(url).unwrap())
}

#[test]
fn an_exclusion_holds_however_it_is_typed() {
    for (except, left_out, kept) in [
        ("pay.corp.test, bill.corp.test", "https://bill.corp.test/", "https://wiki.corp.test/"),
        ("Pay.Corp.Test.\r\n\r\n", "http://pay.corp.test:81/", "https://eu.pay.corp.test/"),
        ("*.pay.corp.test", "https://eu.pay.corp.test/", "https://repay.corp.test/"),
        ("https://pay.corp.test/", "http://pay.corp.test:8080/a", "https://corp.test/"),
        ("HTTPS://corp.test/pay", "http://corp.test:8080/pay/2026", "https://corp.test/wiki/pay"),
        ("*.corp.test/admin", "https://corp.test/admin?user=1", "https://corp.test/"),
        ("*/admin", "https://wiki.corp.test:81/a/admin", "https://wiki.corp.test/a"),
        ("data*", "https://data.corp.test:81/a", "https://corp.test/data"),
        ("https://pay.corp.test?tab=1", "https://pay.corp.test/?tab=1", "https://corp.test/?tab=1"),
        ("http://*", "http://corp.test/", "https://corp.test/"),
        ("corp.test:8080", "https://corp.test:8080/a", "https://corp.test/a"),
        ("corp.test:443", "https://corp.test/a", "https://corp.test:8080/a"),
    ] {
        let tree = sites("*.corp.test", except).tree();
        assert_eq!([left_out, kept].map(|url| covers(&tree, url)), [false, true], "{tree}");
    }
}

#[test]
fn an_allowed_entry_reaches_no_further_than_it_says() {
    for (allowed, inside, outside) in [
        ("https://corp.test", "https://corp.test/a", "http://corp.test/a"),
        ("https://corp.test", "https://corp.test/", "https://corp.test.other.test/"),
        ("corp.test/docs/", "http://corp.test:81/docs/a", "https://other.test/corp.test/docs/"),
        ("localhost:3000", "http://localhost:3000/", "http://localhost:30001/"),
        ("h*", "https://hr.test/", "https://corp.test/"),
        ("::1", "http://[::1]:81/", "http://localhost/"),
    ] {
        let tree = sites(allowed, "").tree();
        assert_eq!([inside, outside].map(|url| covers(&tree, url)), [true, false], "{tree}");
    }
}

#[test]
fn an_entry_that_names_no_site_is_quoted() {
    for entry in ["*corp.test", "/admin", "corp.test/#/pay", "me@corp.test"] {
        let faulty = sites("corp.test", entry);
        assert!(faulty.problem().unwrap().starts_with(&format!("“{entry}” is not a site")));
        assert!(faulty.tree().to_string().parse::<Expression>().is_err());
    }
}

#[test]
fn saved_rules_open_as_lists_where_those_say_the_same() {
    for (text, summary) in [
        (r#"(host("shop.test")) AND TRUE"#, Some("shop.test")),
        ("FALSE AND TRUE", Some("no site")),
        (r#"NOT host("a") AND NOT host("b")"#, Some("every site, except a, b")),
        (r#"(host("*.a")) AND NOT (host("p.a"))"#, Some("a with its subdomains, except p.a")),
        (r#"(host("*.a")) AND NOT (host("p.a") AND host("b.a"))"#, None),
        (r#"host("a") AND host("b")"#, None),
        (r#"glob("a.test/exact")"#, None),
        (r#"scheme("https")"#, None),
    ] {
        assert_eq!(Sites::of(&parse(text).tree()).map(|sites| sites.summary()).as_deref(), summary, "{text}");
    }
    assert_eq!(Sites::default().tree().to_string(), "FALSE");
}

#[test]
fn a_second_exclusion_in_the_editor_s_group_is_left_out_too() {
    let host = |name: &str| Node::Condition(Condition { predicate: Predicate::Host, value: name.into() });
    for text in [r#"host("*.a")"#, r#"(host("*.a")) AND TRUE"#, r#"host("*.a") AND NOT host("x.a")"#] {
        let mut tree = parse(text).tree();
        let Node::Group { children, .. } = &mut tree else { panic!("{text}") };
        let Node::Group { children, .. } = &mut children[1] else { panic!("{text}") };
        children.extend([host("p.a"), host("b.a")]);
        assert_eq!(
            ["http://p.a", "http://b.a", "http://a"].map(|url| covers(&tree, url)),
            [false, false, true]
        );
    }
}

#[test]
fn an_exclusion_that_can_never_apply_is_named() {
    for (text, words) in [
        (r#"(host("*.a")) AND NOT (host("p.a") AND host("b.a"))"#, Some("“p.a” or “b.a”: NAND")),
        (r#"NOT (glob("https://p.a/*") AND glob("*.b.a/x*"))"#, Some("change NAND to NOR")),
        (r#"host("*.a") AND NOT (host("p.a") OR host("payroll"))"#, Some("“payroll” changes nothing")),
        (r#"host("a") AND NOT glob("p.a/admin*")"#, Some("“p.a/admin*”")),
        (r#"host("*.a") OR NOT host("p.a")"#, Some("“p.a”")),
        (r#"scheme("https") AND NOT scheme("http")"#, Some("“http”")),
        (r#"host("*.a") AND NOT (host("p.a") AND glob("*/admin*"))"#, None),
        (r#"host("*.a") AND NOT (host("*.p.a") OR host("eu.p.a") OR regex("x"))"#, None),
        (r#"glob("*://a/*") AND NOT (scheme("blob") OR scheme("ftp"))"#, None),
        ("FALSE AND TRUE", None),
    ] {
        let warnings = parse(text).warnings();
        assert_eq!(warnings.len(), usize::from(words.is_some()), "{text}: {warnings:?}");
        assert!(warnings.iter().zip(words).all(|(warning, words)| warning.contains(words)), "{warnings:?}");
    }
}

#[test]
fn an_entry_is_blamed_once_and_only_if_all_of_it_is_idle() {
    let warnings = |except| parse(&sites("a.test", except).tree().to_string()).warnings();
    assert_eq!(warnings("*.a.test/x"), [""; 0]);
    assert!(matches!(&warnings("*.b.test/x")[..], [only] if only.contains("“*.b.test/x*”")));
}

/// One of each kind that the hosts and schemes below tell apart, with paths and ports for the patterns.
fn addresses() -> Vec<Address> {
    let mut all = Vec::new();
    for scheme in ["http", "https", "ftp", "blob:https"] {
        for host in ["a", "x.a", "p.a", "x.p.a", "b.a", "c", "x.c", "other"] {
            all.extend(["/", ":81/", "/admin", ":81/admin/1"].map(|rest| format!("{scheme}://{host}{rest}")));
        }
    }
    all.iter().map(|url| Address::parse(url).unwrap()).collect()
}

fn verdicts(tree: &Node) -> Vec<bool> {
    let expression = parse(&tree.to_string());
    addresses().iter().map(|address| expression.matches(address)).collect()
}

const ENTRIES: [&str; 9] = ["a", "*.a", "p.a", "*.p.a", "c", "*.a/admin", "https://b.a/", "c:81", "*"];

const EXACT: usize = 7;
/// The first `EXACT` look at no path.
const CONDITIONS: [(Predicate, &str); 13] = [
    (Predicate::Host, "a"),
    (Predicate::Host, "*.a"),
    (Predicate::Host, "p.a"),
    (Predicate::Host, "*.p.a"),
    (Predicate::Host, "b.a"),
    (Predicate::Host, "*.c"),
    (Predicate::Scheme, "https"),
    (Predicate::Scheme, "blob"),
    (Predicate::Glob, "*/admin*"),
    (Predicate::Glob, "p.a/*"),
    (Predicate::Glob, "https://*.a:*/admin*"),
    (Predicate::Glob, "https://c*"),
    (Predicate::Regex, "p"),
];

fn trees(conditions: &'static [(Predicate, &str)]) -> impl Strategy<Value = Node> {
    let leaf = select(conditions)
        .prop_map(|(predicate, value)| Node::Condition(Condition { predicate, value: value.into() }));
    let tree = leaf.prop_recursive(3, 12, 3, |inner| {
        let operators = select(&[Operator::And, Operator::And, Operator::Or, Operator::Nand, Operator::Nor]);
        (operators, prop::collection::vec(inner, 0..4))
            .prop_map(|(operator, children)| Node::Group { operator, children })
    });
    tree.prop_map(|tree| parse(&tree.to_string()).tree())
}

/// For each exclusion, the whole tree with that one alone in its group, and with the group empty.
fn with_and_without(node: &Node) -> Vec<[Node; 2]> {
    let Node::Group { operator, children } = node else { return Vec::new() };
    let nor = |children| Node::Group { operator: Operator::Nor, children };
    match operator {
        Operator::Nor => children.iter().map(|child| [nor(vec![child.clone()]), nor(vec![])]).collect(),
        Operator::Nand => vec![[node.clone(), nor(vec![])]],
        Operator::And | Operator::Or => {
            let within = |index: usize, changed: Node| {
                let mut children = children.clone();
                children[index] = changed;
                Node::Group { operator: *operator, children }
            };
            let pairs = |index| {
                with_and_without(&children[index])
                    .into_iter()
                    .map(move |pair| pair.map(|each| within(index, each)))
            };
            (0..children.len()).flat_map(pairs).collect()
        }
    }
}

fn count_idle(tree: &Node) -> usize {
    with_and_without(tree).iter().filter(|[with, without]| verdicts(with) == verdicts(without)).count()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn lists_cover_what_one_entry_allows_and_none_leaves_out_and_come_back(
        allowed in subsequence(&ENTRIES[..], 0..4),
        except in subsequence(&ENTRIES[..], 0..4),
    ) {
        let tree = sites(&allowed.join("\r\n"), &except.join(", ")).tree();
        let allowing: Vec<_> = allowed.iter().map(|entry| verdicts(&sites(entry, "").tree())).collect();
        let keeping: Vec<_> = except.iter().map(|entry| verdicts(&sites("*", entry).tree())).collect();
        for (index, verdict) in verdicts(&tree).into_iter().enumerate() {
            let expected = allowing.iter().any(|each| each[index]) && keeping.iter().all(|each| each[index]);
            prop_assert_eq!(verdict, expected, "{}", tree);
        }
        let again = Sites::of(&parse(&tree.to_string()).tree()).unwrap();
        prop_assert_eq!((again.allowed.lines().count(), again.except.lines().count()), (allowed.len(), except.len()));
        prop_assert_eq!(again.tree(), tree);
    }

    #[test]
    fn any_typed_text_is_refused_or_comes_back_as_lists(
        allowed in r"([a-c*./:,\[\]é# ]|://|https|:443){0,10}",
        except in r"([a-c*./:,\[\]é# ]|://|https|:443){0,10}",
    ) {
        let typed = sites(&allowed, &except);
        let parsed = typed.tree().to_string().parse::<Expression>();
        prop_assert_eq!(parsed.is_err(), typed.problem().is_some());
        if let Ok(expression) = parsed {
            prop_assert_eq!(Sites::of(&expression.tree()).map(|again| again.tree()), Some(typed.tree()));
        }
    }

    #[test]
    fn a_tree_that_opens_as_lists_keeps_every_verdict(tree in trees(&CONDITIONS)) {
        if let Some(sites) = Sites::of(&tree) {
            prop_assert_eq!(verdicts(&sites.tree()), verdicts(&tree), "{}", tree);
        }
    }

    #[test]
    fn among_hosts_and_schemes_every_idle_exclusion_is_found(tree in trees(&CONDITIONS[..EXACT])) {
        prop_assert_eq!(parse(&tree.to_string()).warnings().len(), count_idle(&tree), "{}", tree);
    }

    #[test]
    fn with_patterns_no_working_exclusion_is_blamed(tree in trees(&CONDITIONS)) {
        prop_assert!(parse(&tree.to_string()).warnings().len() <= count_idle(&tree), "{}", tree);
    }
}
