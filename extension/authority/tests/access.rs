#![cfg(test)]

use dombridge_authority::audit::{CAPACITY, Details, Event, Log};
use dombridge_authority::{Address, Ask, Authority, Need, Place, Rule, Subject, Terms, Verdict, rule_file};
use dombridge_policy::Scope;
use dombridge_protocol::Capability::{self, *};
use dombridge_protocol::catalogue::browser::GrantMode::{self, Loose, Strict};
use dombridge_protocol::catalogue::browser::Lifetime::{self, *};
use dombridge_protocol::{Code, catalogue};
use serde_json::json;

fn place(url: &str) -> Place {
    let address = Address::parse(url).unwrap();
    Place { tab: 1, document: Some("first".into()), address, is_foreign_frame: false, is_private: false }
}

fn site() -> Place {
    place("https://a.test/")
}

fn need(tool: &str) -> Need {
    Need { tool: catalogue::spec(tool).unwrap(), raw: false, from_widget: false }
}

fn ask(capabilities: &[Capability], lifetime: Lifetime, mode: GrantMode) -> Ask {
    let terms = Terms { capabilities: capabilities.iter().copied().collect(), lifetime, mode };
    Ask { client: "me".into(), subject: Subject::Access(site()), terms, reason: String::new() }
}

fn granting(asks: impl IntoIterator<Item = Ask>) -> Authority {
    let mut authority = Authority::default();
    for (index, ask) in asks.into_iter().enumerate() {
        authority.request(ask.clone(), index.to_string()).unwrap();
        authority.approve(&index.to_string(), ask.terms).unwrap();
    }
    authority
}

#[test]
fn no_capability_implies_another() {
    for held in Capability::ALL {
        let authority = granting([ask(&[held], Document, Loose)]);
        for tool in catalogue::specs().filter(|tool| !tool.mcp.is_empty()) {
            let allowed = authority.decide("me", &site(), need(tool.name)).is_ok();
            let expected = tool.effect.capability().is_none_or(|needed| needed == held);
            assert_eq!(allowed, expected, "{} with {held}", tool.name);
        }
    }
}

#[test]
fn each_lifetime_covers_its_own_ground() {
    let next_page = Place { document: Some("second".into()), ..site() };
    let next_site = Place { document: Some("second".into()), ..place("https://b.test/") };
    let other_tab = Place { tab: 2, ..next_page.clone() };
    let frame = Place { is_foreign_frame: true, ..place("https://b.test/") };
    let places = [site(), place("https://a.test/pushed"), next_page, next_site, other_tab, frame];
    for (lifetime, expected) in [
        (Once, [true, true, false, false, false, false]),
        (Document, [true, true, false, false, false, false]),
        (TabSession, [true, true, true, true, false, false]),
        (Persistent, [true, true, true, false, true, false]),
    ] {
        let authority = granting([ask(&[Read], lifetime, Loose)]);
        let allowed =
            |client| places.each_ref().map(|place| authority.decide(client, place, need("read")).is_ok());
        assert_eq!(allowed("me"), expected, "{lifetime:?}");
        assert_eq!(allowed("another"), [false; 6], "{lifetime:?}");
    }
}

#[test]
fn only_loopback_is_readable_without_asking() {
    let is_readable = |url| Authority::default().decide("me", &place(url), need("read")).is_ok();
    for url in ["http://localhost:3000/", "https://a.b.localhost/", "http://127.8.9.1/", "http://[::1]/"] {
        assert!(is_readable(url), "{url}");
    }
    for url in
        ["http://localhost.a.test/", "http://127.0.0.1.a.test/", "http://notlocalhost/", "file://localhost/a"]
    {
        assert!(!is_readable(url), "{url}");
    }
}

#[test]
fn strict_mode_confines_and_allows_nothing_that_could_leave_the_sandbox() {
    let authority = granting([ask(&Capability::ALL, Document, Strict)]);
    let decide = |need| authority.decide("me", &site(), need).map(|pass| pass.decision.scope);
    assert_eq!(decide(need("click")), Ok(Scope::Sandbox));
    assert_eq!(decide(need("set_html")), Ok(Scope::Sandbox));
    let raw = Need { raw: true, ..need("set_html") };
    for need in [raw, need("evaluate"), need("navigate"), need("reset"), need("close_tab")] {
        assert!(decide(need).unwrap_err().message.starts_with("strict mode"), "{}", need.tool.name);
    }
}

#[test]
fn the_page_is_quoted_only_to_one_who_may_read_it() {
    let may_read =
        |asks: Vec<Ask>| granting(asks).decide("me", &site(), need("click")).unwrap().decision.may_read;
    assert!(may_read(vec![ask(&[Read, Interact], Document, Loose)]));
    assert!(!may_read(vec![ask(&[Interact], Document, Loose)]));
    assert!(!may_read(vec![ask(&[Interact], Document, Loose), ask(&[Read], Once, Loose)]));
}

#[test]
fn an_approval_cannot_go_beyond_the_request() {
    let mut authority = Authority::default();
    authority.request(ask(&[Read], Document, Strict), "id".into()).unwrap();
    for wider in
        [ask(&[Read, Write], Document, Strict), ask(&[Read], Document, Loose), ask(&[], Once, Strict)]
    {
        assert!(authority.approve("id", wider.terms).is_err());
    }
    assert!(authority.grants().is_empty());
}

#[test]
fn a_narrowed_approval_is_told_once_and_only_while_it_lasts() {
    for is_revoked in [false, true] {
        let (mut authority, asked) = (Authority::default(), ask(&[Read, Write], TabSession, Loose));
        authority.request(asked.clone(), "id".into()).unwrap();
        authority.approve("id", ask(&[Read], Document, Strict).terms).unwrap();
        assert!(!authority.satisfies(&asked));
        if is_revoked {
            authority.revoke("id", None);
        } else {
            let told = Verdict::Granted { id: Some("id".into()), capabilities: vec![Read] };
            assert_eq!(authority.collect(&asked), Some(told));
        }
        assert_eq!(authority.collect(&asked), None);
    }
}

#[test]
fn a_denial_is_told_once_to_each_of_the_merged_asks() {
    let mut authority = Authority::default();
    let asks = [ask(&[Read], Document, Loose), ask(&[Write], Once, Loose)];
    for asked in &asks {
        authority.request(asked.clone(), "id".into()).unwrap();
    }
    authority.deny("id");
    for asked in &asks {
        assert_eq!(authority.collect(asked), Some(Verdict::Denied { id: "id".into() }));
        assert_eq!(authority.collect(asked), None);
    }
    assert_eq!(authority.collect(&ask(&[Read, Write], Document, Loose)), None);
}

#[test]
fn revoking_deletes_an_approvals_rule_and_switches_the_users_own_off() {
    let mut authority = granting([ask(&[Read], Persistent, Loose)]);
    let own = json!([{ "id": "own", "name": "me on a.test", "expression": "TRUE", "capabilities": ["READ"], "client": "me" }]);
    authority.rules.put(rule_file::read(&own).unwrap(), String::new).unwrap();
    let revoked = ["0", "own", "own"].map(|id| authority.revoke(id, Some("me")).is_some());
    assert_eq!(revoked, [true, true, false]);
    let left: Vec<_> = authority.rules.iter().map(|rule| (rule.id.as_str(), rule.enabled)).collect();
    assert_eq!(left, [("own", false)]);
}

#[test]
fn an_approvals_rule_becomes_the_users_own_by_an_edit_and_not_by_its_switch() {
    let rules_left_after = |change: fn(&mut Rule)| {
        let mut authority = granting([ask(&[Read], Persistent, Loose)]);
        let mut stored = rule_file::read(&rule_file::write(&authority.rules)).unwrap();
        change(&mut stored[0]);
        for enabled in [false, true] {
            authority.rules.put(vec![Rule { enabled, ..stored[0].clone() }], String::new).unwrap();
            stored = authority.rules.iter().cloned().collect();
        }
        authority.revoke("0", None).unwrap();
        authority.rules.iter().count()
    };
    assert_eq!(rules_left_after(|_| {}), 0);
    assert_eq!(rules_left_after(|rule| rule.mode = Strict), 1);
}

#[test]
fn narrowing_a_rule_ends_the_calls_that_it_no_longer_allows() {
    let upheld_after = |change: fn(&mut Rule)| {
        let mut authority = granting([ask(&[Read, Write], Persistent, Loose), ask(&[Interact], Once, Loose)]);
        let passes = ["wait_for", "set_text", "click"]
            .map(|tool| authority.authorize("me", &site(), need(tool)).unwrap());
        let mut rule = authority.rules.iter().next().unwrap().clone();
        change(&mut rule);
        authority.rules.put(vec![rule], String::new).unwrap();
        passes.map(|pass| authority.upholds("me", &pass))
    };
    assert_eq!(upheld_after(|rule| rule.name = "Renamed".into()), [true, true, true]);
    assert_eq!(upheld_after(|rule| rule.mode = Strict), [true, false, true]);
    assert_eq!(upheld_after(|rule| rule.capabilities = [Write].into()), [false, true, true]);
    assert_eq!(upheld_after(|rule| rule.expression = r#"host("b.test")"#.into()), [false, false, true]);
    assert_eq!(upheld_after(|rule| rule.client = Some("another".into())), [false, false, true]);
}

#[test]
fn leave_to_open_a_tab_is_for_the_whole_address() {
    let new_tab = |url| Ask::new_tab("me", url).unwrap();
    let mut authority = granting([new_tab("https://a.test/#/inbox")]);
    for other in ["https://a.test/#/delete", "https://a.test/", "https://me:pw@a.test/#/inbox"] {
        assert_eq!(authority.collect(&new_tab(other)), None, "{other}");
    }
    assert!(matches!(authority.collect(&new_tab("https://A.test/#/inbox")), Some(Verdict::Granted { .. })));
    let posing = authority.request(new_tab("https://bank.test@a.test/"), "id".into());
    assert_eq!(posing.unwrap_err().code, Code::Denied);
}

#[test]
fn a_client_cannot_flood_the_user_with_requests() {
    let mut authority = Authority::default();
    let mut request = |tab: i32| {
        let subject = Subject::Access(Place { tab, ..site() });
        authority.request(Ask { subject, ..ask(&[Read], Once, Loose) }, tab.to_string())
    };
    (0..20).chain(0..20).for_each(|tab| drop(request(tab).unwrap()));
    assert_eq!(request(20).unwrap_err().code, Code::TooLarge);
    assert_eq!(authority.requests().len(), 20);
}

#[test]
fn calls_do_not_push_decisions_out_of_the_log() {
    let mut log = Log::default();
    log.record(String::new(), Event::Approved, Details::of("me"));
    (0..3 * CAPACITY).for_each(|_| log.record(String::new(), Event::CallDone, Details::of("another")));
    assert_eq!(log.entries(None).len(), CAPACITY + 1);
    let stored = Log::read(&log.write()).unwrap();
    assert_eq!(stored.entries(None), log.entries(None));
    assert_eq!(
        stored.entries(Some("me")).iter().map(|entry| entry.event).collect::<Vec<_>>(),
        [Event::Approved]
    );
}

#[test]
fn a_stored_log_is_read_only_whole_and_in_a_known_version() {
    let text = r#"{"version":1,"lastId":7,"calls":[{"id":7,"at":"","event":"call.done"}],"decisions":[]}"#;
    assert_eq!(Log::read(text).unwrap().write(), text);
    assert!(Log::read(&text.replace(":1,", ":2,")).unwrap_err().contains("version 2"));
    assert!(Log::read(&text.replace("done", "new")).unwrap_err().contains("call.new"));
}

#[test]
fn a_private_window_leaves_no_address_in_the_log() {
    let mut details = Details::of("me");
    details.set_place(&Place { is_private: true, ..site() });
    assert_eq!(json!(details), json!({ "clientId": "me", "tabId": 1 }));
}
