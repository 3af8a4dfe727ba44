use dombridge_core::browser::Target;
use dombridge_protocol::{Code, Outcome};
use serde_json::json;

use crate::fake::{Lane, Response};
use crate::world::{OTHER, SITE, World, every_order};

pub fn allowed_tab(world: &mut World) -> i32 {
    world.allow(r#"scheme("https")"#, &["READ", "INTERACT"]);
    let tab = world.open(SITE);
    world.value("read", json!({ "tab_id": tab, "selector": "h1" }));
    tab
}

fn told(outcome: Outcome) -> String {
    let notices =
        outcome.map(|reply| reply.notices.into_iter().map(|notice| notice.message).collect::<Vec<_>>());
    notices.map_or_else(|error| error.to_string(), |messages| messages.join("; "))
}

#[test]
fn navigate_answers_once_the_page_has_loaded_with_the_address_after_redirects() {
    every_order(|world| {
        let tab = allowed_tab(world);
        world.firefox().web.insert(format!("{SITE}moved"), Response::Redirect(OTHER.into()));
        let call = world.send("navigate", json!({ "tab_id": tab, "url": format!("{SITE}moved") }));
        world.race();
        let reply = world.outcome(call).unwrap();
        assert_eq!((reply.value, reply.notices), (json!({ "tabId": tab, "url": OTHER }), vec![]));
        assert_eq!(world.value("read", json!({ "tab_id": tab, "selector": "h1" })), OTHER);
    });
}

#[test]
fn a_load_that_does_not_end_plainly_says_how_it_went() {
    for (response, expected) in [
        (Response::Download, "the tab kept its page: the load was a download or had no content"),
        (Response::Endless, "the tab went to https://other.test/, parts of which are still loading"),
        (Response::Refused, "unavailable: https://other.test/ failed to load: the connection was refused"),
        (Response::Silence, "timeout: the load has started, but the server has not answered"),
    ] {
        for tool in ["navigate", "click"] {
            let mut world = World::new();
            let tab = allowed_tab(&mut world);
            world.firefox().web.insert(OTHER.into(), response.clone());
            let call = match tool {
                "click" => world.send_click(tab, &format!("a={OTHER}")),
                _ => world.send(tool, json!({ "tab_id": tab, "url": OTHER })),
            };
            let told = told(world.outcome(call));
            assert!(told.starts_with(expected), "{tool}: {told}");
        }
    }
}

#[test]
fn a_click_on_a_link_acts_once_and_never_answers_before_the_load() {
    let ends = every_order(|world| {
        let tab = allowed_tab(world);
        let call = world.send_click(tab, &format!("a={OTHER}"));
        world.race_with(|world| {
            let firefox = world.firefox();
            assert!(!firefox.answers.contains_key(&call) || firefox.info(tab).unwrap().listed.url == OTHER);
        });
        assert_eq!(world.acted_on(), [SITE]);
        told(world.outcome(call))
    });
    // The report can lose against the news of the new document.
    assert!(ends[0].starts_with("navigated: "));
    assert_eq!(ends[1..], ["the tab went to https://other.test/"]);
}

#[test]
fn a_new_tab_is_followed_while_another_loads_and_stays_in_the_background() {
    every_order(|world| {
        let tab = allowed_tab(world);
        let call = world.send("open_tab", json!({ "url": OTHER }));
        world.meanwhile(move |firefox| firefox.load(Target::top(tab), "https://site.test/next"));
        world.race();
        assert_eq!(world.outcome(call).unwrap().value["url"], OTHER);
    });
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    let call = world.send_click(tab, &format!("tab={OTHER}"));
    let told = told(world.outcome(call));
    assert_eq!(told, format!("tab {} was opened with {OTHER}", world.firefox().tabs.keys().last().unwrap()));
}

#[test]
fn only_http_and_https_addresses_are_loaded() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    for url in ["javascript:document.body.remove()", "about:blank", "data:text/html,x", "example", ""] {
        for (tool, args) in
            [("navigate", json!({ "tab_id": tab, "url": url })), ("open_tab", json!({ "url": url }))]
        {
            assert_eq!(world.call(tool, args).unwrap_err().code, Code::InvalidArgument, "{url}");
        }
    }
    assert!(world.acted_on().is_empty());
}

#[test]
fn a_call_in_flight_ends_at_once_when_its_page_or_its_tab_goes() {
    for (closes, expected) in [(false, "navigated"), (true, "no_such_tab")] {
        every_order(|world| {
            let tab = allowed_tab(world);
            let waiting = world.send_click(tab, "late");
            while !world.lanes().iter().any(|lane| matches!(lane, Lane::Page(_))) {
                world.step(world.lanes()[0]);
            }
            world.firefox().lanes.clear();
            world.meanwhile(move |firefox| {
                if closes { firefox.close_tab(tab) } else { firefox.load(Target::top(tab), SITE) }
            });
            world.race();
            assert_eq!(world.end_of(waiting), expected);
            assert_eq!(world.firefox().now, 0.0);
        });
    }
}

#[test]
fn calls_that_find_no_content_script_share_one_injection() {
    every_order(|world| {
        let tab = world.open("http://localhost/");
        let calls = [(); 2].map(|()| world.send("read", json!({ "tab_id": tab, "selector": "h1" })));
        world.race();
        assert_eq!(calls.map(|call| world.end_of(call)), ["ok"; 2]);
        assert_eq!(world.firefox().injections, 1);
    });
}

#[test]
fn a_first_call_that_crosses_a_load_is_decided_for_the_page_that_it_reaches() {
    let ends = every_order(|world| {
        let tab = world.open("http://localhost/");
        let call = world.send("read", json!({ "tab_id": tab, "selector": "h1" }));
        world.meanwhile(move |firefox| firefox.respond(Target::top(tab), OTHER));
        world.race();
        assert!(world.outcome(call).map_or(true, |reply| reply.value == "http://localhost/"));
        world.end_of(call)
    });
    assert_eq!(ends, ["denied", "navigated", "ok"]);
}
